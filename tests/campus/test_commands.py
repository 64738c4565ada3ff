import json
import shlex
import sys

import pytest

from tutor_app.cli import main
from tutor_app.sample import DATA


@pytest.fixture
def tutor(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process. Returns its output, or the line with which it failed."""
    monkeypatch.setenv("TUTOR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TUTOR_TIME_ZONE", "UTC")

    def run(line, *more, fails=False):
        monkeypatch.setattr(sys, "argv", ["tutor", *shlex.split(line), *map(str, more)])
        with pytest.raises(SystemExit) as exit_:
            main()
        assert bool(exit_.value.code) == fails, exit_.value.code
        output = capsys.readouterr().out
        if fails:
            return exit_.value.code
        return [json.loads(each) for each in output.splitlines()] if "--json" in line else output

    return run


def test_slots_are_booked_and_cancelled_on_a_home_with_no_course_or_teacher(tutor):
    for name in ("ada", "ben"):
        tutor(f"students add {name} --name {name} --email {name}@example.edu")
    tutor("slots add 2099-03-23T14:00:00+02:00 --minutes 45")
    (slot,) = tutor("slots list --json")
    assert (slot["start"], slot["end"], slot["booked_by"]) == (
        "2099-03-23T12:00:00Z",
        "2099-03-23T12:45:00Z",
        None,
    )
    assert "saved in the local mailbox and not sent" in tutor(f"book {slot['id']} --student ada --email")
    assert "Someone else has taken" in tutor(f"book {slot['id']} --student ben", fails=True)
    assert "no booking" in tutor(f"cancel {slot['id']} --student ben", fails=True)
    assert tutor("slots list --json")[0]["booked_by"] == "ada"
    tutor(f"slots move {slot['id']} 2099-03-24T09:00")
    tutor(f"cancel {slot['id']} --student ada")
    assert "Tuesday 24 March 2099, 09:00–09:45" in tutor("slots list --student ben")
    tutor(f"slots remove {slot['id']}")
    assert tutor("slots list --json") == []
    assert {entry["state"] for entry in tutor("outbox list --json")} == {"saved"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("slots add tomorrow", "not an ISO 8601 time"),
        ("slots add 2099-03-23", "no time of day"),
        ("slots add 2099-03-23T14:00 --minutes 0", "cannot last 0 minutes"),
        ("slots add 2099-03-23T14:00 --teacher nobody", "No teacher 'nobody'"),
        ("slots remove 99999999999999999999", "no such slot"),
        ("book 1 --student nobody", "No student has the id 'nobody'"),
        ("students add ada --name Ada --email ada", "not an email address"),
        ("students add ada --name Ada --course history", "no course"),
        ("records import missing.csv", "cannot be read"),
        ("outbox retry 7", "not waiting"),
        ("google sign-in client.json", "No Google service is chosen"),
        ("generate", "no course"),
    ],
)
def test_a_mistake_is_one_line_with_its_cause(tutor, line, cause):
    assert cause in tutor(line, fails=True)


def test_the_sample_campus_and_handouts_on_the_sample_course(tutor, home):
    tutor("records import", *(DATA / "sample_campus").glob("*.csv"))
    assert "okafor has slots" in tutor("records sample --students 2")
    assert "is enrolled in" in tutor("students add ada --name Ada --email ada@example.edu")
    (lesson,) = tutor("records timetable ada --json")
    assert (lesson["discipline"], lesson["weekday"], lesson["room"]) == (
        "Signals and Systems",
        "Tuesday",
        "Room 120",
    )
    assert "Homework 1" in tutor("records grades s1")

    assert len(tutor("generate --lecture 8 --json")) == len(list(home.path.glob("handouts/*"))) == 2
    assert "only reads" in tutor("generate --out", home.library.folder() / "handouts", fails=True)
    tutor("generate --all --clear")
    assert list(home.path.glob("handouts/*")) == []
