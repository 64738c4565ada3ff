"""Formulas rebuilt from a page's own glyphs and rules. What is not understood is marked, and never guessed."""
