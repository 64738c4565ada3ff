import numpy as np
import pytest
from typer.testing import CliRunner

from agents_lib.practice.marking import mark
from agents_lib.practice.problems.bank import every_fault, read_bank
from tutor_app.cli.bank import app
from tutor_app.sample import SAMPLE_COURSE

SAMPLE = {each.id: each for each in read_bank((SAMPLE_COURSE / "bank.toml").read_bytes()).templates}
GOOD = '[[problem]]\nid = "good"\nquestion = "What is 1 + 1?"\nkey = 2\n'

t = np.linspace(0, 40, 400_001)
n = np.arange(400)


def listed(values):
    return str(tuple(round(value) for value in values))


# Each key worked out again, numerically and by another route than the bank's formula.
INDEPENDENT = {
    "discrete-period": lambda m, N: next(p for p in range(1, 99) if m * p % N == 0),  # noqa: N803
    "energy-of-a-decay": lambda A, a, T: f"{np.trapezoid((A * np.exp(-2 * a * t)) ** 2, t):.4f}",  # noqa: N803
    "convolve-sequences": lambda a, b, c, d: listed(np.convolve([a, b, c], [1, d])),
    "final-step-response": lambda A, r: f"{np.sum(A * r**n):.4f}",  # noqa: N803
    "power-by-parseval": lambda a, b, c: round(
        np.mean((a + 2 * b * np.cos(np.pi * n / 200) - 2 * c * np.sin(np.pi * n / 100)) ** 2)
    ),
    "gain-in-decibels": lambda a, m: f"{20 * np.log10(abs(a / (a + 1j * m * a))):.2f} dB",
    "alias-of-a-tone": lambda f, s: (
        f"{np.argmax(abs(np.fft.rfft(np.cos(2 * np.pi * f * n[: int(s)] / s))))} kHz"
    ),
    "circular-convolution": lambda a, b, c, d: listed(
        np.fft.ifft(np.fft.fft([a, b, c]) * np.fft.fft([1, d, 0])).real
    ),
    "poles": lambda a, b: ", ".join(f"{root:.0f}" for root in np.roots([1, 2 * a, a * a + b * b])),
}


def test_the_sample_bank_is_sound_and_covers_every_lecture():
    result = CliRunner().invoke(app, [str(SAMPLE_COURSE / "bank.toml")])
    assert "with no fault" in result.stdout
    assert {template.lecture for template in SAMPLE.values()} == set(range(1, 13))


@pytest.mark.parametrize("name", INDEPENDENT)
def test_sample_keys_agree_with_an_independent_calculation(name):
    for values in SAMPLE[name].variants():
        answer = INDEPENDENT[name](**{letter: float(value) for letter, value in values.items()})
        assert mark(SAMPLE[name].filled(values).key, str(answer)).is_correct, values


def test_a_value_keeps_its_meaning_in_a_key_and_reads_well_in_a_question():
    text = """[[problem]]
        id = "a"
        vary = { a = [-2], b = ["1/3"] }
        question = "<<a>> <<b>> <<a/8>> <<sqrt(2)>>"
        key = "<<a>>^2 / <<b>>"
    """
    [template] = read_bank(text.encode("utf-8-sig")).templates
    written = template.filled(next(template.variants()))
    assert written.question == "-2 1/3 -0.25 1.414"
    assert mark(written.key, "12").is_correct


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('key = "<<b>>"', "uses b, which is not in `vary`"),
        ("key = \"<<__import__('os')>>\"", "not a formula"),
        ('key = "<<9^9^9^9>>"', "has no value"),
        ('key = "<<1/a>>"\nvary = { a = [1, 0, 2] }', "has no value for a = 0"),
        ('key = "1"\nvary = { e = [1] }', "cannot be varied"),
        ('key = "1"\nvary = { a = [1] }\nrequire = ["a > 1"]', "no choice"),
        ('key = "C"\noptions = ["x", "y"]', "neither an option's letter"),
        ('key = "1"\nhint = "x"', "`hint`"),
        ("", "`key`"),
    ],
)
def test_a_faulty_problem_is_named_and_costs_no_other(lines, cause):
    bank = read_bank(f'{GOOD}[[problem]]\nid = "bad"\nquestion = "Why?"\n{lines}'.encode())
    [fault] = every_fault(bank)
    assert "'bad'" in fault and cause in fault
    assert bank.templates[0].id == "good"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'a = "\\pi"', "single quotes"),
        (b"", "[[problem]]"),
        (bytes(range(256)), "UTF-8"),
        (GOOD.encode() * 2, "more than once"),
    ],
)
def test_a_faulty_file_names_its_cause(data, cause):
    assert cause in read_bank(data).faults[0]


@pytest.mark.parametrize(
    "saved",
    [GOOD.encode("utf-16"), GOOD.replace("\n", "\r").encode(), GOOD.replace(" ", "\xa0").encode("cp1252")],
    ids=["utf-16", "old line ends", "pasted"],
)
def test_a_bank_as_editors_save_it_is_the_same_bank(saved):
    assert read_bank(saved) == read_bank(GOOD.encode())
