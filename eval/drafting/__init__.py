"""Question sets for a course that has none. Each question has its place and key, and says what it was drafted from."""

from eval.drafting.drafts import draft_questions

__all__ = ["draft_questions"]
