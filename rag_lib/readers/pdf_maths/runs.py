"""A page's lines, with each run of maths in them as one atom."""

from dataclasses import replace
from itertools import groupby, pairwise

from rag_lib.documents import Box
from rag_lib.formulas.symbols import FUNCTIONS, RELATIONS
from rag_lib.readers.pdf_maths.atoms import CELL_GAP, SCRIPT_SIZE, SPACE, Atom, combined, gap, spelt
from rag_lib.readers.pdf_maths.lines import lines, scripted
from rag_lib.readers.pdf_maths.structures import built
from rag_lib.text import BULLET, ENUMERATOR

SMALL_SHAPE = 16  # In points: a ring around a letter, or a symbol that is drawn and not set.
MAX_MARKS = 2000

_OPERATORS = RELATIONS | set("+−×±/")


def typeset_lines(
    atoms: list[Atom], rules: list[Box], strokes: list[Box], curves: list[Box]
) -> list[list[Atom]]:
    """Takes the formulas' own rules out of `rules`.

    Any other rule or stroke through maths, a small shape in it, or a scrap of type on top of it,
    means that something was missed.
    """
    plain = lines(built(atoms, rules))
    found = [_with_runs(scripted(line)) for line in plain]
    marks = (rules + strokes + [box for box in curves if box[2] - box[0] < SMALL_SHAPE])[:MAX_MARKS]
    for atom in (atom for line in found for atom in line if atom.role == "maths"):
        atom.sure = atom.sure and not any(_crosses(mark, atom) for mark in marks)
    doubted = [pair for pair in pairwise(found) if _is_scrap(*pair) or _is_scrap(*reversed(pair))]
    for index, line in enumerate(plain):
        for tall in (
            atom for atom in line if atom.centred and len(atom.text) == 1 and atom.height > 1.7 * atom.size
        ):
            near = range(max(0, index - 12), min(len(plain), index + 13))
            doubted += [(found[index], found[i]) for i in near if i != index and _spans(tall, plain[i][0])]
    for atom in (atom for pair in doubted for line in pair for atom in line if atom.role == "maths"):
        atom.sure = False
    return found


def _spans(bracket: Atom, first: Atom) -> bool:
    """A bracket that reaches over another line holds an array that was not read as one."""
    return bracket.top < first.axis < bracket.bottom


def _crosses(mark: Box, atom: Atom) -> bool:
    slack = 0.3 * atom.size
    within = atom.left - slack < mark[0] and mark[2] < atom.right + slack
    return within and atom.top - 0.5 * slack < (mark[1] + mark[3]) / 2 < atom.bottom - slack


def _is_scrap(line: list[Atom], neighbour: list[Atom]) -> bool:
    maths = [atom for atom in neighbour if atom.role == "maths"]
    if not maths or len(line) > 8 or any(atom.role == "word" and len(atom.text) > 4 for atom in line):
        return False
    scrap = combined(line, "", "", max(line, key=lambda atom: atom.size))
    for atom in maths:
        apart = max(scrap.top - atom.bottom, atom.top - scrap.bottom) / atom.size
        beside = max(scrap.left - atom.right, atom.left - scrap.right) / atom.size
        if beside < 0.3 and apart < (0.3 if scrap.size < SCRIPT_SIZE * atom.size else -0.3):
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
    if len(atoms) == 1 and atoms[0].text in "−-":
        return [replace(atoms[0], role="word")]  # A dash from a font of symbols.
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
