"""Marks answers to the open problem, records the attempts, and lets the student compare where it cannot."""
