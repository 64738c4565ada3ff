"""The worked examples and tables of the lectures, against SymPy."""

import pytest
import sympy as sp
from sympy import I, Rational, cos, exp, oo, pi, sin

from tests.sample import signals as sig
from tests.sample.printed import T_1, C, K, Omega, R, a, formula, k, lecture, n, omega, s, t, table, u, z
from tests.sample.signals import same

HALF = Rational(1, 2)


def test_signals():
    printed = lecture(1)
    assert [sp.solve(printed("2t - 4") - edge) for edge in (0, 2)] == [[2], [3]]
    assert sig.period(printed("cos(3 pi n / 4)")) == 8
    assert sig.energy(printed("e^(-2t)")) == printed("1/4")
    assert sig.power(a * cos(t), 2 * pi) == a**2 / 2
    sifted = printed("(t^2 + 1) delta(t - 3)")
    assert (sp.integrate(sifted, (t, -oo, oo)), sp.integrate(sifted, (t, 0, 2))) == (10, 0)
    assert same(printed("(e^(j omega t) + e^(-j omega t)) / 2"), cos(omega * t))


@pytest.mark.parametrize(
    ("system", "linear", "invariant"),
    [
        (lambda x: 2 * x(t) + 3, False, True),
        (lambda x: x(t) ** 2, False, True),
        (lambda x: t * x(t), True, False),
        (lambda x: x(2 * t), True, False),
    ],
)
def test_system_properties(system, linear, invariant):
    assert (sig.is_linear(system), sig.is_time_invariant(system)) == (linear, invariant)


def test_accumulator():
    assert sig.recurse([1], [1], (1,) * 8) == sig.samples(lecture(2)("(n + 1) u[n]"))


def test_convolution():
    printed = lecture(3)
    assert sig.convolve((1, 2, 3), (1, 1)) == printed("(1, 3, 5, 3)")
    assert same(sp.summation(HALF**k, (k, 0, n)), printed("2 - (1/2)^n"))
    assert sig.overlap(1, 1, Rational(1, 3)) == Rational(1, 3)
    assert sig.overlap(1, 1, Rational(5, 4)) == printed("2 - t").subs(t, Rational(5, 4))
    assert same(sig.convolve_causal(exp(-t), exp(-2 * t)), printed("e^(-t) - e^(-2t)") * u(t))


def test_lti_systems():
    printed = lecture(4)
    assert sp.integrate(printed("e^(-3t)"), (t, 0, oo)) == printed("1/3")
    assert sp.summation(2**n, (n, -oo, 0)) == 2
    step = sig.solve_first_order(1 / (R * C), 1 / (R * C))
    assert same(step * u(t), printed("(1 - e^(-t / (R C))) u(t)"))
    assert same(step.diff(t) * u(t), printed("1 / (R C) e^(-t / (R C)) u(t)"))
    assert round(100 * step.subs(t, R * C)) == 63
    assert step.subs(t, 5 * R * C) > 0.99
    assert sig.recurse([1], [0.5]) == sig.samples(printed("(0.5)^n u[n]"))
    assert sig.recurse([1], [1.01]) == sig.samples(printed("(1.01)^n u[n]"))


def test_fourier_series():
    printed = lecture(5)
    x = printed("3 + 4 cos(omega_0 t) + 2 sin(2 omega_0 t)").subs(formula("omega_0"), 2 * pi)
    assert [sig.coefficient(x, i, 1, 0, 1) for i in range(-2, 4)] == [I, 2, 3, 2, -I, 0]
    assert sig.power(x, 1) == printed("9 + 4 + 4 + 1 + 1") == 19
    square = printed("sin(k pi / 2) / (k pi)")
    assert same(sig.coefficient(1, k, 4, -1, 1), square)
    assert [square.subs(k, i) for i in (1, 2, 3)] == [printed("1/pi"), 0, printed("-1/(3 pi)")]
    assert round(100 * printed("1/4 + 2/pi^2") / HALF) == 91
    assert round(100 * (sp.Si(pi) / pi - HALF)) == 9  # the Gibbs overshoot


def test_fourier_transform():
    printed = lecture(6)
    assert same(
        sp.integrate(exp(-I * a * t), (t, -T_1, T_1)), printed("(2 sin(omega T_1)) / omega").subs(omega, a)
    )
    product = printed("1 / ((1 + j omega)(2 + j omega))")
    assert same(product, printed("1 / (1 + j omega) - 1 / (2 + j omega)"))
    assert same(product, sig.fourier(printed("(e^(-t) - e^(-2t)) u(t)")))


def test_fourier_table():
    pairs = {name: tuple(map(formula, pair)) for name, pair in table(6).items()}
    assert len(pairs) == 6
    for name, (x, spectrum) in pairs.items():
        if spectrum.has(sp.DiracDelta):
            assert same(sig.inverse_fourier(spectrum), x), name
        elif name in {"Impulse", "Gaussian"}:
            assert same(sp.integrate(x * cos(omega * t), (t, -oo, oo)), spectrum), name
        else:
            assert same(sig.fourier(x), spectrum), name


def test_filters():
    printed = lecture(7)
    assert same(sig.steady_state(printed("2 / (2 + j omega)"), 2), printed("cos(2t - pi/4) / sqrt(2)"))
    cutoff = formula("omega_c")
    assert same(sig.inverse_fourier(1, -cutoff, cutoff), printed("sin(omega_c t) / (pi t)"))
    response = printed("1 / (1 + j omega R C)").subs({R: 1000, C: Rational(1, 10**6)})
    assert round(20 * sp.log(abs(response.subs(omega, 1000)), 10)) == -3
    assert round(1000 / (2 * pi)) == printed("159")
    assert abs(response.subs(omega, 10_000)) == printed("1 / sqrt(101)")
    assert sig.butterworth_order(4, 40) == 4


def test_sampling():
    printed = lecture(8)
    assert 2 / sp.periodicity(printed("sin(600 pi t)"), t) == 600
    assert sig.alias(7, 10) == 3
    assert same(sig.samples(printed("cos(1.4 pi n)")), sig.samples(printed("cos(0.6 pi n)")))
    signal_to_noise = HALF / (Rational(2, 2**16) ** 2 / 12)
    assert round(10 * sp.log(signal_to_noise, 10)) == printed("98")


def test_discrete_spectra():
    printed = lecture(9)
    spectrum = printed("1 / (1 - a e^(-j Omega))")
    assert sig.inverse_z(spectrum.subs(exp(-I * Omega), 1 / z)) == sig.samples(a**n)
    assert [spectrum.subs({a: HALF, Omega: angle}) for angle in (0, pi)] == [2, printed("2/3")]
    assert same(printed("(1 + e^(-j Omega)) / 2"), printed("e^(-j Omega / 2) cos(Omega / 2)"))
    assert sig.dft((1, 2, 3, 4)) == printed("(10, -2 + 2j, -2, -2 - 2j)")
    assert Rational(440 * 1000, 8000) == printed("55") == 1000 - printed("945")
    assert sig.convolve_circularly((1, 2, 3), (1, 1, 0)) == printed("(4, 3, 5)")


def test_laplace_transform():
    printed = lecture(10)
    assert same(sig.laplace(printed("-e^(-a t) u(-t)")), printed("1 / (s + a)"))
    transform = printed("(s + 3) / ((s + 1)(s + 2))")
    assert same(transform, printed("2 / (s + 1) - 1 / (s + 2)"))
    assert same(transform, sig.laplace(printed("(2 e^(-t) - e^(-2t)) u(t)")))
    y = sig.solve_first_order(2, 4, start=1)
    assert same(y, printed("2 - e^(-2t)"))
    assert same(sig.laplace(y * u(t)), printed("(s + 4) / (s (s + 2))"))


def test_laplace_table():
    assert len(table(10)) == 7
    for name, (x, transform) in table(10).items():
        assert same(sp.laplace_transform(formula(x), t, s, noconds=True), formula(transform)), name


def test_transfer_functions():
    printed = lecture(11)
    system = printed("(s + 1) / (s^2 + 5s + 6)")
    assert same(system, sig.laplace(printed("(2 e^(-3t) - e^(-2t)) u(t)")))
    assert (sig.poles(system), system.subs(s, 0)) == ({-2, -3}, printed("1/6"))
    ringing = printed("25 / (s^2 + 6s + 25)")
    assert sig.poles(ringing) == {-3 + 4 * I, -3 - 4 * I}
    step = 1 - exp(-3 * t) * (cos(4 * t) + 3 * sin(4 * t) / 4)
    assert same(sig.laplace(step * u(t)), ringing / s)
    assert round(1000 * (step.subs(t, pi / 4) - 1)) == 10 * printed("9.5")
    forward = K * printed("1 / (s - 2)")
    assert same(forward / (1 + forward), printed("K / (s - 2 + K)"))


def test_z_transform():
    printed = lecture(12)
    system = printed("(1 + z^(-1)) / (1 - 0.5 z^(-1))")
    assert sig.inverse_z(system) == sig.recurse([1, 1], [0.5])
    assert (system.subs(z, 1), system.subs(z, -1), sig.poles(system, z)) == (4, 0, {HALF})
    transform = printed("1 / ((1 - z^(-1))(1 - 0.5 z^(-1)))")
    assert same(transform, printed("2 / (1 - z^(-1)) - 1 / (1 - 0.5 z^(-1))"))
    assert sig.inverse_z(transform) == sig.samples(printed("(2 - (0.5)^n) u[n]"))
    hum = exp(2 * pi * I * 60 / 360)
    assert printed("1 - z^(-1) + z^(-2)").subs(z, hum).expand(complex=True) == 0


def test_z_table():
    pairs = table(12)
    assert pairs.pop("Impulse") == ("delta[n]", "1")
    assert len(pairs) == 3
    for name, (x, transform) in pairs.items():
        assert same(sig.inverse_z(formula(transform)), sig.samples(formula(x))), name
