"""A course's words and vectors, loaded for search, and the filters that narrow it."""
