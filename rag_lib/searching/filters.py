"""LangChain's structured filters over a document's fields: building them, testing them, and wording them."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.structured_query import Comparator, Comparison, FilterDirective, Operation, Operator

_TESTS: dict[Comparator, Callable[[Any, Any], bool]] = {
    Comparator.EQ: operator.eq,
    Comparator.GT: operator.gt,
    Comparator.GTE: operator.ge,
    Comparator.LT: operator.lt,
    Comparator.LTE: operator.le,
    Comparator.IN: lambda value, wanted: value in wanted,
}
_OPPOSITES = {Comparator.NE: Comparator.EQ, Comparator.NIN: Comparator.IN}
_BOUNDS = {
    Comparator.GT: "after {}",
    Comparator.GTE: "from {}",
    Comparator.LT: "before {}",
    Comparator.LTE: "up to {}",
}


def matching(**fields: object) -> FilterDirective | None:
    """`matching(category="lecture", lecture=[2, 3])`. A field that is None or empty is not tested."""
    return all_of(
        *(
            Comparison(Comparator.IN, name, list(value))
            if isinstance(value, list | tuple)
            else Comparison(Comparator.EQ, name, value)
            for name, value in fields.items()
            if value not in (None, [], ())
        )
    )


def all_of(*filters: FilterDirective | None) -> FilterDirective | None:
    return _joined(Operator.AND, filters)


def any_of(*filters: FilterDirective | None) -> FilterDirective | None:
    return _joined(Operator.OR, filters)


def _joined(how: Operator, filters: tuple[FilterDirective | None, ...]) -> FilterDirective | None:
    given = [each for each in filters if each is not None]
    return Operation(how, given) if len(given) > 1 else next(iter(given), None)


def holds(where: FilterDirective | None, fields: Mapping[str, object]) -> bool:
    """A field with several values, such as the lectures of one file, passes if any of them does."""
    if isinstance(where, Operation):
        results = (holds(argument, fields) for argument in where.arguments)
        return (
            all(results)
            if where.operator == Operator.AND
            else any(results) == (where.operator == Operator.OR)
        )
    if not isinstance(where, Comparison):
        return True
    field = fields[where.attribute]
    values = field if isinstance(field, list) else [] if field is None else [field]
    test = _TESTS[_OPPOSITES.get(where.comparator, where.comparator)]
    return any(test(value, where.value) for value in values) != (where.comparator in _OPPOSITES)


def in_words(where: FilterDirective | None) -> str:
    if isinstance(where, Operation):
        parts = [in_words(argument) for argument in where.arguments]
        return {Operator.AND: ", ".join(parts), Operator.OR: " or ".join(parts)}.get(
            where.operator, f"not {parts[0]}"
        )
    if not isinstance(where, Comparison):
        return ""
    if where.attribute == "is_solution":
        return "solutions" if where.value else "without solutions"
    values = where.value if isinstance(where.value, list) else [where.value]
    listed = f"{values[0]} to {values[-1]}" if len(values) > 5 else " or ".join(map(str, values))
    counted = where.attribute in ("lecture", "chapter", "assignment", "exam")
    return _BOUNDS.get(where.comparator, "{}").format(f"{where.attribute} {listed}" if counted else listed)


def to_json(where: FilterDirective | None) -> dict[str, Any] | None:
    return where.model_dump(mode="json", serialize_as_any=True) if where else None


def from_json(stored: Mapping[str, Any] | None) -> FilterDirective | None:
    if not stored:
        return None
    if "operator" in stored:
        return Operation(
            Operator(stored["operator"]), [each for each in map(from_json, stored["arguments"]) if each]
        )
    return Comparison(Comparator(stored["comparator"]), stored["attribute"], stored["value"])
