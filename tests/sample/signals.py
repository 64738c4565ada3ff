"""The course's operations, computed from their definitions."""

import sympy as sp

from tests.sample.printed import n, omega, s, t, tau, u, z


def same(left, right):
    if isinstance(left, tuple):
        return len(left) == len(right) and all(map(same, left, right))
    difference = (sp.sympify(left) - right).expand(trig=True)
    return sp.simplify(difference.rewrite(sp.exp).expand()) == 0


def samples(sequence, count=8):
    return tuple(sequence.subs(n, i) for i in range(count))


def period(sequence):
    """The fundamental period, found by search."""
    values = [sp.N(value) for value in samples(sequence, 100)]
    return next(p for p in range(1, 50) if all(abs(values[i + p] - values[i]) < 1e-9 for i in range(50)))


def energy(x, start=0, end=sp.oo):
    return sp.integrate(x**2, (t, start, end))


def power(x, length):
    return energy(x, 0, length) / length


def convolve(x, h):
    return tuple((sp.Poly(x, z) * sp.Poly(h, z)).all_coeffs())


def convolve_circularly(x, h):
    return tuple(sum(x[m] * h[(i - m) % len(x)] for m in range(len(x))) for i in range(len(x)))


def convolve_causal(x, h):
    """The convolution of x(t)u(t) with h(t)u(t)."""
    return sp.integrate(sp.sympify(x).subs(t, tau) * h.subs(t, t - tau), (tau, 0, t)) * u(t)


def overlap(width_x, width_h, time):
    """The convolution, at one time, of two pulses of height 1 that start at zero."""
    return (sp.Interval(0, width_x) & sp.Interval(time - width_h, time)).measure


def recurse(inputs, outputs, x=(1, 0, 0, 0, 0, 0, 0, 0)):
    """Run y[n] = sum of inputs[i] x[n-i] + sum of outputs[i] y[n-1-i] from rest, by default on an impulse."""
    y = []
    for i in range(len(x)):
        terms = [*zip(inputs, x[i::-1], strict=False), *zip(outputs, y[::-1], strict=False)]
        y.append(sum(sp.nsimplify(weight) * value for weight, value in terms))
    return tuple(y)


def solve_first_order(rate, drive, start=0):
    """The solution of y' + rate y = drive with y(0) = start."""
    y = sp.Function("y")
    return sp.dsolve(y(t).diff(t) + rate * y(t) - drive, ics={y(0): start}).rhs


def coefficient(x, harmonic, length, start, end):
    """A Fourier series coefficient of the signal of period `length` that is x on (start, end), else 0."""
    kernel = sp.exp(-2 * sp.pi * sp.I * harmonic * t / length)
    return sp.integrate((sp.sympify(x).rewrite(sp.exp) * kernel).expand(), (t, start, end)) / length


def laplace(x):
    """The bilateral transform of a signal without impulses, as the sum of its two sides."""
    time = sp.Symbol("time", positive=True)
    right, left = (sp.laplace_transform(x.subs(t, sign * time), time, s, noconds=True) for sign in (1, -1))
    return right + left.subs(s, -s)


def fourier(x):
    return laplace(x).subs(s, sp.I * omega)


def inverse_fourier(spectrum, start=-sp.oo, end=sp.oo):
    time = sp.Symbol("time", positive=True)
    return sp.integrate(spectrum * sp.exp(sp.I * omega * time), (omega, start, end)).subs(time, t) / 2 / sp.pi


def steady_state(response, frequency):
    """The output for the input cos(frequency t)."""
    return sp.re((response.subs(omega, frequency) * sp.exp(sp.I * frequency * t)).expand(complex=True))


def butterworth_order(ratio, decibels):
    return next(order for order in range(1, 20) if 10 * sp.log(1 + ratio ** (2 * order), 10) >= decibels)


def alias(frequency, rate):
    """The lowest frequency whose cosine has the same samples."""
    return sp.acos(sp.cos(2 * sp.pi * sp.Rational(frequency, rate))) * rate / (2 * sp.pi)


def dft(x):
    root = sp.exp(-2 * sp.pi * sp.I / len(x))
    return tuple(sum(value * root ** (i * m) for m, value in enumerate(x)) for i in range(len(x)))


def inverse_z(transform, count=8):
    """The first samples of the causal sequence, by long division."""
    series = sp.series(sp.cancel(sp.sympify(transform).subs(z, 1 / z)), z, 0, count).removeO()
    return tuple(series.coeff(z, i) for i in range(count))


def poles(transform, variable=s):
    return set(sp.roots(sp.denom(sp.cancel(transform)), variable))


def is_linear(system):
    x, y = sp.Function("x"), sp.Function("y")
    p, q = sp.symbols("p q")
    return sp.expand(system(lambda v: p * x(v) + q * y(v)) - p * system(x) - q * system(y)) == 0


def is_time_invariant(system):
    x, delay = sp.Function("x"), sp.Symbol("delay")
    return sp.expand(system(lambda v: x(v - delay)) - system(x).subs(t, t - delay)) == 0
