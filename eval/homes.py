"""A throwaway home that holds one course, copied from an index that is built once."""

import atexit
import inspect
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError

from agents_lib.model import MESSAGE_HEADING, PROMPTS
from core_lib.clock import Clock, system_clock
from core_lib.errors import UserError
from eval.embedding_cache import CACHE, CachedEmbedder
from rag_lib import chunking
from rag_lib.text import lines, traits
from tutor_app.home import Home
from tutor_app.sample import SAMPLE_COURSE, SAMPLE_NAME
from tutor_app.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
# How the settings begin that an experiment may have. The rest belong to a deployment.
_EXPERIMENTS = ("retriever", "reranker", "chunker", "embed", "prompts", "model", "langsmith", "record")
_BRACES = re.compile(r"\{\{|\}\}|\{\w*\}|[{}]")


def open_home(
    course: str | Path = SAMPLE_COURSE,
    *,
    name: str | None = None,
    clock: Clock = system_clock,
    **changes: Any,
) -> Home:
    """`course` is a folder, absolute or relative to the repository. The home goes when the process ends.

    `changes` are settings by name, such as `retriever`. `prompts` may also give each prompt's text by its name.
    """
    folder = (ROOT / Path(course).expanduser()).resolve()
    name = name or (SAMPLE_NAME if folder == SAMPLE_COURSE.resolve() else folder.name)
    home = Home(_settings(_scratch(), changes), clock)
    _ = home.ranker  # A mistake in it is told before a course is indexed.

    # An edit to the chunker counts even if nobody raised its version.
    recipe: list[object] = [
        folder,
        name,
        home.settings.embedding_model,
        *map(inspect.getsource, (chunking, lines, traits)),
    ]
    if home.settings.chunker or home.settings.embedder:
        recipe += [home.chunker, home.embedder.name]
    cached = CACHE / "homes" / sha256(repr(tuple(recipe)).encode()).hexdigest()[:16]
    cached.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{cached}.lock"):
        builder = Home(home.settings.model_copy(update={"home": cached}))
        builder.embedder, builder.chunker = CachedEmbedder(home.embedder), home.chunker
        builder.ranker = None  # Every retriever shares this index.
        builder.library.ingest(folder, name)  # Returns at once if nothing has changed.
        builder.engine.dispose()
        shutil.copytree(cached, home.path, dirs_exist_ok=True)
    return home


def _settings(home: Path, changes: dict[str, Any]) -> Settings:
    """An experiment uses the researcher's models and parts, and never their database, calendar or mail."""
    for variable in list(os.environ):
        setting = variable.lower().removeprefix("tutor_")
        if setting != variable.lower() and not setting.startswith(_EXPERIMENTS):
            del os.environ[variable]
    known = [each for each in Settings.model_fields if each.startswith(_EXPERIMENTS)]
    if unknown := sorted(changes.keys() - known):
        raise UserError(f"An experiment has no setting {unknown[0]!r}. Choose from: {', '.join(known)}.")
    if isinstance(texts := changes.get("prompts"), Mapping):
        changes["prompts"] = _scratch()
        for prompt, text in texts.items():
            (changes["prompts"] / f"{prompt.removesuffix('.md')}.md").write_text(text, "utf-8")
    try:
        settings = Settings(home=home, **changes)
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{first['loc'][0]}: {first['msg']}. Correct that setting.") from error
    if settings.prompts:
        _check_prompts(settings.prompts)
    return settings


def _check_prompts(folder: Path) -> None:
    """The tutor passes over a file that it does not know, and the experiment would then show no change."""
    files = sorted(folder.glob("*.md"))
    if not files:
        raise UserError(f"{folder} is no folder of prompts. Copy one there from agents_lib/prompts.")
    for file in files:
        if not (PROMPTS / file.name).exists():
            raise UserError(f"The tutor has no prompt {file.name}. Name it as in agents_lib/prompts.")
        text, usual = (each.read_text("utf-8") for each in (file, PROMPTS / file.name))
        if text.count(MESSAGE_HEADING) != 1:
            raise UserError(f"{file.name} needs one `# Message` heading, above the user's turn.")
        if stray := set(_BRACES.findall(text)) - set(_BRACES.findall(usual)) - {"{{", "}}"}:
            raise UserError(
                f"Nothing fills in {max(stray, key=len)} in {file.name}. Double a brace that is text."
            )


def _scratch() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="tutor-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
