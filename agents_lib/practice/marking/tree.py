"""An expression, as the parser leaves it: plain data that nothing can run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, eq=False)
class Number:
    """A literal. A Decimal remembers how many digits were written, which tells how it was rounded."""

    value: Decimal
    whole: bool = True  # Written without a point or an exponent.


@dataclass(frozen=True)
class Symbol:
    name: str


@dataclass(frozen=True)
class Apply:
    """An operator or a function, known (`+`, `sin`) or not (the `x` of `x(t)`), and its arguments."""

    name: str
    arguments: tuple["Expression", ...]


Expression = Number | Symbol | Apply

CONSTANTS = frozenset({"π", "e", "i", "j", "∞"})


def apply(name: str, *arguments: Expression) -> Apply:
    return Apply(name, arguments)


def substituted(expression: Expression, values: Mapping[str, Expression]) -> Expression:
    if isinstance(expression, Apply):
        return Apply(expression.name, tuple(substituted(each, values) for each in expression.arguments))
    return values.get(expression.name, expression) if isinstance(expression, Symbol) else expression


def nodes(*expressions: Expression) -> Iterator[Expression]:
    for expression in expressions:
        yield expression
        if isinstance(expression, Apply):
            yield from nodes(*expression.arguments)


def variables(*expressions: Expression) -> set[str]:
    return {node.name for node in nodes(*expressions) if isinstance(node, Symbol)} - CONSTANTS


def applications(*expressions: Expression) -> list[Apply]:
    return [node for node in nodes(*expressions) if isinstance(node, Apply)]
