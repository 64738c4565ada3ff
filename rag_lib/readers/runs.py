"""Runs of styled text, as every format but PDF gives them, made into blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from string import ascii_lowercase
from typing import Literal, NamedTuple

from core_lib.raised import Shift, shifted
from rag_lib.documents import CELL_SEPARATOR, Block, Kind, Mark
from rag_lib.text.words import BULLET, ENUMERATOR, SENTENCE_END, SOFT_HYPHEN, clean

WRAPPED_LINE_CHARACTERS = 55
# A line that opens so is no continuation of the line above.
LABELLED_LINE = re.compile(
    r"\(?[a-h]\) |[a-hA-E]\. |[A-E]\) |(?:Problem|Question|Exercise|Task|Q) ?\d+ ?(?:[.:)(\[]|$)"
    r"|(?:Answer|Ans|Solution|ANSWER|SOLUTION|[QA]\d{0,2}):"
)
FIELD = re.compile(r"[^\W\d_a-zа-я][\w'’/&()-]*(?: [\w'’/&()-]+){0,3}: \S")  # "Office hours: Mondays"
EQUATION = r"(?:equation|displaymath|(?P<gathered>gather|multline)|(?P<aligned>align|flalign|eqnarray))\*?"
_NUMBERING = re.compile(r"\\label\{[^{}]*\}|\\nonumber\b|\\notag\b")
_LONE_LABEL = re.compile(r"•|\(?\w{1,4}[.)]")


class Run(NamedTuple):
    """A `break` is a line's end that the author forced. A `formula` is displayed on a line of its own."""

    text: str
    bold: bool = False
    shift: Shift | None = None
    struck: bool = False
    role: Literal["text", "break", "formula"] = "text"


BREAK = Run(" ", role="break")


def maths(tex: str, *, displayed: bool = False) -> Run:
    """An environment that only a document can hold becomes one that a formula can."""
    tex = re.sub(rf"(\\begin|\\end)\{{{EQUATION}\}}", _inner_environment, _NUMBERING.sub("", tex))
    tex = " ".join(tex.split())
    return Run(f"${tex}$", role="formula" if displayed else "text") if tex else Run("")


def _inner_environment(found: re.Match[str]) -> str:
    inner = "aligned" if found["aligned"] else "gathered" if found["gathered"] else ""
    return inner and f"{found[1]}{{{inner}}}"


def counted(count: int, style: str) -> str:
    """A list item's number in a style as Word names them, such as `lowerLetter` or `upperRoman`."""
    if style.endswith("Letter"):
        label = ascii_lowercase[(count - 1) % 26]
    elif style.endswith("Roman") and 0 < count < 40:
        label = "x" * (count // 10) + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[count % 10]
    else:
        label = str(count)
    return label.upper() if style.startswith("upper") else label


def is_labelled(line: str) -> bool:
    return any(label.match(line) for label in (BULLET, ENUMERATOR, LABELLED_LINE))


def continues(above: str, line: str) -> bool:
    """Whether `line` is the rest of the line above, which only ran out of room."""
    if is_labelled(line):
        return False
    if FIELD.match(line) and (FIELD.match(above) or SENTENCE_END.search(above)):
        return False
    return len(above) >= WRAPPED_LINE_CHARACTERS or line[:1].islower()


def one_block(runs: Iterable[Run], kind: Kind = "text", page: int | None = None, level: int = 0) -> Block:
    text, marks = "", list[Mark]()
    for (bold, shift, struck), alike in groupby(filter(lambda run: run.text, runs), lambda run: run[1:4]):
        piece = re.sub(r"\s+", " ", clean("".join(run.text for run in alike)).replace(SOFT_HYPHEN, ""))
        piece = shifted(piece, shift, text) if shift else piece
        if struck and piece.strip():  # Without the mark, a cancelled date would read as one that holds.
            piece = piece.replace(piece.strip(), f"~~{piece.strip()}~~")
        piece = piece.lstrip() if text[-1:] in " " else piece
        if bold and piece.strip():
            joins = marks and not text[marks[-1].end :].strip()
            start = marks.pop().start if joins else len(text) + piece.startswith(" ")
            marks.append(Mark("bold", start, len(text) + len(piece.rstrip())))
        text += piece
    return Block(text.rstrip(), kind, page, level, marks=() if kind == "heading" else tuple(marks))


def paragraph(runs: Iterable[Run], page: int | None = None, level: int = 0) -> Iterator[Block]:
    """A block, or several where displayed formulas or forced line breaks part it."""
    held: list[Run] = []
    above = ""
    for line in _lines(runs):
        text = one_block(line).text
        displayed = line[0].role == "formula"
        if not text:
            above = ""
        elif _LONE_LABEL.fullmatch(above) and one_block(held).text == above:
            held, above = [*held, BREAK, *line], "" if displayed else text
        elif above and not displayed and continues(above, text):
            held, above = [*held, BREAK, *line], text
        else:
            yield from _held(held, page, level)
            held, above = line, "" if displayed else text
    yield from _held(held, page, level)


def row(cells: Iterable[Iterable[Block]], page: int | None = None) -> Iterator[Block]:
    """A table's row, from the blocks in each cell. An empty cell keeps its place."""
    text, marks = "", []
    for column, cell in enumerate(cells):
        text += CELL_SEPARATOR * bool(column)
        for place, block in enumerate(cell):
            text += " " * bool(place)
            marks += [Mark(style, len(text) + start, len(text) + end) for style, start, end in block.marks]
            text += block.text[1:-1] if block.kind == "formula" else " ".join(block.text.split())
    if text.strip(CELL_SEPARATOR):
        yield Block(text.rstrip(), "row", page, marks=tuple(marks))


def table(rows: Sequence[Sequence[Sequence[Block]]], page: int | None = None) -> Iterator[Block]:
    """Rows, unless the table only frames or lays out the page: its cells are then read in turn."""
    for cells in rows:
        inside = [block for cell in cells for block in cell]
        laid_out = len(inside) > len(cells) and any(block.kind in ("heading", "row") for block in inside)
        yield from inside if laid_out or len(cells) == 1 else row(cells, page)


def opening_heading(blocks: Sequence[Block]) -> str:
    return next((block.text for block in blocks[:3] if block.kind == "heading"), "")


class Flow:
    """Blocks, as a reader that walks a tree meets their runs. `depth` counts the lists that are open."""

    def __init__(self, depth: int = 0) -> None:
        self.blocks: list[Block] = []
        self.runs: list[Run] = []
        self.depth = depth
        self._label: list[Run] = []  # An item's number or a defined term, which opens the next paragraph.

    def end_paragraph(self) -> None:
        if any(run.text.strip() for run in self.runs):
            self.blocks += paragraph([*self._label, *self.runs], level=self.depth)
            self._label = []
        self.runs.clear()

    def start_item(self, label: list[Run]) -> None:
        self.end_item()
        self._label = label

    def end_item(self) -> None:
        """A label that no text followed stands alone."""
        self.end_paragraph()
        self.blocks += paragraph(self._label, level=self.depth)
        self._label = []

    def add_blocks(self, blocks: Iterable[Block]) -> None:
        self.end_item()
        self.blocks += [block for block in blocks if block.text.strip()]

    def add_heading(self, text: str, level: int) -> None:
        self.end_paragraph()
        label, self._label = [run for run in self._label if run.text != "• "], []
        self.add_blocks([one_block([*label, Run(text)], "heading", level=level)])

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.end_item()
        self.depth += 1
        yield
        self.end_item()
        self.depth -= 1


def _lines(runs: Iterable[Run]) -> Iterator[list[Run]]:
    line: list[Run] = []
    for run in runs:
        if run.role == "text":
            line.append(run)
            continue
        yield line or [Run("")]
        line = []
        if run.role == "formula":
            yield [run]
    yield line or [Run("")]


def _held(runs: list[Run], page: int | None, level: int) -> Iterator[Block]:
    if runs and runs[0].role == "formula":
        yield Block(f"${clean(runs[0].text)}$", "formula", page, level)
    elif runs and (block := one_block(runs, "text", page, level)).text != "•":
        yield block
