"""The items and rows of a syllabus that answer a question, found as any other passages are."""

import re

import numpy as np
from pydantic import BaseModel

from agents_lib.course_info.calendar_days import possible_days
from agents_lib.course_info.dated_lines import Line, due_dates
from agents_lib.course_info.vocabulary import (
    ASKS_WHEN,
    EXAMS,
    GENERAL,
    SYNONYMS,
    concepts,
    expected_facts,
    numbered_items,
)
from agents_lib.sources import citations_of, quotation, reference
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.answers.answering import settle
from rag_lib.answers.scoring import Scored, gather, score
from rag_lib.answers.signals import Candidates
from rag_lib.course import Course
from rag_lib.documents import Found
from rag_lib.scope import EVIDENCE
from rag_lib.searching.filters import matching
from rag_lib.word_scores import Floats

ROOM = 1150  # Characters.
MOST_CHUNKS = 120
SYLLABUS = matching(category="syllabus")
_JOINED_NUMBER = re.compile(r"(?<=[A-Za-z]{2})(?=\d\d?\b)")  # As in "hw3".
_OF_THE_CLASS = GENERAL | concepts("meet lecture room located location classroom place week session")


class Passage(BaseModel):
    """`shown` is a quotation in Markdown, with its source."""

    citations: list[Citation]
    shown: str
    plain: str
    heading: str


def look_up(course: Course, question: str) -> tuple[Found, list[Passage]]:
    """Best first. A deadline that the syllabus leaves out is looked for at the head of its sheet."""
    items = _named_items(question)
    needs_the_item = bool(items and re.search(ASKS_WHEN, question, re.IGNORECASE))
    scored = score_syllabus(course, question)
    if needs_the_item and not (scored and (scored.signals["the_item"] * scored.signals["expected"]).any()):
        dates = [line for line in due_dates(course) if items & numbered_items(line.heading)]
        if dates or not (scored and scored.signals["the_item"].any()):
            return "answer" if dates else "nothing", list(map(as_passage, dates))
    exams = concepts(question) & EXAMS
    if not scored or any(not term.weight and term.stem in exams for term in scored.question.terms):
        return "nothing", []
    answer = settle(course, scored, ROOM, "syllabus")
    best = {name: values[scored.chances.argmax()] for name, values in scored.signals.items()}
    found = answer.found
    if answer.excerpts and best["expected"] and (best["the_item"] or best["heads_it"]):
        found = "answer"
    elif found == "answer" and (best["unexpected"] or _is_mostly_absent(scored)):
        found = "nearest"
    return found, [
        Passage(citations=citations_of(each), shown=quotation(each), plain=each.plain, heading=each.heading)
        for each in answer.excerpts
    ]


def rule_on(course: Course, question: str) -> list[Passage]:
    """The one passage that answers, if the syllabus has one."""
    found, passages = look_up(course, question)
    return passages[:1] if found == "answer" else []


def in_markdown(passages: list[Passage]) -> str:
    return "\n\n".join(passage.shown for passage in passages)


def score_syllabus(course: Course, text: str) -> Scored | None:
    text = _JOINED_NUMBER.sub(" ", text)
    if not (hits := course.search(text, EVIDENCE, SYLLABUS)):
        return None
    question, candidates = gather(course, text, hits, SYLLABUS, SYNONYMS, _every_chunk(course))
    return score(course, question, candidates, "syllabus", _fitness(text, candidates))


def as_passage(line: Line) -> Passage:
    citation = Citation(path=line.path, page=line.page, quote=line.text, title=line.title)
    shown = f"> {escape(line.shown)}\n>\n> — {reference(citation)}"
    return Passage(citations=[citation], shown=shown, plain=line.shown, heading=line.heading)


def _is_mostly_absent(scored: Scored) -> bool:
    words = [term for term in scored.question.topic if term.stem not in GENERAL]
    return sum(not term.weight for term in words) > max(1, len(words) / 2)


def _every_chunk(course: Course) -> list[int]:
    """A syllabus is short, and the row for a date is like no question in its meaning."""
    return [number for unit in course.units("syllabus") for number in course.chunks_of(unit)][:MOST_CHUNKS]


def _named_items(question: str) -> set[tuple[str, int]]:
    """In "does the midterm cover lecture 6?" the number is not what a line must be about."""
    return {
        item for item in numbered_items(question) if item[0] != "lecture" or "exam" not in concepts(question)
    }


def _fitness(question: str, candidates: Candidates) -> dict[str, Floats]:
    """Homework 2's date is no answer about homework 3, nor the midterm's about the final."""
    items, exams, days = _named_items(question), concepts(question) & EXAMS, possible_days(question)
    facts, about_the_class = expected_facts(question), concepts(question) <= _OF_THE_CLASS
    corpus, rows = candidates.corpus, []
    for number in candidates.chunks.tolist():
        chunk = corpus.chunks[number]
        is_head = not number or corpus.owner[number - 1] != corpus.owner[number]
        for text in chunk.line_texts():
            its_items = numbered_items(f"{chunk.heading}. {text.replace(':', '')}") if items else set()
            its_exams = concepts(text) & EXAMS if exams else set()
            has_fact = all(fact.search(text) for fact in facts)
            rows.append(
                {
                    "the_item": bool(items & its_items),
                    "another_item": (
                        not items & its_items and any(kind in dict(items) for kind, _ in its_items)
                    )
                    or bool(its_exams and not exams & its_exams),
                    "the_day": bool(days and days & possible_days(text)),
                    "expected": has_fact and bool(facts),
                    "unexpected": not has_fact,
                    "at_the_head": is_head,
                    # When and where a class meets stands under its title, often with no word to say so.
                    "heads_it": is_head and has_fact and bool(facts) and about_the_class,
                }
            )
    found = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    return found | {"after_the_day": candidates.before(found["the_day"])}
