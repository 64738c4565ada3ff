"""The sentences of a syllabus that answer a question, or none."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from math import log
from typing import NamedTuple

from pydantic import BaseModel

from agents_lib.course_info.vocabulary import GENERAL, concepts, could_answer, numbered_items
from agents_lib.sources import reference
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.documents import Block, Document
from rag_lib.embeddings import Embedder, Vectors
from rag_lib.sentences import sentences

ANSWERS_FROM = 0.5  # A score is the mean of a cosine and the share of the question's words that are there.
AS_GOOD = 0.9
MAX_PASSAGES = 4
SHORT_SECTION = 4
SHEET_HEAD_BLOCKS = 8


class Passage(BaseModel):
    citation: Citation
    shown: str
    heading: str
    score: float = 0

    @property
    def markdown(self) -> str:
        return in_markdown([self])


class Line(NamedTuple):
    """A sentence or a table's row. `context` is its heading, or the label or header row above it."""

    path: str
    title: str
    page: int | None
    text: str
    shown: str
    context: str


@dataclass(frozen=True)
class Lines:
    lines: tuple[Line, ...]
    own_words: list[set[str]]
    context_words: list[set[str]]
    frequency: Counter[str]
    vectors: Vectors


def look_up(course: Course, question: str) -> list[Passage]:
    """The best passage first, then what goes with it. Empty if the syllabus does not say."""
    ranked = candidates(course, question)
    if not ranked or ranked[0].score < ANSWERS_FROM:
        return []
    best, asked = ranked[0], concepts(question) - GENERAL
    section = [
        each for each in ranked if (each.heading, each.citation.path) == (best.heading, best.citation.path)
    ]
    # A question about a short section as a whole, such as "the late policy", needs all of its rule.
    if asked and asked <= concepts(best.heading) and len(section) <= SHORT_SECTION:
        return section
    return [each for each in ranked if each.score >= AS_GOOD * best.score][:MAX_PASSAGES]


def candidates(course: Course, question: str) -> list[Passage]:
    """Every line that could be the answer, best first."""
    items = numbered_items(question)
    if not (lines := tuple(_lines(course, items))):
        return []
    known = _prepared(lines, course.embedder)
    cosines = known.vectors @ course.embedder.encode([question])[0]
    asked = concepts(question) - GENERAL or concepts(question)
    rarity = {word: log(1 + len(lines) / (known.frequency[word] + 1)) for word in asked}
    passages = []
    for line, own, around, cosine in zip(lines, known.own_words, known.context_words, cosines, strict=True):
        if could_answer(question, line.text) and _about_the_same(items, question, line):
            covered = sum(
                weight * (1 if word in own else 0.8 * (word in around)) for word, weight in rarity.items()
            )
            score = (float(cosine) + covered / (sum(rarity.values()) or 1)) / 2
            citation = Citation(path=line.path, page=line.page, quote=line.text, title=line.title)
            passages.append(Passage(citation=citation, shown=line.shown, heading=line.context, score=score))
    return sorted(passages, key=lambda passage: -passage.score)


def in_markdown(passages: list[Passage]) -> str:
    by_source: dict[str, list[str]] = {}
    for passage in passages:
        by_source.setdefault(reference(passage.citation), []).append(f"> {escape(passage.shown)}")
    return "\n\n".join("\n>\n".join(quotes) + f"\n\n{source}" for source, quotes in by_source.items())


def _about_the_same(items: set[tuple[str, int]], question: str, line: Line) -> bool:
    """Homework 2's date is no answer about homework 3, nor the midterm's about the final."""
    text = f"{line.context} {line.text}"
    exams, its_exams = ({"midterm", "final", "quiz"} & concepts(each) for each in (question, line.text))
    if exams and its_exams and not exams & its_exams:
        return False
    theirs = {item for item in numbered_items(text) if item[0] in dict(items)}
    wants_a_date = not could_answer(question, "") and "worth" not in concepts(question)
    return bool(items & theirs) or not items or not (theirs or wants_a_date)


def _lines(course: Course, items: set[tuple[str, int]]) -> list[Line]:
    """The syllabus and, since many courses print it only there, the due date on the sheet asked about."""
    lines = [line for each in course.documents("syllabus") for line in _read(each, course.blocks(each.path))]
    for sheet in course.documents("assignment"):
        for number in sheet.metadata.numbers:
            if ("assignment", number) in items and not sheet.metadata.is_solution:
                head = _read(sheet, course.blocks(sheet.path)[:SHEET_HEAD_BLOCKS])
                dated = (line for line in head if re.search(r"\b(due(?! to)|deadline)\b", line.text, re.I))
                lines += [line._replace(context=f"Assignment {number}") for line in dated]
    return lines


def _read(document: Document, blocks: list[Block]) -> list[Line]:
    lines, heading, label = [], "", ""
    for block in blocks:
        if block.kind == "heading":
            heading, label = block.text, ""
            continue
        if block.kind != "row" and not block.level:
            label = ""
        for sentence in sentences(block):
            context = f"{heading} {label}".strip()
            lines.append(
                Line(document.path, document.title, block.page, sentence.text, sentence.shown, context)
            )
        if block.text.endswith(":") or (block.kind == "row" and not label):
            label = block.text[-80:]
    return [line for line in lines if not line.text.endswith(":")]


@lru_cache(maxsize=32)
def _prepared(lines: tuple[Line, ...], embedder: Embedder) -> Lines:
    own = [concepts(line.text) for line in lines]
    vectors = embedder.encode([f"{line.context}: {line.text}" for line in lines])
    frequency = Counter(word for words in own for word in words)
    return Lines(lines, own, [concepts(line.context) for line in lines], frequency, vectors)
