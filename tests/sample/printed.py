"""Read formulas out of the course's Typst sources, so that the checks are of what is printed."""

import re
from pathlib import Path

import sympy as sp
from sympy.parsing.sympy_parser import (
    convert_xor,
    implicit_multiplication,
    parse_expr,
    rationalize,
    standard_transformations,
)

DATA = Path(__file__).resolve().parents[2] / "data"
SOURCES = DATA / "sample_sources"

t, tau, omega, Omega = sp.symbols("t tau omega Omega", real=True)
a, K, R, C, T_1, omega_0, omega_c = sp.symbols("a K R C T_1 omega_0 omega_c", positive=True)
n = sp.Symbol("n", integer=True, nonnegative=True)
k = sp.Symbol("k", integer=True, positive=True)
s, z = sp.symbols("s z")
u = sp.Heaviside

NAMES = {str(x): x for x in (t, tau, omega, Omega, a, K, R, C, T_1, omega_0, omega_c, n, k, s, z)}
NAMES |= {"e": sp.E, "j": sp.I, "u": u, "delta": sp.DiracDelta}
READING = (*standard_transformations, convert_xor, implicit_multiplication, rationalize)


def formula(typst):
    """The SymPy value of a Typst formula. Sequences are read for n >= 0, where u[n] is 1."""
    text = typst.replace("\\/", "/").replace("u[n]", "(1)")
    return parse_expr(re.sub(r"\|(.+?)\|", r" Abs(\1)", text), dict(NAMES), READING)


def source(name):
    (path,) = SOURCES.rglob(f"{name}*.typ")
    return path.read_text(encoding="utf-8")


def lecture(number):
    """A reader of formulas that insists that the lecture prints them."""
    text = source(f"Lecture {number:02}").replace("\\/", "/")

    def printed(typst):
        assert typst in text
        return formula(typst)

    return printed


def table(number):
    """The formulas in each row of a lecture's table of transform pairs, by the row's name."""
    rows = re.findall(r"^ +\[([\w -]+)\], \$(.+?)\$, \$(.+?)\$", source(f"Lecture {number:02}"), re.M)
    return {name: (signal, transform) for name, signal, transform in rows}


def answers(paper):
    """The text of each answer in an assignment or exam, by labels such as "2b"."""
    return {
        f"{number}{'abcdef'[i]}": answer
        for number, problem in enumerate(source(paper).split("#problem(")[1:], 1)
        for i, answer in enumerate(re.findall(r"^  part\[.*\]\[(.*)\],$", problem, re.M))
    }
