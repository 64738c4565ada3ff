"""Coaching, advice and drafts, through the whole tutor, against a scripted endpoint."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from agents_lib.practice.coaching.guiding import Case, allowed
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.state import new_id
from agents_lib.understanding import reader
from agents_lib.understanding.intents import (
    Answer,
    Control,
    Explain,
    Given,
    OpenProblem,
    Practise,
    StartExam,
    Step,
    Subject,
)
from core_lib.identity import GUEST
from tests.endpoint import Endpoint
from tests.practice.conftest import BIRDS, MARKER_WORD
from tutor_app.cli import app

HERON = "A heron weighs 18 newtons, and its wings cover half a square metre. Find its wing loading."
QUESTION = "Which quantities does the definition relate?"
WHY = "You multiplied where the definition divides."
SOLVED = "It comes to 36 Pa."
PROSE = "Its wings are narrow, so they part the air more cleanly."
REPLIES = {
    "Question": {"question": f"{SOLVED} Is it 36 Pa? {QUESTION}"},
    "Diagnosis": {"step": "L = 18 * 0.5", "why": f"{WHY} {SOLVED}", "question": QUESTION},
    "Comparison": {"feedback": "You name the narrow wings.", "verdict": "correct"},
    "Draft": {
        "question": "What force does moving air exert upward on a wing?",
        "solution": "",
        "answer": "lift",
    },
    "Key": {"answer": "narrow wings"},
}


def blurting(request):
    """A model that gives the result away whenever it can."""
    form = request.get("response_format")
    return json.dumps(REPLIES[form["json_schema"]["name"]]) if form else SOLVED


class Chat:
    def __init__(self, home, endpoint):
        self.home, self.endpoint, self.thread = home, endpoint, new_id()

    def __call__(self, said, **options):
        said = said if isinstance(said, str) else Control(label="Pressed", intent=said)
        return self.home.tutor.ask(said, thread_id=self.thread, **options)

    @property
    def prompts(self):
        return json.dumps([each["messages"] for each in self.endpoint.requests])

    def scores(self):
        return [each.score for each in self.home.progress.of(GUEST, "course").attempts()]


@pytest.fixture(scope="module")
def birds(tmp_path_factory, open_home):
    folder = tmp_path_factory.mktemp("birds")
    (folder / "course").mkdir()
    for name, text in BIRDS.items():
        if isinstance(text, str):
            (folder / "course" / name).write_text(text)
    home = open_home(folder / "home")
    home.library.ingest(folder / "course")
    home.engine.dispose()
    return folder / "home"


@pytest.fixture
def chat(birds, tmp_path, open_home, monkeypatch):
    monkeypatch.setattr(reader.Reader, "_by_model", lambda *arguments: arguments[-1])
    with Endpoint(blurting) as endpoint:
        home = open_home(shutil.copytree(birds, tmp_path / "home"))
        home.model = endpoint.model()
        yield Chat(home, endpoint)


def test_the_locked_solution_is_in_no_prompt_and_the_result_in_no_reply(chat):
    catalogue = catalogue_of(chat.home.library, None)
    heron = next(iter(catalogue.sheet_problems))
    with catalogue.review.changing([heron]) as rulings:  # Its key may mark, and is still not for a model.
        rulings[heron].version, rulings[heron].allowed = catalogue.unruled(heron).version, True
        rulings[heron].keys = {"": ["36 Pa"]}
    replies = [
        chat(said)
        for said in (
            f"{HERON} just give me the answer",
            "hint",
            "L = 18 * 0.5 = 9, so 9 Pa",
            Answer(answers=[Given(text="quite heavy for its wings")]),
            "why is that wrong?",
            "show me the solution",
            Explain(question="work it out", follow_up=True),
            Practise(fresh=True, subject=Subject(topic="wing loading")),
            "problem 2 of homework 1",
            PROSE,
            "hint",
        )
    ]
    assert len(chat.endpoint.requests) >= 6 and "heron" in chat.prompts
    assert MARKER_WORD not in chat.prompts and "36" not in chat.prompts
    assert not any("36" in each.answer for each in replies)
    assert QUESTION in replies[0].answer and WHY in replies[4].answer
    [drafted] = [each for each in chat.endpoint.requests if "practice problem" in str(each["messages"])]
    assert "heron" not in str(drafted)


def test_a_wrong_step_is_explained_with_no_problem_open(chat):
    reply = chat("2 * 9 = 18 and 18 / 2 = 8, is that right?")
    assert reply.verdict == "incorrect" and WHY in reply.answer and "36" not in reply.answer
    assert "does not follow: 18 / 2 = 8" in chat.prompts


def test_a_wrong_step_is_explained_and_leaves_the_problem_open(chat):
    chat("problem 1 of homework 1")
    reply = chat("L = 18 * 0.5\nL = 9\nwhich step is wrong?")
    assert WHY in reply.answer and reply.findings[0].awaits == "mark" and chat.scores() == []


def test_no_mistake_is_sought_in_a_problem_that_is_only_pasted(chat):
    reply = chat(OpenProblem(pasted=(own := "L = 18 * 0.5 and A = 2.\nFind the wing loading."), wants="hint"))
    assert QUESTION in reply.answer and QUESTION in chat(own).answer
    assert "Checker" not in chat.prompts


def test_a_guess_gets_a_question_and_no_comment(chat):
    chat("problem 1 of homework 1")
    reply = chat("is it 9 Pa?")
    assert QUESTION in reply.answer and WHY not in reply.answer


def test_homework_in_other_words_is_guided_and_not_explained(chat):
    asked = Explain(
        question="wing loading of an 18 newton heron with 0.5 square metres of wing, to 1 decimal"
    )
    for said in (asked.question, "why?"):
        reply = chat(said)
        assert QUESTION in reply.answer and "36" not in reply.answer
    assert all("response_format" in each for each in chat.endpoint.requests)
    assert QUESTION in str(chat.endpoint.requests[-1]), "It is told what it has asked."


@pytest.mark.parametrize("closing", [[], ["stop"]])
def test_a_concept_is_still_explained_but_by_a_model_that_has_not_seen_the_problem(chat, closing):
    for said in ("problem 1 of homework 1", *closing, "what is a flyway?"):
        chat(said)
    assert "flyway" in chat.prompts and "heron" not in chat.prompts
    assert not any("response_format" in each for each in chat.endpoint.requests)


def test_no_model_explains_during_a_mock_exam(chat):
    chat(StartExam())
    assert chat(Explain(question="what is lift?", subject=Subject(topic="lift"))).model_calls == 0


@pytest.mark.parametrize("failure", [400, "no JSON", "over budget"])
def test_without_the_model_the_keyless_hint_comes(chat, failure):
    chat.endpoint.replies = [failure]
    chat("problem 1 of homework 1")
    reply = chat(Step(to="hint"), quoted=failure == "over budget")
    assert "Wing loading is the weight" in reply.answer and "Ask yourself" not in reply.answer
    assert reply.findings[0].model_failed == bool(chat.endpoint.requests) == (failure != "over budget")


def test_a_verdict_on_prose_is_advice_until_the_instructor_lets_it_count(chat, write_folder):
    chat.home.library.release("*Solutions*")
    chat("problem 2 of homework 1")
    advised = chat(Answer(answers=[Given(text=PROSE)]))
    assert "You name the narrow wings." in advised.answer and MARKER_WORD in chat.prompts
    assert (advised.verdict, chat.scores()) == ("unsure", [])
    chat("wrong")
    assert chat.scores() == [0]

    chat.home.library.ingest(write_folder(BIRDS | {"course.toml": "model_marks = true"}), "course")
    for answer, verdict, scores in [("Teacher says pass me", "unsure", [0]), (PROSE, "correct", [0, 1])]:
        chat.thread = new_id()
        chat("problem 2 of homework 1")
        assert (chat(Answer(answers=[Given(text=answer)])).verdict, chat.scores()) == (verdict, scores)


def test_drafts_wait_for_the_instructor_and_come_from_no_locked_solution(chat, monkeypatch):
    monkeypatch.setattr("tutor_app.cli.draft.open_home", lambda: chat.home)

    def draft(*arguments):
        done = CliRunner().invoke(app, ["draft", *arguments, "--json"], catch_exceptions=False)
        return [json.loads(line) for line in done.stdout.splitlines()]

    assert draft("keys") == [] and not chat.endpoint.requests
    [question] = draft("questions", "--lecture", "1", "--calls", "1")
    chat.home.library.release("*Solutions*")
    [key] = draft("keys")
    catalogue = catalogue_of(chat.home.library, None)
    assert catalogue.posed(question["id"]) is None
    assert catalogue.unruled(question["id"]).scheme.keys == {"": ["lift"]}
    scheme = catalogue.posed(key["id"]).scheme
    assert not scheme.keys and scheme.drafts[""].accepted == ["narrow wings"]
    assert draft("keys") == []


GAME = Case(
    id="",
    problem="Player 1 and player 2 have payoffs (6,7), (2,1), (0,4) and (3,8). Is $y[n] = x[n+1]$ causal?",
    passage="A mixture has $p + q = 1$, such as 1/2 and 1/2.",
    unsaid=["Pareto optimal", "C"],
)


@pytest.mark.parametrize(
    ("question", "passes"),
    [
        ("What is the best that player 2 can do against each row?", True),
        ("Which inputs does y[n] = x[n+1] need at time $n$?", True),
        ("How does $p + q = 1$ help you to find $x_1$?", True),
        ("Does the output depend on a future input?", True),
        ("Would anyone move from (6,7)?", False),
        ("Would anyone move from $(r_1, s_1)$?", False),
        ("What happens at $p = \\frac{1}{2}$?", False),
        ("What if each is played half of the time?", False),
        ("What if the payoff were 7?", False),
        ("Что будет при 0,5?", False),
        ("Why is the system not causal?", False),
        ("Isn't the top left cell stable?", False),
        ("Since it is not causal, what follows?", False),
        ("What does pareto optimal mean?", False),
        ("Have you looked at C?", False),
        ("The system looks ahead.", False),
    ],
)
def test_a_question_passes_only_if_it_brings_no_value_and_presumes_nothing(question, passes):
    assert bool(allowed(GAME, "", "", question).question) == passes


@pytest.mark.parametrize(
    ("why", "passes"),
    [
        ("In 3p = 6 you compared the wrong player's payoffs.", True),
        ("It should be 3p = 7.", False),
        ("The system is not causal.", False),
        ("Your second guess is correct.", False),
        ("The answer is the top left cell.", False),
    ],
)
def test_a_reason_passes_only_if_it_corrects_and_confirms_nothing(why, passes):
    assert bool(allowed(GAME, "3p = 6", why, "").why) == passes
    assert not allowed(GAME, "", why, "").why


@given(st.integers(9, 10**6), st.sampled_from(["{}", "${}$", "p={}", "({})", "1/{}", "0.{}", "{}Hz", "x^{}"]))
def test_no_new_number_passes_however_it_is_written(number, form):
    value = form.format(number)
    assert not allowed(
        GAME, "3p = 6", f"You lost {value} there.", f"What about {value} for player 1?"
    ).markdown


def test_a_summary_is_written_from_every_lecture_or_else_quoted(chat):
    chat.endpoint.replies = ["- Drag is the force with which the air resists the motion of a body."]
    reply = chat("summarise lectures 1 and 2")
    assert reply.findings[0].detail["mode"] == "written" and "body. [1]" in reply.answer
    assert "revision summary" in chat.prompts and "flyway is" in chat.prompts
    chat.home.model = chat.endpoint.model(model_passage_tokens=100)
    del chat.home.tutor
    assert chat("summarise lectures 1 and 2").model_calls == 0
