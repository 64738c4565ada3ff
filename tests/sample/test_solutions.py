"""Every answer of the assignments and exams, worked out again by SymPy from the problem's data."""

import re

import pytest
import sympy as sp
from sympy import DiracDelta, I, Rational, cos, exp, oo, pi, sin
from sympy.simplify.fu import TR8 as reduce_powers  # noqa: N811

from tests.sample import signals as sig
from tests.sample.printed import K, answers, formula, k, n, omega, s, source, t, u, z


def value(answer):
    """The right-hand side of an answer's formula, or its number without the unit."""
    return formula(answer.strip("$").split(" = ")[-1] if answer.startswith("$") else answer.split()[0])


def equals(expected):
    return lambda answer: sig.same(expected, value(answer))


def verdict(holds):
    return lambda answer: answer.startswith("Yes" if holds else "No")


def has_samples(expected):
    return lambda answer: sig.samples(value(answer)) == expected


def has_z_transform_of(expected):
    return lambda answer: sig.inverse_z(value(answer)) == expected


def assignment_1():
    def modulator(x):
        return x(t) * cos(3 * t)

    pulse = t * (u(t) - u(t - 2))
    return {
        "1a": equals(sp.periodicity(cos(4 * pi * t) + sin(6 * pi * t), t)),
        "1b": equals(sig.period(cos(5 * pi * n / 6))),
        "2a": equals(min(sp.solve(2 * t + 2 - edge)[0] for edge in (0, 2))),
        "2b": equals(sig.energy(t, 0, 2)),
        "2c": equals((pulse.subs(t, 1) + pulse.subs(t, -1)) / 2),
        "3a": equals(sp.integrate((t**3 - 2 * t) * DiracDelta(t - 2), (t, -oo, oo))),
        "3b": equals(sp.integrate(exp(-t) * DiracDelta(t + 1), (t, 0, 5))),
        "4a": verdict(sig.is_linear(modulator)),
        "4b": verdict(sig.is_time_invariant(modulator)),
        "4c": verdict(all(2 * time <= time for time in range(-3, 4))),
        "5a": equals(max(abs(3 * now - 2 * before) for now in (-1, 1) for before in (-1, 1))),
        "5b": equals(sig.power(2 + 6 * cos(5 * t), 2 * pi)),
    }


def assignment_2():
    y = sig.convolve((2, 1, 3), (1, -1, 2))
    trapezoid = {Rational(i, 4): 2 * sig.overlap(3, 1, Rational(i, 4)) for i in range(17)}
    step = sig.solve_first_order(5, 10)
    return {
        "1a": equals(len(y)),
        "1b": equals(y),
        "2a": equals(max(trapezoid.values())),
        "2b": equals(sp.interpolate([point for point in trapezoid.items() if point[0] >= 3], t)),
        "3a": equals(sig.convolve_causal(exp(-t), exp(-4 * t))),
        "3b": equals(sig.convolve_causal(1, exp(-4 * t))),
        "4a": has_samples(sig.recurse([2], [-0.8])),
        "4b": equals(sp.summation(2 * Rational(4, 5) ** n, (n, 0, oo))),
        "5a": equals(-step.diff(t) / step.diff(t, 2)),
        "5b": equals(step * u(t)),
    }


def assignment_3():
    x = 1 + 6 * cos(2 * pi * t) + 4 * sin(6 * pi * t)
    response = sig.fourier(sig.solve_first_order(3, 6).diff(t) * u(t))
    order = sig.butterworth_order(5, 50)
    return {
        "1a": equals(sig.coefficient(x, 3, 1, 0, 1)),
        "1b": equals(sig.power(x, 1)),
        "2a": equals(sig.coefficient(t, 0, 1, 0, 1)),
        "2b": equals(sig.coefficient(t, k, 1, 0, 1)),
        "3a": equals(sig.fourier(exp(-3 * (t - 2)) * u(t - 2))),
        "3b": equals(sig.fourier(exp(-abs(t)) * cos(10 * t))),
        "4a": equals(response),
        "4b": equals(5 * abs(response.subs(omega, 4))),
        "4c": equals(max(sp.solve(abs(response) ** 2 - response.subs(omega, 0) ** 2 / 2))),
        "5a": equals(order),
        "5b": equals(
            sp.limit(10 * sp.log((1 + (10 * t) ** (2 * order)) / (1 + t ** (2 * order)), 10), t, oo)
        ),
    }


def assignment_4():
    transform = (s + 7) / ((s + 1) * (s + 4))
    forward = K / (s * (s + 4))
    loop = sp.cancel(forward / (1 + forward))
    pole = sig.poles(loop.subs(K, 16)).pop()
    h = sig.recurse([1], [0, 0.25])
    roots = sorted(sig.poles(1 / (1 - z**-2 / 4), z))
    return {
        "1a": equals(2 / sp.periodicity(cos(1800 * pi * t), t)),
        "1b": equals(sig.alias(900, 1000)),
        "2a": equals(sig.dft((2, 1, 0, 1))),
        "2b": equals(Rational(2000, 4)),
        "3a": equals(sp.inverse_laplace_transform(transform, s, t)),
        # Of the signals with this transform, the one whose region holds Re(s) = -2.
        "3b": lambda answer: (
            sig.same(sig.laplace(value(answer)), transform)
            and sp.integrate(value(answer) * exp(2 * t), (t, -oo, oo)) == transform.subs(s, -2)
        ),
        "4a": equals(loop),
        "4b": equals(sp.solve(sp.discriminant(sp.denom(loop), s))[0]),
        "4c": equals(-sp.re(pole) / abs(pole)),
        "5a": has_z_transform_of(h),
        "5b": lambda answer: sorted(map(formula, re.findall(r"\$(.+?)\$", answer))) == roots,
        "5c": has_samples(h),
    }


def midterm():
    def system(x):
        return t * x(t - 1)

    half = Rational(1, 2)
    response = sig.fourier(8 * exp(-8 * t) * u(t))
    return {
        "1a": equals(sig.period(cos(pi * n / 3) + sin(pi * n / 5))),
        "1b": equals(sig.energy(6 * exp(-2 * t))),
        "2a": verdict(sig.is_linear(system)),
        "2b": verdict(sig.is_time_invariant(system)),
        "2c": verdict(sp.limit(system(lambda _: 1), t, oo).is_finite),
        "3a": equals(sig.convolve((3, 0, -1), (1, 2, 2))),
        "3b": equals(sig.convolve_causal(exp(-3 * t), exp(-3 * t))),
        "4a": equals(sig.coefficient(2, 0, 4, -half, half)),
        "4b": equals(sig.coefficient(2, 2, 4, -half, half)),
        "5a": equals(response),
        "5b": equals(3 * sig.steady_state(response, 0) + 2 * sig.steady_state(response, 8)),
    }


def final():
    h = sig.convolve((1, 3), (2, -1, 1))
    y = sig.solve_first_order(3, 12, start=1)
    forward = K / ((s - 1) * (s + 5))
    loop = forward / (1 + forward)
    stable = [gain for gain in range(1, 12) if all(sp.re(p) < 0 for p in sig.poles(loop.subs(K, gain)))]
    return {
        "1a": equals(h),
        "1b": equals(sig.recurse(h, [], (1,) * 8)[-1]),
        "2a": equals(sig.inverse_fourier(3, -2 * pi, 2 * pi)),
        "2b": equals(sp.integrate(3**2, (omega, -2 * pi, 2 * pi)) / (2 * pi)),
        "3a": equals(2 / sp.periodicity(reduce_powers(cos(2 * pi * 3 * t) ** 2), t)),
        "3b": equals(sig.alias(13, 8)),
        "4a": equals(Rational(30 * 1024, 256)),
        "4b": equals(sig.convolve_circularly((1, 0, 2), (3, 1, 1))),
        "5a": equals(sig.laplace(y * u(t))),
        "5b": equals(y),
        "6a": lambda answer: [gain for gain in range(1, 12) if value(answer).subs(K, gain)] == stable,
        "6b": lambda answer: (
            {value(answer.replace("plus.minus", sign)) for sign in "+-"} == sig.poles(loop.subs(K, 18))
        ),
        "7a": has_z_transform_of(sig.recurse([1, -1], [0.75])),
        "7b": has_samples(sig.recurse([1, -1], [0.75], (1,) * 8)),
    }


PAPERS = {
    "Assignment 1": assignment_1,
    "Assignment 2": assignment_2,
    "Assignment 3": assignment_3,
    "Assignment 4": assignment_4,
    "Midterm Exam": midterm,
    "Final Exam": final,
}


@pytest.mark.parametrize("paper", PAPERS)
def test_every_printed_answer_is_right(paper):
    checks, printed = PAPERS[paper](), answers(paper)
    assert checks.keys() == printed.keys()
    assert {label: answer for label, answer in printed.items() if not checks[label](answer)} == {}


def test_a_wrong_answer_is_caught():
    assert not equals(-2 * I)("$a_3 = 2j$")
    assert not equals((1, 3, 5, 3))("$y = (1, 3, 5)$")
    assert not equals(exp(-t) * u(t))("$y(t) = e^(-t) u(-t)$")


@pytest.mark.parametrize("exam", ["Midterm Exam", "Final Exam"])
def test_marks_add_up(exam):
    assert sum(map(int, re.findall(r"marks: (\d+)", source(exam)))) == 100
