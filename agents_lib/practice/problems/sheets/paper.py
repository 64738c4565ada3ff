"""One file of problems or of solutions: how it is cut, and how a stretch of it is shown."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from agents_lib.practice.problems import printed
from agents_lib.practice.problems.problem import Excerpt
from agents_lib.practice.problems.sheets.choices import with_choices_lettered
from agents_lib.state import Citation
from core_lib.decoding import decode_text
from core_lib.errors import NotFoundError
from rag_lib.course import Course
from rag_lib.documents import Block, Document
from rag_lib.problems import SheetProblem, Span, cut, linked_pictures
from rag_lib.readers import suffix


@dataclass(frozen=True)
class Paper:
    course: Course
    document: Document

    @cached_property
    def blocks(self) -> list[Block]:
        blocks = self.course.blocks(self.document.path)
        return list(with_choices_lettered(blocks)) if "\\correctchoice" in self._source.lower() else blocks

    @cached_property
    def cuts(self) -> list[SheetProblem]:
        return list({each.number: each for each in cut(self.blocks)}.values())

    @cached_property
    def is_scan(self) -> bool:
        """The reader finds no type styles in a scan, and its symbols are an OCR engine's guesses."""
        styles = {mark.style for block in self.blocks for mark in block.marks}
        is_read_by_ocr = any(block.words for block in self.blocks)
        return bool(self.blocks[0].box) and (styles == {"stacked"} or is_read_by_ocr)

    def excerpt(self, runs: Sequence[tuple[str, Sequence[Block]]], spans: list[Span]) -> Excerpt:
        """`runs` are blocks under their labels. `spans` may be shown as they are printed, with their figures."""
        blocks = [block for _, each in runs for block in each] or [self.blocks[first] for first, _ in spans]
        has_pages = bool(self.blocks[0].box)
        return Excerpt(
            text=printed.as_markdown(runs) or printed.ON_THE_PAGE,
            source=self.cite(blocks),
            spans=spans if has_pages else [],
            pictures=[link for span in spans for link in self._pictures(span)],
        )

    def cite(self, blocks: Sequence[Block], *, last: bool = False) -> Citation | None:
        return printed.cite(self.document, blocks, self.is_scan, last=last)

    @cached_property
    def _source(self) -> str:
        """Of a file that may link to pictures."""
        path = self.document.path
        is_text = suffix(path) in (".md", ".markdown", ".html", ".htm", ".tex")
        return decode_text(self.course.original(path), path) if is_text else ""

    def _pictures(self, span: Span) -> list[str]:
        found = []
        for link in linked_pictures(self._source, self.blocks, *span):
            with suppress(NotFoundError):
                self.course.picture(self.document.path, link)
                found.append(link)
        return found
