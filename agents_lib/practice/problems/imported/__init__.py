"""The question files of learning platforms, read as the problems of a bank."""

from agents_lib.practice.problems.imported.importing import read_any_bank

__all__ = ["read_any_bank"]
