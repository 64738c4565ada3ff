"""Two gaps in a sentence that tells two things apart. The wrong option has them the other way round."""

import re
from collections.abc import Iterator
from itertools import combinations

from agents_lib.practice.notes.asking import question, setting
from agents_lib.practice.notes.claims import Claim
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.opposites import are_opposites
from agents_lib.practice.notes.vocabulary import mentions
from agents_lib.practice.notes.wording import with_gap

Gaps = tuple[re.Match[str], re.Match[str]]

# Within one clause the two may change places and leave it true, as in "the larger the one, the smaller the other".
_TURNS = re.compile(r"\b(while|whereas|but)\b|; | and (?!then )")
_LISTS = re.compile(r"(?: [\w-]+){0,2},? (?:and|or|nor|versus)(?: an?| the| in| for| of)?(?: [\w-]+)? ")
# What holds between two things that are alike holds the other way round as well.
_MUTUAL = re.compile(
    r"\b(same|identical|equivalent\w*|as (with|in|for)|just as|like(wise)?|dual\w*|either|between|also|"
    r"parallel\w*|related|analog\w+|counterpart|differ(s|ent)?|distinct|equals?|respectively)\b",
    re.IGNORECASE,
)


def pair_questions(claim: Claim) -> Iterator[Made]:
    if _MUTUAL.search(claim.prose) or not claim.is_general(claim.prose):
        return
    said = f"{claim.context} {claim.prose}".lower()
    for first, second in [*_opposites(claim.prose), *_siblings(claim)]:
        one, other = first[0].lower(), second[0].lower()
        is_repeated = any(len(re.findall(rf"\b{re.escape(each)}", said)) > 1 for each in (one, other))
        between = claim.prose[first.end() : second.start()]
        if _TURNS.search(between) and not (is_repeated or _LISTS.fullmatch(between)):
            stem = claim.shown(with_gap(with_gap(claim.text, *second.span()), *first.span()))
            asks = f"Which fill the gaps, in order?\n\n{setting(claim.statement, [one, other])}{stem}"
            wrong = [(f"{other}, {one}", claim.statement)]
            yield question("pair", claim.fact, claim.statement, asks, f"{one}, {other}", wrong)
            return


def _opposites(prose: str) -> Iterator[Gaps]:
    words = combinations(re.finditer(r"[A-Za-z]{3,}", prose), 2)
    return ((one, other) for one, other in words if are_opposites(one[0].lower(), other[0].lower()))


def _siblings(claim: Claim) -> Iterator[Gaps]:
    """Two kinds of one thing."""
    found = sorted(
        ((next(mentions(each.name, claim.prose)), each) for each in claim.named),
        key=lambda each: each[0].start(),
    )
    for (first, one), (second, other) in combinations(found, 2):
        if one.key[-1] == other.key[-1] and one.stems - other.stems and other.stems - one.stems:
            yield first, second
