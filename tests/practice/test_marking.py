import json
import tomllib
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from agents_lib.practice.marking import mark
from tutor_app.cli.mark import app

CASES = tomllib.loads(Path(__file__).with_name("marking_cases.toml").read_text(encoding="utf-8"))
STEPS = ["Step 4", "Step 5", "Step 6", "Step 7"]
quick = settings(max_examples=40)

PIECES = [
    *"019xsnjeu+-*/^!()[]{}|=<>,.;:%°±∞π$_' ",
    "sin",
    "log",
    "sqrt",
    r"\frac",
    " or ",
    "not ",
    "kHz",
    "δ",
    "1e9",
]
noise = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
formulas = st.recursive(
    st.sampled_from(["x", "y", "2", "3", "pi"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+*"), inner)
        | st.builds("atan({})".format, inner)
        | st.builds("({})^2".format, inner)
    ),
    max_leaves=5,
)


@pytest.mark.parametrize("key", CASES)
def test_verdicts(key):
    expected = {answer: verdict for verdict, answers in CASES[key].items() for answer in answers}
    assert {answer: mark(key, answer).verdict for answer in expected} == expected


@pytest.mark.parametrize("key", ["C", "Step 6"])
def test_an_option_passes_by_its_letter_or_its_text(key):
    verdicts = {answer: mark(key, answer, STEPS).verdict for answer in ("C", "c)", "Step 6", "(c) step 6")}
    assert set(verdicts.values()) == {"correct"}
    assert {mark(key, answer, STEPS).verdict for answer in ("b", "Step 5")} == {"incorrect"}
    assert {mark(key, answer, STEPS).verdict for answer in ("B) Step 6", "Step 9", "G", "B or C")} == {
        "unsure"
    }


def test_an_option_that_is_a_number_is_its_value_and_not_its_place():
    assert mark("A", "0.5", ["1/2", "1", "2"]).is_correct
    assert mark("A", "1", ["1/2", "1", "2"]).is_incorrect


@pytest.mark.parametrize(
    "answer",
    [
        "9^9^9^9",
        "exp(exp(exp(exp(9))))",
        "sin(10^999)",
        "((9!)!)!",
        "1e999^1e999",
        "(" * 200 + "1" + ")" * 200,
        "-" * 499 + "1",
        "x^" * 240 + "x",
        "|" * 240 + "x" + "|" * 240,
        "±1" * 240,
        "1" * 100_000,
    ],
    ids=lambda answer: answer[:20],
)
def test_work_is_bounded(answer):
    assert mark("1/2", answer).verdict == "unsure"


def test_an_answer_is_never_run(tmp_path):
    target = tmp_path / "ran"
    for key in ("1/2", "x + 1", "8 kHz", "stable"):
        assert mark(key, f"open('{target}', 'w')").verdict == "unsure"
    assert not target.exists()


@settings(quick, max_examples=300)
@given(st.sampled_from(sorted(CASES)) | noise, noise | st.text(max_size=20))
def test_any_text_gets_a_verdict(key, answer):
    assert mark(key, answer).verdict in ("correct", "incorrect", "unsure")


@quick
@given(formulas, formulas)
def test_algebra_is_respected(a, b):
    assert mark(f"({a}+{b})^2", f"({b})^2 + 2*{a}*{b} + ({a})^2").is_correct
    assert not mark(f"{a}*{b}", f"{a}*{b} + 1").is_correct


@quick
@given(st.fractions(Fraction(1, 100), 999, max_denominator=100), st.integers(3, 8), st.integers(-9, 9))
def test_three_figures_are_enough_and_two_percent_off_is_wrong(value, digits, power):
    key, exact = f"{value} * 10^{power}", Decimal(value.numerator).scaleb(power) / value.denominator
    assert mark(key, f"{exact:.{digits - 1}e}").is_correct
    assert mark(key, f"{exact * Decimal('1.02'):.5e}").is_incorrect


def test_the_command_takes_negative_numbers_and_marks_a_line_at_a_time():
    run = CliRunner().invoke
    assert run(app, ["-2", "-4/2"]).stdout.startswith("correct")
    lines = run(app, ["-", "--json"], input="1/2\t0,5\n1/2\t\n\n-2\t2\r\n").stdout.splitlines()
    assert [json.loads(line)["verdict"] for line in lines] == ["correct", "unsure", "unsure", "incorrect"]


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [
        ("3 kHz", "oh wait is it 3 kHz", "correct"),
        ("3 kHz", "hmm maybe 4 kHz", "incorrect"),
        ("14", "i got 14 but not sure", "correct"),
        ("14", "its 14 right?", "correct"),
        ("12", "about 12 maybe", "correct"),
        ("14", "14 lol", "correct"),
        ("14", "probably not 14", "unsure"),
        ("5 um", "um 5 um", "correct"),
        ("wait time", "Wait time", "correct"),
        ("OH group", "group", "unsure"),
        ("pi/2", "pi over 2", "correct"),
        ("x^2", "x squared", "correct"),
        ("sqrt(2)", "root 2", "correct"),
        ("(1, 2, 1)", "[1 2 1]", "correct"),
        ("(1, 2, 1)", "1 2 -1", "unsure"),
        ("no", "no it isn't", "correct"),
        ("no", "yes it is", "incorrect"),
    ],
)
def test_answers_as_they_are_typed(key, answer, verdict):
    assert mark(key, answer).verdict == verdict


def test_an_option_passes_by_its_place_unless_the_options_are_places():
    assert all(mark("C", answer, STEPS).is_correct for answer in ("the third one", "c i guess"))
    assert mark("A", "the second one", ["second order", "first order"]).verdict == "unsure"


@pytest.mark.parametrize(
    ("question", "key", "correct", "incorrect", "unsure"),
    [
        ("Solve 3t - 2 = 10.", "t = 4", ["4", "4 = t", "t = 12/3 = 4"], ["3t - 2 = 10", "3t = 12"], []),
        ("Solve $2x - 4 > 0$.", "x > 2", ["2 < x", "(2, inf)"], ["2x > 4"], []),
        ("Make a the subject of F = ma.", "a = F/m", ["F/m = a"], ["F = ma", "m = F/a"], []),
        ("Factorise x^2 - 9.", "(x-3)(x+3)", ["(3+x)(x-3)"], ["x^2 - 9", "x*x - 9"], []),
        ("Factor 2x^3 - 2x.", "2x(x-1)(x+1)", ["-2x(1-x)(x+1)"], ["2x(x^2-1)"], ["x(2x-2)(x+1)"]),
        ("Factorise 12 into primes.", "2^2*3", ["2*3*2"], ["12", "4*3"], []),
        ("What is the discount factor?", "p(1-p)", ["p - p^2"], [], []),
        ("Expand (x+1)^2.", "x^2+2x+1", ["1+2x+x^2"], ["(x+1)(x+1)", "x(x+2)+1"], ["x^2+x+x+1"]),
        ("Simplify 6/8.", "3/4", ["0.75"], ["6/8", "9/12"], []),
        ("Simplify (x^2-1)/(x-1).", "x+1", ["1+x"], ["(x^2-1)/(x-1)"], ["(x+1)(x-1)/(x-1)"]),
        ("Calculate 2^8 - 1.", "255", ["255.0"], ["2^8-1"], []),
        ("Write it in partial fractions.", "1/s - 1/(s+1)", ["-1/(s+1) + 1/s"], ["1/(s^2+s)"], []),
        ("Is the system causal?", "no", ["not causal", "noncausal"], ["causal"], ["not stable"]),
        ("Is the system unstable?", "no", ["stable"], ["not stable"], []),
        ("Is it marginally stable?", "no", [], [], ["stable"]),
        ("What is the rate, in kHz?", "8", ["8 kHz", "8000 Hz"], ["8 Hz"], []),
        ("How many bits are needed?", "8 bits", ["8"], ["9"], []),
        ("Find the poles.", "-1, -2", ["-2, -1"], ["1, 2"], []),
    ],
)
def test_the_question_counts(question, key, correct, incorrect, unsure):
    verdicts = {"correct": correct, "incorrect": incorrect, "unsure": unsure}
    expected = {answer: verdict for verdict, answers in verdicts.items() for answer in answers}
    assert {answer: mark(key, answer, question=question).verdict for answer in expected} == expected


@quick
@given(st.integers(1, 9), st.integers(1, 9))
def test_each_form_passes_only_where_it_is_asked_for(a, b):
    factors, terms = f"(x+{a})(x+{b})", f"x^2 + {a + b}x + {a * b}"
    for verb, key, other in (("Factorise", factors, terms), ("Expand", terms, factors)):
        assert mark(key, other).is_correct
        assert mark(key, other, question=f"{verb} it.").is_incorrect
        assert mark(key, f"y = {key}", question=f"{verb} it.").is_correct


@settings(quick, max_examples=200)
@given(st.sampled_from(sorted(CASES)), noise, st.sampled_from(["Solve", "Factorise", "Expand", "Simplify"]))
def test_any_text_gets_a_verdict_on_its_form(key, extra, verb):
    for answer in (extra, f"({key})", f"{key}{extra}"):
        assert mark(key, answer, question=f"{verb} {extra}").verdict in ("correct", "incorrect", "unsure")
