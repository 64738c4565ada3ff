"""Atoms gathered into lines, each with its raised and lowered text."""

import re
from dataclasses import replace

from core_lib.raised import Shift, shifted
from rag_lib.formulas.symbols import LARGE_OPERATORS
from rag_lib.readers.pdf_maths.atoms import CELL_GAP, SCRIPT_SIZE, Atom, combined, gap, spelt
from rag_lib.text.words import BULLET

OFF_AXIS = 0.13  # In ems. Less than any subscript is lowered.

_RAISED_SIGNS = {"∗": "*", "∘": "°", "◦": "°"}
_MISMAPPED = re.compile(r"[!\"#$%&]")  # What Word for Mac gives for the small forms of letters and digits.


def lines(atoms: list[Atom]) -> list[list[Atom]]:
    found: list[list[Atom]] = []
    base, right = None, 0.0
    for atom in atoms:
        if base is not None and _is_script(base, right, atom):
            found[-1].append(atom)
            right = max(right, atom.right)
            continue
        if base is not None and _is_next(base, atom):
            found[-1].append(atom)
        else:
            found.append([atom])
        base, right = atom, atom.right
    return found


def _is_script(base: Atom, right: float, atom: Atom) -> bool:
    em = base.size
    if not _may_be_script(base, atom, em) or not base.right - 0.8 * em < atom.left < right + 0.6 * em:
        return False
    return min(base.top, base.axis - 0.3 * em) - 0.6 * em < atom.axis < max(base.bottom, base.axis) + 0.5 * em


def _may_be_script(base: Atom | None, atom: Atom, em: float) -> bool:
    """Where something is evaluated may be set in full size, at the foot of a tall bar."""
    at_foot = base is not None and base.centred and base.text == "|" and atom.axis > base.axis + 0.5 * em
    return at_foot or atom.size <= SCRIPT_SIZE * em


def _is_next(base: Atom, atom: Atom) -> bool:
    em = max(base.size, atom.size)
    return abs(atom.axis - base.axis) < 0.65 * em and atom.left > max(
        base.left - 0.1 * em, base.right - 2 * em
    )


def segments(line: list[Atom], width: float = CELL_GAP) -> list[list[Atom]]:
    """The parts of a line between its wide gaps. A bullet is a part of its own."""
    parts, right = [[line[0]]], line[0].right
    for index, atom in enumerate(line[1:]):
        em = max(atom.size, parts[-1][0].size)
        bulleted = index == 0 and BULLET.fullmatch(line[0].text) and gap(line[0], atom) > 0.25
        if atom.left - right > width * em or bulleted:
            parts.append([])
        parts[-1].append(atom)
        right = max(right, atom.right)
    return parts


def scripted(line: list[Atom]) -> list[Atom]:
    """The atoms on the line's axis, each of which has taken in its scripts."""
    if all(atom.axis == line[0].axis and atom.role != "maths" for atom in line):
        return line
    return [atom for segment in segments(line) for atom in _scripted(segment)]


def as_one(atoms: list[Atom]) -> Atom:
    """What should be one line of maths, such as a numerator."""
    found = lines(atoms)
    whole = spelt([atom for line in found for atom in scripted(line)])
    return whole if len(found) == 1 else replace(whole, sure=False)


def _scripted(atoms: list[Atom]) -> list[Atom]:
    largest = max(atom.size for atom in atoms)
    first = next(atom for atom in atoms if atom.centred or atom.size > SCRIPT_SIZE * largest)
    axis, em = first.axis, largest
    found: list[tuple[Atom | None, list[Atom]]] = [(None, [])]
    for atom in atoms:
        base, scripts = found[-1]
        level = abs(atom.axis - axis) < OFF_AXIS * em
        small = _may_be_script(base, atom, em)
        nested = scripts and not atom.centred and atom.size < SCRIPT_SIZE * scripts[0].size
        if small and (nested or not level):
            scripts.append(atom)
            continue
        overprinted = base is not None and gap(base, atom) < -0.35
        if (overprinted or not level) and "maths" in (atom.role, base and base.role):
            atom = replace(atom, sure=False)
        found.append((atom, []))
    return [_with_scripts(base, scripts, axis) for base, scripts in found if base or scripts]


def _with_scripts(base: Atom | None, scripts: list[Atom], axis: float) -> Atom:
    if base is not None and not scripts:
        return base
    sides: dict[Shift, list[Atom]] = {}
    side: Shift = "raised"
    for atom in scripts:
        if atom is scripts[0] or atom.centred or atom.size > SCRIPT_SIZE * scripts[0].size:
            side = "raised" if atom.axis < axis else "lowered"
        sides.setdefault(side, []).append(atom)
    empty = replace(scripts[0], text="", tex="{}", role="sign", axis=axis, right=scripts[0].left)
    whole = attached(base or empty, {side: as_one(atoms) for side, atoms in sides.items()})
    if all(
        atom.role != "maths" for atom in [base or empty, *scripts]
    ):  # As in 10⁸, H₂O and a footnote's mark.
        whole.role, whole.sure = (base or empty).role, True
        return whole
    mismapped = any(_MISMAPPED.fullmatch(atoms[0].text) and len(atoms) < 3 for atoms in sides.values())
    stacked = (
        base and not base.centred and scripts[0].left < base.middle
    )  # Above or below it, and not beside.
    whole.sure = whole.sure and not mismapped and not stacked
    return whole


def attached(base: Atom, scripts: dict[Shift, Atom]) -> Atom:
    """The text has the scripts in the order in which they are drawn, so that it can be found on the page."""
    text = base.text + "".join(
        shifted(
            _RAISED_SIGNS.get(script.text, script.text) if side == "raised" else script.text, side, base.text
        )
        for side, script in scripts.items()
    )
    tex = base.tex
    if "lowered" in scripts:
        tex += "_" + _braced(scripts["lowered"].tex)
    if "raised" in scripts:
        power = scripts["raised"].tex.lstrip("'")
        tex += scripts["raised"].tex.removesuffix(power) + ("^" + _braced(power) if power else "")
    limited = (
        base.text[:1] in LARGE_OPERATORS and len(base.text) > 1 and not base.fraction
    )  # Has its scripts.
    return combined([base, *scripts.values()], text, tex, base, sure=bool(base.tex) and not limited)


def _braced(tex: str) -> str:
    return tex if len(tex) == 1 else f"{{{tex}}}"
