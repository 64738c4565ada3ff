"""Whether a course covers a question: a logistic model over signals that compare the two.

It takes its own measurements, so no retriever or reranker changes what is refused.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from math import exp, hypot, log1p, log10, sqrt
from statistics import fmean
from typing import NamedTuple

from langchain_core.structured_query import FilterDirective

from rag_lib.course import Course
from rag_lib.documents import Hit
from rag_lib.fitted import SCOPE, SCOPE_BIAS
from rag_lib.searching.filters import holds, matching
from rag_lib.searching.keywords import STOPWORDS, Words, language_of, phrases, stem, terms
from rag_lib.searching.ordinary_words import commonness, ordinary_terms
from rag_lib.searching.spelling import corrected
from rag_lib.text.symbols import is_symbol, spelt_out
from rag_lib.text.words import tokens

TERM_WORDS = 3
EVIDENCE = 30
BEST = 5  # The hits whose words are weighed.
TEACHING = matching(category=["lecture", "other"], is_solution=False)
NARROWEST = 0.25  # The least breadth among the courses that the model was fitted on.
WORDS_PER_TERM = 1.8  # The rest are stop words.
SYNONYM = 0.45  # The cosine that a question needs if the course has none of its words.
RARE = 3.3  # On the Zipf scale: about twice in a million words.
_ASKS_WHY = re.compile(r"why\b|how (?:does|do|is|are|can) (?!i )", re.IGNORECASE)


class Evidence(NamedTuple):
    closest: float
    """The highest cosine among the hits."""
    first: float
    """The first hit's cosine."""
    passage: float
    """The best hits' highest score for holding the question's rare words."""
    phrases: float
    """Likewise for its pairs of words."""
    stressed: float
    """The share of the question that the course sets in bold, times the share that one hit holds."""
    pairs_found: float
    """The logarithm of how often its pairs of terms, such as "demand curve", occur."""
    pairs_missing: float
    """The share of those pairs that never do."""
    absent: float
    """The surprise of its words that the course lacks: "photosynthesis" counts far more than "thing"."""
    keyness: float
    """How much more often the course uses its words than the language at large does."""
    commonness: float
    """How ordinary its words are in the language at large. Jargon earns credit only if the course has it."""
    asks_why: float
    """1 if it asks for a reason or a mechanism, as errands never do."""
    breadth: float
    """The share of ordinary words that the course uses. A broad course has something near to any question."""


WEIGHTS = Evidence(**SCOPE)


@dataclass(frozen=True)
class Coverage:
    """`hits` were found within `where` for `question`, with its typos mended. `confidence` runs from 0 to 1."""

    confidence: float
    hits: list[Hit]
    question: str
    where: FilterDirective | None
    evidence: Evidence | None = None

    @property
    def covered(self) -> bool:
        return self.confidence >= 0.5


def coverage(course: Course, question: str, where: FilterDirective | None = None) -> Coverage:
    """Without a filter the lectures are asked first, and then all that the reader may see."""
    return course.once((question, repr(where), course.ranker), lambda: _coverage(course, question, where))


def _coverage(course: Course, question: str, where: FilterDirective | None) -> Coverage:
    found = _weigh_up(course, as_the_course_spells(course, question), where)
    hits = course.search(found.question, EVIDENCE, found.where)
    if found.where is None and found.covered and not _teaches(found.hits[0]):
        # The lectures were asked and do not cover it, so they must not be named as teaching it.
        hits = [hit for hit in hits if not _teaches(hit)] or hits
    return replace(found, hits=hits)


def _weigh_up(course: Course, question: str, where: FilterDirective | None) -> Coverage:
    found = _assess(course, question, where or TEACHING)
    if where or len(course.units(where=TEACHING)) == len(course.units()):
        return found
    if found.covered and not _named_only_elsewhere(course, question):
        return found
    anywhere = _assess(course, question, None)
    return anywhere if anywhere.covered or not found.hits else found


def _teaches(hit: Hit) -> bool:
    return holds(TEACHING, hit.document.fields())


def as_the_course_spells(course: Course, text: str) -> str:
    """A symbol that is asked about alone gets its name, since the embedder makes nothing of "δ"."""

    def spelt() -> str:
        is_of_symbols = not text.isascii() and all(map(is_symbol, terms(text)))
        return " ".join(spelt_out(text).split()) if is_of_symbols else corrected(text, course.words())

    return course.once(text, spelt)


def _named_only_elsewhere(course: Course, topic: str) -> bool:
    """A term that a sheet introduces may share its commoner word with some lecture."""
    named = terms(topic)
    taught, anywhere = (course.words(each) for each in (TEACHING, None))
    return len(named) <= TERM_WORDS and any(len(anywhere.find(t)) and not len(taught.find(t)) for t in named)


def _assess(course: Course, question: str, where: FilterDirective | None) -> Coverage:
    hits = course.closest(question, EVIDENCE, where)
    named = {stem(word): word for word in tokens(question) if word not in STOPWORDS and not word.isdigit()}
    if not hits or not named:
        return Coverage(0.0, hits, question, where)
    zipf = {term: max(1.0, commonness(word)) for term, word in named.items()}
    words = course.words(where)
    evidence = _evidence(question, zipf, hits, words, course.embedder.background)
    odds = SCOPE_BIAS + sum(weight * signal for weight, signal in zip(WEIGHTS, evidence, strict=True))
    confidence = 1 / (1 + exp(min(-odds, 50)))
    if confidence < 0.5 and any(_names(hit, question, zipf) for hit in hits[:BEST]):
        confidence = 0.5
    elif evidence.closest < SYNONYM and not any(len(words.find(term)) for term in named):
        confidence = min(confidence, 0.25)
    return Coverage(confidence, hits, question, where, evidence)


def _evidence(
    question: str, zipf: dict[str, float], hits: list[Hit], words: Words, background: float
) -> Evidence:
    cosines = [(hit.similarity - background) / (1 - background) for hit in hits]
    pairs = [len(words.find_phrase(*pair)) for pair in phrases(question) if STOPWORDS.isdisjoint(pair)]
    held = max(_share(zipf, zipf.keys() & _terms_of(_text(hit))) for hit in hits[:BEST])
    uses = {term: len(words.find(term)) for term in zipf}
    expected = {term: 10 ** (zipf[term] - 9) * WORDS_PER_TERM * words.length for term in zipf}
    return Evidence(
        closest=max(cosines),
        first=cosines[0],
        passage=max(hit.signals["passage"] for hit in hits[:BEST]),
        phrases=max(hit.signals["phrases"] for hit in hits[:BEST]),
        stressed=_share(zipf, {term for term in zipf if words.stresses(term)}) * held,
        pairs_found=log1p(sum(pairs)),
        pairs_missing=pairs.count(0) / max(1, len(pairs)),
        absent=hypot(*(_surprise(zipf[term]) for term in zipf if not uses[term])),
        keyness=sum(log10((uses[term] + 0.5) / (expected[term] + 0.5)) for term in zipf) / sqrt(len(zipf)),
        commonness=fmean(zipf[term] if uses[term] else max(zipf[term], RARE) for term in zipf),
        asks_why=float(bool(_ASKS_WHY.match(question))),
        breadth=max(NARROWEST, words.share_of(ordinary_terms(language_of(max(zipf, key=len))))),
    )


def _names(hit: Hit, question: str, zipf: dict[str, float]) -> bool:
    """Whether the passage has the very phrase that was asked about, or all of its words and a rare one.

    One such mention, in a solution or the syllabus perhaps, barely moves a chunk's embedding.
    """
    text = _text(hit)
    if len(zipf) > 1 and f" {' '.join(tokens(question))} " in f" {' '.join(tokens(text))} ":
        return True
    return min(zipf.values()) < RARE and zipf.keys() <= _terms_of(text)


def _text(hit: Hit) -> str:
    return f"{hit.chunk.heading} {hit.chunk.text}"


@lru_cache(maxsize=8192)
def _terms_of(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _surprise(zipf: float) -> float:
    """How many powers of ten rarer a word is than the commonest ones."""
    return max(0.1, 7.3 - zipf)


def _share(zipf: dict[str, float], some: set[str]) -> float:
    return sum(_surprise(zipf[term]) ** 2 for term in some) / sum(
        _surprise(each) ** 2 for each in zipf.values()
    )
