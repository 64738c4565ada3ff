"""Reads one side of a statement, with the names that the working has defined so far."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

from agents_lib.practice.marking.brackets import split_outside_brackets, unwrap
from agents_lib.practice.marking.evaluate import OPERATIONS, UndefinedError
from agents_lib.practice.marking.parser import Reading, parse
from agents_lib.practice.marking.tree import (
    CONSTANTS,
    Apply,
    Expression,
    Symbol,
    nodes,
    substituted,
    variables,
)
from agents_lib.practice.marking.verdict import UnreadableError
from agents_lib.practice.marking.working import calculus
from agents_lib.practice.marking.working.matrices import has_matrix, read_matrix, shape
from agents_lib.practice.marking.working.spoken import with_plain_numbers
from agents_lib.practice.marking.working.units import without_units

MAX_NODES = 3000
MAX_LENGTH = 400
_OPERATOR = re.compile(r"([∂∫∑])(?:\{((?:[^{}]|\{[^{}]*\})*)\})? ?(.+)")
_EVALUATED = re.compile(r"\[(.+)\]_\{?([-\w.]+)\}?\^\{?([-\w.]+)\}?")
_FUNCTION = re.compile(r"([A-Za-z])\(([a-zω])\)")
_SLOPE = re.compile(r"d([A-Za-z])/d([a-z])|([a-z])'")


@dataclass(frozen=True)
class Side:
    """`entries` has one expression, unless it is a matrix."""

    entries: tuple[Expression, ...]
    size: tuple[int, int] = (1, 1)
    units: tuple[str, ...] = ()
    in_base_units: Expression | None = None
    numerical: bool = False  # Its value is good to some 13 digits.
    integrated_over: str = ""  # It stands for any function whose derivative is its entry.

    @property
    def variables(self) -> set[str]:
        return variables(*self.entries)


@dataclass
class Names:
    """`letters` stand alone on some side, so they are no units, and an i among them is no square root of -1."""

    reading: Reading
    letters: set[str]
    texts: dict[str, str] = field(default_factory=dict)
    functions: dict[str, tuple[str, Expression]] = field(default_factory=dict)

    def define(self, name: str, text: str) -> bool:
        """Whether `name = text` gives a matrix or a function a name, which is then kept."""
        if re.fullmatch("[A-Za-z]", name) and has_matrix(text) and "det" not in text:
            self.texts[name] = self._spelt_out(text)
            return True
        head = _FUNCTION.fullmatch(name)
        if not (head or re.fullmatch("[a-z]", name)) or name[0] in self.functions:
            return False
        body = self.read(text)
        if len(body.entries) > 1 or body.integrated_over or not body.variables:
            return False
        if head and head[2] in body.variables:
            self.functions[head[1]] = head[2], body.entries[0]
            return True
        if (
            not head and len(body.variables) == 1 and name not in body.variables
        ):  # For dy/dx. It is an equation too.
            self.functions[f"d{name}"] = min(body.variables), body.entries[0]
        return False

    def read(self, text: str) -> Side:
        text = self._spelt_out(text)
        try:
            side = self._read(text)
        except UndefinedError as error:
            raise UnreadableError("I cannot work out its value.") from error
        if any(islice(nodes(*side.entries), MAX_NODES, None)):
            raise UnreadableError("It has too many terms.")
        return side

    def _spelt_out(self, text: str) -> str:
        for name, meaning in self.texts.items():
            is_letter = len(name) == 1  # A matrix, as in AB and detA.
            pattern = (
                rf"(?:(?<![a-z^])|(?<=det)){name}(?![a-z])"
                if is_letter
                else rf"(?<!\w){re.escape(name)}(?!\w)"
            )
            text = re.sub(pattern, (meaning if is_letter else f"({meaning})").replace("\\", ""), text)
            if len(text) > MAX_LENGTH:
                break
        if len(text) > MAX_LENGTH:
            raise UnreadableError("It is too long.")
        return text

    def _read(self, text: str) -> Side:
        if operator := _OPERATOR.fullmatch(text):
            return self._operated(operator[1], operator[2] or "", operator[3])
        if evaluated := _EVALUATED.fullmatch(text):
            body, lower, upper = map(self._expression, evaluated.groups())
            ends = tuple(substituted(body, {_only_variable(body): end}) for end in (upper, lower))
            return Side((Apply("-", ends),))
        if (slope := _SLOPE.fullmatch(text)) and (defined := self.functions.get(f"d{slope[1] or slope[3]}")):
            return Side((calculus.derivative(defined[1], slope[2] or defined[0]),), numerical=True)
        if slope and slope[1]:
            return Side((Symbol(text),))
        if has_matrix(text):
            matrix = read_matrix(text, self._expression)
            return Side(tuple(entry for row in matrix for entry in row), shape(matrix))
        bare, based, units = without_units(with_plain_numbers(text), self.letters)
        side = Side((self._expression(bare),), numerical="'" in text)
        if not units:
            return side
        if variables(in_base_units := self._expression(based)) != side.variables:
            raise UnreadableError("I cannot tell its units from its variables.")
        return replace(side, units=tuple(units), in_base_units=in_base_units)

    def _operated(self, operator: str, bounds: str, text: str) -> Side:
        differential = re.fullmatch(r"(.+?) ?\*?d([a-z])", text) if operator == "∫" else None
        text = differential[1] if differential else text
        terms = split_outside_brackets(text, r"(?<=[\w)\]]) ?[-+]")
        if terms[1:] and (operator == "∑" or (operator == "∂" and unwrap(terms[0])[0])):
            raise UnreadableError("I cannot tell how much of it the operator covers. Add brackets.")
        body, limits = self._expression(text), [unwrap(each)[1] for each in bounds.split(";") if each]
        if operator == "∑" and len(limits) == 3:
            index = limits[0] + "_" * (limits[0] in CONSTANTS)
            body = substituted(body, {limits[0]: Symbol(index)})
            return Side((calculus.total(body, index, *map(self._expression, limits[1:])),), numerical=True)
        if operator == "∂":
            name = limits[0] if limits else _only_variable(body)
            if variables(body) - {name} and (
                "y" in variables(body) or any("(" in each for each in variables(body))
            ):
                raise UnreadableError("I cannot tell what in it depends on the variable.")
            return Side((calculus.derivative(body, name),), numerical=True)
        name = differential[2] if differential else _only_variable(body)
        if len(limits) == 2:
            return Side((calculus.integral(body, name, *map(self._expression, limits)),), numerical=True)
        if limits or any("(" in each for each in variables(body)):
            raise UndefinedError
        return Side((body,), integrated_over=name)

    def _expression(self, text: str) -> Expression:
        unknowns = {letter: Symbol(f"{letter}_") for letter in self.letters & CONSTANTS}
        return self._applied(substituted(parse(text, self.reading), unknowns))

    def _applied(self, expression: Expression) -> Expression:
        """With each defined function worked in. The value of any other, such as P(A), is one more unknown."""
        if not isinstance(expression, Apply):
            return expression
        name = {"step": "u", "impulse": "δ"}.get(expression.name, expression.name)
        arguments = tuple(map(self._applied, expression.arguments))
        if name in OPERATIONS:
            return Apply(name, arguments)
        if name.rstrip("'") not in self.functions or name.count("'") > 1:
            return Symbol(f"{name}{arguments}")
        variable, body = self.functions[name.rstrip("'")]
        value = substituted(
            calculus.derivative(body, variable) if "'" in name else body, {variable: arguments[0]}
        )
        if any(islice(nodes(value), MAX_NODES, None)):
            raise UnreadableError("It has too many terms.")
        return value


def _only_variable(body: Expression) -> str:
    names = variables(body) or {"x"}
    if len(names) > 1:
        raise UnreadableError("I cannot tell which of its letters is the variable.")
    return min(names)
