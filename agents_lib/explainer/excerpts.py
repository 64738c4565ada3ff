"""A sentence of the course, grown into a passage that can be read by itself."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pydantic import BaseModel

from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.documents import Block, Document
from rag_lib.keywords import terms
from rag_lib.sentences import PLACEHOLDER, Sentence, sentences
from rag_lib.text import BULLET, ENUMERATOR, SENTENCE_END, word_count

MAX_ITEMS = 7
_LABEL = re.compile(
    r"(definition|theorem|lemma|corollary|proposition|property|(worked )?example|определение|теорема|пример)"
    r"(\s+[\d.]+)?(\s*\(.*\))?[.:]?$",
    re.IGNORECASE,
)
LEANS_BACK = re.compile(
    r"(this|that|these|those|it|its|they|their|he|she|his|her|such|thus|so|hence|therefore|then|and|but|also|here|"
    r"however|otherwise|similarly|likewise|conversely|instead|in (other words|this|that|contrast|particular)|"
    r"for (example|instance)|as a result|the (same|latter|former|reason)|он[аои]?|это\w*|поэтому)\b",
    re.IGNORECASE,
)

_sentences = lru_cache(maxsize=4096)(sentences)


class Excerpt(BaseModel):
    """`text` is for reading: scripts restored, and garbage replaced. The citation has the page's own text."""

    text: str
    items: list[str] = []
    citation: Citation

    @property
    def markdown(self) -> str:
        return "\n".join([f"> {escape(self.text)}", *(f"> - {escape(item)}" for item in self.items)])

    @property
    def plain(self) -> str:
        return " ".join([self.text, *self.items])


@dataclass(frozen=True, eq=False)
class Statement:
    """Sentence `position` of block `index` in a document."""

    document: Document
    blocks: list[Block]
    index: int
    position: int

    @property
    def place(self) -> tuple[str, int, int]:
        return self.document.path, self.index, self.position

    @property
    def block(self) -> Block:
        return self.blocks[self.index]

    @property
    def siblings(self) -> list[Sentence]:
        return _sentences(self.block)

    @property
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
            return before if _LABEL.match(before) else ""
        above = self.blocks[self.index - 1] if self.index else None
        return above.text if above and (above.kind == "heading" or _LABEL.match(above.text)) else ""

    @property
    def is_last(self) -> bool:
        return self.position == len(self.siblings) - 1

    @property
    def sequel(self) -> list[Block]:
        """The formula or list that completes a sentence left open at the end of its paragraph."""
        if not self.is_last or SENTENCE_END.search(self.sentence.text):
            return []
        following = [
            b for b in self.blocks[self.index + 1 : self.index + 1 + MAX_ITEMS] if b.page == self.block.page
        ]
        if following and (following[0].kind == "formula" or following[0].text.startswith("$")):
            return following[:2]
        listed = BULLET.match(self.block.text) or ENUMERATOR.match(self.block.text)
        items = []
        for block in following if not listed or self.sentence.text.endswith(":") else []:
            if not (BULLET.match(block.text) or ENUMERATOR.match(block.text)):
                break
            items.append(block)
        return items


def statements(document: Document, blocks: list[Block], first: int, last: int) -> list[Statement]:
    return [
        Statement(document, blocks, index, position)
        for index in range(first, min(last + 1, len(blocks)))
        if blocks[index].kind in ("text", "row")
        for position, sentence in enumerate(_sentences(blocks[index]))
        if not _LABEL.match(sentence.text)
    ]


def grow(seed: Statement, words: int, taken: set[tuple[str, int, int]]) -> Excerpt:
    """The seed with the sentence it leans on, and those after it, up to about `words`. Marks them taken."""
    path, siblings = seed.document.path, seed.siblings
    first = last = seed.position
    while (
        first
        and seed.position - first < 2
        and LEANS_BACK.match(siblings[first].text)
        and not _LABEL.match(siblings[first - 1].text)
        and (path, seed.index, first - 1) not in taken
    ):
        first -= 1
    while last + 1 < len(siblings) and (path, seed.index, last + 1) not in taken:
        following = Statement(seed.document, seed.blocks, seed.index, last + 1)
        whole = SENTENCE_END.search(following.sentence.text) or following.sequel
        length = sum(len(each.text.split()) for each in siblings[first : last + 2])
        if not whole or (length > words and not siblings[last].text.endswith("?")):
            break
        last += 1
    taken.update((path, seed.index, position) for position in range(first, last + 1))
    return _excerpt(
        Statement(seed.document, seed.blocks, seed.index, last), siblings[first : last + 1], taken
    )


def _excerpt(end: Statement, chosen: list[Sentence], taken: set[tuple[str, int, int]]) -> Excerpt:
    text, items, sequel = " ".join(sentence.shown for sentence in chosen), [], end.sequel
    if sequel and not BULLET.match(sequel[0].text) and not ENUMERATOR.match(sequel[0].text):
        text += f" {_formula(sequel)}"
    else:
        items = [ENUMERATOR.sub("", _sentences(block)[0].shown) for block in sequel]
        taken.update((end.document.path, end.index + 1 + n, 0) for n in range(len(sequel)))
    citation = Citation(
        path=end.document.path,
        page=end.block.page,
        quote=_quotable(chosen),
        title=end.document.title,
        see_page=PLACEHOLDER in " ".join([text, *items]),
    )
    return Excerpt(text=text, items=items, citation=citation)


def _formula(blocks: list[Block]) -> str:
    """A displayed formula, unless it is garbled or goes on in pieces below."""
    formula, *rest = (_sentences(block)[0] for block in blocks)
    if formula.text.startswith("$"):
        return formula.text
    continues = rest and (blocks[1].kind == "formula" or rest[0].garbled or word_count(rest[0].text) < 3)
    return (
        PLACEHOLDER
        if formula.garbled or continues or not re.search("[=<>≤≥]", formula.text)
        else formula.shown
    )


def _quotable(chosen: list[Sentence]) -> str:
    """The page's text, or its longest stretch without unreadable characters."""
    return max(" ".join(sentence.text for sentence in chosen).split("\ufffd"), key=len).strip()
