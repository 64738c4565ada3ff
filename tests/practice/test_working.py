"""The labels are model-labelled."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents_lib.practice.marking.working import check_working
from agents_lib.understanding.intents import CheckWorking
from tests.practice.conftest import BIRDS, MARKER_WORD
from tests.practice.student import Student, verdicts
from tests.practice.test_marking import PIECES
from tests.reading import read

SOUND = [
    "det [[5,2],[3,4]] = 5*4 - 2*3 = 14",
    "A = [[2,1],[1,3]] so det(A) = 6 - 1 = 5",
    "[[1,2],[3,4]] * [[0,1],[1,0]] = [[2,1],[4,3]]",
    "a rent of 3 a year at rate 0.25 is worth 3/0.25 = 12, is that right?",
    "speed = 100 km / 2 h = 50 km/h",
    "V = 12 V, R = 4, I = V/R = 3",
    "1. 4x + 8 = 20\n2. 4x = 12 (subtract 8 from both sides)\n3. x = 3",
    "2x+1=11 2x=10 x=5",
    "2x + 3y = 7 (1)\nx - y = 1 (2)\nx = 2",
    "x^2 + y^2 = 25, y = x + 1 so x = 3 or x = -4",
    "2x - 3 <= 5, 2x <= 8, x <= 4",
    "x^2-5x+6=0, (x-2)(x-3)=0, x=2 or x=3",
    "x^2-5x+6=0\nx = (5 ± sqrt(25-24))/2 = 3 or 2",
    "x(x-3) = 0\nx = 0\nx - 3 = 0\nx = 3",
    "s^2+2s+5=0 so s = -1 +- 2i",
    "c^2 = 3^2 + 4^2 = 25 so c = 5",
    "x + y = 5 and x - y = 1. adding, 2x = 6, x = 3, y = 2",
    "2x=4 so x=2. next one: 3x=9 so x=3",
    "z = (75-60)/10 = 1.5\nz = (50-60)/10 = -1",
    "(x+1)^2\n= (x+1)(x+1)\n= x^2 + 2x + 1",
    "v = u + at = 0 + 9.8*2 = 19.6 m/s",
    "f(x) = x^2 - 4x so f'(x) = 2x - 4 = 0 so x = 2",
    "integral of x^2 dx = x^3/3 + C",
    r"$\int_0^\infty e^{-2t} dt = \frac{1}{2}$",
    "sum from k=1 to 10 of k = 10*11/2 = 55",
    "sum_{n=1}^{inf} 1/n^2 = pi^2/6",
    "sin(30) = 0.5 so 10*sin(30) = 5",
    "i = 0.05, 100*(1+i)^2 = 110.25",
    "100/1.1 + 100/1.1^2 = 90.91 + 82.64 = 173.55",
    "i got 3 times 4 is 12 then 12 plus 5 is 17 so the answer is 17",
    "2/(1-d) >= 3 + d/(1-d)\n2 >= 3(1-d) + d\nd >= 1/2",
    "x^2 > 1 so x < -1 or x > 1",
]
FIRST_WRONG = {
    "det [[5,2],[3,4]] = 5*4 - 2*3 = 16, is that right?": "5*4 - 2*3 = 16",
    "det([1 2; 3 4]) = 1*4 + 2*3 = 10": "det([1 2; 3 4]) = 1*4 + 2*3",
    "alias = 10 - 7 = 4 kHz right?": "10 - 7 = 4 kHz",
    "2x + 1 = 11\n2x = 12\nx = 6": "2x = 12",
    "3(x-2) = 12 => 3x - 2 = 12 => x = 14/3": "3x - 2 = 12",
    "x^2-5x+6=0 so (x-2)(x+3)=0 so x=2 or -3": "(x-2)(x+3) = 0",
    "x^2 = 2x so x = 2": "x = 2",
    "x + y = 5\nx - y = 1\n2x = 6\nx = 3\ny = 3": "y = 3",
    "(x+1)^2 = x^2 + 1 is this ok": "(x+1)^2 = x^2 + 1",
    "(a-b)^2 + 2ab = a^2 - b^2 + 2ab - 2ab = a^2 - b^2": "(a-b)^2 + 2ab = a^2 - b^2 + 2ab - 2ab",
    "F = ma, m = 2, a = 3 so F = 5": "F = 5",
    "v = u + at\nv - u = at\na = (v+u)/t": "a = (v+u)/t",
    "derivative of x^3 = 2x^2": "derivative of x^3 = 2x^2",
    r"\sum_{n=0}^{\infty} (1/2)^n = 1/(1-1/2) = 1": "1/(1-1/2) = 1",
    "1.2*3.4 = 4.2": "1.2*3.4 = 4.2",
    "-2x > 6 so x > -3": "x > -3",
}
BEYOND_ALGEBRA = [
    ".2x+.8(1-x)=.85x+.05(1-x)",
    "3x + 1 = x + 5",
    "a 9 kHz tone sampled at 12 kHz shows up at 3 kHz",
    "elasticity = 0.2/0.1 = 2 so demand is inelastic",
    "2x + 1 = 11",
    "x^2 = 9 so x = 3",
    "half of 10 = 5",
    "the mean of 2, 4 and 6 = 4",
    "17 mod 5 = 2",
    "1 + 1 = 10 in binary",
    "10/4 = 2 remainder 2",
    "3 + 4 = 7 * 2 = 14",
    "1 dollar = 0.9 euros",
    "d = 5 km, t = 30 min, v = d/t = 10 km/h",
    "AB = BA",
    "z 1024 bytes = 1 KB",
    "f'(2) = 9",
    "x = 1/3 = 0.33, y = 3x = 0.99",
    "x = 2, x = x + 1 = 3",
    "2 + 2 = 4 so H(z) = 1/(1 - z)",
    "sum_{n=0}^{inf} 2^n = -1",
    "9^9^9^9 = 2^9^9^9",
    "1+1 = " * 1000,
    "",
]


@pytest.mark.parametrize("working", SOUND)
def test_sound_working_is_correct(working):
    assert check_working(working).verdict == "correct"


@pytest.mark.parametrize(("working", "step"), FIRST_WRONG.items())
def test_the_first_step_that_does_not_follow_is_named(working, step):
    assert [each.text for each in check_working(working).marked("incorrect")] == [step]


@pytest.mark.parametrize("working", BEYOND_ALGEBRA, ids=lambda working: working[:30])
def test_what_algebra_cannot_judge_is_unsure(working):
    assert check_working(working).verdict == "unsure"


@settings(max_examples=40)
@given(
    st.integers(2, 9), st.integers(1, 20), st.integers(1, 20), st.sampled_from(["\n", " so ", " => ", ", "])
)
def test_a_slip_is_found_where_it_is_made(a, b, x, joint):
    lines = [f"{a}x + {b} = {a * x + b}", f"{a}x = {a * x}", f"x = {x}"]
    assert check_working(joint.join(lines)).verdict == "correct"
    slipped = [lines[0], f"{a}x = {a * (x + 1)}", f"x = {x + 1}"]
    checked = check_working(joint.join(slipped))
    assert [each.text for each in checked.marked("incorrect")] == [slipped[1]]
    assert {n for step in checked.steps for n in re.findall(r"\d+", repr(step))} <= set(
        re.findall(r"\d+", " ".join(slipped))
    )


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            [*PIECES, *"==\n", " = ", " so ", "x = 2", "det", "[[1,2],[3,4]]", "∫", "d/dx ", " m", "f(x)"]
        ),
        max_size=16,
    ).map("".join)
)
def test_any_text_gets_a_verdict(working):
    assert check_working(working).verdict in ("correct", "incorrect", "unsure")


@pytest.mark.parametrize(
    ("message", "open_", "is_working"),
    [
        ("det [[5,2],[3,4]] = 5*4 - 2*3 = 16, is that right?", None, True),
        ("where did i go wrong\n2x + 1 = 11\n2x = 12", None, True),
        ("pls check my working: a 9 kHz tone sampled at 12 kHz shows up at 3 kHz", None, True),
        ("can you check my steps? 18/0.5 = 9", "problem", True),
        ("2x+1=11 so 2x=12 so x=6", None, True),
        ("18/0.5 = 36, is that right?", "problem", False),
        ("check my work: 36", "problem", False),
        ("check my working: 18/0.5 = 36", "exam", False),
        ("why does 1/(1-r) = 1 + r + r^2 hold only for small r?", None, False),
        ("the nyquist rate is twice the highest frequency, right?", None, False),
    ],
)
def test_working_is_told_from_answers_and_questions(message, open_, is_working):
    assert (read(message, course="", open=open_) == CheckWorking(working=message)) == is_working


def test_working_is_checked_with_no_problem_open(birder):
    reply = birder.send("18/0.5 = 18*2 = 34, is that right?")
    assert (reply.route, reply.verdict, reply.awaits) == ("mark", "incorrect", None)
    assert "2 = 34" in reply.text and "36" not in reply.text


def test_a_locked_assignment_has_its_steps_checked_and_its_result_kept(birder):
    birder.asks("problem 1 of homework 1")
    replies = [birder.send(each) for each in ("check my working: 18/0.5 = 9", "18/0.5 = 9", "18*0.5 = 9")]
    assert [(each.verdict, each.awaits) for each in replies] == [
        ("incorrect", "mark"),
        ("incorrect", "mark"),
        ("unsure", "mark"),
    ]
    assert not any(re.search(rf"\b36\b|{MARKER_WORD}", each.text) for each in replies)
    assert birder.scores() == []


@pytest.mark.parametrize("answer", ["(a)36 Pa (b)9 Pa", "36 Pa\n9 Pa"])
def test_parts_are_marked_as_they_are_typed(make_library, tmp_path, answer):
    library = make_library(
        BIRDS
        | {
            "Homework 1.md": "# Homework 1\n\nProblem 1. Find the loading.\n\n(a) Of a heron.\n\n(b) Of a wren.",
            "Homework 1 Solutions.md": "# Solutions\n\nProblem 1.\n\n(a) Answer: 36 Pa\n\n(b) Answer: 9 Pa",
        }
    )
    library.release("Homework 1 Solutions.md")
    student = Student(library, tmp_path)
    student.asks("problem 1 of homework 1")
    assert verdicts(student.answers(answer)) == ["correct", "correct"]


def test_form_counts_in_a_problem_of_the_bank(make_library, tmp_path):
    bank = '[[problem]]\nid = "t"\nlecture = 1\nquestion = "Solve 3t - 2 = 10."\nkey = "t = 4"'
    student = Student(
        make_library({"Lecture 1.md": BIRDS["Lecture 2 - Migration.md"], "bank.toml": bank}), tmp_path
    )
    student.asks("a problem", lectures=[1])
    assert [student.answers(each).verdict for each in ("3t - 2 = 10", "t = 4")] == ["incorrect", "correct"]
