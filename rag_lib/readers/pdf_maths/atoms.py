"""What a formula is built from: a word, a symbol, or a structure of them that now counts as one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rag_lib.documents import Box
from rag_lib.formulas.symbols import RELATIONS

AXIS = 0.25  # In ems above the baseline: the height of a minus sign and of a fraction's bar.
SPACE = 0.14  # In ems. Narrower than any space, and wider than kerning.
CELL_GAP = 0.85  # In ems. Wider than a space between words.
SCRIPT_SIZE = 0.88  # Smaller than this beside its neighbour, and off its axis, is a script.

_COMMAND_END = re.compile(
    r"(\\[A-Za-z]+|[\^_](.|\{[^{}]*\}))$"
)  # A letter straight after would seem part of it.
_TEXT_END = re.compile(r"\\text\{[^{}]*\}$")

# A `sign` is a digit, a bracket or the like from a text font, which belongs to the maths or the prose beside it.
Role = Literal["word", "sign", "maths"]


@dataclass(slots=True)
class Atom:
    """`centred` things, such as a fraction or a tall bracket, have an axis but no baseline of their own."""

    text: str
    tex: str
    role: Role
    left: float
    top: float
    right: float
    bottom: float
    axis: float
    size: float
    block: int = 0
    bold: bool = False
    sure: bool = True
    centred: bool = False
    fraction: bool = False
    spaced: bool = False  # After a space in the prose, however narrow it is set.

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top


def union(boxes: list[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)


def combined(parts: Sequence[Atom], text: str, tex: str, like: Atom, *, sure: bool = True) -> Atom:
    """One piece of maths that covers `parts`, and sits on its line as `like` does."""
    return Atom(
        text,
        tex,
        "maths",
        *union([part.box for part in parts]),
        like.axis,
        like.size,
        like.block,
        like.bold,
        sure and all(part.sure for part in parts),
        like.centred,
        spaced=parts[0].spaced,
    )


def gap(before: Atom, after: Atom) -> float:
    """In ems, and none where it is only the room that is left for an italic letter to lean."""
    width = (after.left - before.right) / max(before.size, after.size)
    if width <= 0 and not after.spaced:
        return width
    if after.spaced and "maths" not in (before.role, after.role):
        return max(width, 0.25)
    leans = before.role == "maths" and (before.text[-1:].isalnum() or before.text[-1:] == ")")
    hugs = after.text[:1] in ")]},.;" or (
        after.role != "word" and after.text[:1] in "([" and len(before.tex) == 1
    )
    return 0 if leans and hugs and 0 < width < 0.27 else width


def spelt(atoms: Sequence[Atom]) -> Atom:
    """Atoms that stand side by side as one, spaced as they are printed."""
    if len(atoms) == 1:
        return replace(atoms[0], role="maths", sure=atoms[0].sure and bool(atoms[0].tex), fraction=False)
    text, tex = _plain(atoms, 0), atoms[0].tex
    for index in range(1, len(atoms)):
        width = gap(atoms[index - 1], atoms[index])
        text += " " * (width > SPACE) + _plain(atoms, index)
        tex = _followed(tex, atoms[index].tex, width)
    sure = all(atom.tex for atom in atoms)
    tex = re.sub(r"\\cdot ?\\cdot ?\\cdot(?![a-z])", r"\\cdots", re.sub(r"\. ?\. ?\.", r"\\ldots ", tex))
    tex = " ".join(tex.split())
    return combined(atoms, text, tex, max(atoms, key=lambda atom: atom.size), sure=sure)


def _plain(atoms: Sequence[Atom], index: int) -> str:
    """A fraction with a factor beside it is bracketed: 1/2 x would be read as another number."""
    if not atoms[index].fraction:
        return atoms[index].text
    before = atoms[index - 1].text[-1:] if index else ""
    after = atoms[index + 1].text[:1] if index + 1 < len(atoms) else ""
    apart = not before.isalnum() and (after in RELATIONS or after in "+−±,.;)]}")
    return atoms[index].text if apart else f"({atoms[index].text})"


def _followed(tex: str, more: str, width: float) -> str:
    if width > CELL_GAP:
        return f"{tex} \\quad {more}"
    after_text, before_text = _TEXT_END.search(tex[-200:]), more.startswith("\\text{")
    if after_text and before_text:
        return tex[:-1] + " " * (width > SPACE) + more.removeprefix("\\text{")
    if width > 0.2 and after_text:  # LaTeX drops a space that is outside the braces.
        return f"{tex[:-1]} }}{more}"
    if width > 0.2 and before_text:
        return f"{tex}\\text{{ " + more.removeprefix("\\text{")
    if width > 0.2 and (tex[-1:] + more[:1]).isdigit() and not _COMMAND_END.search(tex[-24:]):
        return f"{tex}\\ {more}"
    return tex + " " * bool(width > SPACE or (more[:1].isalnum() and _COMMAND_END.search(tex[-24:]))) + more
