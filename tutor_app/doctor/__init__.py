"""Checks of a set-up. Each says what it found and, if that is wrong, how to mend it."""
