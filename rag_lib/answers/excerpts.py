"""A run of lines as it is shown, with the place on each page that it quotes."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from core_lib.markup import escape
from rag_lib.documents import CELL_SEPARATOR, Block, Box, Chunk, Document, Line
from rag_lib.text.lines import pieces
from rag_lib.text.sentences import PLACEHOLDER
from rag_lib.text.traits import Trait
from rag_lib.text.words import BULLET, ENUMERATOR, letters, word_count

FEWEST_QUOTED = 5  # Words.
_PLAIN_RUN = re.compile(r"(?<!\S)(?:[A-Za-z'’“”\"(),;:.?!-]+(?: |$))+")
_NAMES_A_FIGURE = re.compile(r"\b[Ff]igure\b")


class Spot(NamedTuple):
    """What an excerpt has from one page. `quote` is its likeliest line, and `box` is around all of it."""

    page: int | None
    quote: str
    box: Box | None
    seconds: float | None
    see_page: bool


@dataclass(frozen=True)
class Excerpt:
    """`markdown` has the course's text escaped. `pages` has it as it was read, with no headings, for each spot."""

    document: Document
    heading: str
    markdown: str
    pages: tuple[str, ...]
    spots: tuple[Spot, ...]
    has_example: bool
    chance: float = field(compare=False)  # That its likeliest line answers.

    @property
    def plain(self) -> str:
        return " ".join(self.pages)


class _Shown(NamedTuple):
    line: Line
    block: Block
    markdown: str
    chance: float

    @property
    def text(self) -> str:
        return self.block.text[self.line.start : self.line.end]


def excerpt(
    document: Document,
    blocks: list[Block],
    lines: Sequence[tuple[Chunk, Line]],
    chances: Sequence[float],
    stressed: Collection[int] = (),
) -> Excerpt:
    """`stressed` are places in `lines`."""
    written = {
        index: {each.start: each.markdown for each in pieces(blocks, index)}
        for index in {line.block for _, line in lines}
    }
    shown = [
        _Shown(
            line,
            blocks[line.block],
            _stress(written[line.block][line.start], line, place in stressed),
            chance,
        )
        for place, ((_, line), chance) in enumerate(zip(lines, chances, strict=True))
    ]
    chunk = lines[0][0]
    shown = _without_bare_headings(_without_clutter(shown))
    pages = [list(page) for _, page in groupby(shown, key=lambda each: each.block.page)]
    pages = [page for page in pages if any(each.markdown not in ("", PLACEHOLDER) for each in page)] or pages
    return Excerpt(
        document=document,
        heading=chunk.heading,
        markdown=_markdown(document, blocks, chunk, shown),
        pages=tuple(map(_plain, pages)),
        spots=tuple(map(_spot, pages)),
        has_example=any(line.traits & (Trait.EXAMPLE | Trait.UNDER_EXAMPLE) for _, line in lines),
        chance=max(chances),
    )


def _without_clutter(shown: list[_Shown]) -> list[_Shown]:
    """Slides that build up repeat their lines, and an unlikely caption says nothing without its figure."""
    least, said, kept = 0.3 * max(each.chance for each in shown), set(), []
    for each in shown:
        is_idle = each.line.traits & Trait.CAPTION and each.chance < least and each.block.box
        repeats = each.text in said and each.line.words >= FEWEST_QUOTED
        kept.append(each._replace(markdown="") if is_idle or repeats else each)
        said.add(each.text)
    return kept


def _without_bare_headings(shown: list[_Shown]) -> list[_Shown]:
    """A heading is kept if something is shown under it."""
    kept: list[_Shown] = []
    level = 0  # Headings above this level have something under them.
    for each in reversed(shown):
        is_heading = each.block.kind == "heading"
        if not is_heading or each.block.level < level:
            kept.append(each)
            level = each.block.level if is_heading else 99 if each.markdown else level
    return kept[::-1] or shown


def _stress(markdown: str, line: Line, wanted: bool) -> str:
    is_prose = not line.traits & (Trait.HEADING | Trait.FORMULA | Trait.UNSHOWN)
    if not (wanted and is_prose and "**" not in markdown):
        return markdown
    number = ENUMERATOR.match(markdown)
    return f"{number[0]}**{markdown[number.end() :]}**" if number else f"**{markdown}**"


def _markdown(document: Document, blocks: list[Block], chunk: Chunk, shown: list[_Shown]) -> str:
    opening = shown[0]
    above = [] if opening.block.kind == "heading" else [*_heading_over(document, blocks, chunk, opening)]
    shallowest = min((each.block.level for each in shown if each.line.traits & Trait.ITEM), default=0)
    text, last = "".join(f"*{escape(heading)}*" for heading in above), None
    titled = "".join(above)
    # A table's header is not repeated above rows that carry its names.
    headers = [
        row
        for row, under in pairwise(shown)
        if row.block.kind == under.block.kind == "row"
        and f"{row.text.split(CELL_SEPARATOR)[-1]}: " in under.markdown
        and CELL_SEPARATOR in row.text
        and not re.search(r"\d", row.text)
    ]
    for _, group in groupby(
        (each for each in shown if each.markdown and each not in headers), key=lambda each: each.line.block
    ):
        first, *_ = same = list(group)
        block, words = first.block, " ".join(each.markdown for each in same).replace("** **", " ")
        if block.kind == "heading":
            if block.text == titled:  # As over each slide of a topic.
                continue
            words, titled = f"*{words}*" if "*" not in words else words, block.text
        elif block.kind == "code":
            words = "\n".join(
                f"    {row}" for row in block.text[first.line.start : same[-1].line.end].split("\n")
            )
        elif first.line.traits & Trait.ITEM and not (last and last.kind == "formula" == block.kind):
            numbered = re.match(r"\d+[.)] ", words)
            words = (
                "    " * min(max(0, block.level - shallowest), _depth(text) + 1)
                + "- " * (not numbered)
                + words
            )
        if not (words == PLACEHOLDER and text.endswith(PLACEHOLDER)):
            text += (_gap(last, first, text) if text else "") + words
        last = block
    return text


def _depth(markdown: str) -> int:
    """Of the list item that it ends in, or -1. An item indented further than one more would be code."""
    item = re.match(r"( *)(- |\d+[.)] )", markdown.rpartition("\n")[2])
    return len(item[1]) // 4 if item else -1


def _gap(last: Block | None, shown: _Shown, text: str) -> str:
    """A formula, and what goes on after one, stay in their sentence."""
    if shown.line.traits & Trait.ITEM and shown.block.kind != "formula":
        return "\n" if _depth(text) >= 0 else "\n\n"
    if last is None or {last.kind, shown.block.kind} & {"heading", "code"}:
        return "\n\n"
    runs_on = shown.block.kind == "formula" or shown.text[:1].islower() or shown.block.seconds is not None
    return " " if runs_on and not last.kind == shown.block.kind == "formula" else "\n\n"


def _heading_over(document: Document, blocks: list[Block], chunk: Chunk, opening: _Shown) -> Iterator[str]:
    """What the passage stands under, if that is close enough to be about it and is not the title."""
    near = blocks[max(0, opening.line.block - 12) : opening.line.block]
    is_close = any(each.text == chunk.heading and each.page == opening.block.page for each in near)
    if is_close and word_count(chunk.heading) and letters(chunk.heading) not in letters(document.title):
        yield chunk.heading


def _plain(shown: list[_Shown]) -> str:
    body = (each for each in shown if each.markdown and not each.line.traits & Trait.HEADING)
    return " ".join(
        PLACEHOLDER if each.markdown == PLACEHOLDER else BULLET.sub("", each.text) for each in body
    )


def _spot(shown: list[_Shown]) -> Spot:
    block = shown[0].block
    boxes = [each.block.box for each in shown if each.block.box]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True) if boxes else ((), (), (), ())
    hidden = any(each.line.traits & Trait.UNSHOWN or PLACEHOLDER in each.markdown for each in shown)
    return Spot(
        page=block.page,
        quote=_quote(shown),
        box=(min(lefts), min(tops), max(rights), max(bottoms)) if boxes else None,
        seconds=block.seconds,
        see_page=bool(boxes) and (hidden or any(_NAMES_A_FIGURE.search(each.text) for each in shown)),
    )


def findable(text: str) -> str:
    """A PDF's maths is rebuilt from its glyphs, so only the words around it can be searched for on the page."""
    return max(_PLAIN_RUN.findall(text), key=len, default="").strip()


def _quote(shown: list[_Shown]) -> str:
    likeliest = sorted(shown, key=lambda each: -each.chance)
    quotes = [
        findable(each.text)
        if each.block.box and ("$" in each.markdown or PLACEHOLDER in each.markdown or not each.markdown)
        else BULLET.sub("", each.text)
        for each in likeliest
    ]
    return next(
        (each for each in quotes if word_count(each) >= FEWEST_QUOTED),
        max(quotes, key=len) or likeliest[0].text,
    )
