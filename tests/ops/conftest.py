import sys
from itertools import count

import pytest

from eval.faults.school import open_school
from tests.ops.servers import Chroma, Postgres, running
from tutor_app.cli import main
from tutor_app.settings import Settings


@pytest.fixture(scope="session")
def postgres():
    with running(Postgres) as server:
        yield server


@pytest.fixture(scope="session")
def chroma():
    with running(Chroma) as server:
        yield server


@pytest.fixture
def new_home(tmp_path, request):
    """Makes empty homes: "embedded", or "shared" on PostgreSQL and the Chroma server."""
    numbers, homes = count(), []

    def new(kind="embedded", **settings):
        if kind == "shared":
            settings["database_url"] = request.getfixturevalue("postgres").new_database()
            settings["chroma_url"] = request.getfixturevalue("chroma").url
        homes.append(open_school(Settings(home=tmp_path / f"home-{next(numbers)}", **settings)))
        return homes[-1]

    yield new
    for home in homes:
        home.close()


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `tutor` in this process. Returns its output, and its line of complaint or its exit code."""

    def run(*arguments, **variables):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.setattr(sys, "argv", ["tutor", *map(str, arguments)])
            for name, value in {"home": tmp_path / "home", **variables}.items():
                patch.setenv(f"TUTOR_{name.upper()}", str(value))
            main()
        return capsys.readouterr().out, ending.value.code or None

    return run
