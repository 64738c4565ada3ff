"""Faults that students met, each as a conversation, and the controls that act only on what they showed."""

from functools import partial
from pathlib import Path

import pytest
import sqlalchemy as sa

from agents_lib.understanding import reader
from agents_lib.understanding.intents import Answer, Consent, Control, Given
from core_lib.database import read_rows
from core_lib.identity import GUEST, OPERATOR, Caller
from eval.conversations.playing import NOW, Stage, conversations_in
from eval.faults.school import COURSE, open_school
from tests.team.people import talk
from tutor_app.backup.archive import restore
from tutor_app.sample import DATA, SAMPLE_NAME
from tutor_app.settings import Settings


def test_conversations_that_once_went_wrong(home, open_home):
    written = conversations_in(DATA / "conversations" / "mended.jsonl")
    stage = Stage(open_home(home.path, clock=lambda: NOW), len(written))
    played = [turn for each in written for turn in stage.play(each, SAMPLE_NAME)]
    assert [(turn.said, turn.fault) for turn in played if turn.fault] == []


def control(reply, label):
    return next(each for each in reply.controls if each.label == label)


@pytest.mark.parametrize(
    ("opening", "label"),
    [("give me 3 questions on sampling", "Hint"), ("quiz me on sampling", "Skip"), ("a mock exam", "Skip")],
)
def test_a_control_pressed_twice_acts_once(tutor, opening, label):
    pressed = control(talk(tutor, opening), label)
    assert not talk(tutor, pressed).stale
    before = tutor.record("t").memory
    again = talk(tutor, pressed)
    assert again.stale and "nothing was changed" in again.answer and again.controls
    assert tutor.record("t").memory == before


def test_an_answer_typed_in_a_stale_tab_is_refused_and_a_question_is_not(tutor):
    shown = talk(tutor, "a mock exam with 3 questions").shown
    assert "Saved for question 1: 7" in talk(tutor, "7", shown=shown).answer
    assert talk(tutor, "8", shown=shown).stale
    assert talk(tutor, "what is aliasing?", shown=shown).routes == ["explain"]
    assert [each["answers"] for each in tutor.record("t").memory["mock_exam"]["questions"]] == [
        {"": "7"},
        {},
        {},
    ]


def test_an_aside_keeps_the_controls_and_hand_in_asks_while_questions_are_open(tutor):
    reply = talk(tutor, "a mock exam with 3 questions", "hmm")
    answer = Control(label="7", intent=Answer(answers=[Given(text="7")]), shown=reply.shown)
    asked = talk(tutor, control(talk(tutor, answer), "Hand in"))
    assert "unanswered: 2, 3" in asked.answer
    assert "Result" in talk(tutor, control(asked, "Yes")).answer


def test_a_hedged_answer_replaces_a_saved_one_only_after_a_yes(tutor):
    assert talk(tutor, "a mock exam with 3 questions", "7", "question 1", "maybe it's 9?").pending_approval
    assert tutor.record("t").memory["mock_exam"]["questions"][0]["answers"] == {"": "7"}
    assert "Saved for question 1: 9" in talk(tutor, "yes").answer


def test_an_exam_is_not_handed_in_on_a_negated_wish(tutor):
    talk(tutor, "a mock exam with 3 questions", "7", "I'm nowhere near ready to turn it in")
    assert tutor.record("t").memory["mock_exam"]["handed_in"] is None


def test_consent_that_names_no_approval_is_refused(tutor):
    reply = talk(tutor, "Please regrade my midterm", Control(label="Yes", intent=Consent(approve=True)))
    assert reply.stale and reply.pending_approval and not tutor.desk.inbox(OPERATOR)


@pytest.mark.parametrize("by_number", [False, True])
def test_an_unsure_reader_offers_its_readings(tutor, monkeypatch, by_number):
    with monkeypatch.context() as patched:
        patched.setattr(reader, "ASK_BELOW", 2)
        asked = talk(tutor, "what is aliasing?")
    assert asked.routes == [] and 2 <= len(asked.choices) <= 3
    assert "Aliasing" in talk(tutor, "1" if by_number else asked.choices[0]).answer


def test_a_verdict_is_given_only_when_an_answer_was_judged(tutor):
    assert [talk(tutor, each).verdict for each in ("quiz me on the Nyquist rate", "hint")] == [None, None]
    assert talk(tutor, "9**9**9**9").verdict == "unsure"


def test_plans_and_results_are_listed_for_their_owner_alone(school):
    ana = Caller(role="student", id="s1")
    talk(school.tutor, "plan lectures 1-2", "yes", "a mock exam with 2 questions", "finish", caller=ana)
    own, guests = (school.progress.of(each, SAMPLE_NAME) for each in (ana, GUEST))
    assert [len(each) for each in (own.plans(), own.exams(), guests.plans(), guests.exams())] == [1, 1, 0, 0]


def test_threads_of_the_first_release_carry_on(tmp_path):
    home = open_school(Settings(home=tmp_path / "home"))
    restore(Path(__file__).with_name("threads-0.1.0.zip"), home)
    ada = Caller(role="student", id="ada")
    for thread, message, words in [
        ("new", "show my plan", "Study plan: tides (45 minutes)"),
        ("new", "how did I do on my mock exam?", "0 of 6 marks"),
        ("sat", "go over question 1", "You wrote:** 9"),
        ("problem", "hint", "Hint 2"),
        ("problem", "14", "Correct"),
        ("exam", "question 1", "replaces: 9"),
        ("exam", "finish", "0 of 6 marks"),
        ("booking", "yes", "Booked"),
        ("draft", "add lecture 2", "Glaciers"),
        ("offer", "yes", "as note 1"),
        ("topic", "quiz me on that", "high tides"),
    ]:
        assert words in home.tutor.ask(message, ada, COURSE, thread).answer, (thread, message)


@pytest.mark.parametrize("message", ["flag", "flag 2", "flag this"])
def test_a_flag_with_no_reason_in_an_exam_is_no_answer_and_reaches_no_staff(restart, message):
    home = restart()
    home.tutor.ask("a mock exam with 3 questions", thread_id="t")
    before = home.tutor.record("t").memory
    reply = home.tutor.ask(message, thread_id="t")
    assert (reply.routes, reply.pending_approval) == (["escalate"], None)
    assert home.tutor.record("t").memory == before
    flags = partial(read_rows, home.engine, sa.text("SELECT * FROM practice_flags"))
    assert not flags()
    home.tutor.ask("flag: its figure is missing", thread_id="t")
    assert len(flags()) == 1
