"""Checks a student's working step by step. It has no key, and says nothing that the student did not write."""

from agents_lib.practice.marking.working.checking import Checked, Step, check_working

__all__ = ["Checked", "Step", "check_working"]
