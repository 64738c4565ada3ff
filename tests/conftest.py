import os
import shutil
import subprocess
import sys
from itertools import count
from uuid import uuid4

import pytest
from filelock import FileLock
from hypothesis import settings as hypothesis_settings

from rag_lib.embeddings import OnnxEmbedder
from tutor_app.home import Home
from tutor_app.sample import SAMPLE_COURSE, SAMPLE_NAME
from tutor_app.settings import Settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# A developer's own model, home or keys must not reach the tests.
for _name in list(os.environ):
    if _name.startswith(("TUTOR_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
        del os.environ[_name]


@pytest.fixture(autouse=True)
def empty_reply_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("TUTOR_MODEL_CACHE", str(tmp_path_factory.getbasetemp() / "replies" / uuid4().hex))


@pytest.fixture(scope="session")
def embedder():
    return OnnxEmbedder()


@pytest.fixture(scope="session")
def open_home(embedder):
    """Opens a home at a path, without loading the embedding model again."""

    def open_(path, **options):
        home = Home(Settings(home=path), **options)
        home.embedder = embedder
        return home

    return open_


@pytest.fixture(scope="session")
def sample_home_path(tmp_path_factory, open_home):
    """A home with the sample course, built once for all workers. Copy it before changing it."""
    base = tmp_path_factory.getbasetemp()
    path = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "sample-home"
    with FileLock(f"{path}.lock"):
        if not path.exists():
            home = open_home(path)
            home.library.ingest(SAMPLE_COURSE, SAMPLE_NAME)
            home.engine.dispose()
    return path


@pytest.fixture(scope="session")
def sample_library(sample_home_path, tmp_path_factory, open_home):
    """Shared by tests that only read it."""
    return open_home(shutil.copytree(sample_home_path, tmp_path_factory.mktemp("shared") / "home")).library


@pytest.fixture
def home(sample_home_path, tmp_path, open_home):
    """A home of the test's own, with the sample course."""
    return open_home(shutil.copytree(sample_home_path, tmp_path / "home"))


@pytest.fixture
def write_folder(tmp_path):
    def write(files, name="course"):
        for path, content in files.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def make_library(tmp_path, write_folder, open_home):
    """A library with one course, named "course", made of these files."""
    numbers = count()

    def make(files, **options):
        number = next(numbers)
        library = open_home(tmp_path / f"library-{number}", **options).library
        library.ingest(write_folder(files, f"folder-{number}/course"))
        return library

    return make


@pytest.fixture
def run_tutor():
    """Runs the real program on a home's path, and returns the finished process."""

    def run(home_path, *arguments, stdin=None, **variables):
        return subprocess.run(
            [sys.executable, "-m", "tutor_app", *map(str, arguments)],
            env={**os.environ, "TUTOR_HOME": str(home_path), **variables},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )

    return run
