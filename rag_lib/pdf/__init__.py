"""A stored PDF's pages as pictures, and the copy that a student may download."""
