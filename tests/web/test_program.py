"""`tutor serve` and `tutor token`, as programs."""

import os
import re
import signal
import socket

import pytest
from typer.testing import CliRunner

from core_lib.errors import UserError
from core_lib.identity import OPERATOR, Caller
from tests.serving import chat, running_program, serving, wait_until
from tutor_app.access.errors import SignInError
from tutor_app.cli import app, serve
from tutor_app.server.sample import load_sample


def tutor(home, *arguments):
    environment = {"TUTOR_HOME": str(home.path)}
    return CliRunner().invoke(app, arguments, env=environment, catch_exceptions=False).stdout


def group_is_gone(process):
    """Every process that it started has closed the standard output that they share."""
    return process.communicate(timeout=60) and process.returncode == 0


def test_two_workers_see_an_ingest_and_ctrl_c_stops_everything(new_home, write_folder):
    home = new_home()
    notes = write_folder({"chirps.md": "# Chirps\n\nA chirp is a signal whose frequency rises with time.\n"})
    with running_program(home, "--workers", "2") as served:
        student = served.client("s1")
        student.headers["Connection"] = "close"
        assert chat(student, "What is aliasing?", thread_id="one")["citations"]
        home.library.add_file(notes / "chirps.md")
        for _ in range(6):
            assert student.get("/api/search?q=chirp").json()["hits"][0]["path"] == "chirps.md"
            assert student.get("/api/threads/one").is_success
        assert student.put("/app/_stcore/upload_file/a/b", content=b"x").status_code == 403
        script = f"/app/{re.search(r'static/js/index[^ ]*[.]js', student.get('/app/').text)[0]}"
        codings = ("identity", "gzip", "zstd")
        plain, *packed = (student.get(script, headers={"Accept-Encoding": each}) for each in codings)
        assert [each.headers["content-encoding"] for each in packed] == ["gzip", "zstd"]
        assert all(each.content == plain.content for each in packed)
        os.killpg(served.process.pid, signal.SIGINT)
        assert group_is_gone(served.process)


def test_the_outbox_is_delivered_in_the_background(new_home):
    home = new_home()
    student = Caller(role="student", id="s1")
    waiting = home.campus.post.send(OPERATOR, student, "A reminder", "Bring your notes.", now=False)
    assert waiting.state == "waiting"
    with serving(home):
        wait_until(lambda: home.campus.outbox.get(waiting.id).state == "saved")


def test_a_token_is_printed_alone_and_can_be_revoked(new_home):
    home = new_home()
    (token,) = tutor(home, "token", "--student", "s1").splitlines()
    assert home.credentials.authenticate(token).key == "student:s1"
    assert token not in tutor(home, "tokens", "list")
    assert tutor(home, "tokens", "revoke", token) == "Revoked 1.\n"
    with pytest.raises(SignInError):
        home.credentials.authenticate(token)
    links = tutor(
        home, "tokens", "links", "--course", "signals-and-systems", "--url", "https://tutor.example"
    )
    assert links.count("https://tutor.example/sign-in?code=") == 30


@pytest.mark.parametrize("options", [[], ["--student", "nobody"], ["--student", "s1", "--staff", "okafor"]])
def test_a_token_needs_one_person_on_record(new_home, options):
    with pytest.raises(UserError):
        tutor(new_home(), "token", *options)


def test_serve_says_what_is_in_its_way(home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="another --port"):
        tutor(home, "serve", "--port", str(taken.getsockname()[1]))
    monkeypatch.setattr(serve, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"pip install '\.\[serve\]'"):
        tutor(home, "serve")


def test_the_sample_leaves_a_real_home_alone(home):
    home.campus.registry.add_student(OPERATOR, "a1", name="Ann Real", email="ann@example.edu")
    assert load_sample(home) == []
    assert len(home.campus.records.students(OPERATOR)) == 1
