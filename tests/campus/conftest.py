import shutil
import socket

import pytest

from campus_lib.campus import Campus
from core_lib.database import migrate, open_database
from tests.campus.world import Clock, populate


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No test here may look up another host, least of all Google."""
    resolve = socket.getaddrinfo

    def guarded(host, *args, **options):
        if host not in ("127.0.0.1", "localhost", None):
            pytest.fail(f"The test tried to reach {host}.")
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("campus") / "campus.db"
    engine = open_database(f"sqlite:///{path}")
    migrate(engine, "campus_lib")
    engine.dispose()
    return path


@pytest.fixture
def database_url(migrated_database, tmp_path):
    shutil.copy(migrated_database, tmp_path)
    return f"sqlite:///{tmp_path}/campus.db"


@pytest.fixture
def open_campus(database_url, tmp_path, clock):
    """Each call is a restart: a new campus, on a new engine, over the same database."""
    engines = []

    def opened(**options):
        engines.append(open_database(database_url))
        return Campus(engines[-1], tmp_path, clock, **options)

    yield opened
    for engine in engines:
        engine.dispose()


@pytest.fixture
def campus(open_campus):
    return populate(open_campus())
