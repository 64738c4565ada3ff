import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents_lib.planner.agenda import build_agenda, length_of
from agents_lib.planner.graph import build_planner
from agents_lib.planner.plan import Brief, StudyPlan, Unit
from agents_lib.practice.progress import Attempt
from agents_lib.relevancer import build_relevancer
from agents_lib.state import Relevance
from core_lib.identity import GUEST
from rag_lib.text.words import letters
from tests.endpoint import Endpoint
from tests.reading import task
from tests.team.people import talk
from tutor_app.sample import SAMPLE_NAME

TWO_LECTURES = Relevance(purpose="plan", topic="Fourier", question="Fourier", in_scope=True, lectures=[6, 5])


def run_alone(home, model=None):
    planner = build_planner(home.library, model, home.progress, build_relevancer(home.library))
    return planner.invoke(task("plan", "a plan for Fourier", relevance=TWO_LECTURES))


def plan_of(reply):
    return StudyPlan(**reply.findings[0].detail)


def test_it_runs_alone_and_cites_what_is_on_the_page(home):
    output = run_alone(home)
    plan, course = output["plan"], home.library.course()
    assert output.keys() <= {"plan", "finding", "notes", "prefer", "focus"}
    assert (plan.minutes, plan.lectures) == (90, [5, 6])
    assert plan.objectives and plan.concepts and len(plan.readings) == 2
    for citation in plan.citations:
        page = " ".join(block.text for block in course.blocks(citation.path) if block.page == citation.page)
        assert letters(citation.quote) in letters(page)


def test_a_models_objectives_are_kept_only_if_they_are_about_the_plan(home):
    with Endpoint('{"objectives": ["Compute a Fourier series", "Bake a cake"]}') as endpoint:
        assert run_alone(home, endpoint.model())["plan"].objectives == ["Compute a Fourier series"]


@given(
    st.integers(1, 40),
    st.none() | st.integers(10, 6000),
    st.sampled_from(["none", "usual", "more"]),
    st.booleans(),
    st.integers(1, 9),
    st.none() | st.integers(1, 60),
)
def test_an_agenda_is_contiguous_and_adds_up(count, minutes, practice, breaks, days, pause):
    units = [Unit(title="T", lecture=n, path="p", weak=n % 3 == 0) for n in range(count)]
    brief = Brief(topic="T", units=units, practice=practice, breaks=breaks, break_minutes=pause, days=days)
    brief.minutes = minutes and minutes * days
    agenda = build_agenda(brief)
    assert {block.day for block in agenda} == set(range(1, days + 1))
    assert [block.start for block in agenda] == [0, *(block.end for block in agenda[:-1])]
    assert agenda[-1].end == length_of(brief)
    assert "break" not in (agenda[0].activity, agenda[-1].activity)


@pytest.mark.parametrize(
    ("message", "lectures", "minutes"),
    [
        ("Make me a study plan for only lecture 3", [3], 45),
        ("I have three hours, help me plan convolution", [3], 180),
        ("study plan for lectures 2-4", [2, 3, 4], 135),
        ("plan chapter 5, 30 minutes a lecture", [10, 11], 60),
        ("Help me prepare for the midterm", [1, 2, 3, 4, 5, 6, 7], 315),
        ("I have half an hour to revise lectures 1-5", [1, 2], 30),
    ],
)
def test_a_request_sets_the_scope_and_length(tutor, message, lectures, minutes):
    plan = plan_of(tutor.ask(message))
    assert (plan.lectures, plan.minutes) == (lectures, minutes)


def test_a_plan_is_edited_then_kept_across_a_restart(restart):
    tutor = restart().tutor
    talk(tutor, "Make me a study plan for lectures 2-4")
    edits = ["make it 2 hours", "drop lecture 2", "add lecture 8", "only lecture 3", "no breaks", "shorter"]
    plans = [plan_of(talk(tutor, edit)) for edit in edits]
    assert [plan.lectures for plan in plans] == [[2, 3, 4], [3, 4], [3, 4, 8], [3], [3], [3]]
    assert [plan.minutes for plan in plans] == [120] * 5 + [80]
    assert "break" not in {block.activity for block in plans[4].agenda}
    assert talk(tutor, "only lecture 99").pending_approval.action["minutes"] == 80
    assert talk(restart().tutor, "yes").pending_approval is None
    assert plan_of(talk(tutor, "show my plan")) == plans[-1]


def test_changes_in_a_students_own_words(tutor):
    talk(tutor, "Make me a study plan for lectures 2-4, two hours")
    edits = ["i already know convolution", "30 more minutes", "an hour less", "add 15 min"]
    plans = [plan_of(talk(tutor, edit)) for edit in edits]
    assert [(plan.lectures, plan.minutes) for plan in plans] == [([2, 4], n) for n in (120, 150, 90, 105)]
    for edit, most in [("put more time on lecture 4", 4), ("less time on lecture 4", 2)]:
        blocks = [block for block in plan_of(talk(tutor, edit)).agenda if block.unit]
        spent = {n: sum(block.minutes for block in blocks if block.unit.lecture == n) for n in (2, 4)}
        assert spent[most] > spent[6 - most] > 0


def test_a_draft_outlives_questions_on_the_side(tutor):
    draft = plan_of(talk(tutor, "Make me a study plan for lectures 2-4", "make it 2 hours"))
    advice = talk(tutor, "what should i revise")
    assert "None of your answers" in advice.answer and advice.pending_approval
    assert talk(tutor, "wait whats convolution again").pending_approval is None
    assert "plan" not in tutor.record("t").memory
    assert plan_of(talk(tutor, "whats my plan again", "yes")) == draft
    assert plan_of(talk(tutor, "add sampling too", "no", "show plan")) == draft


def test_a_declined_plan_is_not_kept(tutor):
    talk(tutor, "Make me a study plan for sampling", "no")
    assert "plan" not in tutor.record("t").memory


def test_a_plan_on_what_is_not_taught_is_out_of_scope(tutor):
    assert tutor.ask("Make me a study plan for photosynthesis").routes == ["out_of_scope"]


def test_weak_topics_and_the_exam_date_steer_revision(restart, clock):
    home = restart()
    assert "None of your answers" in home.tutor.ask("What should I revise?").answer
    for lecture, topic, score in [(3, "Convolution", 1), (8, "Sampling", 0)]:
        attempts = (
            Attempt(id=f"{topic}{n}", problem="p", topic=topic, lecture=lecture, score=score, at=clock())
            for n in range(3)
        )
        home.progress.of(GUEST, SAMPLE_NAME).record(*attempts)
    assert "Wednesday 12 May 2027" in home.tutor.ask("my exam is on 12 May").answer
    advice = home.tutor.ask("What should I revise?").answer
    assert "Revise **Sampling** first" in advice and "in 100 days" in advice
    assert plan_of(home.tutor.ask("Plan my revision")).lectures == [8]
    assert plan_of(home.tutor.ask("I have 20 minutes, plan lectures 3 and 8")).lectures == [8]


@pytest.mark.parametrize("date_", ["5/6/2027", "31 February"])
def test_a_doubtful_date_is_asked_for_again(tutor, date_):
    assert "could not be sure of that date" in tutor.ask(f"my exam is on {date_}").answer
