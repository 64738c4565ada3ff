"""Finds the blocks at which a sheet's problems start, whichever way it numbers them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rag_lib.documents import Block
from rag_lib.problems.asking import heads_no_problems, is_no_problem, sets_a_task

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
_CODED = re.compile(
    r"[A-Z][ .]?(?P<number>[\dlIO]{1,2}(?: ?\. ?|-)[\dlIO]{1,2})(?![\w-]|\.\d)\*?(?=$| [^a-z])"
)
_PLAIN = re.compile(
    r"(?P<number>\d{1,2}(?:\.\d{1,2})?)"
    r"(?:[.)](?= |$|[A-Z][a-z]|\(a\))|(?<=\.\d)(?= [A-Z($]|\$\^|[*†])|(?= ?\(a\)|a[.)] ))"
)
_UNNUMBERED = re.compile(r"[a-z]*(?:Problem|Exercise|Question) ?[.:] ")  # TeX may keep the count itself.
_SECTIONED = re.compile(r"(?P<number>[A-D]\d{1,2})[.):]?(?= [A-Z(|])")
_COUNTED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_IN_WORDS = re.compile(
    rf"(?:problem|question|exercise) (?P<number>{'|'.join(_COUNTED)})(?:[.:]|$|(?= \())", re.I
)
_UNDOTTED = re.compile(r"(?P<number>\d{1,2})(?= [A-Z][a-z]+\b)")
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
    is_named: bool = False

    @property
    def order(self) -> tuple[int, ...]:
        section = (ord(self.number[0]),) if self.number[0].isalpha() else ()
        return (*section, *map(int, re.findall(r"\d+", self.number)))


def problem_starts(blocks: Sequence[Block]) -> list[Start]:
    """Problems that are called so win over a plain list, which is then their parts or the rubric."""
    named = max((_longest_run(_matches(style, blocks)) for style in (_NAMED, _CODED, _IN_WORDS)), key=len)
    sectioned = _longest_run(_matches(_SECTIONED, blocks))
    unnumbered = [
        (index, found) for index, block in enumerate(blocks) if (found := _UNNUMBERED.match(block.text))
    ]
    if (
        len(unnumbered) > 1
        and not named
        and not any(re.match(r"\d", each.text) for each in blocks[unnumbered[0][0] : unnumbered[1][0]])
    ):
        return [
            Start(index, str(count), found.end(), True) for count, (index, found) in enumerate(unnumbered, 1)
        ]
    listed = _outermost(
        _matches(_PLAIN, blocks) or _matches(_BRACKETED, blocks) or _matches(_TABLED, blocks), blocks
    )
    if {start.number for start in listed} == {"1"}:  # A Word list that formulas interrupt loses its count.
        listed = [replace(start, number=str(number)) for number, start in enumerate(listed, 1)]
    listed = _with_undotted(_longest_run(listed), blocks)
    if not named and len(sectioned) > max(2, len(listed)):
        return sectioned
    stray = len(named) == 1 and len(listed) > 1 and listed[0].block < named[0].block < listed[-1].block
    return named if named and not stray else listed


def is_title(block: Block) -> bool:
    """A heading, or a few words on a line that serve as one."""
    return block.kind == "heading" or bool(
        block.kind == "text" and re.fullmatch(r"[^\W\d][\w -]{2,40}:?", block.text)
    )


def is_key_heading(blocks: Sequence[Block], index: int) -> bool:
    """Whether this block, such as "Answers to selected exercises", heads a numbered list of answers."""
    return bool(_KEY_HEADING.fullmatch(blocks[index].text)) and any(
        style.match(block.text) for block in blocks[index + 1 : index + 2] for style in (_PLAIN, _NAMED)
    )


def _matches(style: re.Pattern[str], blocks: Sequence[Block]) -> list[Start]:
    return [
        Start(
            index,
            _in_digits(label["number"]),
            label.end(),
            style in (_NAMED, _CODED, _IN_WORDS),
        )
        for index, block in enumerate(blocks)
        if block.kind != "code" and (label := style.match(block.text))
        if style is not _PLAIN or block.kind != "formula" or label.end() == len(block.text)
    ]


def _in_digits(number: str) -> str:
    if number.lower() in _COUNTED:
        return str(_COUNTED.index(number.lower()) + 1)
    return number.translate(str.maketrans("lIO", "110", " "))


def _outermost(starts: list[Start], blocks: Sequence[Block]) -> list[Start]:
    def depth(start: Start) -> float:
        block = blocks[start.block]
        return block.box[0] / INDENT if block.box else 0 if block.kind == "heading" else 2 * block.level + 2

    def side(start: Start) -> int:
        return (blocks[start.block].page or 0) % 2  # Facing pages have different margins.

    def is_outermost(start: Start) -> bool:
        # A line with its marks at the right margin is read as a row, which has no depth.
        others = (other for other in starts if blocks[other.block].kind != "row" or blocks[other.block].box)
        same_side = min(
            (depth(other) for other in others if side(other) == side(start)), default=depth(start)
        )
        return depth(start) <= same_side + 1

    return _without_other_lists(list(filter(is_outermost, starts)), blocks)


def _without_other_lists(starts: list[Start], blocks: Sequence[Block]) -> list[Start]:
    """Drops each list of instructions or references. A list ends where the numbers start again."""
    edges = [place for place, start in enumerate(starts) if not place or start.order == (1,)]
    kept = []
    for first, last in pairwise([*edges, len(starts)]):
        items, opening = starts[first:last], starts[first].block
        above = [each for each in blocks[max(0, opening - 2) : opening] if is_title(each)][-1:]
        is_followed = last < len(starts)
        headed = any(
            heads_no_problems(each.text) or (is_followed and _RUBRIC.match(each.text)) for each in above
        )
        others = sum(is_no_problem(blocks[each.block].text[each.label_end :].strip()) for each in items)
        # One-line items that ask little, before a list that asks more, are its preamble.
        is_bare = is_followed and items[-1].block - opening == len(items) - 1 and len(items) > 1
        if is_bare and _share_asking(items, blocks, items[-1].block + 1) < 0.5 < _share_asking(
            starts[last:], blocks, len(blocks)
        ):
            continue
        # Problems may go on counting from the instructions, under a heading of their own.
        resumed = next(
            (n for n, each in enumerate(items) if n and is_title(blocks[each.block - 1])), len(items)
        )
        kept += items[resumed:] if headed else [] if 2 * others > len(items) else items
    return kept


def _share_asking(items: list[Start], blocks: Sequence[Block], end: int) -> float:
    texts = (
        [
            blocks[item.block].text[item.label_end :].strip(),
            *(each.text for each in blocks[item.block + 1 : stop]),
        ]
        for item, stop in zip(items, [*(each.block for each in items[1:]), end], strict=True)
    )
    return sum(any(map(sets_a_task, each)) for each in texts) / len(items)


def _longest_run(starts: list[Start]) -> list[Start]:
    """The longest rising sequence. Of two blocks with one number, as in "continued", the first is kept."""
    runs: list[list[Start]] = []
    for start in starts:
        before = max((run for run in runs if _follows(run[-1].order, start.order)), key=len, default=[])
        runs.append([*before, start])
    return max(runs, key=len, default=[])


def _with_undotted(starts: list[Start], blocks: Sequence[Block]) -> list[Start]:
    """Numbers with no dot count where they make a longer run than those with one, or fill a gap in that."""
    undotted = _matches(_UNDOTTED, blocks)
    run = _longest_run(undotted)
    if len(run) > max(2, len(starts)) and [each.order for each in run] == [(n + 1,) for n in range(len(run))]:
        return run
    fillers = (
        each
        for before, after in pairwise(starts)
        for each in undotted
        if before.block < each.block < after.block and before.order < each.order < after.order
    )
    return _longest_run(sorted([*starts, *fillers], key=lambda start: start.block))


def _follows(last: tuple[int, ...], this: tuple[int, ...]) -> bool:
    if len(last) != len(this):
        return False
    if last[:-1] == this[:-1]:
        return 0 < this[-1] - last[-1] <= MAX_GAP
    return this[0] == last[0] + 1 and this[-1] == 1
