"""Filters in words, found anywhere in a query and turned into a LangChain structured query."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from langchain_core.structured_query import (
    Comparator,
    Comparison,
    FilterDirective,
    Operation,
    Operator,
    StructuredQuery,
)
from lark import Lark, Token, Transformer, v_args
from lark.exceptions import UnexpectedInput, VisitError
from lark.lexer import Lexer

from rag_lib.searching.filters import all_of, any_of, matching
from rag_lib.self_query.words import OTHER, terminals

LONGEST_PHRASE = 24
LONGEST_RANGE = 200
# Wording that points at a part of the course in a way that the grammar cannot resolve.
_UNSURE = re.compile(
    r"\bweeks? (\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b"
    r"|\b(last|latest|previous|next|early|earlier|later|opening|final|yesterday.s|today.s) "
    r"([\w']+ )?(lectures?|chapters?)\b"
    r"|\b(lectures?|chapters?) (before|after) the \w+|\b(first|second|latter) half of the (course|term|semester)",
    re.IGNORECASE,
)
_DANGLING = re.compile(r"(?:\s|^)(?:(?:on|about|for|of|and|or|only|just)\s+)*\0(?:\s+only\b)?", re.IGNORECASE)


class ParsedQuery(StructuredQuery):
    """`query` is what is left to search for. `unsure` is wording that seems a filter and was not applied."""

    unsure: str | None = None

    @property
    def without_unsure(self) -> str:
        if not self.unsure:
            return self.query
        phrase = rf"\s*(?:\b(?:in|from|of|for|on|during) )?(?:the )?{re.escape(self.unsure)}(?:['’]s)?"
        return re.sub(phrase, "", self.query, flags=re.IGNORECASE).strip(" ,;:")


class _NotAFilterError(Exception):
    """The words parse, but do not mean a part of the course: "the 2023 lecture"."""


def parse(text: str) -> ParsedQuery:
    wanted: list[FilterDirective] = []
    unwanted: list[FilterDirective] = []
    rest, position = "", 0
    for start, end, where in _phrases(terminals(text)):
        negated = isinstance(where, Operation) and where.operator == Operator.NOT
        (unwanted if negated else wanted).append(where)
        rest, position = f"{rest}{text[position:start]} \0", end
    query = " ".join(_DANGLING.sub(" ", rest + text[position:]).split()) if rest else text.strip()
    query = re.sub(r"\s+(?=[?.!,;:])", "", query).strip(" ,;:") if rest else query
    unsure = _UNSURE.search(query)
    return ParsedQuery(
        query=query, filter=all_of(any_of(*wanted), *unwanted), limit=None, unsure=unsure and unsure[0]
    )


def _phrases(tokens: list[Token]) -> Iterator[tuple[int, int, FilterDirective]]:
    index = 0
    while index < len(tokens):
        window = tokens[index : index + LONGEST_PHRASE]
        window = window[: next((i for i, token in enumerate(window) if token.type == OTHER), len(window))]
        following = tokens[index + len(window) : index + len(window) + 1]
        length, where = _longest_phrase(window, runs_on=bool(following) and following[0].value.isalpha())
        if where is not None:
            yield window[0].start_pos or 0, window[length - 1].end_pos or 0, where
        index += length


def _longest_phrase(window: list[Token], *, runs_on: bool) -> tuple[int, FilterDirective | None]:
    if not any(token.type in ("UNIT", "EXAM_KIND", "SYLLABUS") for token in window):
        return max(1, len(window)), None
    for length in range(len(window), 1, -1):
        if runs_on and length == len(window) and window[-1].value == "final":
            continue  # "in the final value theorem"
        with suppress(UnexpectedInput, VisitError):
            return length, _Meaning().transform(_parser().parse(window[:length]))
    return 1, None


class _GivenTokens(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    return Lark.open("filters.lark", rel_to=__file__, lexer=_GivenTokens)


@v_args(inline=True)
class _Meaning(Transformer[Token, Any]):
    def selection(self, where: FilterDirective) -> FilterDirective:
        return where

    inside = selection

    def outside(self, where: FilterDirective) -> FilterDirective:
        return Operation(Operator.NOT, [where])

    def solutions(self, *parts: object) -> FilterDirective | None:
        return all_of(
            *(part for part in parts if isinstance(part, FilterDirective)), matching(is_solution=True)
        )

    def span(self, *tokens: Token) -> list[int]:
        first, last = sorted((int(tokens[0]), int(tokens[-1])))
        return list(range(first, min(last, first + LONGEST_RANGE) + 1))

    def numbers(self, *spans: list[int]) -> list[int]:
        return sorted({number for span in spans for number in span})

    def numbered(self, unit: Token, numbers: list[int]) -> FilterDirective | None:
        return matching(**{unit.value: numbers})

    def within(
        self, unit: Token, numbers: list[int], outer: Token, outers: list[int]
    ) -> FilterDirective | None:
        return all_of(self.numbered(unit, numbers), self.numbered(outer, outers))

    def between(self, unit: Token, *ends: Token) -> FilterDirective | None:
        return self.numbered(unit, self.span(*ends))

    def ordinal(self, *tokens: Token) -> FilterDirective | None:
        return self.numbered(tokens[-1], [int(token) for token in tokens[:-1]])

    def opening(self, ordinal: Token, count: Token, unit: Token) -> FilterDirective | None:
        if ordinal.value != "1" or not int(count):
            raise _NotAFilterError
        return self.numbered(unit, self.span(ordinal, count))

    def bounded(self, bound: Token, unit: Token, number: Token) -> FilterDirective:
        return Comparison(Comparator(bound.value), unit.value, int(number))

    def onwards(self, unit: Token, number: Token, bound: Token) -> FilterDirective:
        return self.bounded(bound, unit, number)

    def when(self, *tokens: Token) -> FilterDirective | None:
        years = (matching(year=int(token)) for token in tokens if token.type == "YEAR")
        return all_of(*years, *(matching(term=token.value) for token in tokens if token.type == "TERM"))

    def exam(self, *tokens: Token) -> FilterDirective | None:
        said = {token.type: token.value for token in tokens}
        if said.get("UNIT", "exam") != "exam":
            raise _NotAFilterError
        return matching(
            category="exam",
            exam_kind=said.get("EXAM_KIND"),
            exam=[int(said["NUMBER"])] if "NUMBER" in said else None,
        )

    def dated_exam(self, *parts: FilterDirective | None) -> FilterDirective | None:
        return all_of(*parts)

    def collection(self, *tokens: Token) -> FilterDirective | None:
        if tokens[0].type == "EXAM_KIND":
            return self.exam(*tokens)
        if tokens[0].value == "chapter":
            raise _NotAFilterError
        return matching(category=tokens[0].value)
