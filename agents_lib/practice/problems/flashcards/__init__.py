"""Flashcards: the student turns each over and grades it, and FSRS says when it is next due."""
