"""Matrices and vectors that are written out, and arithmetic on them, entry by entry."""

import re
from collections.abc import Callable, Iterable
from functools import reduce

from agents_lib.practice.marking.brackets import split_outside_brackets, unwrap
from agents_lib.practice.marking.tree import Expression, apply
from agents_lib.practice.marking.verdict import UnreadableError

MAX_SIZE = 4
MAX_FACTORS = 3
_UNREADABLE = "I cannot read its matrices."

Matrix = list[list[Expression]]
Read = Callable[[str], Expression]


def has_matrix(text: str) -> bool:
    return bool(re.search(r"\[[^\[\]]*(?:[,;]|\d -?\d)", text)) or (
        unwrap(text)[0] == "()" and bool(_rows(text))
    )


def read_matrix(text: str, read: Read) -> Matrix:
    """A sum of products of matrices and numbers. A number is a matrix of one entry."""
    parts = split_outside_brackets(text, r"(?<=[\])T\d]) ?[-+]")
    result = _product(parts[0], read)
    for sign, part in zip(parts[1::2], parts[2::2], strict=True):
        other = _product(part, read)
        if shape(result) != shape(other):
            raise UnreadableError("Its matrices differ in size.")
        result = [
            [apply(sign, *pair) for pair in zip(*rows, strict=True)]
            for rows in zip(result, other, strict=True)
        ]
    return result


def shape(matrix: Matrix) -> tuple[int, int]:
    return len(matrix), len(matrix[0])


def _product(text: str, read: Read) -> Matrix:
    if not has_matrix(text):
        return [[read({"": "1", "-": "-1"}.get(text, text))]]
    marked = re.sub(r"(?<=[\])\dT-])(?<!det) ?(?=\[|det)", "*", text)
    factors = [each.replace("*[", "[") for each in split_outside_brackets(marked, r"\*")[::2]]
    if sum(map(has_matrix, factors)) > MAX_FACTORS:
        raise UnreadableError(_UNREADABLE)
    return reduce(_times, (_factor(each, read) for each in factors))


def _factor(text: str, read: Read) -> Matrix:
    if not has_matrix(text):
        return _product(text, read)
    if text.startswith("det"):
        return [[_determinant(_factor(text[3:].strip(), read), read)]]
    if raised := re.fullmatch(r"(.+)(?:\^[({]?(T|-1|2)[)}]?|')", text):
        base = _factor(raised[1], read)
        if raised[2] == "2" and "^" not in raised[1]:
            return _times(base, base)
        if raised[2] == "-1" and "^" not in raised[1]:
            return _inverse(base, read)
        if raised[2] in ("T", None):
            return _transposed(base)
    if rows := _rows(text):
        if len({*map(len, rows)}) > 1 or max(len(rows), len(rows[0])) > (MAX_SIZE if rows[1:] else 24):
            raise UnreadableError(_UNREADABLE)
        return [[read(entry) for entry in row] for row in rows]
    brackets, inside = unwrap(text)
    if brackets == "()" and _rows(inside):
        return _factor(inside, read)
    raise UnreadableError(_UNREADABLE)


def _rows(text: str) -> list[list[str]]:
    brackets, inside = unwrap(text)
    if brackets not in ("[]", "()"):
        return []
    if inside.startswith("[") and brackets == "[]":
        rows = re.findall(r"\[([^\[\]]*)\]", inside)
    else:
        rows = split_outside_brackets(inside, ";")[::2]
    spaced = brackets == "[]" and "," not in "".join(rows)
    entries = [
        split_outside_brackets(row.strip(), r"(?<![-+*/]) (?![-+*/] )" if spaced else ",")[::2]
        for row in rows
    ]
    return entries if sum(map(len, entries)) > 1 else []


def _times(left: Matrix, right: Matrix) -> Matrix:
    if shape(right) == (1, 1):
        left, right = right, left
    if shape(left) == (1, 1):
        return [[apply("*", left[0][0], entry) for entry in row] for row in right]
    if len(right) == 1:  # A vector is written as a row, whichever way it stands.
        right = _transposed(right)
    if len(left[0]) != len(right):
        raise UnreadableError("Its matrices differ in size.")
    return [
        [_sum(apply("*", *pair) for pair in zip(row, column, strict=True)) for column in _transposed(right)]
        for row in left
    ]


def _determinant(matrix: Matrix, read: Read) -> Expression:
    if not matrix:
        return read("1")
    if len(matrix) != len(matrix[0]):
        raise UnreadableError("Only a square matrix has a determinant.")
    return _sum(apply("*", entry, _cofactor(matrix, 0, place, read)) for place, entry in enumerate(matrix[0]))


def _cofactor(matrix: Matrix, row: int, column: int, read: Read) -> Expression:
    minor = _determinant(
        [each[:column] + each[column + 1 :] for each in matrix[:row] + matrix[row + 1 :]], read
    )
    return apply("negate", minor) if (row + column) % 2 else minor


def _inverse(matrix: Matrix, read: Read) -> Matrix:
    determinant, places = _determinant(matrix, read), range(len(matrix))
    return [[apply("/", _cofactor(matrix, j, i, read), determinant) for j in places] for i in places]


def _transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def _sum(terms: Iterable[Expression]) -> Expression:
    return reduce(lambda left, right: apply("+", left, right), terms)
