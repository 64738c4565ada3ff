"""One assignment or exam, as problems with their schemes."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from agents_lib.practice.problems import printed
from agents_lib.practice.problems.placing import lectures_of
from agents_lib.practice.problems.problem import WHOLE, DraftKey, Posed, Problem, Scheme, Solution
from core_lib.decoding import decode_text
from core_lib.errors import NotFoundError
from rag_lib.course import Course
from rag_lib.documents import Block, Document
from rag_lib.problems import (
    Part,
    SheetProblem,
    asks_something,
    assignment_name,
    cut,
    linked_pictures,
    solutions_for,
)
from rag_lib.readers import suffix
from rag_lib.searching.keywords import terms
from rag_lib.text.words import word_count

MARKS_A_PART = 4
_FINAL_ANSWER = re.compile(r"(?:^|(?<=[.] ))(?:Final answer|Answer|Ответ) ?: ?(.{1,80}?)\.?$")
_YES_OR_NO = re.compile(r"(yes|no|true|false)[,.:] (?:it is )?(.+)", re.IGNORECASE)
_COVERS = re.compile(
    r"\bcovers? (?:lectures?|chapters?)(?: notes)? (\d+)(?: ?(?:and|to|[-–,]) ?(\d+))+", re.IGNORECASE
)


@dataclass(frozen=True)
class Sheet:
    course: Course
    document: Document

    @cached_property
    def blocks(self) -> list[Block]:
        return self.course.blocks(self.document.path)

    @cached_property
    def cuts(self) -> dict[str, SheetProblem]:
        return {each.number: each for each in cut(self.blocks)}

    def problems(self) -> list[Problem]:
        """A file of solutions gives problems only where it tells the two apart."""
        is_solution = self.document.metadata.is_solution
        usable = [
            each
            for each in self.cuts.values()
            if each.blocks and (each.holds_its_solution or not is_solution)
        ]
        if 2 * sum(asks_something(each.text) for each in usable) < len(usable):
            return []  # A numbered commentary on a paper, or its rules.
        if self._lecture or not usable:
            return [self._problem(each, self._lecture) for each in usable]
        # An exam ranges over the course, so its problems say nothing of one another.
        if self.document.metadata.category == "exam":
            return [
                self._problem(each, lectures_of(self.course, [each.text], self._covered)[0])
                for each in usable
            ]
        lectures = lectures_of(self.course, [*(each.text for each in usable), self._heading], self._covered)
        return list(map(self._problem, usable, lectures))

    def pictures(self, piece: SheetProblem) -> list[str]:
        path, found = self.document.path, []
        if suffix(path) not in (".md", ".markdown", ".html", ".htm", ".tex"):
            return []
        source = decode_text(self.course.original(path), path)
        for link in linked_pictures(source, self.blocks, piece.first, piece.last):
            with suppress(NotFoundError):
                self.course.picture(path, link)
                found.append(link)
        return found

    def scheme(self, number: str) -> Scheme:
        if self.cuts[number].holds_its_solution:
            return self._scheme_from(number)
        if document := solutions_for(self.document, self.course.documents()):
            solutions = Sheet(self.course, document)
            return solutions._scheme_from(number) if number in solutions.cuts else Scheme(path=document.path)
        return Scheme()

    def _problem(self, piece: SheetProblem, lecture: int | None) -> Problem:
        words = word_count(piece.text)
        return Problem(
            id=f"sheet:{self.document.path}#{piece.number}",
            origin="exam" if self.document.metadata.category == "exam" else "assignment",
            title=f"{self._name}, problem {piece.number}",
            topic=self._name,
            lecture=lecture,
            statement=printed.statement(piece.stem, piece.parts),
            marks=piece.marks or MARKS_A_PART * max(2, len(piece.parts)),
            difficulty=2 + (words > 60 or len(piece.parts) > 2) + (words > 250),
            source=printed.cite(self.document, piece.blocks, self._is_scan),
            spans=[] if piece.holds_its_solution else [(piece.first, piece.last)],
            pictures=[] if piece.holds_its_solution else self.pictures(piece),
            parts={part.label: " ".join(block.text for block in part.blocks) for part in piece.parts},
            document=self.document.id,
            wording=piece.text,
        )

    @cached_property
    def _name(self) -> str:
        about = self.document.metadata
        if about.category == "assignment":
            return assignment_name(self.document)
        kind = {"resit": "resit exam", "quiz": "quiz", None: "exam"}.get(
            about.exam_kind, f"{about.exam_kind} exam"
        )
        details = [
            *map(str, about.numbers[:1]),
            (about.term or "").capitalize(),
            "–".join(map(str, about.years)),
        ]
        return " ".join(filter(None, [kind.capitalize(), *details]))

    @cached_property
    def _is_scan(self) -> bool:
        """The reader finds no type styles in a scan, and its symbols are an OCR engine's guesses."""
        styles = {mark.style for block in self.blocks for mark in block.marks}
        return bool(self.blocks[0].box) and styles == {"stacked"}

    @property
    def _heading(self) -> str:
        return " ".join(block.text for block in self.blocks[:2] if block.kind == "heading")

    @cached_property
    def _lecture(self) -> int | None:
        """The lecture whose title this sheet bears, as when there is a sheet for each."""
        if len(self.course.documents("assignment")) < len(self.course.lectures) / 2:
            return None
        opening = set(terms(self._heading))
        numbers = [n for n in self.document.metadata.numbers if n in self.course.lectures]
        return next((n for n in numbers if set(terms(self.course.lectures[n])) <= opening), None)

    @cached_property
    def _covered(self) -> list[int]:
        first = min(piece.first for piece in self.cuts.values())
        stated = _COVERS.search(" ".join(block.text for block in self.blocks[:first]))
        return [n for n in self.course.lectures if int(stated[1]) <= n <= int(stated[2])] if stated else []

    def _scheme_from(self, number: str) -> Scheme:
        piece = self.cuts[number]
        answered = piece.parts or [piece.stem]
        keys = {part.label: _keys(part) for part in answered}
        if all(keys.values()) and not self._is_scan:
            return Scheme(
                solutions={part.label: self._solution([part]) for part in answered},
                drafts={
                    part: DraftKey(
                        accepted=each,
                        basis="an answer line",
                        certain=True,
                        source=self._solution(answered).source,
                    )
                    for part, each in keys.items()
                },
                in_parts=[part.label for part in piece.parts],
                path=self.document.path,
            )
        whole = self._solution([piece.stem, *piece.parts])
        figures = {"spans": [(piece.first, piece.last)], "pictures": self.pictures(piece)}
        return Scheme(solutions={WHOLE: whole.model_copy(update=figures)}, path=self.document.path)

    def _solution(self, parts: list[Part]) -> Solution:
        labelled = any(part.solution for part in parts)
        runs = [(part.label * (len(parts) > 1), part.solution if labelled else part.blocks) for part in parts]
        runs = [(label, blocks) for label, blocks in runs if blocks or not labelled]
        source = printed.cite(self.document, [block for _, blocks in runs for block in blocks], self._is_scan)
        return Solution(text=printed.as_markdown(runs), source=source)


def posed_on_sheets(course: Course) -> list[Posed]:
    """Each open assignment and exam once: by its question sheet, or else by its solutions."""
    papers = [*course.documents("assignment"), *course.documents("exam")]
    questions = [paper for paper in papers if not paper.metadata.is_solution]
    paired = {solutions_for(paper, papers) for paper in questions}
    sheets = (Sheet(course, paper) for paper in papers if paper not in paired)
    return [
        Posed(each, sheet.scheme(each.id.rpartition("#")[2])) for sheet in sheets for each in sheet.problems()
    ]


def _keys(part: Part) -> list[str]:
    """From a closing "Answer: ...". "No, it is not causal" may be given as either of its halves."""
    last = (part.solution or part.blocks)[-1:]
    answer = _FINAL_ANSWER.search((last and printed.legible(last[0])) or "")
    if not answer:
        return []
    halves = _YES_OR_NO.fullmatch(answer[1])
    return [halves[1], halves[2]] if halves else [answer[1]]
