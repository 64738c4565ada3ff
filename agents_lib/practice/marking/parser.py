"""Reads one expression in plain notation. Where notation is ambiguous, a `Reading` says which way."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache, reduce
from itertools import takewhile

from lark import Lark, LarkError, Token, Transformer_NonRecursive, v_args

from agents_lib.practice.marking.brackets import is_too_deep
from agents_lib.practice.marking.notation import GREEK
from agents_lib.practice.marking.tree import (
    CONSTANTS,
    Apply,
    Expression,
    Number,
    Symbol,
    apply,
    nodes,
    variables,
)
from agents_lib.practice.marking.verdict import UnreadableError

MAX_NODES = 200

_TRIGONOMETRY = ("sin", "cos", "tan", "cot", "sec", "csc")
_FUNCTIONS = {
    name: name
    for name in (*_TRIGONOMETRY, "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "ln", "log", "sqrt",
                 "cbrt", "abs", "sign", "floor", "ceil", "Re", "Im", "sinc", "rect", "Var")
}  # fmt: skip
_FUNCTIONS |= {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "cosec": "csc", "sgn": "sign"}
_FUNCTIONS |= {f"{arc}{name}": f"a{name}" for arc in ("a", "ar", "arc") for name in ("sinh", "cosh", "tanh")}
_NAMES = GREEK | {"Pi": "π", "PI": "π", "infinity": "∞", "Infinity": "∞", "inf": "∞", "oo": "∞"}
_FUNCTION = "|".join(sorted({*_FUNCTIONS, *map(str.capitalize, _FUNCTIONS)}, key=lambda name: -len(name)))
_NAME = "|".join(sorted(_NAMES, key=lambda name: -len(name)))

_GRAMMAR = rf"""
    ?sum: product | sum "+" product -> add | sum "-" product -> subtract | sum "∠" product -> polar
    ?product: signed | product "*" signed -> multiply | product "/" run -> divide
            | product "/" "-" run -> divide_by_negative
    ?signed: run -> juxtaposed | "-" signed -> negate | "+" signed
    run: factor+
    ?factor: atom | atom "^" exponent -> power
    ?exponent: factor -> alone | "-" exponent -> negate | "+" exponent
    ?atom: NUMBER -> number | LETTER -> letter | FUNCTION -> function | group
         | atom "!" -> factorial | atom "°" -> degrees | atom "%" -> percent
         | _FRAC group group -> fraction | _BINOM group group -> binomial
    group: "(" sum ")" | "{{" sum "}}" | "[" sum "]" -> index

    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{{1,3}}(?![0-9.]))?/
    _FRAC.3: "frac"
    _BINOM.3: "binom"
    FUNCTION.2: /log_?([0-9]+(?= ?[(\{{])|(?<=_)[0-9]+|(?<=_)\{{[0-9]+\}})|{_FUNCTION}/
    LETTER: /({_NAME}|[A-Za-zΑ-Ωα-ω∞])(_\{{\w+\}}|_[0-9]+|_[A-Za-z]+|(?<![ijπ])[0-9]+(?![.0-9]))?'*/
    %ignore " "
"""


@dataclass(frozen=True)
class Reading:
    """The usual reading has every field false."""

    tight: bool = False  # 1/2x is 1/(2x), 2^3x is 2^(3x), and x^1/2 is a root.
    swap_calls: bool = False  # a(b + c) is a function's value, and f(x) is a product.
    log_base: str = ""  # Of a plain log, if it is not e.
    degrees: bool = False
    ignore_case: bool = False


USUAL = Reading()


@dataclass(frozen=True)
class _Factor:
    """One of a run of things written side by side, before it is known which are applied to which."""

    base: Expression
    kind: str = "value"  # Or "letter", "function", "group" or "index".
    exponent: Expression | None = None

    def raised(self, base: Expression | None = None) -> Expression:
        return apply("^", base or self.base, self.exponent) if self.exponent else base or self.base


@lru_cache(maxsize=1024)
def parse(text: str, reading: Reading = USUAL) -> Expression:
    if has_words(text):
        raise UnreadableError("It is written in words.")
    text = _bracket_bars(text)
    text = re.sub(
        r"\be\^(-?[\d.]*j?[a-zπω])(?=$|[ *+)-]|u[(\[])", r"e^(\1)", text
    )  # Nobody means e²·t by e^2t.
    if reading.tight:
        text = re.sub(r"\^(-?\d+/\d+)", r"^(\1)", text)
    text = re.sub(r"sqrt ?\[3\]", "cbrt", text)
    if is_too_deep(text):
        raise UnreadableError("Its brackets are nested too deeply.")
    try:
        tree = _parser().parse(text)
        if sum(1 for _ in tree.iter_subtrees()) > 2 * MAX_NODES:
            raise UnreadableError("It has too many terms.")
        expression: Expression = _Builder(reading).transform(tree)
    except LarkError as error:
        raise UnreadableError("I cannot read it as mathematics.") from error
    if sum(1 for _ in nodes(expression)) > MAX_NODES:
        raise UnreadableError("It has too many terms.")
    return expression


def has_words(text: str) -> bool:
    """Whether some run of letters is a word, like `stable`, and no product, like `mgh` or `jwRC`."""
    for run in re.findall(r"(?<![_A-Za-z])(?<!_\{)[A-Za-z]+", text):
        letters = re.sub(f"frac|binom|{_FUNCTION}|{_NAME}", "", run)
        spelt = (
            len(run) > 3 and len(letters) > 2 and run[1:].islower() and re.search("[aeiou]", letters, re.I)
        )
        if spelt or run in ("and", "or", "not", "is", "of", "to", "if", "for", "the"):
            return True
    return False


def is_name(word: str) -> bool:
    """Whether it names a function or a constant, as `sin`, `sinx` and `theta` do."""
    return bool(re.fullmatch(f"(?:{_FUNCTION})[xθ]?|{_NAME}", word))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")


def _bracket_bars(text: str) -> str:
    """`|x|` as `abs(x)`. A bar closes if one is open and an operand has just ended."""
    written, open_bars = "", 0
    for character in text:
        if character != "|":
            written += character
        elif open_bars and written.rstrip()[-1] not in "+-*/^([{":
            written, open_bars = written + ")", open_bars - 1
        else:
            written, open_bars = written + " abs(", open_bars + 1
    return written


def _integer(value: int) -> Number:
    return Number(Decimal(value))


@v_args(inline=True)
class _Builder(Transformer_NonRecursive):
    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self.reading = reading

    def add(self, left: Expression, right: Expression) -> Expression:
        return apply("+", left, right)

    def subtract(self, left: Expression, right: Expression) -> Expression:
        return apply("-", left, right)

    def multiply(self, left: Expression, right: Expression) -> Expression:
        return apply("*", left, right)

    def negate(self, operand: Expression) -> Expression:
        return apply("negate", operand)

    def polar(self, radius: Expression, angle: Expression) -> Expression:
        return apply("*", radius, apply("exp", apply("*", Symbol("j"), self._angle(angle))))

    def divide(self, dividend: Expression, run: list[Expression]) -> Expression:
        if self.reading.tight:
            return apply("/", dividend, self.juxtaposed(run))
        return self.juxtaposed([apply("/", dividend, run[0]), *run[1:]])

    def divide_by_negative(self, dividend: Expression, run: list[Expression]) -> Expression:
        return self.negate(self.divide(dividend, run))

    def juxtaposed(self, run: list[Expression]) -> Expression:
        return reduce(self.multiply, run)

    def alone(self, factor: _Factor) -> Expression:
        return self.juxtaposed(self.run(factor))

    def power(self, factor: _Factor, exponent: Expression) -> _Factor:
        return replace(factor, exponent=exponent)

    def number(self, token: Token) -> _Factor:
        return _Factor(Number(Decimal(token), whole=token.isdigit()))

    def letter(self, token: Token) -> _Factor:
        name = re.sub(f"^({_NAME})", lambda word: _NAMES[word[0]], token)
        name = re.sub(r"[_{}]", "", re.sub("^w", "ω", name))
        return _Factor(Symbol(name.lower() if self.reading.ignore_case else name), "letter")

    def function(self, token: Token) -> _Factor:
        name = _FUNCTIONS.get(token) or _FUNCTIONS.get(token.lower()) or re.sub(r"[_{}]", "", token)
        return _Factor(Symbol(name), "function")

    def group(self, inside: Expression) -> _Factor:
        return _Factor(inside, "group")

    def index(self, inside: Expression) -> _Factor:
        return _Factor(inside, "index")

    def factorial(self, factor: _Factor) -> _Factor:
        if isinstance(factor.base, Apply) and factor.base.name == "factorial" and factor.kind == "value":
            raise UnreadableError("A double factorial is not the factorial of a factorial.")
        return _Factor(apply("factorial", self.alone(factor)))

    def degrees(self, factor: _Factor) -> _Factor:
        return _Factor(apply("degrees", self.alone(factor)))

    def percent(self, factor: _Factor) -> _Factor:
        return _Factor(apply("/", self.alone(factor), _integer(100)))

    def fraction(self, above: _Factor, below: _Factor) -> _Factor:
        return _Factor(apply("/", above.base, below.base))

    def binomial(self, above: _Factor, below: _Factor) -> _Factor:
        return _Factor(apply("binomial", above.base, below.base))

    def run(self, *factors: _Factor) -> list[Expression]:
        """The terms to multiply, once each function has taken its argument."""
        terms, rest = [], list(factors)
        while rest:
            factor = rest.pop(0)
            if factor.kind == "function":
                terms.append(self._function_value(factor, rest))
            elif rest and self._is_called(factor, rest[0]):
                assert isinstance(factor.base, Symbol)
                argument = rest.pop(0)
                name = {"u": "step", "δ": "impulse"}.get(factor.base.name, factor.base.name)
                terms.append(argument.raised(factor.raised(apply(name, argument.base))))
            elif rest and factor.exponent and self.reading.tight and rest[0].kind == "letter":
                terms.append(apply("^", factor.base, self.multiply(factor.exponent, rest.pop(0).raised())))
            elif rest and all(
                each.kind == "value" and isinstance(each.base, Number) for each in (factor, rest[0])
            ):
                raise UnreadableError("Two numbers stand side by side.")
            else:
                terms.append(factor.raised())
        return terms

    def _function_value(self, function: _Factor, rest: list[_Factor]) -> Expression:
        """Takes the argument off `rest`: a bracket or, as in `sin 2x cos x`, all up to the next function."""
        assert isinstance(function.base, Symbol)
        name = function.base.name
        taken = list(takewhile(lambda factor: factor.kind != "function", rest))
        if not taken or (name == "sqrt" and taken[0].kind == "index"):
            raise UnreadableError("A function has no argument.")
        bracketed = taken[0].kind in ("group", "index")
        if bracketed or (name in ("sqrt", "cbrt") and not self.reading.tight):
            taken = taken[:1]
        del rest[: len(taken)]
        argument = taken[0].base if bracketed else self.juxtaposed(self.run(*taken))

        match function.exponent:
            case Apply("negate", (Number(value),)) if value == 1 and name in _TRIGONOMETRY:
                value_of = self._call(f"a{name}", argument)
            case _:
                value_of = function.raised(self._call(name, argument))
        return taken[0].raised(value_of) if bracketed else value_of

    def _call(self, name: str, argument: Expression) -> Expression:
        if name.startswith("log"):
            base = name.removeprefix("log") or self.reading.log_base
            natural = apply("ln", argument)
            return apply("/", natural, apply("ln", _integer(int(base)))) if base else natural
        return apply(name, self._angle(argument) if name in _TRIGONOMETRY else argument)

    def _angle(self, angle: Expression) -> Expression:
        has_unit = any(isinstance(node, Apply) and node.name == "degrees" for node in nodes(angle))
        return apply("degrees", angle) if self.reading.degrees and not has_unit else angle

    def _is_called(self, factor: _Factor, following: _Factor) -> bool:
        """Tells `x(t - 1)` and `f(x)` from `x(y - 1)` and `s(s + 2)`."""
        if factor.kind != "letter" or following.kind not in ("group", "index"):
            return False
        assert isinstance(factor.base, Symbol)
        name, inside = factor.base.name, variables(following.base)
        if name in CONSTANTS or name in inside:
            return False
        is_sum = isinstance(following.base, Apply) and following.base.name in "+-"
        is_signal = name[0] in "xy" and bool(inside & {"t", "n", "τ"})
        usually = following.kind == "index" or name[0] in "uδfghFGHXY" or is_signal
        return (usually or not (is_sum or factor.exponent)) != self.reading.swap_calls
