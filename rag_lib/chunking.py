"""Blocks to chunks that keep to one page and one section, and end where a sentence ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import wrap
from typing import NamedTuple

from rag_lib.documents import Block, Chunk
from rag_lib.sentences import sentence_spans
from rag_lib.text import word_count


class Cut(NamedTuple):
    """A chunk, and the text to embed for it: its prose under its headings."""

    chunk: Chunk
    gist: str


class _Piece(NamedTuple):
    index_: int
    block: Block
    text: str
    stressed: list[str]


@dataclass(frozen=True)
class Chunker:
    """Its `repr` is part of the index's fingerprint."""

    characters: int = 800
    version: int = 1

    def cut(self, blocks: list[Block], title: str) -> list[Cut]:
        cuts: dict[str, Cut] = {}  # By text: slides that build up step by step repeat themselves.
        for heading, pieces in self._runs(blocks):
            text = ""
            for previous, piece in zip([None, *pieces], pieces, strict=False):
                text += (
                    piece.text
                    if not previous
                    else (" " if previous.block is piece.block else "\n") + piece.text
                )
            prose = " ".join(piece.text for piece in pieces if piece.block.kind not in ("formula", "heading"))
            if word_count(prose or text):
                first, last = pieces[0], pieces[-1]
                stressed = "; ".join(dict.fromkeys(words for piece in pieces for words in piece.stressed))
                chunk = Chunk(text, heading, first.block.page, first.index_, last.index_, stressed)
                context = ". ".join(dict.fromkeys(filter(None, [title, heading])))
                cuts.setdefault(text, Cut(chunk, f"{context}\n{prose or text}"))
        return list(cuts.values())

    def _runs(self, blocks: list[Block]) -> Iterator[tuple[str, list[_Piece]]]:
        heading, size = "", 0
        run: list[_Piece] = []
        for piece in self._pieces(blocks):
            starts_section = piece.block.kind == "heading" and size > self.characters // 8
            if run and (
                starts_section
                or piece.block.page != run[0].block.page
                or size + len(piece.text) > self.characters
            ):
                yield heading, run
                run, size = [], 0
            if piece.block.kind == "heading":
                heading = piece.text
            else:
                size += len(piece.text) + 1
            run.append(piece)
        if run:
            yield heading, run

    def _pieces(self, blocks: list[Block]) -> Iterator[_Piece]:
        for index, block in enumerate(blocks):
            for start, end in sentence_spans(block.text) if block.kind == "text" else [(0, len(block.text))]:
                text = block.text[start:end]
                marks = (mark for mark in block.marks if mark.style == "bold" and start <= mark.start < end)
                bold = [block.text[mark.start : mark.end] for mark in marks]
                for part in wrap(text, self.characters) if len(text) > self.characters else [text]:
                    yield _Piece(index, block, part, [words for words in bold if words in part])
