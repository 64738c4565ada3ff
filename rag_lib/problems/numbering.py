"""Finds the blocks at which a sheet's problems start, whichever way it numbers them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rag_lib.documents import Block

MAX_GAP = 3  # Numbers may be skipped, or lost to a scan.
INDENT = 9  # Points. A list nested in a problem is set in by more than this.

_NUMBER = r"(?P<number>\d{1,2}(?:[.-]\d{1,2})?)(?![\d,]|[.-]\d)"
_WORD = r"problem|question|exercise|task|q|aufgabe|exercice|ejercicio|problema|задача"
_NAMED = re.compile(
    rf"\W{{0,2}}(?:(?:solutions?|answers?) (?:to|for|of) )?(?:(?:optional|bonus|extra) )?"
    rf"(?:{_WORD}|solution|answer)"
    rf"\.? ?(?:no\.? ?|[#№] ?)?{_NUMBER}(?=$|[.:)]|\s*[(\[—–|-]|\s+(?-i:[^a-z\s]))[.:)]?",
    re.IGNORECASE,
)
# P4.1 and S4.1. In a scan, S may be read as 5, 1 as l and 0 as O.
_CODED = re.compile(r"[A-Z][ .]?(?P<number>[\dlIO]{1,2} ?\. ?[\dlIO]{1,2})(?![\w-]|\.\d)\*?(?=$| [^a-z])")
_PLAIN = re.compile(
    r"(?P<number>\d{1,2}(?:\.\d{1,2})?)"
    r"(?:[.)](?= |$|[A-Z][a-z]|\(a\))|(?<=\.\d)(?= [A-Z(])|(?= ?\(a\)|a[.)] ))"
)
_TABLED = re.compile(r"(?P<number>\d{1,2}) \|(?= [^|]{15})")
_BRACKETED = re.compile(r"\((?P<number>\d{1,2})\)(?= \w)")
_RUBRIC = re.compile(r"\W*(instructions?|rules|guidelines|notes?|directions)\b[^.]{0,30}$", re.IGNORECASE)
_KEY_HEADING = re.compile(
    r"\W*(?:(?:hints (?:and|&)|selected|suggested|model|worked|numerical) )?"
    r"(?:(?:answer |marking )?key|answers|solutions|mark(?:ing)? (?:scheme|guide))"
    r"(?: (?:to|for) [\w -]{1,40})?\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Start:
    block: int
    number: str
    label_end: int  # Where the problem's own words begin in the block's text.

    @property
    def order(self) -> tuple[int, ...]:
        return tuple(map(int, re.split("[.-]", self.number)))


def problem_starts(blocks: Sequence[Block]) -> list[Start]:
    """Problems that are called so win over a plain list, which is then their parts or the rubric."""
    named = max((_longest_run(_matches(style, blocks)) for style in (_NAMED, _CODED)), key=len)
    listed = _outermost(
        _matches(_PLAIN, blocks) or _matches(_BRACKETED, blocks) or _matches(_TABLED, blocks), blocks
    )
    if {start.number for start in listed} == {"1"}:  # A Word list that formulas interrupt loses its count.
        listed = [replace(start, number=str(number)) for number, start in enumerate(listed, 1)]
    listed = _longest_run(listed)
    stray = len(named) == 1 and len(listed) > 1 and listed[0].block < named[0].block < listed[-1].block
    return named if named and not stray else listed


def is_key_heading(blocks: Sequence[Block], index: int) -> bool:
    """Whether this block, such as "Answers to selected exercises", heads a numbered list of answers."""
    return bool(_KEY_HEADING.fullmatch(blocks[index].text)) and any(
        style.match(block.text) for block in blocks[index + 1 : index + 2] for style in (_PLAIN, _NAMED)
    )


def _matches(style: re.Pattern[str], blocks: Sequence[Block]) -> list[Start]:
    return [
        Start(index, label["number"].translate(str.maketrans("lIO", "110", " ")), label.end())
        for index, block in enumerate(blocks)
        if block.kind != "code" and (label := style.match(block.text))
        if style is not _PLAIN or block.kind != "formula" or label.end() == len(block.text)
    ]


def _outermost(starts: list[Start], blocks: Sequence[Block]) -> list[Start]:
    def depth(start: Start) -> float:
        block = blocks[start.block]
        return block.box[0] / INDENT if block.box else 0 if block.kind == "heading" else 2 * block.level + 2

    def side(start: Start) -> int:
        return (blocks[start.block].page or 0) % 2  # Facing pages have different margins.

    def is_outermost(start: Start) -> bool:
        same_side = min(depth(other) for other in starts if side(other) == side(start))
        return depth(start) <= same_side + 1

    return [start for start in _without_rubric(starts, blocks) if is_outermost(start)]


def _without_rubric(starts: list[Start], blocks: Sequence[Block]) -> list[Start]:
    """Drops a numbered list of instructions, after which the numbers start again."""
    restart = next((n for n, start in enumerate(starts) if n and start.order == (1,)), 0)
    headed = restart and starts[0].block and _RUBRIC.match(blocks[starts[0].block - 1].text)
    return starts[restart:] if headed else starts


def _longest_run(starts: list[Start]) -> list[Start]:
    """The longest rising sequence. Of two blocks with one number, as in "continued", the first is kept."""
    runs: list[list[Start]] = []
    for start in starts:
        before = max((run for run in runs if _follows(run[-1].order, start.order)), key=len, default=[])
        runs.append([*before, start])
    return max(runs, key=len, default=[])


def _follows(last: tuple[int, ...], this: tuple[int, ...]) -> bool:
    if len(last) != len(this):
        return False
    if last[:-1] == this[:-1]:
        return 0 < this[-1] - last[-1] <= MAX_GAP
    return this[0] == last[0] + 1 and this[-1] == 1
