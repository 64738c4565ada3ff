"""The sentences of a syllabus that answer a question, or none."""

import re
from collections import Counter
from functools import lru_cache
from math import log
from typing import NamedTuple

from pydantic import BaseModel

from agents_lib.course_info.lines import Line, syllabus_lines
from agents_lib.course_info.vocabulary import (
    ASKS_WHEN,
    EXAMS,
    GENERAL,
    WORK,
    concepts,
    could_answer,
    numbered_items,
)
from agents_lib.sources import reference
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.embeddings import Embedder, Vectors

ANSWERS_FROM = 0.45  # A score is the mean of a cosine and the share of the question's words that are there.
AS_GOOD = 0.92
MAX_PASSAGES = 6
SHORT_PARAGRAPH = 4
WORK_WEIGHT, HEADING_WEIGHT, PARAGRAPH_WEIGHT = 0.6, 0.8, 0.4


class Passage(BaseModel):
    citation: Citation
    shown: str
    heading: str


class Reading(NamedTuple):
    """A line with its meaning, its numbered items, and how strongly it has each concept."""

    line: Line
    vector: Vectors
    items: set[tuple[str, int]]
    strengths: dict[str, float]


def look_up(course: Course, question: str) -> list[Passage]:
    """In the syllabus's order. Empty if it does not say."""
    lines = syllabus_lines(course)
    scores = _scores(lines, course.embedder, question)
    best = max(scores, key=scores.__getitem__, default=None)
    if not best or scores[best] < ANSWERS_FROM:
        return []
    chosen = [
        line for line, score in scores.items() if line.path == best.path and score >= AS_GOOD * scores[best]
    ]
    # A question about a rule as a whole, such as "the late policy", needs all of its paragraph.
    paragraph = [line for line in lines if (line.path, line.paragraph) == (best.path, best.paragraph)]
    if set() < concepts(question) - GENERAL <= concepts(best.heading) and len(paragraph) <= SHORT_PARAGRAPH:
        chosen = paragraph + chosen
    kept = {best, *chosen[: MAX_PASSAGES - 1]}
    return [as_passage(line) for line in lines if line in kept]


def nearest(course: Course, question: str, down_to: float) -> list[Passage]:
    """The lines that score at least `down_to`, best first."""
    scores = _scores(syllabus_lines(course), course.embedder, question)
    return [
        as_passage(line) for line in sorted(scores, key=lambda line: -scores[line]) if scores[line] >= down_to
    ]


def in_markdown(passages: list[Passage]) -> str:
    by_source: dict[str, list[str]] = {}
    for passage in passages:
        by_source.setdefault(reference(passage.citation), []).append(escape(passage.shown))
    return "\n\n".join(
        "> " + "\n>\n> ".join([*quotes, f"— {source}"]) for source, quotes in by_source.items()
    )


def _scores(lines: tuple[Line, ...], embedder: Embedder, question: str) -> dict[Line, float]:
    if not lines:
        return {}
    readings, frequency = _prepared(lines, embedder)
    vector, asked = embedder.encode([question])[0], concepts(question) - GENERAL or concepts(question)
    weights = {
        word: log(1 + len(lines) / (frequency[word] + 1)) * (WORK_WEIGHT if word in WORK else 1)
        for word in asked
    }
    # In "does the midterm cover lecture 6?" the number is not what a line must be about.
    items = {item for item in numbered_items(question) if item[0] != "lecture" or "exam" not in asked}
    needs_the_item = bool(items and re.search(ASKS_WHEN, question, re.IGNORECASE))
    scores = {}
    for reading in readings:
        if _is_about(reading, asked, items, needs_the_item) and could_answer(question, reading.line.shown):
            covered = sum(weight * reading.strengths.get(word, 0) for word, weight in weights.items())
            scores[reading.line] = (
                float(reading.vector @ vector) + covered / (sum(weights.values()) or 1)
            ) / 2
    return scores


def _is_about(reading: Reading, asked: set[str], items: set[tuple[str, int]], needs_the_item: bool) -> bool:
    """Homework 2's date is no answer about homework 3, nor the midterm's about the final."""
    its_exams = {exam for exam in EXAMS if reading.strengths.get(exam) == 1}
    if asked & EXAMS and its_exams and not asked & its_exams:
        return False
    others = any(kind in dict(items) for kind, _ in reading.items)
    return bool(items & reading.items) or not (others or needs_the_item)


def as_passage(line: Line) -> Passage:
    citation = Citation(path=line.path, page=line.page, quote=line.text, title=line.title)
    return Passage(citation=citation, shown=line.shown, heading=line.heading)


@lru_cache(maxsize=32)
def _prepared(lines: tuple[Line, ...], embedder: Embedder) -> tuple[list[Reading], Counter[str]]:
    readings, frequency = [], Counter[str]()
    vectors = embedder.encode([f"{line.heading}: {line.shown}" for line in lines])
    for line, vector in zip(lines, vectors, strict=True):
        own = concepts(line.shown)
        strengths = dict.fromkeys(concepts(line.paragraph), PARAGRAPH_WEIGHT)
        strengths |= dict.fromkeys(concepts(line.heading), HEADING_WEIGHT) | dict.fromkeys(own, 1.0)
        items = numbered_items(f"{line.heading}. {line.shown.replace(':', '')}")
        readings.append(Reading(line, vector, items, strengths))
        frequency.update(own)
    return readings, frequency
