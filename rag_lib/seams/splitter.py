"""A LangChain text splitter in the chunker's place."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from sys import maxsize
from typing import Protocol, runtime_checkable

from langchain_core.documents import Document

from rag_lib.chunking import Chunker
from rag_lib.documents import Block, Line
from rag_lib.seams.naming import name_of
from rag_lib.text.words import letters


@runtime_checkable
class Splitter(Protocol):
    def split_text(self, text: str) -> list[str] | list[Document]: ...


@dataclass(frozen=True, kw_only=True)
class OwnChunker(Chunker):
    """The splitter is given each page as Markdown, and says where it is cut.

    An answer quotes whole lines, each once. So a cut moves to the nearest end of a line, and overlap is left out.
    """

    splitter: Splitter = field(repr=False)
    characters: int = field(default=maxsize, repr=False)
    name: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", name_of(self.splitter))

    def _runs(self, blocks: list[Block]) -> Iterator[tuple[list[str], list[Line]]]:
        under = {line: headings for headings, lines in super()._runs(blocks) for line in lines}
        for _, page in groupby(under, lambda line: blocks[line.block].page):
            lines = list(page)
            for _, run in groupby(zip(self._pieces(blocks, lines), lines, strict=True), lambda pair: pair[0]):
                own = [line for _, line in run]
                yield under[own[0]], own

    def _pieces(self, blocks: list[Block], lines: list[Line]) -> Iterator[int]:
        """For each line, the first of the splitter's pieces that reaches its middle."""
        texts = [blocks[line.block].text[line.start : line.end] for line in lines]
        page = "".join(
            _opening(blocks[line.block], line) + text for line, text in zip(lines, texts, strict=True)
        )
        # Splitters change spacing and case, so pieces are found by their letters.
        stream, start, ends = letters(page), -1, [0]
        for piece in self.splitter.split_text(page.lstrip()):
            if own := letters(piece if isinstance(piece, str) else piece.page_content):
                found = ends[-1] if stream.startswith(own, ends[-1]) else stream.find(own, start + 1)
                start = found if found >= 0 else ends[-1]
                ends.append(max(ends[-1], start + len(own)))
        passed = 0
        for size in (len(letters(text)) for text in texts):
            yield bisect_right(ends[:-1], passed + size / 2)
            passed += size


def _opening(block: Block, line: Line) -> str:
    if line.start:
        return " "
    return f"\n\n{'#' * max(1, block.level)} " if block.kind == "heading" else "\n\n"
