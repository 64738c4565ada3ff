"""A lecture as statements: each sentence or bullet, with the formulas or the list that complete it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from agents_lib.practice.notes.wording import masked, tidied
from core_lib.markup import MATHS
from rag_lib.documents import CELL_SEPARATOR, Block, Document
from rag_lib.searching.keywords import terms
from rag_lib.text.lines import statements as sentence_spans
from rag_lib.text.sentences import PLACEHOLDER, without_garbage
from rag_lib.text.traits import is_speech
from rag_lib.text.words import BULLET, ENUMERATOR, SENTENCE_END, word_count

Role = Literal["", "definition", "result", "example", "summary", "aside"]

ITEM = "• "
_ROLES: dict[Role, str] = {
    "aside": r"^(recap|outline|agenda|overview|contents|today|(last|next|this) (lecture|time|week|class)|proof|"
    r"exercises?|practice|homework|quiz|questions|resources?\b|acknowledg|announcement|admin|logistics|"
    r"assessment|grading|office hours|footnotes|доказательство)|"
    r"\b(objectives|learning (goals|outcomes)|readings?|references|bibliography|(review|check) questions)$",
    "example": r"\b(examples?|пример\w*|case study|demo\w*)\b",
    "definition": r"^(definitions?|terminology|glossary|vocabulary|key terms|определение)\b",
    "result": r"\b(theorem|lemma|proposition|corollary|теорема)\b",
    "summary": r"\b(summary|conclusions?|key (points|ideas|concepts)|takeaways?)\b",
}
_LABEL = re.compile(
    r"(?P<kind>Definition|Def\.|Theorem|Lemma|Proposition|Corollary|Proof|(?:Worked e|E)xample|Определение|Теорема)"
    r"(?: [\d.]*\d)?(?: ?\((?P<name>(?:[^()]|\([^()]*\))+)\)[.:]?|[.:])\s*"
)
_NAMED_HEADING = re.compile(r"definition(?: [\d.]+)?(?: of|:| \() ?(?:an? |the )?([^.:()]+)", re.IGNORECASE)
_NUMBER = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[IVX]+\.) +(?=\S)")
_CAPTION = re.compile(
    r"(fig(ure|\.)|table|source|credit)\s*[\d.]*\s*[:.]|(?-i:[A-Z]{5,}) \d+\.\d+", re.IGNORECASE
)
_OBJECTIVES = re.compile(r"\b(will|should) (be able|learn)\b.*:$")
_ESCAPED = re.compile(r"\\([\\`*~|_<&(:\[#>=+{-])")


@dataclass(eq=False)
class Statement:
    """Text is plain, with maths between dollars."""

    unit: Document
    block: Block
    first: int
    last: int
    printed: str  # As it was read, which is what can be found on its page.
    text: str
    headings: tuple[str, ...]  # The nearest last.
    role: Role
    name: str  # What its label or heading says that it defines or states.
    place: int  # How many statements there are between that and it.
    bold: tuple[str, ...]
    is_spoken: bool
    opens_paragraph: bool
    before: "Statement | None" = field(repr=False, default=None)
    formulas: list[str] = field(default_factory=list)
    rest: str = ""  # What follows its formulas in the same sentence.
    items: list["Statement"] = field(default_factory=list, repr=False)

    @property
    def lecture(self) -> int | None:
        return next(iter(self.unit.lectures), None)

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""

    @property
    def is_item(self) -> bool:
        block = self.block
        return bool(
            block.level or block.kind == "row" or BULLET.match(block.text) or ENUMERATOR.match(block.text)
        )

    @property
    def whole(self) -> str:
        """With a line for each formula and each item."""
        items = (ITEM + " ".join(each.whole.split("\n")) for each in self.items)
        return "\n".join(filter(None, [self.text, *self.formulas, self.rest, *items]))

    @property
    def end(self) -> int:
        """The last block of it and of its list."""
        return self.items[-1].end if self.items else self.last

    @cached_property
    def prose(self) -> str:
        return masked(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(terms(self.prose))


def statements_of(unit: Document, blocks: Sequence[Block]) -> list[Statement]:
    """`blocks` are all of the unit's file."""
    found: list[Statement] = []
    for statement in _in_sections(unit, blocks):
        last = found[-1] if found and statement.place else None
        if not (last and _joins(last, statement)):
            statement.before = last
            found.append(statement)
    for place, statement in enumerate(found):
        statement.text = tidied(statement.text)
        statement.items = list(_items_after(statement, found[place + 1 : place + 40]))
        if _OBJECTIVES.search(statement.text):
            for each in (statement, *statement.items):
                each.role = "aside"
    return found


def role_of(heading: str) -> Role:
    return next((role for role, cue in _ROLES.items() if re.search(cue, heading, re.IGNORECASE)), "")


def _in_sections(unit: Document, blocks: Sequence[Block]) -> Iterator[Statement]:
    is_spoken = is_speech(
        [each for each in blocks[unit.block_range] if len(each.text) > 150 or each.seconds is not None]
    )
    above: list[tuple[int, str]] = []
    title = next((each for each in blocks[unit.block_range] if each.kind == "heading"), None)
    headings: tuple[str, ...] = ()
    section: Role = ""
    name, place = "", 0
    for index in range(len(blocks))[unit.block_range]:
        block = blocks[index]
        if heading := _as_heading(block, blocks[index - 1], above):
            above = [*(each for each in above if each[0] < heading[0]), heading]
            headings = tuple(text for _, text in above)
            # "An example" in a lecture's title does not make all of it one.
            below = headings[bool(title and headings[0] == _as_title(title)) :]
            section = next(filter(None, map(role_of, reversed(below))), "")
            named = _NAMED_HEADING.match(headings[-1])
            name, place = named[1].strip() if named else "", 0
            continue
        role = section
        for position, (printed, text, bold) in enumerate(_sentences(block)):
            if not position and (label := _LABEL.match(text)):
                role = role_of(label["kind"].replace("Def.", "Definition"))
                name, place, text = label["name"] or "", 0, text[label.end() :]
                bold = tuple(each for each in bold if not _LABEL.match(each))
            yield Statement(
                unit, block, index, index, printed, text, headings, role, name, place, bold, is_spoken, not position
            )  # fmt: skip
            place += 1
        name = name if role == section else ""


def _as_heading(block: Block, previous: Block, above: list[tuple[int, str]]) -> tuple[int, str] | None:
    """Its level and words. A PDF's long heading runs on in a line of bold."""
    text = _plain(block)
    if block.kind == "heading":
        return block.level, _as_title(block)
    is_bold = any(each == ("bold", 0, len(block.text)) for each in block.marks)
    if is_bold and above and previous.kind == "heading" and _NUMBER.match(previous.text) and len(text) < 60:
        return above[-1][0], f"{above[-1][1]} {text.rstrip('.')}"
    return None


def _as_title(block: Block) -> str:
    return _NUMBER.sub("", _plain(block)).rstrip(":. ")


def _plain(block: Block) -> str:
    if not block.written:
        return block.text
    parts, position = [], 0
    for maths in MATHS.finditer(block.written):
        parts += [_ESCAPED.sub(r"\1", block.written[position : maths.start()]), maths[0]]
        position = maths.end()
    return "".join([*parts, _ESCAPED.sub(r"\1", block.written[position:])])


def _sentences(block: Block) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Each as it is printed and as it is shown, with its words in bold."""
    if block.kind in ("figure", "code") or _CAPTION.match(block.text):
        return
    plain = _plain(block)
    if block.kind == "formula":
        tex = " ".join(" ".join(plain.split("$$")).split())
        yield block.text, f"${tex}$" if plain.startswith("$$") else PLACEHOLDER if block.box else plain, ()
        return
    if block.kind == "row":
        cells = plain.split(CELL_SEPARATOR)
        yield block.text, ": ".join(cells) if len(cells) == 2 else plain, ()
        return
    spans = sentence_spans(block.text)
    shown = [plain[start:end] for start, end in sentence_spans(plain)] if block.written else []
    if block.written and len(shown) != len(spans):
        spans, shown = [(0, len(block.text))], [plain]
    for place, (start, end) in enumerate(spans):
        marks = (each for each in block.marks if each.style == "bold" and start <= each.start < end)
        bold = tuple(block.text[each.start : min(each.end, end)].strip() for each in marks)
        text = shown[place] if shown else without_garbage(block, start, end)
        yield block.text[start:end], text if place else ENUMERATOR.sub("", BULLET.sub("", text)), bold


def _joins(last: Statement, statement: Statement) -> bool:
    """Adds it to the last, if it is that one's formula, or the rest of a sentence that was cut."""
    is_open = not SENTENCE_END.search((last.rest or (last.formulas or [last.text])[-1]).rstrip("$"))
    runs_on = statement.opens_paragraph and statement.text[:1].islower() and not statement.is_item
    is_scrap = not word_count(statement.text) and len(statement.text) < 8 and statement.text.endswith(".")
    is_displayed = (
        last.text.endswith(":")
        and re.match(r"\$[^$]*=", statement.text)
        and not (statement.is_item or last.formulas)
    )
    if statement.block.kind == "formula" or (is_displayed and statement.opens_paragraph):
        if not is_open or last.block.page != statement.block.page or last.block.kind == "formula":
            return False
        if last.rest:
            last.rest += f" {statement.text}"
        else:
            last.formulas.append(statement.text)
    elif not (is_open and (runs_on or is_scrap)) or last.block.kind == "row":
        return False
    elif last.formulas:
        last.rest = f"{last.rest} {statement.text}".strip()
    else:
        last.text, last.bold = f"{last.text} {statement.text}", last.bold + statement.bold
    last.last = statement.last
    return True


def _items_after(statement: Statement, following: list[Statement]) -> Iterator[Statement]:
    """The first sentence of each item of the list that it introduces."""
    if statement.formulas or SENTENCE_END.search(statement.text) or statement.block.kind != "text":
        return
    depth = statement.block.level if statement.is_item else -1
    for each in following:
        if not (each.place and each.is_item and each.block.level > depth) or (
            statement.block.page != each.block.page and not statement.text.endswith(":")
        ):
            return
        if each.opens_paragraph and each.block.level == following[0].block.level:
            yield each
