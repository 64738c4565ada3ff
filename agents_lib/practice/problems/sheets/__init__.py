"""The problems of a course's own assignments and exams, and the schemes that its solutions give."""

from agents_lib.practice.problems.sheets.sheet import posed_on_sheets

__all__ = ["posed_on_sheets"]
