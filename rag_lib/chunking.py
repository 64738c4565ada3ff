"""Blocks to chunks that keep to one page and one section, and end where a sentence ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rag_lib.documents import Block, Chunk, Line
from rag_lib.searching.keywords import word_spans
from rag_lib.text.lines import lines_of
from rag_lib.text.traits import Trait

_NOT_PROSE = Trait.HEADING | Trait.FORMULA | Trait.UNSHOWN


class Cut(NamedTuple):
    """A chunk, and the text to embed for it: its prose under its headings.

    `spans` are where each of its lines stands in that text, each followed by its words.
    """

    chunk: Chunk
    gist: str
    spans: list[tuple[int, int]]


@dataclass(frozen=True)
class Chunker:
    """Its `repr` is part of the index's fingerprint."""

    characters: int = 800
    version: int = 2

    def cut(self, blocks: list[Block], title: str) -> list[Cut]:
        cuts: dict[str, Cut] = {}  # By text: slides that build up step by step repeat themselves.
        for headings, lines in self._runs(blocks):
            if any(line.words or line.traits & Trait.EQUATION for line in lines):
                cut = _cut(blocks, lines, title, headings)
                cuts.setdefault(cut.chunk.text, cut)
        return list(cuts.values())

    def _runs(self, blocks: list[Block]) -> Iterator[tuple[list[str], list[Line]]]:
        headings: list[Block] = []
        run: list[Line] = []
        size = 0
        for line in lines_of(blocks):
            block, length = blocks[line.block], line.end - line.start
            starts_section = block.kind == "heading" and size > 0
            if run and (
                starts_section or block.page != blocks[run[0].block].page or size + length > self.characters
            ):
                yield [heading.text for heading in headings], run
                run, size = [], 0
            if block.kind == "heading":
                headings = [*(above for above in headings if above.level < block.level), block]
            else:
                size += length + 1
            run.append(line)
        if run:
            yield [heading.text for heading in headings], run


def _cut(blocks: list[Block], lines: list[Line], title: str, headings: list[str]) -> Cut:
    *_, above, heading = "", "", *headings
    above = "" if above in title else above
    texts = [blocks[line.block].text[line.start : line.end] for line in lines]
    has_prose = any(not line.traits & _NOT_PROSE for line in lines)
    gist = ". ".join(dict.fromkeys(filter(None, [title, above, heading]))) + "\n"
    spans, coded = [], []
    for line, text in zip(lines, texts, strict=True):
        own = []
        if not (has_prose and line.traits & _NOT_PROSE):
            own = [(len(gist) + start, len(gist) + end) for start, end in [(0, len(text)), *word_spans(text)]]
            gist += f"{text} "
        spans += own
        coded.append(line._replace(codes=len(own)))
    bold = (
        block.text[mark.start : mark.end]
        for line in lines
        if line.traits & Trait.BOLD
        for block in [blocks[line.block]]
        for mark in block.marks
        if mark.style == "bold" and line.start <= mark.start < line.end
    )
    text = "".join((" " if line.start else "\n") + text for line, text in zip(lines, texts, strict=True))[1:]
    first, last = lines[0].block, lines[-1].block
    stressed = "; ".join(dict.fromkeys(bold))
    return Cut(
        Chunk(text, heading, blocks[first].page, first, last, stressed, above, tuple(coded)), gist, spans
    )
