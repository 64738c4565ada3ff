"""Choosing what a handout says. It reads the course as a student would, so it holds nothing locked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import takewhile

from pydantic import BaseModel

from agents_lib.explainer.excerpts import Excerpt, Statement, grow
from agents_lib.handouts.key_statements import key_statements
from core_lib.errors import UserError
from rag_lib.course import Course
from rag_lib.documents import GENERATED_MARK, Block, Document
from rag_lib.keywords import terms
from rag_lib.outline import topic_of
from rag_lib.text import letters, word_count

POINTS_A_SECTION = 6
POINT_WORDS = 50
FEWEST_WORDS = 7


class Picture(BaseModel):
    """A piece of a page. Its size is in points."""

    png: bytes
    width: float
    height: float


class Point(BaseModel):
    """A statement whose formulas do not survive as text has a `picture`, which is shown in its place."""

    topic: str
    excerpt: Excerpt
    picture: Picture | None = None

    @property
    def source(self) -> str:
        citation = self.excerpt.citation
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
        Section(title=title, points=_points(course, title, files, said), files=[file.path for file in files])
        for title, files in _units(course, lectures)
    ]
    if not any(section.points for section in sections):
        raise UserError(f"{course.name} has no lecture text to quote. See `tutor list`.")
    return Handout(
        course=course.name, title=f"{course.title}: revision handout", written_on=today, sections=sections
    )


def _units(course: Course, lectures: Sequence[int]) -> list[tuple[str, list[Document]]]:
    taught = [
        file
        for file in course.documents("lecture") or course.documents("other")
        if not file.metadata.is_solution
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


def _points(course: Course, title: str, files: list[Document], said: set[str]) -> list[Point]:
    """The lecture's best few statements, in its own order. `said` keeps them from being repeated."""
    taken: set[tuple[str, int, int]] = set()
    chosen: dict[tuple[str, int, int], Point] = {}
    for topic, seed in key_statements(course, topic_of(title) or title, files):
        covered = topic and any(terms(topic) == terms(point.topic) for point in chosen.values())
        if covered or seed.place in taken or letters(seed.sentence.shown) in said:
            continue
        excerpt = grow(seed, POINT_WORDS, taken)
        if word_count(excerpt.plain) >= FEWEST_WORDS:
            said.add(letters(seed.sentence.shown))
            picture = _picture(course, seed) if excerpt.citation.see_page else None
            chosen[seed.place] = Point(
                topic=topic[:1].upper() + topic[1:] or "In summary", excerpt=excerpt, picture=picture
            )
        if len(chosen) == POINTS_A_SECTION:
            break
    return [chosen[place] for place in sorted(chosen)]


def _picture(course: Course, seed: Statement) -> Picture | None:
    """The paragraph and its formulas as they stand on the page."""
    page, path = seed.block.page, seed.document.path
    after, introduced = seed.blocks[seed.index + 1 : seed.index + 12], seed.block.text.endswith(":")

    def is_formula(block: Block) -> bool:
        sparse = block.kind != "heading" and word_count(block.text) < 3
        return block.page == page and (
            sparse or block.kind == "formula" or (introduced and block is after[0])
        )

    formulas = takewhile(is_formula, after)
    boxes = [block.box for block in (seed.block, *formulas) if block.box]
    if not (page and boxes and path.lower().endswith(".pdf")):
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    box = min(lefts), min(tops), max(rights), max(bottoms)
    return Picture(png=course.page_image(path, page, box=box), width=box[2] - box[0], height=box[3] - box[1])
