"""Answers that are marked only by how they look: one option unlike the others, or coloured text after each question."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from rag_lib.withholding.questions import ASKS, NUMBERED, OPTION
from rag_lib.withholding.suspect import is_placeholder

BOLD, ITALIC, UNDERLINE, COLOUR, HIGHLIGHT = "bold", "italics", "underlining", "colour", "highlighting"
# A look that has a shade, such as "colour c00000", is named by its first word.
Look = frozenset[str]
PLAIN: Look = frozenset()

_INLINE_OPTION = re.compile(r"(?<!\S)\(?[a-hA-H][.)]\s")
_TRUE_OR_FALSE = re.compile(r"\b(True|T|Yes)\b\W+(?:or\W+)?\b(False|F|No)\b", re.IGNORECASE)
_FILLED_BLANK = re.compile(r"[ _\xa0]{2}[^\W_]")
_MARKS = re.compile(r"[(\[]\d+ ?(marks?|points?|pts?)?[)\]]\W*$", re.IGNORECASE)
_NO_ANSWER = re.compile(
    r"\W*(\d+([.,]\d+)? ?(marks?|points?|pts?|p|%)\W*$|\(\d+\)$|\[\d+\]$|https?:|www\.|(answer|solution|name|score)\W*$"
    r"|(hint|note|remark|tip|bonus|optional|extra|challenge|due|total|part|section|figure|fig|table|page|end|good luck"
    r"|show|explain|justify|submit|do not|don't|use|give|please|remember|make sure|be sure|include|choose|select"
    r"|circle|why|how|what)\b)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"([?？؟.:=→)\]]|_{2}|\b(is|are|was|were|called)( the| an?)?)\s*$")


@dataclass(frozen=True)
class Line:
    """`looks` has one for each character. `depth` is that of a list whose labels are not in the text."""

    text: str
    looks: tuple[Look, ...]
    depth: int | None = None
    is_heading: bool = False

    def look(self, start: int = 0, end: int | None = None) -> Look:
        """What nearly all of this stretch has."""
        seen = [
            look
            for each, look in zip(self.text[start:end], self.looks[start:end], strict=True)
            if each.isalnum()
        ]
        counts = Counter(style for look in seen for style in look)
        return frozenset(style for style, count in counts.items() if count >= 0.8 * len(seen))


def line(
    runs: Iterable[tuple[str, Look]], depth: int | None = None, *, is_heading: bool = False
) -> list[Line]:
    """A paragraph's lines."""
    pairs = [(each, look) for text, look in runs for each in text]
    text = "".join(each for each, _ in pairs)
    return [
        Line(
            found[0], tuple(look for _, look in pairs[slice(*found.span())]), None if n else depth, is_heading
        )
        for n, found in enumerate(re.finditer(r"\S(?:.*\S)?", text))
    ]


def coloured(red: int, green: int, blue: int, kind: str = COLOUR) -> Look:
    """Black, white and the greys are no colours."""
    is_grey = max(red, green, blue) - min(red, green, blue) < 40
    return PLAIN if is_grey else frozenset([f"{kind} {red // 64}{green // 64}{blue // 64}"])


def doubt(lines: list[Line]) -> str:
    style = _odd_option(lines) or _after_questions(lines) or _filled_blanks(lines)
    return f"its answers may be marked by {style.split()[0]}" if style else ""


def _filled_blanks(lines: list[Line]) -> str:
    """A word that is underlined for stress has no stretch of the line to spare."""
    underlined = (
        "".join(each if UNDERLINE in look else "\n" for each, look in zip(this.text, this.looks, strict=True))
        for this in lines
        if NUMBERED.match(this.text) or this.depth is not None
    )
    return UNDERLINE if sum(bool(_FILLED_BLANK.search(each)) for each in underlined) > 1 else ""


def _odd_option(lines: list[Line]) -> str:
    groups = [group for group in (*_listed_options(lines), *_inline_options(lines)) if len(group) > 1]
    odd = Counter(
        style
        for group in groups
        for style, count in Counter(style for look in group for style in look).items()
        if count == 1 or 2 * count <= len(group)
    )
    style, count = max(sorted(odd.items()), key=lambda each: each[1], default=("", 0))
    # One list with one item stressed is any list, unless it is lettered or follows a question.
    has_choices = count > 1 or any(ASKS.search(each.text) or OPTION.match(each.text) for each in lines)
    return style if has_choices and (count > 2 or 2 * count >= len(groups)) else ""


def _listed_options(lines: list[Line]) -> Iterator[list[Look]]:
    group: list[Look] = []
    depth: int | None = None
    for before, this in pairwise(lines):
        if label := OPTION.match(this.text):
            if label["letter"] in "aA":
                yield group
                group = []
            group.append(_option_look(this, 0, label.end(), len(this.text)))
            continue
        is_bulleted = this.depth is not None or this.text[0] in "•◦○☐□▪-–"
        is_option = is_bulleted and not _is_question(this) and not this.is_heading
        if group and is_option and this.depth == depth:
            group.append(this.look())
        elif is_option and (
            _is_question(before) or (this.depth or 0) > (before.depth or 0) or before.text[-1] == ":"
        ):
            yield group
            group, depth = [this.look()], this.depth
        elif _is_question(this) or not OPTION.match(before.text):  # An option may run to a second line.
            yield group
            group = []
    yield group


def _inline_options(lines: list[Line]) -> Iterator[list[Look]]:
    for this in lines:
        labels = list(_INLINE_OPTION.finditer(this.text))
        if "".join(label[0].strip("(.) \t") for label in labels).lower().startswith("ab"):
            ends = [*(label.start() for label in labels[1:]), len(this.text)]
            yield [_option_look(this, *label.span(), end) for label, end in zip(labels, ends, strict=True)]
        elif choice := _TRUE_OR_FALSE.search(this.text):
            yield [this.look(*choice.span(1)), this.look(*choice.span(2))]


def _option_look(this: Line, start: int, middle: int, end: int) -> Look:
    """Its label alone may be marked. Formulas are in italics anyway."""
    marks = _MARKS.search(this.text, middle, end)
    end = marks.start() if marks else end
    words = this.look(middle, end)
    has_word = re.search(r"[^\W\d_]{4}", this.text[middle:end])
    return (words if has_word else words - {ITALIC}) | {
        f"{style} label" for style in this.look(start, middle)
    }


def _is_question(this: Line) -> bool:
    return bool(NUMBERED.match(this.text) or ASKS.search(this.text))


def _after_questions(lines: list[Line]) -> str:
    """A look that most questions end in, and that they do not begin in."""
    starts = [n for n, each in enumerate(lines) if NUMBERED.match(each.text) or each.depth == 0]
    starts = starts or [n for n, each in enumerate(lines) if ASKS.search(each.text)]
    answers = [_set_apart(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
    for style in sorted({style for each in answers for style in each}):
        texts = [each[style] for each in answers if style in each]
        is_common = 2 * len(texts) >= len(answers) and (
            len(texts) == 1 or len(set(texts)) > 1 or len(texts[0]) < 6
        )
        # Bold lines between questions are headings, unless the last question has one too.
        if is_common and (style != BOLD or (len(texts) > 1 and style in answers[-1])):
            return style
    return ""


def _set_apart(question: list[Line]) -> dict[str, str]:
    """For each look, the first stretch in it that may answer the question."""
    lines = [each for each in question if each is question[0] or not each.is_heading]
    text = "\n".join(each.text for each in lines)
    looks = [look for each in lines for look in (*each.looks, PLAIN)]
    found: dict[str, str] = {}
    for style in {style for look in looks for style in look} - {ITALIC, UNDERLINE}:
        mask = "".join(
            "x" if style in look else " " if each.isspace() else "-"
            for each, look in zip(text, looks, strict=False)
        )
        for stretch in re.finditer(r"x(?:[x ]*x)?", mask):
            start, end = stretch.span()
            words, asked = text[start:end], text[:start]
            ends_line = not re.search(r"\w", text[end:].partition("\n")[0])
            stands_alone = ends_line and _SENTENCE_END.search(asked[-30:])
            is_loud = style.startswith(
                (HIGHLIGHT, f"{COLOUR} 30", f"{COLOUR} 20")
            )  # Red fills a gap; blue is a link.
            if (stands_alone or is_loud) and len(asked.split()) > 1 and _may_answer(words):
                found.setdefault(style, words)
    return found


def _may_answer(text: str) -> bool:
    is_label = text.endswith((":", "?")) or OPTION.fullmatch(text)
    return bool(re.search(r"\w", text)) and not (is_label or _NO_ANSWER.match(text) or is_placeholder(text))
