"""A wrong address, a missing extra, a damaged file and a full disk each give one line, and lose nothing."""

import socket
import subprocess
import sys

import pytest

from eval.faults.school import found_school
from rag_lib.storing import vectors
from tests.campus.servers import free_port
from tests.endpoint import Endpoint
from tests.ops.servers import PASSWORD
from tests.programs import require


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("localhost/tutor", "not of the form"),
        ("mysql://tutor:{secret}@127.0.0.1/tutor", "not of the form"),
        ("sqlite://", "not of the form"),
        ("postgresql://tutor:{secret}@127.0.0.1:port/tutor", "not of the form"),
        ("postgresql://tutor:{secret}@127.0.0.1:{closed}/tutor", "Connection refused"),
        ("postgres://tutor:{secret}-not@127.0.0.1:{port}/postgres", "password authentication failed"),
        ("postgresql://tutor:{secret}@127.0.0.1:{port}/absent", 'database "absent" does not exist'),
        ("postgresql://tutor:{secret}@127.0.0.1:{port}/postgres?ssl=no", 'option "ssl"'),
    ],
)
def test_a_wrong_database_url(command, postgres, url, cause):
    _, line = command(
        "list", database_url=url.format(secret=PASSWORD, port=postgres.port, closed=free_port())
    )
    assert cause in line and "TUTOR_DATABASE_URL" in line
    assert "\n" not in line and PASSWORD not in line


def test_postgres_without_its_extra(command, postgres, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "pip install '.[postgres]'" in command("list", database_url=postgres.url("postgres"))[1]


def test_a_chroma_url_that_is_malformed_closed_silent_or_of_another_server(command, new_home, monkeypatch):
    found_school(home := new_home())
    monkeypatch.setattr(vectors, "SERVER_WAIT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent, Endpoint() as other:
        ports = free_port(), silent.getsockname()[1], other.server_port
        for url in ("127.0.0.1", *(f"http://tutor:{PASSWORD}@127.0.0.1:{port}" for port in ports)):
            _, line = command("search", "tides", home=home.path, chroma_url=url)
            assert "TUTOR_CHROMA_URL" in line and "\n" not in line and PASSWORD not in line
    assert home.library.is_indexed()


def test_a_damaged_database(command, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/tutor.db").write_bytes(b"not a database" * 100)
    assert "tutor restore" in command("list")[1]


def test_a_full_disk(tmp_path):
    """The disk is a small tmpfs, mounted where only that one process sees it."""
    apart = [require("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*apart, "mount", "-t", "tmpfs", "none", tmp_path], capture_output=True).returncode:
        pytest.skip("this system lets no user mount a tmpfs")
    done = subprocess.run(
        [*apart, sys.executable, "-m", "tests.ops.full_disk", tmp_path], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
