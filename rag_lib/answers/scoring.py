"""Each candidate line's chance of being the one that answers a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from langchain_core.structured_query import FilterDirective
from rapidfuzz import fuzz, process

from rag_lib.answers.defining import defining_chunks
from rag_lib.answers.question import Question, read_question
from rag_lib.answers.signals import Candidates
from rag_lib.answers.weights import Material, weighted
from rag_lib.course import Course
from rag_lib.documents import Hit
from rag_lib.text.words import letters
from rag_lib.word_scores import Floats

DEFINING = 6  # Chunks.
COMPARED = 24  # The likeliest lines, among which repeats are looked for.
REPEAT = 85  # Per cent alike.
AVOIDED = 0.06
LONG_ENOUGH = 25  # Letters. A shorter line may well occur twice and mean two things.


@dataclass(frozen=True)
class Scored:
    question: Question
    candidates: Candidates
    signals: dict[str, Floats]
    chances: Floats

    def favouring(self, odds: Floats) -> "Scored":
        """With each line's log odds raised by so much."""
        return replace(self, chances=_normalised(self.chances * np.exp(odds)))

    def avoiding(self, lines: Floats) -> "Scored":
        """Those marked 1 are then shown only where a passage would make no sense without them."""
        return replace(self, chances=_normalised(self.chances * (1 - lines)) - AVOIDED * lines)

    def already_in(self, said: str) -> Floats:
        """1 for each line that is in that text."""
        known, corpus = letters(said), self.candidates.corpus
        texts = [letters(text) for n in self.candidates.chunks for text in corpus.chunks[n].line_texts()]
        return np.array([len(text) >= LONG_ENOUGH and _is_within(text, known) for text in texts], float)

    def without_repeats(self) -> "Scored":
        return replace(self, chances=repeats_pooled(self.candidates, self.chances))


def repeats_pooled(candidates: Candidates, chances: Floats) -> Floats:
    """Notes, slides and summaries say one thing several times. Its likeliest place stands for them all."""
    best, pooled = np.argsort(-chances, kind="stable")[:COMPARED], chances.copy()
    texts = [candidates.corpus.text(line) for line in candidates.lines[best]]
    for later, first in enumerate(
        process.cdist(texts, texts, score_cutoff=REPEAT).astype(bool).argmax(axis=1)
    ):
        if first != later and len(texts[later]) >= LONG_ENOUGH:
            pooled[best[first]] += pooled[best[later]]
            pooled[best[later]] = 0
    return pooled


def gather(
    course: Course,
    text: str,
    hits: Sequence[Hit],
    where: FilterDirective | None,
    synonyms: Sequence[Sequence[str]] = (),
    also: Sequence[int] = (),
) -> tuple[Question, Candidates]:
    words = course.words(where)
    question = read_question(text, words, synonyms)
    topic = [term.stem for term in question.topic] if "define" in question.kinds else []
    return question, course.candidates(hits, [*also, *defining_chunks(words, topic, DEFINING)])


def score(
    course: Course,
    question: Question,
    candidates: Candidates,
    material: Material = "subject",
    further: Mapping[str, Floats] | None = None,
) -> Scored:
    signals = candidates.signals(question, course.embedder) | dict(further or {})
    odds = weighted(signals, material, "lines")
    return Scored(question, candidates, signals, _normalised(np.exp(odds - odds.max())))


def _is_within(text: str, known: str) -> bool:
    return text in known or fuzz.partial_ratio(text[:120], known, score_cutoff=REPEAT) > 0


def _normalised(odds: Floats) -> Floats:
    return odds / (odds.sum() or 1)
