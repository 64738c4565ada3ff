"""A PDF's formulas taken from the same document in another format.

A source may be another version, or hold solutions that were not printed. So a block takes only a stretch of
it that has the block's own letters, digits and operators, in order, and nothing else.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import NamedTuple

from core_lib.markup import MATHS, escape
from rag_lib.documents import Block
from rag_lib.formulas.printed import agree, in_order, symbols, symbols_of_latex
from rag_lib.text.words import BULLET

LEAST_SYMBOLS = 4
MAX_PLACES = 50

_LABEL = re.compile(r"\\label\s*\{[^{}]*\}|\\nonumber\b")
_STRESS = re.compile(r"\\(underline|mathbf|textbf|boldsymbol)")  # How a key may mark the right answer.
_TYPED = set(" '\"`-–—“”‘’.,;:()")  # What TeX prints in another form, or what may stand at a block's edge.
_NUMBER = re.compile(r" \(\d+(\.\d+)*[a-z]?\)$")
_UNKNOWN = "\0"  # Matches nothing that is printed.


class _Piece(NamedTuple):
    """A word of the source or one of its formulas, with the space before it."""

    source: str
    tex: str
    symbols: str


def with_written(blocks: Sequence[Block], twins: Sequence[Sequence[Block]]) -> list[Block]:
    """What was rebuilt from the page itself stays: it is what the student sees."""
    sources = [_Source(twin) for twin in twins]

    def filled(block: Block) -> Block:
        if block.written or block.kind not in ("text", "formula", "heading"):
            return block
        return replace(block, written=next(filter(None, (source.written(block) for source in sources)), ""))

    return list(map(filled, blocks))


class _Source:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.pieces = [piece for block in blocks for piece in _pieces(BULLET.sub("", block.text))]
        ordered = [in_order(piece.symbols) for piece in self.pieces]
        self.stream = "".join(ordered)
        offsets = [0, *accumulate(map(len, ordered))]
        self.starts = {offsets[index]: index for index, text in enumerate(ordered) if text}
        self.ends = {offsets[index + 1]: index + 1 for index, text in enumerate(ordered) if text}

    def written(self, block: Block) -> str:
        """Empty too where two different formulas would print these symbols."""
        text = _NUMBER.sub("", block.text) if block.kind == "formula" else BULLET.sub("", block.text)
        found = {_markdown(pieces, block) for pieces in self._places(text) if _adds_only_maths(pieces, text)}
        return found.pop() if len({"".join(each.split()) for each in found}) == 1 else ""

    def _places(self, text: str) -> Iterator[list[_Piece]]:
        wanted = in_order(symbols(text))
        matches = re.finditer(re.escape(wanted), self.stream) if len(wanted) >= LEAST_SYMBOLS else iter(())
        for match in islice(matches, MAX_PLACES):
            if match.start() in self.starts and match.end() in self.ends:
                start, end = self.starts[match.start()], self.ends[match.end()]
                if end < len(self.pieces) and self.pieces[end].source.strip(".,;:?!)") == "":
                    end += 1
                if agree("".join(piece.symbols for piece in self.pieces[start:end]), symbols(text)):
                    yield self.pieces[start:end]


def _adds_only_maths(pieces: list[_Piece], text: str) -> bool:
    prose = {character for piece in pieces if not piece.tex for character in piece.source}
    return any(piece.tex for piece in pieces) and prose <= _TYPED | set(text)


def _pieces(text: str) -> Iterator[_Piece]:
    text, position = " " + text, 0
    for maths in [*MATHS.finditer(text), None]:
        prose = text[position : maths.start() if maths else None]
        yield from (_Piece(word, "", symbols(word)) for word in re.findall(r"\s*\S+", prose))
        if maths:
            tex = " ".join(_LABEL.sub("", maths[maths.lastgroup or 0]).split())
            printed = None if _STRESS.search(tex) else symbols_of_latex(tex)
            yield _Piece(
                " " * prose[-1:].isspace() + f"${tex}$", tex, _UNKNOWN if printed is None else printed
            )
            position = maths.end()


def _markdown(pieces: list[_Piece], block: Block) -> str:
    if block.kind == "formula" and all(piece.tex or not piece.symbols for piece in pieces):
        return "\n".join(f"$${piece.tex}$$" for piece in pieces if piece.tex)
    return escape("".join(piece.source for piece in pieces))
