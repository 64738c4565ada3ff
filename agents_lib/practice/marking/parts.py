"""Answers in parts: `(a) 1800 Hz (b) 100 Hz`, or one part to a line."""

import re
from string import ascii_lowercase

_LABEL = re.compile(r"(?<![^\s,;])(?:part )?(?:\(([a-h]|i{1,3}|iv)\)|([a-h]|i{1,3}|iv)[):])", re.I)
_SERIES = (list(ascii_lowercase), ["i", "ii", "iii", "iv"])


def labelled_parts(text: str) -> list[str]:
    """In the order of their labels, if the text opens with a label and has a run of two or more."""
    labels = [
        found
        for found in _LABEL.finditer(text)
        if text.count("(", 0, found.start()) <= text.count(")", 0, found.start())
    ]
    names = [found[found.lastindex or 0].lower() for found in labels]
    if len(labels) < 2 or labels[0].start() or not any(sorted(names) == s[: len(names)] for s in _SERIES):
        return []
    ends = [*(found.start() for found in labels[1:]), len(text)]
    parts = [
        re.sub(r"(?:[,;]| and)$", "", text[found.end() : end].strip()).strip()
        for found, end in zip(labels, ends, strict=True)
    ]
    return [part for _, part in sorted(zip(names, parts, strict=True))] if all(parts) else []
