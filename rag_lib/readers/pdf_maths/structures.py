"""Fractions, roots, limits and arrays. Each is drawn in one go, so it is a run of neighbours in a page's atoms."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, takewhile

from core_lib.raised import Shift, shifted
from rag_lib.documents import Box
from rag_lib.formulas.symbols import LARGE_OPERATORS, RELATIONS
from rag_lib.readers.pdf_maths.atoms import AXIS, SCRIPT_SIZE, Atom, combined, spelt, union
from rag_lib.readers.pdf_maths.fonts import BRACE_TIP
from rag_lib.readers.pdf_maths.glyphs import CLOSING, OPENING
from rag_lib.readers.pdf_maths.lines import as_one, attached, lines, segments

MAX_RULES = 400  # On a page. More are the hatching of a figure.
MAX_DEPTH = 12
COLUMN_GAP = 0.42  # In ems. Wider than the space around a relation.

_TAKES_LIMITS = (
    LARGE_OPERATORS | RELATIONS | {"lim", "max", "min", "sup", "inf", "argmax", "argmin", "limsup"}
)
_TAKES_LIMITS |= {"liminf", "maximize", "minimize", "maximise", "minimise"}
_MATRICES = {"(": "pmatrix", "[": "bmatrix", "|": "vmatrix", "‖": "Vmatrix", "{": "Bmatrix"}
_FACTOR = re.compile(r"[\d.]+|(.|\([^()]*\))([⁰-ₜᴬ-ᵪ²³¹]|[\^_]\([^()]*\))*")
_PRODUCT = re.compile(r"([\w.′∞∂^]|\([^()]*\)|\[[^][]*\])+")

Found = tuple[int, int, Atom]  # The atoms from a start to an end, and what they make.


def built(atoms: list[Atom], rules: list[Box], depth: int = 0) -> list[Atom]:
    """The rules that turn out to be part of a formula are taken out of `rules`."""
    atoms = list(atoms)
    for rule in sorted(rules, key=lambda rule: rule[0] - rule[2])[: MAX_RULES * (depth < MAX_DEPTH)]:
        if rule in rules:
            found = _root(atoms, rule, rules, depth) or _barred(atoms, rule, rules, depth)
            if found := found or _underlined(atoms, rule) or _underscore(atoms, rule):
                atoms[found[0] : found[1]] = [found[2]]
                rules.remove(rule)
    for index in reversed(range(len(atoms))):
        if index < len(atoms) and (found := _braced(atoms, index, rules)):
            atoms[found[0] : found[1]] = [found[2]]
    index = 0
    while index < len(atoms):
        if atoms[index].text in _TAKES_LIMITS and (found := _limited(atoms, index)):
            atoms[found[0] : found[1]], index = [found[2]], found[0]
        index += 1
    for index in reversed(range(len(atoms))):
        if atoms[index].centred and atoms[index].text in OPENING and (found := _bracketed(atoms, index)):
            atoms[found[0] : found[1]] = [found[2]]
    return atoms


def _inside(part: list[Atom], rule: Box, rules: list[Box], depth: int) -> Atom:
    """What stands on one side of a rule, built with the rules that lie among it."""
    _, top, _, bottom = union([atom.box for atom in part])
    top, bottom = (top - 0.4 * part[0].size, rule[1]) if top < rule[1] - 1 else (rule[3], bottom)
    own = [
        r for r in rules if rule[0] - 1 < r[0] and r[2] < rule[2] + 1 and top < r[1] < bottom and r != rule
    ]
    rules[:] = [other for other in rules if other not in own]
    whole = as_one(built(part, own, depth + 1))
    return replace(whole, sure=whole.sure and not own)


def _root(atoms: list[Atom], rule: Box, rules: list[Box], depth: int) -> Found | None:
    signs = [
        (max(abs(atom.right - rule[0]), abs(atom.top - rule[1])) / atom.size, index)
        for index, atom in enumerate(atoms)
        if atom.text == "√"
    ]
    distance, start = min(signs, default=(1, 0))
    if distance > 0.3:
        return None
    radical, end = atoms[start], start + 1

    def is_degree(atom: Atom) -> bool:
        tucked = radical.left + 0.1 * radical.size < atom.right < radical.right
        return tucked and atom.size < 0.8 * radical.size and radical.top < atom.bottom < radical.bottom

    def is_covered(atom: Atom) -> bool:
        return rule[0] < atom.middle < rule[2] and rule[1] < atom.axis < radical.bottom + 0.2 * atom.size

    start -= start > 0 and is_degree(atoms[start - 1])
    end += end < len(atoms) and atoms[start] is radical and is_degree(atoms[end])
    degree = next((atom for atom in atoms[start:end] if atom is not radical), None)
    if not (covered := list(takewhile(is_covered, atoms[end:]))):
        return None
    body = _inside(covered, rule, rules, depth)
    text = (shifted(degree.text, "raised") if degree else "") + "√" + _bracketed_unless(_FACTOR, body.text)
    tex = "\\sqrt" + (f"[{degree.tex}]" if degree else "") + f"{{{body.tex}}}"
    filled = rule[2] - body.right < 0.4 * radical.size
    return (
        start,
        end + len(covered),
        combined([radical, body], text, tex, replace(body, size=radical.size), sure=filled),
    )


def _barred(atoms: list[Atom], rule: Box, rules: list[Box], depth: int) -> Found | None:
    """A fraction, or something overlined."""
    left, top, right, bottom = rule
    near = [
        index
        for index, atom in enumerate(atoms)
        if -0.1 * atom.size < atom.top - top < 1.1 * atom.size
        and left - 1 < atom.left
        and atom.right < right + 2
    ]
    if not near:
        return None
    nearest = min(
        near, key=lambda index: atoms[index].top
    )  # It may be an exponent, so its base is preferred.
    bases = [index for index in near if 0 < nearest - index < 4 and not atoms[index].centred]
    start, end = _run(atoms, max([nearest, *bases], key=lambda index: atoms[index].size), rule)
    over = [atom for atom in atoms[start:end] if atom.top + atom.bottom < top + bottom]
    under = [atom for atom in atoms[start:end] if atom.top + atom.bottom >= top + bottom]
    if over and under and _is_fraction(over, under, rule):
        return (
            start,
            end,
            _fraction(_inside(over, rule, rules, depth), _inside(under, rule, rules, depth), rule),
        )
    if 0 < len(under) < 16 and atoms[end - len(under) : end] == under and _is_overline(under, rule):
        body = _inside(under, rule, rules, depth)
        text = body.text + "\u0304" if len(body.text) == 1 else f"‾({body.text})"
        return end - len(under), end, replace(body, text=text, tex=f"\\overline{{{body.tex}}}", top=top)
    return None


def _underlined(atoms: list[Atom], rule: Box) -> Found | None:
    """Numbers and symbols only: the underline of a word says nothing that a formula needs."""
    over = [
        index
        for index, atom in enumerate(atoms)
        if 0 < rule[1] - atom.axis < 0.8 * atom.size and rule[0] - 1 < atom.left and atom.right < rule[2] + 1
    ]
    part = atoms[over[0] : over[-1] + 1] if over else []
    if not part or len(part) > 8 or any(a.role == "word" for a in part) or max(_margins(part, rule)) > 0.15:
        return None
    body = as_one(part)
    role = "maths" if any(atom.role == "maths" for atom in part) else part[0].role
    return over[0], over[-1] + 1, replace(body, tex=f"\\underline{{{body.tex}}}", role=role)


def _underscore(atoms: list[Atom], rule: Box) -> Found | None:
    """TeX's oldest fonts have none, so it draws a short rule on the baseline."""
    for index, (atom, following) in enumerate(pairwise(atoms) if rule[2] - rule[0] < 8 else ()):
        em = atom.size
        level = abs(rule[1] - atom.axis - AXIS * em) < 0.1 * em and rule[2] - rule[0] < 0.45 * em
        if level and 0 < rule[0] - atom.right < 0.5 * em and 0 <= following.left - rule[2] + 0.1 < 0.2 * em:
            following.spaced = False  # The space that was extracted is the rule's place.
            sign = replace(atom, text="_", tex="\\_", role="sign", left=rule[0], right=rule[2], spaced=False)
            return index + 1, index + 1, sign
    return None


def _run(atoms: list[Atom], seed: int, rule: Box) -> tuple[int, int]:
    """The neighbours of `seed` that lie within the rule's width, and close above or below it."""
    start, end = seed, seed + 1
    top, bottom = rule[1], atoms[seed].bottom

    def belongs(atom: Atom) -> bool:
        em = max(atom.size, atoms[seed].size)
        reach = 0 if atom.size > 1.1 * atoms[seed].size else 1  # A sum, under the fraction that is its limit.
        close = atom.bottom > top - 1.15 * em and atom.top < bottom + reach * em
        clear = atom.bottom < rule[3] + 0.1 * atom.size or atom.top > rule[1] - 0.1 * atom.size
        return (
            close
            and clear
            and atom.text != BRACE_TIP
            and rule[0] - 1 < atom.left
            and atom.right < rule[2] + 2
        )

    while start > 0 and belongs(atoms[start - 1]):
        start -= 1
        top, bottom = min(top, atoms[start].top), max(bottom, atoms[start].bottom)
    while end < len(atoms) and belongs(atoms[end]):
        top, bottom = min(top, atoms[end].top), max(bottom, atoms[end].bottom)
        end += 1
    return start, end


def _margins(part: list[Atom], rule: Box) -> tuple[float, float]:
    """How far the rule reaches past the part on the left and on the right, in ems."""
    em = max(atom.size for atom in part)
    return (min(atom.left for atom in part) - rule[0]) / em, (rule[2] - max(atom.right for atom in part)) / em


def _is_fraction(over: list[Atom], under: list[Atom], rule: Box) -> bool:
    """And not the rule of a table, or an underline: both halves are centred, and one is as wide as the bar."""
    worded = any(atom.role == "word" for atom in over) and all(atom.role != "maths" for atom in over + under)
    if worded and (rule[1] - over[0].axis < 0.55 * over[0].size or rule[2] - rule[0] > 20 * over[0].size):
        return False
    em = under[0].size
    low = under[0].axis - rule[3] > 0.7 * em and min(atom.top for atom in under) - rule[3] > 0.25 * em
    if low and rule[1] - max(atom.axis for atom in over) < 0.5 * em:  # Underlined, with the next row beneath.
        return False
    margins = _margins(over, rule), _margins(under, rule)
    centred = all(abs(left - right) < 0.45 for left, right in margins)
    return centred and min(map(sum, margins)) < 0.6 and _is_unbroken(over) and _is_unbroken(under)


def _is_unbroken(part: list[Atom]) -> bool:
    ordered = sorted(part, key=lambda atom: atom.left)
    return len(segments(ordered, 1.05)) == 1


def _is_overline(under: list[Atom], rule: Box) -> bool:
    close = min(atom.top for atom in under) - rule[3] < 0.3 * under[0].size
    return (
        close
        and all(a.role != "word" for a in under)
        and max(map(abs, _margins(under, rule))) < 0.25
        and any(a.role == "maths" for a in under)
    )


def _fraction(over: Atom, under: Atom, rule: Box) -> Atom:
    halves = [_bracketed_unless(_PRODUCT, over.text), _bracketed_unless(_FACTOR, under.text)]
    like = replace(over, left=rule[0], right=rule[2], axis=(rule[1] + rule[3]) / 2, centred=True)
    like.size = max(over.size, under.size)
    whole = combined([like, under], "/".join(halves), f"\\frac{{{over.tex}}}{{{under.tex}}}", like)
    whole.fraction = True
    return whole


def _bracketed_unless(plain: re.Pattern[str], text: str) -> str:
    return text if plain.fullmatch(text) else f"({text})"


def _braced(atoms: list[Atom], index: int, rules: list[Box]) -> Found | None:
    """TeX draws a term, the four tips of the brace under it, and then its label."""
    tips = atoms[index : index + 4]
    if atoms[index].text != BRACE_TIP or [tip.text for tip in tips] != [BRACE_TIP] * 4:
        return None
    brace = combined(tips, "", "", tips[0])
    term = list(
        takewhile(
            lambda atom: (
                brace.left - 1 < atom.left < brace.right and 0 < brace.bottom - atom.bottom < 4 * atom.size
            ),
            reversed(atoms[:index]),
        )
    )[::-1]
    label = _limit(brace, atoms[index + 4 : index + 60], "lowered")
    if not term or not label:
        return None
    rules[:] = [r for r in rules if not (brace.left < r[0] < brace.right and brace.top < r[1] < brace.bottom)]
    body, name = as_one(built(term, [], MAX_DEPTH)), _stacked(built(label, [], MAX_DEPTH))
    tex = f"\\underbrace{{{body.tex}}}_{{{name.tex}}}"
    whole = combined([body, name], f"{body.text} [{name.text}]", tex, body)
    return index - len(term), index + 4 + len(label), replace(whole, left=body.left, right=body.right)


def _limited(atoms: list[Atom], index: int) -> Found | None:
    """An operator with its limits, or a relation with its label, centred above and below it."""
    operator, start, end = atoms[index], index, index + 1
    if index and atoms[index - 1].text == "arg" and not _limit(operator, atoms[end : end + 40], "lowered"):
        start -= 1
        operator = replace(spelt(atoms[start:end]), tex=f"\\text{{arg {operator.text}}}")
    limits: dict[Shift, Atom] = {}
    if before := _limit(operator, atoms[max(0, start - 40) : start][::-1], "raised"):
        limits["raised"], start = _stacked(before[::-1]), start - len(before)
    sides: tuple[Shift, ...] = ("raised", "lowered", "raised")
    for side in sides:
        if side not in limits and (after := _limit(operator, atoms[end : end + 40], side)):
            limits[side], end = _stacked(after), end + len(after)
    if not limits:
        return None
    whole = attached(operator, limits)
    if operator.text in RELATIONS:
        whole.tex = operator.tex
        for side, label in limits.items():
            whole.tex = f"\\{'overset' if side == 'raised' else 'underset'}{{{label.tex}}}{{{whole.tex}}}"
    return start, end, whole


def _limit(operator: Atom, neighbours: list[Atom], side: Shift) -> list[Atom]:
    """As many of the neighbours as are small, on that side of the operator, and centred on it."""
    em = operator.size

    def distance(atom: Atom) -> float:
        return (operator.top - atom.bottom if side == "raised" else atom.top - operator.bottom) / em

    run = list(takewhile(lambda a: a.size < SCRIPT_SIZE * em and -0.15 < distance(a) < 2.6, neighbours))
    while run:
        middle = (min(atom.left for atom in run) + max(atom.right for atom in run)) / 2
        if abs(middle - operator.middle) < 0.17 * em and min(map(distance, run)) < 0.6:
            break
        run.pop()
    return run


def _stacked(atoms: list[Atom]) -> Atom:
    parts = [as_one(line) for line in lines(atoms)]
    return combined(parts, ", ".join(p.text for p in parts), ", ".join(p.tex for p in parts), parts[0])


def _bracketed(atoms: list[Atom], index: int) -> Found | None:
    """A tall bracket with what it holds: one line, a matrix, or cases."""
    opening = atoms[index]
    if opening.height < 1.5 * opening.size:
        return None
    slack = 0.3 * opening.size
    held: list[Atom] = []
    for atom in atoms[index + 1 :]:
        if not opening.top - slack < atom.axis < opening.bottom + slack or atom.left < opening.right - slack:
            break
        if atom.centred and atom.text in CLOSING and abs(atom.height - opening.height) < slack:
            whole = _enclosed(opening, held, atom) if held else None
            return (index, index + len(held) + 2, whole) if whole else None
        held.append(atom)
    return _cases(opening, held, index) if opening.text == "{" and held else None


def _enclosed(opening: Atom, held: list[Atom], closing: Atom) -> Atom | None:
    if len(lines(held)) == 1:
        if (
            held[0].size < SCRIPT_SIZE * opening.size
            and abs(held[0].axis - opening.axis) > 0.3 * opening.size
        ):
            return None  # The limits at which something is evaluated.
        body = as_one(held)
        text, tex = (
            opening.text + body.text + closing.text,
            f"\\left{opening.tex} {body.tex} \\right{closing.tex}",
        )
        return combined(
            [opening, body, closing], text, tex, replace(opening, size=max(opening.size, body.size))
        )
    name = _MATRICES.get(opening.text, "")
    body = _array(held, name)
    paired = OPENING.index(opening.text) == CLOSING.index(closing.text)
    text = opening.text + body.text + closing.text
    return combined([opening, body, closing], text, body.tex, opening, sure=paired and bool(name))


def _cases(brace: Atom, held: list[Atom], index: int) -> Found | None:
    """No bracket closes them, so they end where something stands to their right after the last row."""
    for count in range(1, len(held)):
        atom, before = held[count], held[:count]
        risen = atom.axis < brace.axis + 0.1 * brace.size and atom.left > max(a.right for a in before) - 1
        if risen and any(a.axis > brace.axis + 0.4 * brace.size for a in before[-3:]):
            held = before
            break
    if len(lines(held)) == 1:
        return None
    body = _array(held, "cases")
    return index, index + 1 + len(held), combined([brace, body], "{" + body.text + "}", body.tex, brace)


def _array(atoms: list[Atom], name: str) -> Atom:
    cells = [as_one(part) for line in lines(atoms) for part in segments(line, COLUMN_GAP)]
    rows = _grouped(cells, lambda cell: (cell.axis - 0.25 * cell.size, cell.axis + 0.25 * cell.size))
    columns = _grouped(cells, lambda cell: (cell.left, cell.right))
    if name == "cases":
        columns = [columns[0], [cell for column in columns[1:] for cell in column]]
    table = [
        [
            spelt(sorted(own, key=lambda cell: cell.left))
            if (own := [c for c in column if c in row])
            else None
            for column in columns
        ]
        for row in rows
    ]
    text = "; ".join(" ".join(cell.text for cell in row if cell) for row in table)
    tex = " \\\\ ".join(" & ".join(cell.tex if cell else "" for cell in row) for row in table)
    sizes = [max(cell.size for cell in row) for row in rows]
    sure = len(rows) > 1 and min(sizes) > 0.65 * max(sizes)
    return combined(cells, text, f"\\begin{{{name}}} {tex} \\end{{{name}}}", cells[0], sure=sure)


def _grouped(cells: list[Atom], extent: Callable[[Atom], tuple[float, float]]) -> list[list[Atom]]:
    """Cells whose extents overlap, in order."""
    groups: list[list[Atom]] = []
    reached = float("-inf")
    for cell in sorted(cells, key=extent):
        if extent(cell)[0] > reached:
            groups.append([])
        groups[-1].append(cell)
        reached = max(reached, extent(cell)[1])
    return groups
