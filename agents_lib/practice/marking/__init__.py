"""Marks an answer against a key. The answer is parsed, never run, and the work on it is bounded."""

from agents_lib.practice.marking.answers import mark
from agents_lib.practice.marking.verdict import Mark, Verdict

__all__ = ["Mark", "Verdict", "mark"]
