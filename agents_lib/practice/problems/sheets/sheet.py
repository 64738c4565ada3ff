"""One assignment or exam, as problems with their schemes."""

import re
from dataclasses import dataclass
from functools import cached_property

from agents_lib.practice.problems.placing import lectures_of
from agents_lib.practice.problems.problem import WHOLE, Posed, Problem, Scheme
from agents_lib.practice.problems.sheets import choices, worked
from agents_lib.practice.problems.sheets.paper import Paper
from agents_lib.practice.problems.sheets.schemes import choice_scheme, scheme_of
from rag_lib.course import Course
from rag_lib.problems import Part, Piece, SheetProblem, Span, assignment_name, solutions_for, spans_of
from rag_lib.problems.asking import (
    asks_something,
    heads_a_report_section,
    heads_no_problems,
    is_no_problem,
    sentences_of,
    sets_a_task,
)
from rag_lib.searching.keywords import terms
from rag_lib.text.words import word_count

MARKS_A_PART, MARKS_A_CHOICE = 4, 2
_COVERS = re.compile(
    r"\bcovers? (?:lectures?|chapters?)(?: notes)? (\d+)(?: ?(?:and|to|[-–,]) ?(\d+))+", re.IGNORECASE
)
_AN_EXAMPLE = re.compile(
    r"(?:sample|example|exemplar|model)[\W_]*(?:\w+[\W_]+)?(?:report|essay|write-?up|project|submission)|"
    r"(?:report|essay)[\W_]*(?:sample|example|template)|rubric",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sheet:
    paper: Paper
    solutions: Paper | None

    def posed(self) -> list[Posed]:
        return list(map(self._posed, self._real, self._lectures(self._real)))

    @cached_property
    def _real(self) -> list[SheetProblem]:
        """A file of solutions gives problems only where it tells the two apart."""
        document = self.paper.document
        if not self.solutions and _AN_EXAMPLE.search(f"{document.file_name} {self._heading}"):
            return []
        cuts = [each for each in self.paper.cuts if each.blocks]
        if document.metadata.is_solution:
            solved = [each for each in cuts if each.holds_its_solution or choices.letter_marked(each.parts)]
            cuts = [
                each for each in cuts if each in solved or (2 * len(solved) > len(cuts) and _only_asks(each))
            ]
        if sum(not each.is_named and heads_a_report_section(each.blocks[0].text) for each in cuts) > 1:
            return []
        cuts = [each for each in cuts if not self._is_plainly_none(each)]
        asking = list(filter(self._asks, cuts))
        # Where few ask anything, it is a numbered commentary on a paper, or its rules.
        if (3 if self.solutions else 2) * len(asking) < len(cuts):
            return [each for each in asking if each.is_named]
        return [each for each in cuts if each in asking or self._answer_to(each)]

    def _is_plainly_none(self, cut: SheetProblem) -> bool:
        opening = cut.blocks[0]
        if re.fullmatch(r"\$?-?[\d./]+\$?", cut.text) and not self._lead_in(cut):
            return True
        if cut.holds_its_solution or cut.is_named:
            return not cut.holds_its_solution and is_no_problem(cut.text)
        is_the_title = cut.first == 0 and opening.kind == "heading" and len(self.paper.cuts) == 1
        is_a_section = heads_no_problems(opening.text) or heads_a_report_section(opening.text)
        return is_the_title or is_a_section or is_no_problem(cut.text)

    def _asks(self, cut: SheetProblem) -> bool:
        if cut.is_named or cut.holds_its_solution or asks_something(cut.text) or self._lead_in(cut):
            return True
        return any(sets_a_task(block.text) for block in cut.blocks) or choices.are_options(cut, [])

    def _lead_in(self, cut: SheetProblem) -> str:
        """An order that stands over a run of bare items, as "Differentiate each of these." does."""
        if any(sets_a_task(part.text) for part in (cut.stem, *cut.parts)):
            return ""
        first = self.paper.cuts[0].first
        above = self.paper.blocks[max(0, first - 1) : first]
        return next((each.text for each in above if each.kind == "text" and sets_a_task(each.text)), "")

    def _answer_to(self, cut: SheetProblem) -> SheetProblem | None:
        return worked.answer_to(cut, self.paper.cuts, self.solutions.cuts) if self.solutions else None

    def _posed(self, cut: SheetProblem, lecture: int | None) -> Posed:
        answer = None if cut.holds_its_solution else self._answer_to(cut)
        source = self.solutions if self.solutions and answer else self.paper
        answer = answer or (cut if cut.holds_its_solution or choices.letter_marked(cut.parts) else None)
        by_part = worked.by_part(cut, answer) if answer else {}
        whole = answer and worked.as_a_whole(cut, answer)
        is_choice = choices.are_options(cut, whole.blocks if whole and not by_part else [])
        options = list(map(choices.option_text, cut.parts)) if is_choice else []
        parts = cut.parts if not is_choice and _are_tasks(cut, by_part) else []
        problem = self._problem(cut, lecture, parts, options)
        if not (answer and whole) or not (is_choice or whole.pieces):
            return Posed(problem, Scheme(in_parts=list(problem.parts), path=self._solutions_path))
        is_sure = answer is cut or worked.is_surely_paired(cut, answer, self._real, source.cuts)
        if is_choice:
            return Posed(problem, choice_scheme(options, answer, whole, source, is_sure=is_sure))
        solved = by_part if parts and by_part else {WHOLE: whole}
        return Posed(problem, scheme_of(cut, parts, solved, source, is_sure=is_sure))

    @property
    def _solutions_path(self) -> str:
        return self.solutions.document.path if self.solutions else ""

    def _problem(
        self, cut: SheetProblem, lecture: int | None, parts: list[Part], options: list[str]
    ) -> Problem:
        document, words, lead_in = self.paper.document, word_count(cut.text), self._lead_in(cut)
        runs = [(part.label, part.blocks) for part in (cut.stem, *([] if options else cut.parts))]
        above = [("", [self.paper.blocks[self.paper.cuts[0].first - 1]])] if lead_in else []
        is_marked = bool(options and choices.letter_marked(cut.parts))
        shown = self.paper.excerpt(above + runs, [] if is_marked else _unsolved(cut.pieces, cut))
        return Problem(
            id=f"sheet:{document.path}#{cut.number}",
            origin="exam" if document.metadata.category == "exam" else "assignment",
            title=f"{self._name}, problem {cut.number}",
            topic=self._name,
            lecture=lecture,
            statement=shown.text,
            options=options,
            marks=cut.marks or (MARKS_A_CHOICE if options else MARKS_A_PART * max(2, len(parts))),
            difficulty=1 if options else 2 + (words > 60 or len(parts) > 2) + (words > 250),
            source=shown.source,
            spans=shown.spans,
            pictures=shown.pictures,
            parts={part.label.lower(): part.text for part in parts},
            shown_parts={
                part.label.lower(): self.paper.excerpt(
                    [(part.label, part.blocks)], _unsolved(part.pieces, cut)
                )
                for part in parts
            },
            document=document.id,
            wording=f"{lead_in} {cut.stem.text if options else cut.text}".strip(),
        )

    def _lectures(self, cuts: list[SheetProblem]) -> list[int | None]:
        course, texts = self.paper.course, [each.text for each in cuts]
        if not cuts or self._lecture:
            return [self._lecture] * len(cuts)
        # An exam ranges over the course, so its problems say nothing of one another.
        if self.paper.document.metadata.category == "exam":
            return [lectures_of(course, [text], self._covered)[0] for text in texts]
        return lectures_of(course, [*texts, self._heading], self._covered)[:-1]

    @cached_property
    def _name(self) -> str:
        about = self.paper.document.metadata
        if about.category == "assignment":
            return assignment_name(self.paper.document)
        kind = {"resit": "resit exam", "quiz": "quiz", None: "exam"}.get(
            about.exam_kind, f"{about.exam_kind} exam"
        )
        details = [
            *map(str, about.numbers[:1]),
            (about.term or "").capitalize(),
            "–".join(map(str, about.years)),
        ]
        return " ".join(filter(None, [kind.capitalize(), *details]))

    @property
    def _heading(self) -> str:
        return " ".join(block.text for block in self.paper.blocks[:2] if block.kind == "heading")

    @cached_property
    def _lecture(self) -> int | None:
        """The lecture whose title this sheet bears, as when there is a sheet for each."""
        course = self.paper.course
        if (
            sum(not each.metadata.is_solution for each in course.documents("assignment"))
            < len(course.lectures) / 2
        ):
            return None
        opening = set(terms(self._heading))
        numbers = [n for n in self.paper.document.metadata.numbers if n in course.lectures]
        return next((n for n in numbers if set(terms(course.lectures[n])) <= opening), None)

    @cached_property
    def _covered(self) -> list[int]:
        stated = _COVERS.search(
            " ".join(block.text for block in self.paper.blocks[: self.paper.cuts[0].first])
        )
        lectures = self.paper.course.lectures
        return [n for n in lectures if int(stated[1]) <= n <= int(stated[2])] if stated else []


def posed_on_sheets(course: Course) -> list[Posed]:
    """Each assignment and exam once: by its question sheet, or else by its solutions."""
    documents = [*course.documents("assignment"), *course.documents("exam")]
    pairs = {each: solutions_for(each, documents) for each in documents if not each.metadata.is_solution}
    papers = {each: Paper(course, each) for each in documents}
    sheets = (
        Sheet(paper, papers[solutions] if (solutions := pairs.get(document)) else None)
        for document, paper in papers.items()
        if document not in pairs.values()
    )
    return [posed for sheet in sheets for posed in sheet.posed()]


def _only_asks(cut: SheetProblem) -> bool:
    """It ends on its question, so no answer stands unlabelled after it."""
    return sets_a_task(sentences_of(cut.blocks[-1].text)[-1])


def _are_tasks(cut: SheetProblem, solved: dict[str, worked.Worked]) -> bool:
    """A list of facts or of requirements is no list of parts. Cases are, if the stem asks something of each."""
    if not cut.parts or solved or any(sets_a_task(part.text) for part in cut.parts[:-1]):
        return True
    if cut.parts[0].label.isdigit() or not (stem := sentences_of(cut.stem.text)):
        return not cut.stem.text
    if cut.parts[0].pieces[0].place == cut.stem.pieces[-1].place:  # They run on within its last sentence.
        return sets_a_task(stem[-1])
    return sets_a_task(cut.stem.text) or not any(sets_a_task(each.text) for each in cut.parts[-1].blocks[1:])


def _unsolved(pieces: list[Piece], cut: SheetProblem) -> list[Span]:
    """Where the question is printed, or nowhere if a line of it has its answer too."""
    asking, solving = (
        [each for each in pieces if not each.solves],
        {each.place for each in cut.pieces if each.solves},
    )
    return [] if any(each.place in solving for each in asking) else spans_of(asking)
