"""A sentence of the course, grown into a passage that can be read by itself."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from pydantic import BaseModel

from agents_lib.explainer.wording import ANNOUNCES, CAPTION, EXAMPLE, LABEL, is_chatter, leans_back
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.documents import Block, Document
from rag_lib.keywords import terms
from rag_lib.sentences import PLACEHOLDER, Sentence, sentences
from rag_lib.text import BULLET, ENUMERATOR, SENTENCE_END, word_count, wordiness

Place = tuple[str, int, int]
MAX_ITEMS = 9
_NUMBERED = re.compile(rf"{ENUMERATOR.pattern}|^\d(\.\d){{1,2}} (?=[A-Z])")
_NEEDS_PAGE = re.compile(rf"{re.escape(PLACEHOLDER)}|\b[Ff]igure\b|…$")

_sentences = lru_cache(maxsize=4096)(sentences)


class Item(NamedTuple):
    """`marker` is Markdown, and keeps a step's number and depth: a later step may refer to it."""

    marker: str
    text: str


class Excerpt(BaseModel):
    """`text` is for reading: scripts restored, and garbage replaced. The citation has the page's own text."""

    text: str
    items: list[Item] = []
    citation: Citation

    @property
    def markdown(self) -> str:
        return "\n".join(
            [f"> {escape(self.text)}", *(f"> {marker} {escape(text)}" for marker, text in self.items)]
        )

    @property
    def plain(self) -> str:
        return " ".join([self.text, *(item.text for item in self.items)])


@dataclass(frozen=True, eq=False)
class Statement:
    """Sentence `position` of block `index` in a document."""

    document: Document
    blocks: list[Block]
    index: int
    position: int

    @property
    def place(self) -> Place:
        return self.document.path, self.index, self.position

    @property
    def block(self) -> Block:
        return self.blocks[self.index]

    @cached_property
    def siblings(self) -> list[Sentence]:
        return _sentences(self.block)

    @cached_property
    def sentence(self) -> Sentence:
        return self.siblings[self.position]

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.sentence.text)

    @cached_property
    def label(self) -> str:
        """The label or heading that this sentence is the first under: "Definition (limit).", "Example 2"."""
        if self.position:
            before = self.siblings[self.position - 1].text
            return before if LABEL.match(before) else ""
        above = self.blocks[self.index - 1] if self.index else None
        return above.text if above and (above.kind == "heading" or LABEL.match(above.text)) else ""

    @property
    def leans_back(self) -> bool:
        return leans_back(self.sentence.text, self.block.text)

    @property
    def is_last(self) -> bool:
        return self.position == len(self.siblings) - 1

    @cached_property
    def is_open(self) -> bool:
        """It ends its paragraph unfinished, and a formula or a list below completes it."""
        if not self.is_last or SENTENCE_END.search(self.sentence.text) or not (below := self.below):
            return False
        introduces = self.sentence.text.endswith(":")
        return introduces or _is_formula(below[0]) or (_is_item(below[0]) and not _is_item(self.block))

    @property
    def below(self) -> list[Block]:
        """The next few blocks of its page and section."""
        following = self.blocks[self.index + 1 : self.index + 1 + MAX_ITEMS]
        return list(
            takewhile(lambda block: block.page == self.block.page and block.kind != "heading", following)
        )


def statements(document: Document, blocks: list[Block], first: int, last: int) -> list[Statement]:
    return [
        Statement(document, blocks, index, position)
        for index in range(first, min(last + 1, len(blocks)))
        if blocks[index].kind in ("text", "row")
        for position, sentence in enumerate(_sentences(blocks[index]))
        if not LABEL.match(sentence.text)
    ]


def grow(seed: Statement, words: int, taken: set[Place]) -> Excerpt:
    """The seed, what it leans on, and what follows it, up to about `words`. These are then `taken`."""
    run = _run(seed, words, taken)
    quote = max(" ".join(each.sentence.text for each in run).split("\ufffd"), key=len).strip()
    parts = _antecedent(run[0], taken)
    while True:
        formula, items, used = _completion(run[-1])
        parts += [*(each.sentence.shown for each in run), formula]
        taken.update(each.place for each in run)
        taken.update((seed.document.path, run[-1].index + 1 + offset, 0) for offset in range(used))
        room = words - len(" ".join(parts).split())
        onward = None if items else _onward(run[-1], used, short=room > 0.7 * words)
        if not onward or onward.place in taken or len(onward.sentence.text.split()) > room:
            break
        run = _run(onward, room, taken)
    text = ENUMERATOR.sub("", " ".join(filter(None, parts)))
    citation = Citation(
        path=seed.document.path,
        page=seed.block.page,
        quote=quote,
        title=seed.document.title,
        see_page=bool(seed.block.box)
        and bool(_NEEDS_PAGE.search(" ".join([text, *(item.text for item in items)]))),
    )
    return Excerpt(text=text, items=items, citation=citation)


def _run(seed: Statement, words: int, taken: set[Place]) -> list[Statement]:
    """Neighbouring sentences of one paragraph."""
    run = [seed]
    while len(run) < 3 and run[0].position and not run[0].label and run[0].leans_back:
        if (before := replace(seed, position=run[0].position - 1)).place in taken:
            break
        run.insert(0, before)
    while not run[-1].is_last:
        following = replace(seed, position=run[-1].position + 1)
        whole = _carries_on(following)
        too_long = sum(len(each.sentence.text.split()) for each in [*run, following]) > words
        if following.place in taken or not whole or (too_long and not run[-1].sentence.text.endswith("?")):
            break
        run.append(following)
    return run


def _antecedent(first: Statement, taken: set[Place]) -> list[str]:
    """The end of the paragraph above, for a passage that opens with "That effect is called"."""
    above = first.blocks[first.index - 1]
    if first.position or not first.index or above.kind != "text" or above.page != first.block.page:
        return []
    last = Statement(first.document, first.blocks, first.index - 1, len(_sentences(above)) - 1)
    needed = first.leans_back and not EXAMPLE.match(first.sentence.text)
    return [last.sentence.shown] if needed and last.place not in taken and _carries_on(last) else []


def _completion(end: Statement) -> tuple[str, list[Item], int]:
    """The formula or the list items that complete a sentence, and how many blocks they take."""
    unfinished = "…" * end.sentence.text.endswith(":")
    if not end.is_open:
        return unfinished, [], 0
    under = takewhile(lambda block: not end.block.level or block.level > end.block.level, end.below)
    if items := list(takewhile(_is_item, under)):
        return "", _listed(items), len(items)
    pieces = list(takewhile(_is_formula, end.below))
    if not pieces:
        return unfinished, [], 0
    first = _sentences(pieces[0])[0]
    if first.text.startswith("$"):
        return first.text, [], 1
    legible = len(pieces) == 1 and not first.garbled and re.search("[=<>≤≥]", first.text)
    return first.shown if legible else PLACEHOLDER, [], len(pieces)


def _listed(blocks: list[Block]) -> list[Item]:
    """A new style of marker opens a deeper list, and an earlier one returns to its own."""
    items: list[Item] = []
    styles: list[str] = []
    for block in blocks:
        sign = block.text.split()[0] if _NUMBERED.match(block.text) else block.text[0]
        style = f"level {block.level}" if block.level else re.sub(r"\d+", "0", re.sub("[a-z]+", "a", sign))
        styles = styles[: styles.index(style) + 1] if style in styles else [*styles, style]
        marker = "    " * (len(styles) - 1) + (sign if style in ("0.", "0)") else "-")
        shown = " ".join(sentence.shown for sentence in _sentences(block)[:2])
        items.append(Item(marker, _NUMBERED.sub("", shown)))
    return items


def _onward(end: Statement, used: int, *, short: bool) -> Statement | None:
    """The next paragraph's first sentence, if the passage is unfinished or thin without it."""
    if not end.is_last or used >= len(end.below) or not (short or end.is_open):
        return None
    following = Statement(end.document, end.blocks, end.index + 1 + used, 0)
    text = following.sentence.text
    prose = (
        following.block.kind == "text" and not _is_formula(following.block) and not _is_item(following.block)
    )
    return (
        following
        if prose and _carries_on(following) and not LABEL.match(text) and not EXAMPLE.match(text)
        else None
    )


def _carries_on(statement: Statement) -> bool:
    text = statement.sentence.text
    whole = SENTENCE_END.search(text) or statement.is_open
    idle = ANNOUNCES.search(text) or CAPTION.match(text) or is_chatter(text, statement.block.text)
    return bool(whole) and not idle


def _is_item(block: Block) -> bool:
    return block.kind == "text" and bool(
        block.level or BULLET.match(block.text) or _NUMBERED.match(block.text)
    )


def _is_formula(block: Block) -> bool:
    """Also the words of a displayed formula, such as "for all x", which a PDF gives as a line of text."""
    fragment = block.box and not SENTENCE_END.search(block.text) and not block.text.endswith(":")
    symbolic = wordiness(block.text) < 0.5 or word_count(block.text) < 4
    return (
        block.kind == "formula"
        or block.text.startswith("$")
        or bool(fragment and symbolic and not _is_item(block))
    )
