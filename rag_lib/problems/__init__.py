"""Assignments and exams cut into single problems, each with its parts, its solution and its place."""

from rag_lib.problems.cutting import Part, SheetProblem, Span, asks_something, cut
from rag_lib.problems.naming import assignment_name
from rag_lib.problems.pairing import solutions_for
from rag_lib.problems.pictures import linked_pictures
from rag_lib.problems.regions import Region, regions

__all__ = [
    "Part",
    "Region",
    "SheetProblem",
    "Span",
    "asks_something",
    "assignment_name",
    "cut",
    "linked_pictures",
    "regions",
    "solutions_for",
]
