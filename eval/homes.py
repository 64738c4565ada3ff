"""A throwaway home that holds one course, copied from an index that is built once."""

import atexit
import inspect
import os
import shutil
import tempfile
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from core_lib.clock import Clock, system_clock
from eval.embedding_cache import CACHE, CachedEmbedder
from rag_lib import chunking
from rag_lib.text import lines, traits
from tutor_app.home import Home
from tutor_app.sample import SAMPLE_COURSE, SAMPLE_NAME
from tutor_app.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
_MODEL_SETTINGS = ("TUTOR_MODEL", "TUTOR_EMBEDDING", "TUTOR_PROMPTS", "TUTOR_LANGSMITH", "TUTOR_RECORD")


def open_home(
    course: str | Path = SAMPLE_COURSE,
    *,
    name: str | None = None,
    clock: Clock = system_clock,
    embedding_model: str | None = None,
) -> Home:
    """`course` is a folder, absolute or relative to the repository. The home goes when the process ends."""
    _forget_deployment()
    folder = (ROOT / Path(course).expanduser()).resolve()
    name = name or (SAMPLE_NAME if folder == SAMPLE_COURSE.resolve() else folder.name)
    settings = Settings(embedding_model=embedding_model) if embedding_model else Settings()

    # An edit to the chunker counts even if nobody raised its version.
    recipe = (folder, name, settings.embedding_model, *map(inspect.getsource, (chunking, lines, traits)))
    cached = CACHE / "homes" / sha256(repr(recipe).encode()).hexdigest()[:16]
    private = Path(tempfile.mkdtemp(prefix="tutor-"))
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    cached.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{cached}.lock"):
        builder = Home(settings.model_copy(update={"home": cached}))
        builder.embedder = CachedEmbedder(builder.embedder)
        builder.library.ingest(folder, name)  # Returns at once if nothing has changed.
        builder.engine.dispose()
        shutil.copytree(cached, private, dirs_exist_ok=True)
    return Home(settings.model_copy(update={"home": private}), clock)


def _forget_deployment() -> None:
    """An experiment uses the researcher's models, and never their database, calendar or mail."""
    for variable in list(os.environ):
        if variable.upper().startswith("TUTOR_") and not variable.upper().startswith(_MODEL_SETTINGS):
            del os.environ[variable]
