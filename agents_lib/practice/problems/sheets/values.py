"""A value as a solution prints it, made into a key that the marker can use."""

import re
from typing import NamedTuple

from agents_lib.practice.marking import mark
from agents_lib.practice.marking.brackets import split_outside_brackets
from agents_lib.practice.marking.lists import read_collection
from agents_lib.practice.marking.notation import plain
from agents_lib.practice.marking.quantities import read_quantity
from agents_lib.practice.problems.printed import legible
from core_lib.markup import MATHS
from rag_lib.documents import Block
from rag_lib.text.words import word_count

LONGEST_KEY, LONGEST_TERM = 120, 4  # In characters, and in words.
NO_KEY_IS = "98765.4321"
IMPLIES = re.compile(r"\\(?:Rightarrow|Longrightarrow|implies|iff|therefore)\b|[⇒⟹∴]|=>")
DRESSING = re.compile(
    r"\\(?:begin|end)\{(?:align|equation|gather|eqnarray)\w*\*?\}|\\(?:tag|label)\{[^}]*\}|\\quad \(\d+\)|\\nonumber"
)
_A_NAME = re.compile(r"[^\W\d](?:_\S+)?(?:[(\[].[)\]])?")


class Line(NamedTuple):
    """A block of a solution, and its text with any maths as LaTeX."""

    block: Block
    text: str

    @property
    def is_legible(self) -> bool:
        """A PDF's formula that could not be rebuilt may have lost a sign or an exponent."""
        block = self.block
        return bool(block.written) or (
            legible(block) is not None and not (block.box and block.kind == "formula")
        )


class Draft(NamedTuple):
    accepted: list[str]
    basis: str
    certain: bool
    block: Block


def values_in(said: str) -> list[str]:
    """The last side of a chain of equalities, and the exact value before it if the last is that one rounded."""
    is_tex = "\\" in said.replace("\\$", "") or bool(MATHS.search(said))
    text = IMPLIES.split(DRESSING.sub("", said))[-1].strip()
    text = _last_row(re.sub(r"(?<!\\)\$", "", text) if is_tex else text)
    text = re.sub(r"(?:[\s.,;]|\\[,;! ]|\\q?quad)+$", "", re.sub(r"\\approx\b|≈", "=", text))
    sides = split_outside_brackets(text, "(?<![<>])=")[::2]
    lists_several = any(
        len(split_outside_brackets(plain(each), r",(?!\d{3})|;| and | or ")) > 1 for each in sides
    )
    if len(sides) < 2 or lists_several:
        values = [text]
    elif not read_quantity(last := plain(sides[-1])):
        values = [f"{sides[0]} = {sides[-1]}" if _A_NAME.fullmatch(plain(sides[0])) else sides[-1]]
    else:
        before = plain(sides[-2])
        is_exact = "." in last and read_quantity(before) and not re.search(r"[.+]|.-", before)
        values = [sides[-1], *[sides[-2]] * bool(is_exact and mark(before, last).is_correct)]
    return [f"${each}$" if is_tex and re.search(r"[\\^_]", each) else each for each in values if each]


def can_mark(key: str) -> bool:
    """A number, a list, a short term, or an expression that the marker can read."""
    if not (key := plain(key)) or len(key) > LONGEST_KEY or re.search(r"begin\{|underline", key):
        return False
    if re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*", key):
        return len(key.split()) <= LONGEST_TERM
    name, _, value = (each.strip() for each in key.rpartition("="))
    if word_count(name) > 2 or word_count(value) > LONGEST_TERM:
        return False
    is_range = bool(re.search("[<>]", key)) and word_count(key) < 3
    return bool(
        read_quantity(value) or read_collection(value) or is_range or mark(value, NO_KEY_IS).is_incorrect
    )


def _last_row(text: str) -> str:
    """Of aligned equations, unless the rows carry on one chain."""
    if "\\begin{" in text:
        return text
    rows = [row.strip() for row in text.replace("&", "").split("\\\\") if row.strip(" \n.")]
    return " ".join(rows if all(row.startswith(("=", r"\approx")) for row in rows[1:]) else rows[-1:])
