"""Formulas of logic, and of sets, compared by their truth tables."""

import re
from collections.abc import Callable
from functools import cache
from itertools import product

from lark import Lark, LarkError, Token, Tree

from agents_lib.practice.marking.verdict import Mark, correct, incorrect, unsure

MAX_LETTERS = 6
MAX_CONNECTIVES = 40
_GRAMMAR = r"""
    ?whole: either | either _IMPLIES whole -> implies | either _IFF whole -> iff
    ?either: both | either _OR both -> any | either _XOR both -> xor
    ?both: single | both _AND single -> all
    ?single: atom | _NOT single -> not
    ?atom: LETTER | "(" whole ")" | atom ("'" | "^c") -> not

    _IFF.3: /<->|[↔⇔]|\biff\b|[lL]eftrightarrow/i
    _IMPLIES.2: /->|>=|[→⇒]|\b(implies|to)\b|rightarrow/i
    _XOR.2: /⊕|\b(xor|oplus)\b/i
    _OR.2: /\|\|?|[∨∪]|\b(or|vee)\b/i
    _AND.2: /&&?|[∧∩]|\b(and|wedge|cap)\b/i
    _NOT.2: /[¬~!]|\b(not|neg|lnot)\b/i
    LETTER: /[A-Za-z]\b/
    %ignore " "
"""
_CONNECTIVES: dict[str, Callable[..., bool]] = {
    "implies": lambda p, q: q or not p,
    "iff": lambda p, q: p == q,
    "xor": lambda p, q: p != q,
    "any": lambda p, q: p or q,
    "all": lambda p, q: p and q,
    "not": lambda p: not p,
}
_LIST = re.compile(r"\w(?: (and|or|&) \w)+")
_COMPARISON = re.compile(r"\w ?>= ?\w")

Formula = Tree[Token] | Token


def mark_logic(key: str, answer: str) -> Mark | None:
    """None unless both are formulas of logic. "A and C" is more likely a list."""
    wanted, given = _read(key), _read(answer)
    if wanted is None or given is None or not isinstance(wanted, Tree) or _COMPARISON.fullmatch(key):
        return None
    lists = [_LIST.fullmatch(key), _LIST.fullmatch(answer)]
    if lists[0] and (len(answer) == 1 or (lists[1] and (lists[0][1] == "or") == (lists[1][1] == "or"))):
        return None
    letters = sorted(_letters(wanted) | _letters(given))
    if len(letters) > MAX_LETTERS:
        return unsure("It has more letters than I can compare.")
    rows = (dict(zip(letters, row, strict=True)) for row in product((False, True), repeat=len(letters)))
    if all(_truth(wanted, row) == _truth(given, row) for row in rows):
        return correct("It is true in the same cases as the key.")
    if _letters(given) - _letters(wanted):
        return unsure("It uses a symbol that the key does not.")
    if all(lists):
        return unsure('It has "and" for "or", or the reverse, which may matter.')
    return incorrect("It is not true in the same cases as the key.")


def _read(text: str) -> Formula | None:
    try:
        formula = _parser().parse(text)
    except LarkError:
        return None
    return (
        None
        if isinstance(formula, Tree) and len(list(formula.iter_subtrees())) > MAX_CONNECTIVES
        else formula
    )


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="whole", parser="lalr")


def _letters(formula: Formula) -> set[str]:
    return set().union(*map(_letters, formula.children)) if isinstance(formula, Tree) else {formula.upper()}


def _truth(formula: Formula, row: dict[str, bool]) -> bool:
    if isinstance(formula, Tree):
        return _CONNECTIVES[formula.data](*(_truth(child, row) for child in formula.children))
    return row[formula.upper()]
