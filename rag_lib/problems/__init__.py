"""Assignments and exams cut into single problems, each with its parts, its solution and its place."""

from rag_lib.problems.cutting import Part, SheetProblem, cut
from rag_lib.problems.pairing import solutions_for
from rag_lib.problems.regions import Region, regions

__all__ = ["Part", "Region", "SheetProblem", "cut", "regions", "solutions_for"]
