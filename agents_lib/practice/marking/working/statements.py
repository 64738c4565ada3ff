"""Finds the statements in a message: chains such as `a = b = c`, among words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from agents_lib.practice.marking.brackets import split_outside_brackets
from agents_lib.practice.marking.parser import has_words, is_name
from agents_lib.practice.marking.working.spoken import ABOUT, lines_of
from agents_lib.practice.marking.working.units import is_unit_after

Link = Literal["line", "so", "and", "or"]

RELATION = rf"<=|>=|[=<>≠{ABOUT}]"
_SO = r"so|then|therefore|hence|thus|gives|giving|means|implies|becomes|leaves"
_BREAK = (
    rf"(?i)[;?]|,(?= |\w ?=)|(?<![.\d])!|(?<!\.)[.:](?= |$)|\b(?:{_SO}|and|or|but|because|since|where|when)\b"
)
_OPERATOR = re.compile(rf"[-+*/^±]|{RELATION}")
_ASIDE = re.compile(r" \((?:[^()]* )?[a-z]{2,} (?:[^()]* )?(?:by|both|sides|from|the|rule|formula)\b[^()]*\)")
# Words that leave the formula beside them as it is. Any other may not, as in "twice 3" or "2 remainder 1".
_OPENS = re.compile(
    r"(?i)(?:^|\b)(?:get|got|have|had|is|was|that|solve|solving|did|do|wrote|said|think|if|let|given|check|"
    r"working|work|this|now|first|next|finally|also|sides|says|with|find|found|use|using|expand(?:ed|ing)?|"
    r"simplif\w+|factori[sz]\w+|why|correct|right|equation|says?|know|here)$"
)
_CHANGES = re.compile(
    r"(?i)\b(?:of|twice|half|double|times|plus|minus|by|over|mod|than|per|root|not|negative)$"
)
_CLOSES = re.compile(
    r"(?i)(?:is|am|was|right|correct|ok|okay|i|can|could|did|does|please|pls|which|using|by|after|as|"
    r"[a-z]{3,}(?<!th)(?<!dozen)(?<!ion)(?<!sand)(?<!dred)s)\b"
)


@dataclass(frozen=True)
class Statement:
    """With no `sides`, it is all words. A first side that is empty is `named` in words."""

    text: str
    link: Link
    sides: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    named: str = ""
    loose: bool = False  # The words beside it may change what it says.

    @property
    def is_inequality(self) -> bool:
        return bool(self.signs) and not {"=", ABOUT} & set(self.signs)


def statements(message: str) -> list[Statement]:
    found: list[Statement] = []
    for link, clause in _clauses(lines_of(message)):
        for statement in _in_clause(clause, link):
            joined = _joined(found[-1], statement) if found else None
            found[len(found) - bool(joined) :] = joined or [statement]
    return [each for statement in _chained(found) for each in _both_signs(statement)]


def _clauses(lines: list[str]) -> Iterator[tuple[Link, str]]:
    link: Link = "line"
    for line in lines:
        for place, part in enumerate(split_outside_brackets(_ASIDE.sub("", line), _BREAK)):
            if place % 2 == 0 and part:
                yield link, part
                link = "line"
            elif re.fullmatch(_SO, part, re.I):
                link = "so"
            elif part.lower() == "or":
                link = "or"
            elif link == "line" and part.lower() in (",", "and", "where", "when", "because", "since"):
                link = "and"


def _in_clause(clause: str, link: Link) -> Iterator[Statement]:
    tokens = [
        token
        for part in split_outside_brackets(clause, RELATION)
        for token in split_outside_brackets(part, " ")[::2]
        if token
    ]
    grouped = groupby(range(len(tokens)), key=lambda place: _is_word(tokens, place))
    runs = [(is_words, " ".join(tokens[place] for place in places)) for is_words, places in grouped]
    said = 0
    for place, (is_words, run) in enumerate(runs):
        parts = split_outside_brackets(run, RELATION)
        if is_words or len(parts) < 3:
            continue
        before = " ".join(text for _, text in runs[said:place])
        after = runs[place + 1][1] if place + 1 < len(runs) else ""
        said, sides, named = place + 1, parts[::2], ""
        if before and (not sides[0] or _CHANGES.search(before)):
            named, sides[0], run = f"{before} {sides[0]}".strip(), "", f"{before} {run}"
        elif before:
            yield Statement(before, link if link != "so" else "line")
            link = "so" if re.search(r"\b(?:get|got)$", before) else link
        if not sides[-1]:
            run = f"{run} {after}".strip()
        loose = (before and not named and not _OPENS.search(before)) or (after and not _CLOSES.match(after))
        yield Statement(run, link, tuple(sides), tuple(parts[1::2]), named, bool(loose))
    if not said:
        is_formula = len(runs) == 1 and not runs[0][0]
        yield Statement(clause, link, (runs[0][1],) * is_formula if runs else ())
    elif len(runs) > said + 1:
        yield Statement(" ".join(text for _, text in runs[said:]), "line")


def _is_word(tokens: list[str], place: int) -> bool:
    token, before, after = (
        tokens[place],
        tokens[place - 1] * bool(place),
        "".join(tokens[place + 1 : place + 2]),
    )
    if not re.fullmatch(r"[A-Za-z]+(?:['-][A-Za-z]{2,}|'[stmd])*", token) or is_name(token):
        return False
    if is_unit_after(before, token) or (re.fullmatch("d[a-z]", token) and token != "do"):
        return False
    is_operand = [bool(_OPERATOR.fullmatch(each)) for each in (before, after)]
    if has_words(token) or (len(token) > 2 and token.islower() and re.search("[aeiou]", token)):
        return not is_operand[0]
    if len(token) == 1 and token not in "aAiI":
        return False
    return not any(is_operand) and (len(tokens) > 1 or len(token) > 1) and not is_name(before)


def _joined(last: Statement, statement: Statement) -> list[Statement] | None:
    """A line that begins with a sign goes on from the last, and the 3 of `x = 2 or 3` is another x."""
    if not (last.sides and statement.sides):
        return None
    if not statement.sides[0] and not statement.named:
        sides, signs = last.sides + statement.sides[1:], last.signs + statement.signs
        loose = last.loose or statement.loose
        return [replace(last, text=f"{last.text} {statement.text}", sides=sides, signs=signs, loose=loose)]
    if len(statement.sides) == 1 and last.signs[-1:] == ("=",) and statement.link in ("and", "or"):
        subject, text = last.sides[0], f"{last.sides[0] or last.named} = {statement.text}"
        return [last, replace(last, text=text, link="or", sides=(subject, statement.text), signs=("=",))]
    return None


def _chained(found: list[Statement]) -> Iterator[Statement]:
    """Formulas with no sign, one to a line, are each meant to equal the one before."""
    for is_bare, group in groupby(
        found, key=lambda each: len(each.sides) == 1 and each.link in ("line", "so")
    ):
        run = list(group)
        if is_bare and len(run) > 1:
            sides = tuple(each.text for each in run)
            yield Statement(" = ".join(sides), run[0].link, sides, ("=",) * (len(run) - 1), loose=True)
        else:
            yield from (each if each.signs else replace(each, sides=()) for each in run)


def _both_signs(statement: Statement) -> Iterator[Statement]:
    count = max((place + 1 for place, side in enumerate(statement.sides) if "±" in side), default=0)
    if count < 2:
        yield statement
        return
    sides, signs = statement.sides, statement.signs
    for sign, link in (("+", statement.link), ("-", "or")):
        signed = tuple(side.replace("±", sign) for side in sides[:count])
        yield replace(statement, link=link, sides=signed, signs=signs[: count - 1])
    if sides[count:]:
        yield replace(statement, link="so", sides=(sides[0], *sides[count:]), signs=signs[count - 1 :])
