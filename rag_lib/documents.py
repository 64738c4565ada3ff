"""The type of each stage: a file's content, what it is, its chunks, and a search hit."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

Category = Literal["syllabus", "lecture", "assignment", "exam", "other"]
Term = Literal["spring", "summer", "fall", "winter"]
Status = Literal["indexed", "duplicate", "skipped", "failed"]
Kind = Literal["heading", "text", "formula", "row", "code"]
Box = tuple[float, float, float, float]

CELL_SEPARATOR = " | "


class Mark(NamedTuple):
    """How a stretch of a block's text was set. `stacked` text, such as a fraction, extracts out of order."""

    style: Literal["bold", "raised", "lowered", "stacked"]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph or list item, displayed formula, table row or listing.

    `text` is what stands on the page, with maths between dollars where the source has LaTeX.
    `box` is in points on the page as a viewer shows it. `level` is a heading's or a list item's depth.
    """

    text: str
    kind: Kind = "text"
    page: int | None = None
    level: int = 0
    box: Box | None = None
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Content:
    title: str
    blocks: list[Block]
    pages: int | None = None
    textless_pages: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Metadata:
    """What a file is. `numbers` are its lecture, assignment or exam numbers."""

    category: Category = "other"
    numbers: tuple[int, ...] = ()
    chapter: int | None = None
    term: Term | None = None
    years: tuple[int, ...] = ()
    exam_kind: Literal["midterm", "final", "quiz", "mock", "resit"] | None = None
    is_solution: bool = False
    title: str = ""

    @property
    def locked_by_default(self) -> bool:
        return self.is_solution or self.category == "exam"


@dataclass(frozen=True)
class Document:
    """An indexed file. `copies` are the other paths at which the same document was found."""

    id: str
    course: str
    path: str
    metadata: Metadata
    pages: int | None
    copies: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def title(self) -> str:
        return self.metadata.title or PurePosixPath(self.path).stem

    @property
    def lectures(self) -> tuple[int, ...]:
        return self.metadata.numbers if self.metadata.category == "lecture" else ()

    def fields(self) -> dict[str, object]:
        """The metadata that each of its chunks inherits, and that a filter may test."""
        about = self.metadata
        return {
            "course": self.course,
            "document_id": self.id,
            "path": self.path,
            "file_name": self.file_name,
            "title": self.title,
            "category": about.category,
            "chapter": about.chapter,
            "lecture": list(self.lectures),
            "assignment": list(about.numbers) if about.category == "assignment" else [],
            "exam": list(about.numbers) if about.category == "exam" else [],
            "exam_kind": about.exam_kind,
            "term": about.term,
            "year": list(about.years),
            "is_solution": about.is_solution,
        }


class Chunk(NamedTuple):
    """Text from one page and one section, drawn from blocks `first` to `last` of its document."""

    text: str
    heading: str
    page: int | None
    first: int
    last: int


@dataclass(frozen=True)
class Hit:
    """`score` ranks hits of one search. `similarity` is the cosine between the query and the chunk."""

    document: Document
    chunk: Chunk
    score: float
    similarity: float


@dataclass(frozen=True)
class OutlineEntry:
    """A topic and its lectures, as a syllabus lists it or as a lecture's title or heading names it."""

    topic: str
    lectures: tuple[int, ...]
    source: Literal["syllabus", "title", "heading"]
    path: str
    page: int | None = None
