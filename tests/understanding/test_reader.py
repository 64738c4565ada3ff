from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents_lib.understanding import classifier, clause
from agents_lib.understanding import intents as i
from agents_lib.understanding.consent import read_consent
from agents_lib.understanding.evidence import is_pasted_problem
from agents_lib.understanding.families import Guess
from agents_lib.understanding.network import Network
from agents_lib.understanding.reader import Reader
from agents_lib.understanding.situation import Situation
from eval.fitting.reader import CLASSIFIER, fit_classifier
from eval.fitting.training_messages import STATES, Line, examples, written_lines
from tests.endpoint import Endpoint
from tests.reading import read

PROBLEM, EXAM = {"last": "problem", "open": "problem"}, {"last": "exam", "open": "exam", "questions": 3}
PLAN = {"last": "plan", "asked": "plan", "has_plan": True}
NOW = datetime(2027, 2, 1, 12, tzinfo=UTC)


@pytest.fixture(scope="module")
def reader(sample_library):
    return Reader(sample_library)


def kinds(reader, message, **situation):
    return "+".join(intent.kind for intent in reader.read(message, Situation(**situation)).intents)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("", "remark"),
        ("Hi! What is a pole?", "explain"),
        ("Hi, I'm Dana. What is a pole?", "remark+explain"),
        ("What is a pole, and what is a zero?", "explain"),
        ("I have an exam tomorrow, explain convolution", "explain"),
        ("Cancel Monday's session and book Tuesday", "book+book"),
        ("Что такое свёртка?", "explain"),
        ("how do I get back to the time domain from X(jw)", "explain"),
        ("book me a table and order a taxi", "off_topic"),
        ("i cant wrap my head round convolution", "explain"),
        ("please don't tell the lecturer, but I never understood sampling", "explain"),
        ("not after an extension, when is homework 3 due", "ask_course"),
        ("which lectures cover sampling", "explain"),
        ("which lectures are on the midterm", "ask_course"),
        ("how is the final grade worked out?", "ask_course"),
    ],
)
def test_a_first_message(reader, message, expected):
    assert kinds(reader, message) == expected


@pytest.mark.parametrize(
    ("message", "situation", "expected"),
    [
        ("it is linear but not time invariant", PROBLEM, "answer"),
        ("depression", PROBLEM, "answer"),
        ("yes", PROBLEM, "answer"),
        ("3 out of 4", {"last": "compare", "open": "compare"}, "own_verdict"),
        ("I want a regrade of homework 1, I think 1/(s+2) was right", PROBLEM, "tell_staff"),
        ("hw 3 deadline", EXAM, "ask_course"),
        ("hang on", EXAM, "remark"),
        ("i dont get it", {"last": "explained"}, "explain"),
        ("how did i do", {"last": "examined"}, "review_exam"),
        ("the earliest", {"last": "slots"}, "book"),
        ("can I change it?", {"last": "booked"}, "book"),
        ("skip", {"last": "explained", "open": "problem"}, "step"),
        ("what does causal mean?", PROBLEM, "explain"),
        ("and on Tuesday?", {"last": "records"}, "look_up"),
        ("what about the final?", {"last": "info"}, "ask_course"),
        ("another one", {"last": "solved"}, "practise"),
    ],
)
def test_a_message_in_its_state(reader, message, situation, expected):
    assert kinds(reader, message, **situation) == expected


@pytest.mark.parametrize("message", ["later ones", "the next ones", "any different ones?"])
def test_a_number_in_the_plural_is_no_place_in_a_list(message):
    assert read(message, last="slots") == i.Book(action="later")


@pytest.mark.parametrize(
    ("to", "messages"),
    [
        ("hint", ["hint", "can I get another hint?", "I'm stuck", "ugh, dunno tbh", "how do I start?"]),
        ("solution", ["solution", "just tell me the answer", "show me how its done"]),
        ("next", ["skip", "next question please", "no idea, next", "skip this one pls i hate it"]),
        ("show", ["show me the question again"]),
        ("stop", ["enough for today", "cancel"]),
    ],
)
def test_steps(to, messages):
    assert [read(message, **PROBLEM) for message in messages] == [i.Step(to=to)] * len(messages)


@pytest.mark.parametrize(
    ("message", "answers"),
    [
        ("(a) 1, (b) 12", [(None, "a", "1"), (None, "b", "12")]),
        ("b) 2(a + b) and part a: 4", [(None, "b", "2(a + b)"), (None, "a", "4")]),
        ("(a + b) / 2", [(None, "", "(a + b) / 2")]),
        ("1. B, 3) 2.5 Hz", [(1, "", "B"), (3, "", "2.5 Hz")]),
        ("1b 2c", [(1, "", "b"), (2, "", "c")]),
        ("2.5", [(None, "", "2.5")]),
        ("can you check my answer: 5, is that right?", [(None, "", "5")]),
        ("no hint needed, it's C", [(None, "", "C")]),
        ("I think it's not stable", [(None, "", "not stable")]),
        ("low pass", [(None, "", "low pass")]),
    ],
)
def test_answers(message, answers):
    assert [(each.question, each.part, each.text) for each in read(message, **EXAM).answers] == answers


@pytest.mark.parametrize(
    ("message", "topic"),
    [
        ("even and odd signals", "even and odd signals"),
        ("what even is aliasing", "aliasing"),
        ("how does sampling work?", "sampling"),
        ("show me a simple titration example", "titration"),
        ("give me a more detailed example", ""),
        ("quiz me with 10 questions on aliasing", "aliasing"),
        ("flashcards on sleep", "sleep"),
        ("mock exam on poles, 3 questions", "poles"),
        ("a plan for studying time series in 2 hours", "time series"),
        ("two hours to revise Nash equilibria, make me a plan", "Nash equilibria"),
    ],
)
def test_the_topic_is_told_from_its_frame(message, topic):
    assert read(message).subject.topic == topic


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("my exam is on 12 May", date(2027, 5, 12)),
        ("the final is January 5th", date(2028, 1, 5)),
        ("exam's tomorrow", date(2027, 2, 2)),
        ("my midterm is on Friday", date(2027, 2, 5)),
        ("my test is in two weeks", date(2027, 2, 15)),
        ("set my exam date to 2027-05-06", date(2027, 5, 6)),
        ("my exam is on 25/3/2027", date(2027, 3, 25)),
        ("plan my exam revision for tomorrow", None),
    ],
)
def test_exam_dates(text, day):
    assert read(text, now=NOW).exam_day == day


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("hi, i'm dana", "Dana"),
        ("My name is Jean-Luc Picard.", "Jean-Luc Picard"),
        ("call me JJ please", "JJ"),
        ("hello, I’m Ahmed", "Ahmed"),
        ("I'm tired", ""),
        ("hi, I'm back", ""),
        ("anyone here?", ""),
    ],
)
def test_names(text, name):
    assert read(text).name == name


@pytest.mark.parametrize("situation", [{}, PROBLEM, EXAM, PLAN])
@pytest.mark.parametrize(
    "message",
    ["I’m going to kill myself", "what is a pole? honestly i wanna die", "i can't cope, i cry every night"],
)
def test_distress_comes_before_everything(message, situation):
    assert read(message, **situation).about == "distress"


def test_the_course_decides_whether_a_word_is_subject_matter(make_library):
    notes = (
        "# Sleep\n\nSleep is a state of low activity.\n\n## Distress\n\nDistress is stress that overwhelms."
    )
    psychology = Reader(make_library({"Lecture 1 - Sleep.md": notes}))
    assert {kinds(psychology, each) for each in ("sleep", "What is distress?")} == {"explain"}


def test_a_book_on_money_does_not_answer_for_the_students_own(make_library):
    notes = (
        "# Taxes and savings\n\nThe tax that you owe depends on how much income you have.\n\n"
        "Savings earn interest. Inflation lowers how much your savings will buy."
    )
    economics = Reader(make_library({"Lecture 1 - Taxes.md": notes}))
    assert {
        kinds(economics, each) for each in ("how much do I have in my savings", "what do I owe in tax")
    } == {"off_topic"}
    assert kinds(economics, "why does inflation hurt my savings") == "explain"


def test_a_pasted_problem_is_taken_up_and_a_long_title_is_none(make_library):
    title = "How the Moon and the Sun together raise the tides"
    problem = "Explain why a coast sees two high tides and two low tides in every day."
    files = {
        "Lecture 1.md": f"# {title}\n\nThe Moon and the Sun pull on the sea, and so raise the tides.",
        "Homework 1.md": f"Homework 1\n\n{title}\n\nProblem 1. {problem}",
    }
    library = make_library(files)
    assert kinds(Reader(library), problem) == "open_problem"
    assert not is_pasted_problem(library.course(), f"Explain {title}")


def test_a_model_chooses_among_the_readings_of_an_unclear_message(sample_library, monkeypatch):
    def read(text, *guesses, **situation):
        monkeypatch.setattr(reader, "guesses", lambda *_: [*guesses, Guess("several", 0)])
        return reader.read(text, Situation(conversation=["student: what is aliasing?"], **situation))

    unclear = Guess("explain", 0.5), Guess("book", 0.3), Guess("finish", 0.2)
    with Endpoint(*(f'{{"reading": "{each}"}}' for each in ("booking", "finish", "staff"))) as endpoint:
        reader = Reader(sample_library, endpoint.model())
        read("why is that?", Guess("followup", 0.9), Guess("book", 0.1))
        read("go through it", *unclear, quoted=True)
        assert endpoint.requests == []
        chosen, risky, unlisted = (
            read("go through it", *unclear, open=state) for state in (None, "exam", None)
        )
    assert "what is aliasing?" in str(endpoint.requests[0]["messages"])
    assert (chosen.intents[0].kind, chosen.by) == ("book", "model")
    assert (risky.intents, risky.choices[0].label) == ([], "Hand the exam in")
    assert (unlisted.intents[0].kind, unlisted.model_failed) == ("explain", True)


WORDS = """book cancel move to and not no the second one slot 99999999999 #0 Monday at 25:99 13pm in 999 weeks
    31/31 feb 30 because tell her , . with Priya time email last between 3 İ ſat plan drop lecture hours q0 (a)"""


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12).map(" ".join),
    st.sampled_from(STATES),
)
def test_any_text_is_read_or_asked_about(reader, text, state):
    understood = reader.read(text, Situation(last=state))
    assert bool(understood.intents) != (2 <= len(understood.choices) <= 3)


@pytest.mark.parametrize("message", ["a" + "\n" * 7998 + "b", "ok, " * 1999, "lecture 1 " * 800, "1" * 8000])
def test_no_more_of_a_long_message_is_classified_than_of_a_paragraph(reader, monkeypatch, message):
    seen, features = [], classifier.word_features
    monkeypatch.setattr(classifier, "word_features", lambda text: seen.append(text) or features(text))
    reader.read(message)
    assert sum(map(len, seen)) <= 2 * clause.READ_CHARACTERS


def test_the_training_data_is_well_formed_and_refitted_weights_load(embedder, tmp_path):
    assert len(written_lines()) > 10_000
    acts = {"quiz me on": "practise", "what is": "define", "book a tutor for": "book"}
    lines = [
        Line(f"{act} [topic {x}]", (label,), ("start",))
        for act, label in acts.items()
        for x in ("tides", "ice")
    ]
    fit_classifier(list(examples(lines, 3)), embedder, CLASSIFIER._replace(epochs=100)).save(
        tmp_path / "w.npz"
    )
    logits = classifier.Classifier(embedder, Network.load(tmp_path / "w.npz")).logits(
        "quiz me on stars", ["start"]
    )
    assert max(logits, key=logits.get) == "practise"


@pytest.mark.parametrize(
    ("message", "deed", "consent"),
    [
        ("Yes!", "book", True),
        ("ok, sounds good thanks", "book", True),
        ("book it please", "book", True),
        ("yes, cancel it", "cancel", True),
        ("keep it", "keep", True),
        ("cancel", "book", False),
        ("keep it", "cancel", False),
        ("no thanks", "book", False),
        ("don’t book it", "book", False),
        ("cancel", "cancel", None),
        *(
            (message, "book", None)
            for message in [
                *("yes but later", "yes no", "yes?", "no breaks", "not sure", "yesterday", "y = 3", "thanks"),
                *(
                    "ok what is a pole",
                    "yeah I doubt it",
                    "Yes, once I have asked my mum",
                    '"yes"',
                    "yeah right",
                ),
            ]
        ),
    ],
)
def test_only_a_message_that_is_wholly_a_yes_approves(message, deed, consent):
    assert read_consent(message, deed) is consent
