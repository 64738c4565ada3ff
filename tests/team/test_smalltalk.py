import pytest

from agents_lib.smalltalk.graph import build_smalltalk
from agents_lib.smalltalk.names import name_in
from tests.endpoint import Endpoint
from tests.team.people import ANA, BEN, talk, task


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("hi, i'm dana", "Dana"),
        ("My name is Jean-Luc Picard.", "Jean-Luc Picard"),
        ("call me JJ please", "JJ"),
        ("Zoë here", "Zoë"),
        ("hello, I’m Ahmed", "Ahmed"),
        ("hi I'm Fred", "Fred"),
        ("I'm tired", None),
        ("hi, I'm back", None),
        ("I am confused.", None),
        ("I'm a student", None),
        ("this is great", None),
        ("call me later", None),
        ("anyone here?", None),
    ],
)
def test_names(text, name):
    assert name_in(text) == name


def test_it_runs_alone(sample_library):
    output = build_smalltalk(sample_library, None).invoke(
        task("smalltalk", "thanks, bye", preferences={"name": "Mo"})
    )
    assert output.keys() <= {"remark", "finding", "notes", "prefer"}
    assert output["remark"].act == "farewell" and output["finding"].text.startswith("Goodbye, Mo")


def test_a_students_name_and_preferences_outlive_the_thread_and_the_process(school, restart):
    talk(school.tutor, "Call me Dana", "keep your answers short", caller=ANA)
    tutor = restart().tutor
    assert "Goodbye, Dana" in tutor.ask("bye", ANA).answer
    assert "Dana" not in tutor.ask("bye", BEN).answer
    assert len(tutor.ask("What is aliasing?", ANA).answer) < len(tutor.ask("What is aliasing?", BEN).answer)
    tutor.ask("forget my name", ANA)
    assert "Dana" not in talk(tutor, "bye", caller=ANA).answer


def test_a_guests_name_stays_in_its_thread(tutor):
    assert "Dana" in talk(tutor, "Hi, I'm Dana", "bye").answer
    assert "Dana" not in tutor.ask("bye").answer


@pytest.mark.parametrize(("name", "kept"), [("Giulia", {"name": "Giulia"}), ("Invented", {})])
def test_a_model_may_only_find_a_name_that_was_said(sample_library, name, kept):
    with Endpoint(f'{{"act": "greeting", "name": "{name}"}}') as endpoint:
        output = build_smalltalk(sample_library, endpoint.model()).invoke(
            task("smalltalk", "ciao, sono Giulia")
        )
    assert output["prefer"] == kept
