"""A page's lines, with each run of maths in them as one atom."""

from dataclasses import replace
from itertools import groupby, pairwise

from rag_lib.documents import Box
from rag_lib.formulas.symbols import FUNCTIONS, RELATIONS
from rag_lib.readers.pdf_drawings import Drawing
from rag_lib.readers.pdf_maths.atoms import CELL_GAP, SCRIPT_SIZE, SPACE, Atom, combined, gap, spelt
from rag_lib.readers.pdf_maths.lines import lines, scripted
from rag_lib.readers.pdf_maths.structures import built
from rag_lib.text.words import BULLET, ENUMERATOR

NARROW_SHAPE = 6  # In points: a square bracket, and not a panel behind the text.
MAX_MARKS = 2000

_OPERATORS = RELATIONS | set("+−×±/")


def typeset_lines(atoms: list[Atom], drawing: Drawing) -> list[list[Atom]]:
    """Takes the formulas' own rules out of the drawing.

    Any other rule or stroke through maths, a small shape in it, or a scrap of type on top of it,
    means that something was missed.
    """
    plain = lines(built(atoms, drawing.rules))
    found = [_with_runs(scripted(line)) for line in plain]
    narrow = [box for box in drawing.square if box[2] - box[0] < NARROW_SHAPE]
    shapes, rules = (drawing.curved + narrow)[:MAX_MARKS], drawing.rules[:MAX_MARKS]
    for atom in (atom for line in found for atom in line if atom.role == "maths" and atom.sure):
        atom.sure = not any(_crosses(rule, atom) for rule in rules) and not any(
            _adjoins(s, atom) for s in shapes
        )
    for index, line in enumerate(plain):
        for tall in (a for a in line if a.centred and len(a.text) == 1 and a.height > 1.7 * a.size):
            for other in range(max(0, index - 12), min(len(plain), index + 13)):
                if other != index and _spans(tall, plain[other][0]):
                    _doubt(found[index] + found[other])
    for line, neighbour in [*pairwise(found), *pairwise(found[::-1])]:
        if _is_scrap(neighbour, line):
            _doubt(line + neighbour)
    return found


def _doubt(atoms: list[Atom]) -> None:
    for atom in atoms:
        atom.sure = atom.sure and atom.role != "maths"


def _spans(bracket: Atom, first: Atom) -> bool:
    """A bracket that reaches over another line holds an array that was not read as one."""
    return bracket.top < first.axis < bracket.bottom


def _crosses(mark: Box, atom: Atom) -> bool:
    slack = 0.3 * atom.size
    within = atom.left - slack < mark[0] and mark[2] < atom.right + slack
    return within and atom.top - 0.5 * slack < (mark[1] + mark[3]) / 2 < atom.bottom - slack


def _adjoins(shape: Box, atom: Atom) -> bool:
    """Part of the formula that is drawn and not set: a ring, a cancelling stroke, or one of Office's brackets."""
    em = atom.size
    if not atom.top - 0.2 * em < (shape[1] + shape[3]) / 2 < atom.bottom + 0.2 * em:
        return False
    near = shape[0] < atom.right + 0.4 * em and shape[2] > atom.left - 0.4 * em
    small = shape[0] > atom.left - 2 * em and shape[2] < atom.right + 2 * em
    return near and small and shape[3] - shape[1] < atom.height + 1.2 * em


def _is_scrap(line: list[Atom], neighbour: list[Atom]) -> bool:
    maths = [atom for atom in neighbour if atom.role == "maths"]
    if not maths or len(line) > 8 or any(atom.role == "word" and len(atom.text) > 4 for atom in line):
        return False
    scrap = combined(line, "", "", max(line, key=lambda atom: atom.size))
    stands_alone = any(not RELATIONS.isdisjoint(atom.text) or atom.role == "word" for atom in line)
    for atom in maths:
        apart = max(scrap.top - atom.bottom, atom.top - scrap.bottom) / atom.size
        beside = max(scrap.left - atom.right, atom.left - scrap.right) / atom.size
        if beside < 0.3 and apart < (0.3 if scrap.size < SCRIPT_SIZE * atom.size else -0.3):
            return True
        if not atom.sure and beside < 1 and apart < 0.5 and not stands_alone:
            return True
    return False


def _with_runs(line: list[Atom]) -> list[Atom]:
    if all(atom.role != "maths" for atom in line):
        return line
    label = _label_length(line)
    found = [replace(atom, role="word", sure=True) for atom in line[:label]]
    for prose, group in groupby(line[label:], key=lambda atom: atom.role == "word"):
        atoms = list(group)
        found += atoms if prose else [atom for part in _parts(atoms) for atom in _run(part)]
    return found


def _label_length(line: list[Atom]) -> int:
    """How many atoms make the bullet or the number of a list's item."""
    count = next((i + 1 for i, pair in enumerate(pairwise(line[:5])) if gap(*pair) > 0.25), 0)
    label = "".join(atom.text for atom in line[:count])
    numbered = ENUMERATOR.fullmatch(label) and line[count - 1].role != "maths"
    return count if numbered or BULLET.fullmatch(label) else 0


def _parts(atoms: list[Atom]) -> list[list[Atom]]:
    """Cut at wide gaps, and where a space of the prose falls between two things that no operator joins."""
    parts = [[atoms[0]]]
    for before, atom in pairwise(atoms):
        width = gap(before, atom)
        joined = (
            before.text[-1:] in _OPERATORS
            or atom.text[:1] in _OPERATORS
            or not FUNCTIONS.isdisjoint([before.text, atom.text])
        )
        stopped = before.role == "sign" and before.text in ".,;:?!"
        loose = "sign" in (before.role, atom.role) and width > 0.24 and not joined and before.text != ","
        if width > CELL_GAP or (width > SPACE and stopped and before.text != ":") or loose:
            parts.append([])
        parts[-1].append(atom)
    return parts


def _run(atoms: list[Atom]) -> list[Atom]:
    """The maths among `atoms` as one, without the prose's own punctuation and brackets at its ends."""
    if all(
        atom.text in "−-,.(){}" for atom in atoms
    ):  # Only punctuation between words, from a font of symbols.
        return [replace(atom, role="word") if not atom.centred else atom for atom in atoms]
    if all(atom.role != "maths" for atom in atoms):
        return atoms
    start, end = 0, len(atoms)
    while True:
        text = "".join(atom.text for atom in atoms[start:end])
        unclosed = sum(map(text.count, "([")) - sum(map(text.count, ")]"))
        first, last = atoms[start], atoms[end - 1]
        if last.role == "sign" and (
            not last.tex
            or last.text in ".,;:?’–"
            or last.text in "(["
            or (last.text in ")]" and unclosed < 0)
        ):
            end -= 1
        elif first.role == "sign" and (
            not first.tex or first.text in ".,;:?’–)]" or (first.text in "([" and unclosed > 0)
        ):
            start += 1
        else:
            return [*atoms[:start], spelt(atoms[start:end]), *atoms[end:]]
