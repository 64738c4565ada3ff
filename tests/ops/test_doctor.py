import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from eval.faults.school import FILES, found_school
from tests.campus.servers import calendar_server, free_port, mail_server, service_settings
from tests.endpoint import Endpoint
from tests.ops.servers import PASSWORD
from tests.providers import capable
from tutor_app.doctor.model import examine_model


@pytest.fixture
def doctor(command):
    """What it found wrong, by check, as "status: detail"."""

    def run(**variables):
        printed, code = command("doctor", "--json", **variables)
        results = [json.loads(line) for line in printed.splitlines()]
        assert bool(code) == any(result["status"] == "failed" for result in results)
        assert PASSWORD not in printed
        return {r["check"]: f"{r['status']}: {r['detail']}" for r in results if r["status"] != "ok"}

    return run


def test_a_new_home_is_told_only_how_to_begin(doctor, command):
    assert doctor() == {
        "courses": "warning: There is none yet. Run `tutor ingest FOLDER`, or try `tutor demo`."
    }
    assert "ok       embedder  Xenova/all-MiniLM-L6-v2" in command("doctor")[0]


def test_a_whole_deployment_is_tried_and_nothing_is_sent(doctor, new_home, tmp_path):
    found_school(home := new_home("shared"))
    shared = {"database_url": home.settings.database_url, "chroma_url": home.settings.chroma_url}
    with calendar_server(tmp_path) as calendar, mail_server(tmp_path) as mail, Endpoint(capable) as endpoint:
        settings = shared | service_settings(calendar, mail) | {"model": "small", "model_url": endpoint.url}
        assert doctor(**settings) == {}
        assert (mail.messages, calendar.events(), len(endpoint.requests)) == ([], [], 4)
        endpoint.replies = [401]
        wrong = doctor(**settings | {"smtp_password": "wrong", "caldav_password": "wrong"})
    assert "TUTOR_MODEL_KEY" in wrong["model"]
    assert "TUTOR_SMTP_" in wrong["mail"] and "TUTOR_CALDAV_" in wrong["calendar"]

    half_shared = doctor(database_url=home.settings.database_url)
    assert "set TUTOR_CHROMA_URL" in half_shared["index"] and "Set TUTOR_MAIL" in half_shared["mail"]


@pytest.mark.parametrize(
    ("reply", "statuses", "told"),
    [
        (capable, "ok ok ok", "can call tools"),
        ("OK", "ok warning warning", "it wrote 'OK' instead"),
        (
            lambda asked: (400, "gemma has no tools") if "tools" in asked else capable(asked),
            "ok ok warning",
            "gemma has no tools",
        ),
        ("<think>First, I should", "failed", "TUTOR_MODEL_MAX_TOKENS"),
        ((401, f"Incorrect key: {PASSWORD}"), "failed", "Incorrect key: [the key]"),
    ],
)
def test_it_says_what_a_model_can_do_and_what_its_server_said(new_home, reply, statuses, told):
    with Endpoint(reply) as endpoint:
        findings = list(examine_model(new_home(model="m", model_url=endpoint.url, model_key=PASSWORD)))
    assert [status for status, _ in findings] == statuses.split()
    assert told in findings[-1][1]


def test_each_fault_is_told_once_and_stops_no_other_check(doctor, tmp_path):
    closed = f"127.0.0.1:{free_port()}"
    wrong = doctor(
        database_url=f"postgresql://tutor:{PASSWORD}@{closed}/tutor",
        chroma_url=f"http://{closed}",
        embedding_url=f"http://{closed}/v1",
        model="small",
        model_url=f"http://{closed}/v1",
        modle_key=PASSWORD,
    )
    remedies = {
        "settings": "Did you mean TUTOR_MODEL_KEY?",
        "database": "TUTOR_DATABASE_URL",
        "index": "TUTOR_CHROMA_URL",
        "embedder": "TUTOR_EMBEDDING_MODEL",
        "model": "TUTOR_MODEL_URL",
    }
    assert wrong.keys() == remedies.keys()
    assert all(remedy in wrong[check] for check, remedy in remedies.items()), wrong


def test_an_open_home_an_unread_file_and_a_lost_index_are_reported_and_left_alone(
    doctor, new_home, write_folder
):
    home = new_home()
    home.library.ingest(write_folder({"empty.pdf": ""} | FILES))
    assert "1 not read" in doctor(home=home.path)["courses"]
    home.path.chmod(0o755)
    shutil.rmtree(home.path / "vectors")
    wrong = doctor(home=home.path)
    assert "chmod 700" in wrong["home"] and "index is missing" in wrong["courses"]
    assert not home.library.is_indexed()


def test_damage_deep_in_the_database_is_found(doctor, tmp_path):
    doctor()
    with closing(sqlite3.connect(file := tmp_path / "home/tutor.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'traces'").fetchone()
    damaged = bytearray(file.read_bytes())
    damaged[(page - 1) * 4096] = 0xFF
    (tmp_path / "copy").mkdir(0o700)
    (tmp_path / "copy/tutor.db").write_bytes(damaged)
    assert "tutor restore" in doctor(home=tmp_path / "copy")["database"]
