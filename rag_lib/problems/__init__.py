"""Assignments and exams cut into single problems, each with its parts, its solution and its place."""

from rag_lib.problems.cutting import SheetProblem, cut
from rag_lib.problems.naming import assignment_name
from rag_lib.problems.pairing import solutions_for
from rag_lib.problems.parts import Part, Piece, Span, spans_of
from rag_lib.problems.pictures import linked_pictures
from rag_lib.problems.regions import Region, regions

__all__ = [
    "Part",
    "Piece",
    "Region",
    "SheetProblem",
    "Span",
    "assignment_name",
    "cut",
    "linked_pictures",
    "regions",
    "solutions_for",
    "spans_of",
]
