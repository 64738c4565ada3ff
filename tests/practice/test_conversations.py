"""Practice through the whole tutor: its router, its checkpoints and its command line."""

import json

import pytest

from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.sitting import Item, Sitting
from agents_lib.practice.progress import Progress
from core_lib.identity import GUEST
from tests.practice.conftest import BIRDS, MARKER_WORD
from tests.practice.student import problems


def key_to(home, reply):
    [problem] = problems(reply.findings[-1])
    return catalogue_of(home.library, None).scheme(Item(problem=problem["id"])).keys[""][0]


@pytest.mark.parametrize("then", ["retry", "skip", "ask"])
def test_after_marking_is_interrupted(home, monkeypatch, then):
    def ask(message):
        return home.tutor.ask(message, thread_id="t")

    def record_then_fail(*arguments):
        record(*arguments)
        raise ConnectionError

    key, record = key_to(home, ask("quiz me on the Nyquist rate")), Progress.record
    with monkeypatch.context() as patched, pytest.raises(ConnectionError):
        patched.setattr(Progress, "record", record_then_fail)
        ask(key)

    if then == "skip":
        assert problems(ask("skip").findings[0])
        return
    if then == "ask":
        assert ask("what does aliasing mean?").routes == ["explain"]
    assert "Correct" in ask(key).answer
    assert len(home.progress.of(GUEST, home.library.course().name).attempts()) == 1


def test_follow_ups_reach_the_exerciser_and_keep_the_topic(home):
    messages = [
        "give me a problem on sampling",
        "hint",
        "I'm stuck",
        "just give me the answer",
        "skip",
        "harder",
    ]
    replies = [home.tutor.ask(message, thread_id="t") for message in messages]
    assert [reply.routes for reply in replies] == [["exercise"]] * len(messages)
    assert {problem["lecture"] for reply in replies for problem in problems(reply.findings[0])} == {8}


def test_an_exam_survives_a_restart_and_feeds_progress(home, open_home, run_tutor):
    first = home.tutor.ask("give me a 20 minute mock exam on convolution", thread_id="t")
    home.tutor.ask(key_to(home, first), thread_id="t")

    restarted = open_home(home.path).tutor
    assert "Question 2" in restarted.ask("continue", thread_id="t").answer
    assert "**Question 1:** correct" in restarted.ask("finish", thread_id="t").answer
    [topic] = map(json.loads, run_tutor(home.path, "progress", "--json").stdout.splitlines())
    assert (topic["topic"], topic["attempts"], topic["right"]) == ("Convolution", 1, 1)


def test_no_trace_or_thread_holds_a_locked_solution(open_home, write_folder, tmp_path):
    home = open_home(tmp_path / "home")
    home.library.ingest(write_folder(BIRDS))
    messages = ["help me with problem 1 of homework 1", "hint", "36 Pa", "show me the solution"]
    replies = [home.tutor.ask(message, thread_id="t") for message in messages]
    assert "has not released" in replies[-1].answer
    seen = [
        replies,
        home.tutor.thread("t", GUEST),
        [home.tutor.trace(each.trace_id, GUEST) for each in replies],
    ]
    assert MARKER_WORD not in repr(seen)


def talk(home, *messages):
    return [home.tutor.ask(message, thread_id="t") for message in messages]


def test_remarks_over_an_open_set_are_no_attempt_and_do_not_replace_it(home):
    talk(home, "give me 3 questions on convolution")
    before = Sitting(**home.tutor.record("t").memory["practice"])
    replies = talk(home, "hmm", "ok", "i dont get it", "lol", "no clue tbh")
    after = Sitting(**home.tutor.record("t").memory["practice"])
    assert [reply.answer[:8] for reply in replies] == [
        "Take you",
        "Take you",
        "**Hint 1",
        "Take you",
        "**Hint 2",
    ]
    assert (after.id, after.item.attempted) == (before.id, [])


def test_a_count_may_name_what_the_question_counts(student):
    problem = next(
        each
        for _ in range(8)
        for each in problems(student.asks("a problem", topic="convolution"))
        if "How many samples has" in each["statement"]
    )
    assert "Correct" in student.answers(f"{student.key(Item(problem=problem['id']))} samples").text


def test_a_finished_exam_is_gone_over_question_by_question(home):
    def ask(message):
        return home.tutor.ask(message, thread_id="t")

    ask("a mock exam on sampling with 3 questions")
    for message in ("what did I get wrong in question 2", "is that right?"):
        assert "under way" in ask(message).answer
    for message in ("skip", "-77", "finish"):
        ask(message)
    for message in ("what did I get wrong in question 2", "why was q2 wrong?", "question 2"):
        reply = ask(message)
        assert "77" in reply.answer and reply.findings[0].detail["solutions"]
    assert ask("what is aliasing?").routes == ["explain"]
    assert "did not answer" in ask("go over question 3").answer
    assert "Question 2." in [ask("and question 1?"), ask("next question")][-1].answer
    assert "had 3 questions" in ask("explain question 9").answer
    assert "not answered" in ask("what did I get wrong?").answer
    assert ask("go over question 2 of homework 1").routes == ["exercise"]
    assert ask("go over question 2 of the mock exam").routes == ["mock_exam"]
    assert ask("another mock exam").findings[0].awaits == "mock_exam"


def test_starting_on_a_plan_leaves_an_old_problem_behind(home):
    said = ("a problem on convolution", "plan my revision of sampling", "yes", "ok lets start")
    reply = [home.tutor.ask(message, thread_id="t") for message in said][-1]
    assert problems(reply.findings[0])[0]["topic"] == "Sampling"
