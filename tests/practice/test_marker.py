import pytest

from agents_lib.practice.problems.sitting import Item
from tests.practice.conftest import BIRDS, MARKER_WORD
from tests.practice.student import Student, problems, verdicts

STEPS = """[[problem]]
id = "steps"
lecture = 1
question = "At which step does a gull in flight lower its feet?"
options = ["Step 4", "Step 5", "Step 6", "Step 7"]
key = "C"
"""


@pytest.mark.parametrize("answer", ["C", "c)", "Step 6"])
def test_an_option_passes_by_letter_or_text(make_library, tmp_path, answer):
    student = Student(
        make_library({"Lecture 1.md": BIRDS["Lecture 2 - Migration.md"], "bank.toml": STEPS}), tmp_path
    )
    student.asks("a problem", lectures=[1])
    reply = student.answers(answer)
    assert (verdicts(reply), reply.awaits, student.scores()) == (["correct"], None, [1])


def test_a_wrong_answer_keeps_the_key_back_and_a_second_try_earns_less(student):
    student.asks("a quick question", topic="Nyquist rate")
    key = student.key()
    wrong = student.answers("0.001 Hz")
    assert (verdicts(wrong), wrong.awaits) == (["incorrect"], "mark") and key not in wrong.model_dump_json()
    assert verdicts(student.answers(f"my answer is {key}")) == ["correct"]
    assert sorted(attempt.credit for attempt in student.progress.attempts()) == [0, 0.8]


def test_an_unreadable_answer_counts_for_nothing(student):
    student.asks("a quick question", topic="Nyquist rate")
    assert verdicts(student.answers("9**9**9**9")) == ["unsure"]
    assert student.scores() == []


def test_no_idea_is_a_request_for_a_hint(student):
    student.asks("a quick question", topic="Nyquist rate")
    assert "Hint 1" in student.answers("no idea").text


def test_a_turn_that_is_cut_off_and_retried_counts_once(student):
    student.asks("a quick question", topic="Nyquist rate")
    student.answers("0.001 Hz", cut_off=True)
    student.answers(student.key())
    assert student.scores() == [1]


def test_a_named_problem_is_marked_without_being_set_and_counts_once(birder):
    birder.library.release("*Solutions*")
    for cut_off in (True, False):
        assert verdicts(birder.answers("for problem 1 of homework 1 I got 36 N/m^2", cut_off=cut_off)) == [
            "correct"
        ]
    assert birder.scores() == [1]


def test_without_a_key_the_student_compares_and_decides(birder):
    birder.library.release("*Solutions*")
    birder.asks("problem 2 of homework 1")
    reply = birder.answers("Its wings are thin.")
    assert verdicts(reply) == ["unsure"] and MARKER_WORD in reply.text and birder.scores() == []
    assert birder.answers("partly").awaits is None
    [attempt] = birder.progress.attempts()
    assert (attempt.score, attempt.self_marked, attempt.topic) == (0.5, True, "Flight")


def test_a_set_is_answered_in_any_order(student):
    student.asks("quiz me with 3 questions", topic="sampling")
    items = student.memory["practice"]["items"]
    first, second, third = (student.key(Item(**item)) for item in items)
    reply = student.answers(f"3. {third}, 1. {first}")
    assert verdicts(reply) == ["correct", "correct"] and problems(reply)[0]["id"] == items[1]["problem"]
    assert "end of the set" in student.answers(second).text


def test_with_nothing_open_nothing_is_marked(student):
    reply = student.answers("my answer is 42")
    assert "No problem is open" in reply.text and reply.awaits is None


def test_with_a_locked_solution_the_student_is_not_asked_to_judge(birder):
    birder.asks("problem 2 of homework 1")
    for text in ("Its wings are thin.", "is that right?"):
        reply = birder.answers(text)
        assert not reply.detail["asks_own_verdict"] and "ask staff" in reply.text
        assert "not released" in reply.text and MARKER_WORD not in reply.model_dump_json()
    assert birder.scores() == []


def test_asking_for_a_check_is_no_attempt(student):
    student.asks("a quick question", topic="Nyquist rate")
    assert verdicts(student.answers("can you check my work?")) == []
    assert "after an attempt" in student.asks("solution").text
