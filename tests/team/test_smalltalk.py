from agents_lib.smalltalk.graph import build_smalltalk
from tests.reading import task
from tests.team.people import ANA, BEN, talk


def test_it_runs_alone(sample_library):
    output = build_smalltalk(sample_library).invoke(task("remark", "thanks, bye", preferences={"name": "Mo"}))
    assert output["finding"].text.startswith("Goodbye, Mo")


def test_a_students_name_and_preferences_outlive_the_thread_and_the_process(school, restart):
    talk(school.tutor, "Call me Dana", "keep your answers short", caller=ANA)
    tutor = restart().tutor
    assert "Goodbye, Dana" in tutor.ask("bye", ANA).answer
    assert "Dana" not in tutor.ask("bye", BEN).answer
    question = "How does sampling change a signal's spectrum, and how is it recovered?"
    assert len(tutor.ask(question, ANA).answer) < len(tutor.ask(question, BEN).answer)
    tutor.ask("forget my name", ANA)
    assert "Dana" not in talk(tutor, "bye", caller=ANA).answer


def test_a_guests_name_stays_in_its_thread(tutor):
    assert "Dana" in talk(tutor, "Hi, I'm Dana", "bye").answer
    assert "Dana" not in tutor.ask("bye").answer
