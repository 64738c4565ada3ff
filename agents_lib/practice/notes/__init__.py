"""Questions with known keys, and flashcards, made from a course's notes with no model."""
