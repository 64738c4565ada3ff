"""A course as the caller may read it: its outline, search, and pages."""

import re
from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import quote as percent_encoded

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from agents_lib.records.tools import Context, Material, Tools
from core_lib.errors import UserError
from rag_lib.course import Course
from rag_lib.documents import Box, Kind
from rag_lib.probe import Passage
from rag_lib.readers import suffix
from rag_lib.retriever import CourseRetriever
from tutor_app.access.rates import Rate
from tutor_app.api.excerpts import close_up, quoted_blocks
from tutor_app.api.parameters import Member, Name, OwnCourse, Text, TheGate, TheHome

router = APIRouter(tags=["course"])

PAGES = Rate(600, "pages")
BLOCKS_AROUND = 4
LARGEST_PAGE = 14_400  # Points, as PDF allows.
# A browser may keep a page for a while, but never show it to whoever signs in there next.
PRIVATE = {
    "Cache-Control": "private, max-age=300",
    "Vary": "Cookie, Authorization",
    "X-Content-Type-Options": "nosniff",
}

Count = Annotated[int, Query(ge=1, le=20)]
Quotes = Annotated[Sequence[Text], Query(max_length=20, description="Give it once for each quote.")]
Point = Annotated[float, Field(ge=-LARGEST_PAGE, le=LARGEST_PAGE)]


class Outline(BaseModel):
    name: str
    title: str
    lectures: dict[int, str]
    topics: list[str] = Field(
        description="What it teaches, in order: the topics of its lectures that have a file, if any."
    )


class Found(BaseModel):
    hits: list[Passage]
    note: str | None = Field(description="Why there is less than was asked for.")


class Paragraph(BaseModel):
    position: int
    text: str
    kind: Kind
    quoted: bool


class Excerpt(BaseModel):
    title: str
    pages: int | None
    paragraphs: list[Paragraph]


def binary(*media_types: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {kind: {} for kind in media_types}}}}


@router.get("/outline")
def outline(course: OwnCourse, caller: Member, gate: TheGate) -> Outline:
    opened = gate.course(caller, course)
    return Outline(name=course, title=_title(opened), lectures=opened.lectures, topics=_topics(opened))


@router.get("/documents")
def documents(course: OwnCourse, caller: Member, home: TheHome) -> list[Material]:
    """The documents that the caller may open."""
    return Tools(home.campus, home.library, caller).list_documents(course)


@router.get("/search")
async def search(q: Text, course: OwnCourse, caller: Member, gate: TheGate, k: Count = 5) -> Found:
    """The best passages. `q` may carry filters in words, such as "in lectures 2-3"."""
    found = await gate.run(caller, lambda: CourseRetriever(course=gate.course(caller, course), k=k).search(q))
    return Found(hits=[Passage.of(hit) for hit in found.hits], note=found.note)


@router.get("/context")
async def context(q: Text, course: OwnCourse, caller: Member, gate: TheGate, k: Count = 5) -> Context:
    """The best passages as one numbered text, ready for a prompt."""
    tools = Tools(gate.home.campus, gate.home.library, caller)
    return await gate.run(caller, lambda: tools.get_rag_context(q, course, k))


@router.get("/page", **binary("image/png"))
async def page_image(
    path: Name,
    page: Annotated[int, Query(ge=1, le=10**6)],
    course: OwnCourse,
    caller: Member,
    gate: TheGate,
    quote: Quotes = (),
    reach: Annotated[Point | None, Query(gt=0, description="Only this many points around the quote.")] = None,
    box: Annotated[list[Point] | None, Query(min_length=4, max_length=4, description="A region.")] = None,
) -> Response:
    """A PDF's page as a picture, with the quote highlighted."""

    def render() -> bytes:
        opened = gate.course(caller, course)
        on_page = [block for block in opened.blocks(path) if block.page == page]
        region = _region(box) if box else close_up(on_page, quote, reach) if reach else None
        return opened.page_image(path, page, quote, region)

    return Response(await gate.run(caller, render, PAGES), media_type="image/png", headers=PRIVATE)


@router.get("/excerpt")
async def excerpt(
    path: Name, course: OwnCourse, caller: Member, gate: TheGate, quote: Quotes = (), page: int | None = None
) -> Excerpt:
    """The text around a quote, which is how a file that is not a PDF shows it."""

    def read() -> Excerpt:
        opened = gate.course(caller, course)
        blocks = [block for block in opened.blocks(path) if page in (None, block.page)]
        quoted = quoted_blocks(blocks, quote)
        paragraphs = [
            Paragraph(position=position, text=block.text, kind=block.kind, quoted=position in quoted)
            for position, block in enumerate(blocks)
            if any(abs(position - near) <= BLOCKS_AROUND for near in quoted or [0])
        ]
        document = opened.document(path)
        return Excerpt(title=document.title, pages=document.pages, paragraphs=paragraphs)

    return await gate.run(caller, read, PAGES)


@router.get("/picture", **binary("image/png", "image/jpeg", "image/gif"))
async def picture(path: Name, link: Name, course: OwnCourse, caller: Member, gate: TheGate) -> Response:
    """A picture that an open document links to."""
    data = await gate.run(caller, lambda: gate.course(caller, course).picture(path, link), PAGES)
    kind = {".png": "png", ".gif": "gif"}.get(suffix(link), "jpeg")
    return Response(data, media_type=f"image/{kind}", headers=PRIVATE)


@router.get("/pdf", **binary("application/pdf"))
async def pdf(path: Name, course: OwnCourse, caller: Member, gate: TheGate) -> Response:
    """An open PDF, without comments. Other formats are not handed out: their notes may hold answers."""

    def read() -> tuple[str, bytes]:
        from rag_lib.pdf.handout import handout

        opened = gate.course(caller, course)
        document = opened.document(path)
        if suffix(document.path) != ".pdf":
            raise UserError(f"{path} is not a PDF. Read it through /api/excerpt.")
        return document.file_name, handout(opened.original(path))

    name, data = await gate.run(caller, read)
    disposition = {"Content-Disposition": f"inline; filename*=UTF-8''{percent_encoded(name)}"}
    return Response(data, media_type="application/pdf", headers=PRIVATE | disposition)


def _title(course: Course) -> str:
    """A course with no title has its folder's name, which reads better as words."""
    is_slug = re.fullmatch(r"[a-z]{3,}([-_][a-z]+)*", course.title)
    return re.sub("[-_]", " ", course.title).capitalize() if is_slug else course.title


def _topics(course: Course) -> list[str]:
    held = {number for document in course.documents("lecture") for number in document.lectures}
    named = [
        topic for number, topic in course.lectures.items() if number in held and topic != f"Lecture {number}"
    ]
    listed = [entry.topic for entry in course.outline]
    return list(dict.fromkeys(named or listed or (each.title for each in course.documents("other"))))


def _region(box: list[float]) -> Box:
    left, top, right, bottom = box
    if right - left < 1 or bottom - top < 1:
        raise UserError("That box is empty. Give its left, top, right and bottom, in points.")
    return left, top, right, bottom
