"""Hints in steps: the instructor's own, then the lectures' idea and example. None is read off a solution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.placing import prose
from agents_lib.practice.problems.problem import Problem, Scheme
from agents_lib.practice.problems.sheets.asked import requests_in
from agents_lib.sources import citations_of, quotation
from agents_lib.state import Citation
from rag_lib.answers.answering import settle
from rag_lib.answers.question import read_question
from rag_lib.answers.scoring import score
from rag_lib.answers.signals import Candidates
from rag_lib.course import Course
from rag_lib.problems.asking import sentences_of
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import Words, terms
from rag_lib.word_scores import Floats

ROOM = 1700  # Characters, for all of a problem's passages.
MOST_PASSAGES, HITS = 3, 10
ENOUGH_TERMS = 4
SHARES = (1.0, 0.7, 0.4)  # Of each field of `Need`.
NAMED, SHARED, LATER = 0.4, 0.4, -1.0  # In log odds, as are the next.
OWN, OWN_IF_ASSIGNED = 1.0, 2.8  # An assignment keeps closer to its lecture than an exam's question does.
_OVERVIEW = re.compile(
    r"[\d. ]*(?:outline|overview|agenda|last (?:lecture|time|week)|today|recap|announcements)", re.I
)
_IN_ANY_PROBLEM = frozenset(
    terms(
        "consider suppose assume let find determine compute calculate obtain show sketch plot give given "
        "following figure shown below part problem question answer justify explain"
        " value case points marks derive state define prove describe identify write use using clearly"
        " provide expression equation result above label labeled carefully corresponding terms"
        " definition theorem example"
        " draw specify verify indicate also would iii"
    )
)
LAST_RESORT = (
    "Write down what is given and what is asked, in the lecture's own terms. "
    "Then try the smallest special case, and see what carries over."
)


class Need(NamedTuple):
    """Of one part: its sentences that ask something, all of it, and the stem that its problem opens with."""

    asked: str
    own: str
    stem: str


@dataclass(frozen=True)
class Hint:
    text: str
    reading: Citation | None = None


def hints_for(catalogue: Catalogue, problem: Problem, scheme: Scheme, part: str) -> list[Hint]:
    own = [Hint(text) for text in scheme.hints]
    if problem.origin == "notes":  # Its reading would be its answer.
        return own
    from_lectures = list(readings(catalogue, problem, part))
    return own + from_lectures[:1] if own else [*from_lectures, Hint(LAST_RESORT)]


def readings(catalogue: Catalogue, problem: Problem, part: str = "") -> Iterator[Hint]:
    """What the part asks for counts most. Its setting, and the problem's lecture, tell which sense is meant."""
    course, need = catalogue.course, _need(problem, part)
    lectures, its_own = matching(category="lecture"), matching(category="lecture", lecture=problem.lecture)
    words = course.words(lectures)
    asked, own, stem = (_telling(text, words) for text in need)
    query = " ".join(asked + own)
    at_home = course.words(its_own)
    if asked and not any(len(at_home.find(term)) for term in terms(query)):  # It is another lecture's.
        problem, stem = problem.model_copy(update={"lecture": None, "topic": ""}), []
    # A part that is mostly a figure says little, and then its stem and its topic are the best guide.
    for more in (" ".join(stem), problem.topic):
        query += f" {more}" * (len(set(terms(query))) < ENOUGH_TERMS)
    found = [*course.search(query, HITS, its_own), *course.search(query, HITS, lectures)]
    if not (hits := sorted({hit.number: hit for hit in found}.values(), key=lambda hit: -hit.similarity)):
        return
    question = replace(read_question(query, words), kinds=frozenset())
    scored = score(course, question, course.candidates(hits))
    # Lectures set exercises too, and one of those is no help with another.
    odds = _bearing(course, scored.candidates, need, problem) - 2 * scored.signals["sets_a_task"]
    scored = scored.favouring(odds).avoiding(scored.already_in(problem.wording))
    for place, passage in enumerate(settle(course, scored, ROOM).excerpts[:MOST_PASSAGES]):
        lead_in = (
            "Follow this example"
            if passage.has_example
            else "You may also need this"
            if place
            else "This bears on it"
        )
        yield Hint(f"{lead_in}:\n\n{quotation(passage)}", citations_of(passage)[0])


def _bearing(course: Course, candidates: Candidates, need: Need, problem: Problem) -> Floats:
    """Each line's log odds: for its lecture, a heading that the part names, and phrases that it shares."""
    corpus, rarity = candidates.corpus, cache(course.keywords.rarity)
    said = [(share, _pairs(text), set(terms(text))) for share, text in zip(SHARES, need, strict=True)]
    lecture, at_home, odds = problem.lecture, OWN_IF_ASSIGNED if problem.origin == "assignment" else OWN, []
    for number in candidates.chunks.tolist():
        chunk, lectures = corpus.chunks[number], corpus.units[corpus.owner[number]].lectures
        heading = {term for term in terms(chunk.heading) if term.isalpha()} - _IN_ANY_PROBLEM
        pairs = _pairs(f"{chunk.heading} {chunk.text}")
        named = max(share * sum(map(rarity, heading)) * (heading <= has) for share, _, has in said)
        shared = max(share * sum(min(map(rarity, pair)) for pair in own & pairs) for share, own, _ in said)
        place = (
            at_home if lecture in lectures else LATER if lecture and min(lectures, default=0) > lecture else 0
        )
        odds.append(
            NAMED * min(named, 6) + SHARED * min(shared, 6) + place - 2 * bool(_OVERVIEW.match(chunk.heading))
        )
    return np.array(odds)[candidates.chunk]


def _need(problem: Problem, part: str) -> Need:
    """A part that only gives a case is asked what its stem asks, and one that repeats another what that asks."""
    stem, own = (problem.stem, problem.parts[part]) if part in problem.parts else (problem.wording, "")
    repeated = re.search(r"\bRepeat (?:parts? )?\(?(\w{1,3})\)", own)
    own = f"{problem.parts.get(repeated[1], '')} {own}" if repeated else own
    asking = (" ".join(filter(requests_in, sentences_of(text))) for text in (own, stem))
    return Need(next(filter(None, asking), ""), own, stem)


def _telling(text: str, words: Words) -> list[str]:
    """Its words that the lectures use, less those that any problem has."""
    stems = ((word, set(terms(word)) - _IN_ANY_PROBLEM) for word in prose(text).split() if len(word) > 2)
    return [word for word, own in stems if any(len(words.find(each)) for each in own)]


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(term for term in terms(text) if len(term) > 2 and term not in _IN_ANY_PROBLEM))
