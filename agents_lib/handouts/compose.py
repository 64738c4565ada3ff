"""Choosing what a handout says. It reads the course as a student would, so it holds nothing locked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel

from agents_lib.sources import citations_of
from agents_lib.state import Citation
from campus_lib.delivery.plain_text import plain_text
from core_lib.errors import UserError
from rag_lib.answers.digest import digest, main_unit
from rag_lib.answers.excerpts import Excerpt
from rag_lib.course import Course
from rag_lib.documents import GENERATED_MARK, Document
from rag_lib.outline import topic_of
from rag_lib.text.words import letters

ROOM = 2200  # Characters for a lecture.


class Picture(BaseModel):
    """A piece of a page. Its size is in points."""

    png: bytes
    width: float
    height: float


class Point(BaseModel):
    """A passage with printed formulas has a `picture` of them, which is shown in place of its `paragraphs`."""

    topic: str
    paragraphs: list[str]
    citation: Citation
    picture: Picture | None = None

    @property
    def source(self) -> str:
        citation = self.citation
        unit = "slide" if citation.path.lower().endswith(".pptx") else "p."
        place = f"{citation.path}, {unit} {citation.page}" if citation.page else citation.path
        return place + ", where the formula is legible" * (citation.see_page and not self.picture)


class Section(BaseModel):
    """With no points, the lecture has no sentence that could be quoted, and only its files are named."""

    title: str
    points: list[Point]
    files: list[str]


class Handout(BaseModel):
    course: str
    title: str
    written_on: date
    sections: list[Section]

    @property
    def notice(self) -> str:
        return (
            f"{GENERATED_MARK} on {self.written_on}. It quotes the course and is not part of it: "
            "the staff have not checked the selection, so read the pages that it cites."
        )


def compose(course: Course, today: date, lectures: Sequence[int] = ()) -> Handout:
    """A section for each lecture or, in a course with no lectures, for each reading."""
    if missing := [number for number in lectures if number not in course.lectures]:
        raise UserError(
            f"{course.name} has no lecture {missing[0]} that is open to students. See `tutor list`."
        )
    said: set[str] = set()
    sections = [
        Section(title=title, points=_points(course, files, said), files=[file.path for file in files])
        for title, files in _units(course, lectures)
    ]
    if not any(section.points for section in sections):
        raise UserError(f"{course.name} has no lecture text to quote. See `tutor list`.")
    return Handout(
        course=course.name, title=f"{course.title}: revision handout", written_on=today, sections=sections
    )


def _units(course: Course, lectures: Sequence[int]) -> list[tuple[str, list[Document]]]:
    taught = [
        file for file in course.units("lecture") or course.units("other") if not file.metadata.is_solution
    ]
    numbered: dict[int, list[Document]] = defaultdict(list)
    for file in taught:
        if file.lectures and (not lectures or set(file.lectures) & set(lectures)):
            numbered[file.lectures[0]].append(file)
    units = [(_lecture_title(course, number), files) for number, files in sorted(numbered.items())]
    others = sorted((file for file in taught if not file.lectures and not lectures), key=_reading_order)
    return units + [(file.title, [file]) for file in others]


def _lecture_title(course: Course, number: int) -> str:
    label = f"Lecture {number}"
    return label if course.lectures[number] == label else f"{label}: {course.lectures[number]}"


def _reading_order(file: Document) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(8), file.path)


def _points(course: Course, files: list[Document], said: set[str]) -> list[Point]:
    """The lecture's main passages, in its own order. `said` keeps them from being repeated."""
    points = []
    for excerpt in digest(course, main_unit(course, files), ROOM):
        if letters(excerpt.plain) not in said:
            said.add(letters(excerpt.plain))
            lines = filter(None, (plain_text(line).strip() for line in excerpt.markdown.split("\n")))
            points.append(
                Point(
                    topic=topic_of(excerpt.heading).rstrip(".:") or "In summary",
                    paragraphs=[line for line in lines if letters(line) != letters(excerpt.heading)],
                    citation=citations_of(excerpt)[0],
                    picture=_picture(course, excerpt),
                )
            )
    return points


def _picture(course: Course, excerpt: Excerpt) -> Picture | None:
    """The passage and its formulas as they stand on the page."""
    (page, _, box, _, see_page), *others = excerpt.spots
    if others or not (page and box and (see_page or "$" in excerpt.markdown)):
        return None
    png = course.page_image(excerpt.document.path, page, box=box)
    return Picture(png=png, width=box[2] - box[0], height=box[3] - box[1])
