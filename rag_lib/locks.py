"""Who may see what: solutions and exams are withheld until a rule releases them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from unicodedata import normalize

from rag_lib.documents import Document


@dataclass(frozen=True)
class Rule:
    """`paths` are the files that a release named when it was given, so that it never opens a later one.

    A lock has none, and holds for every file that matches its pattern, now or later.
    """

    pattern: str
    locked: bool
    paths: frozenset[str] = frozenset()
    starts: datetime | None = None

    def covers(self, path: str) -> bool:
        return matches(self.pattern, path) if self.locked else path in self.paths


def matches(pattern: str, path: str) -> bool:
    """Whether a path, a file or folder name, or a wildcard names this file, in any letter case."""
    pattern = normalize("NFC", pattern).replace("\\", "/").removeprefix("./").rstrip("/").casefold()
    parts = normalize("NFC", path).casefold().split("/")
    names = [*parts, *("/".join(parts[:depth]) for depth in range(2, len(parts) + 1))]
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)


def is_locked(document: Document, rules: Sequence[Rule], now: datetime) -> bool:
    """The latest rule on any copy decides. A release from a date keeps the document locked until then."""
    for rule in reversed(rules):
        if any(map(rule.covers, (document.path, *document.copies))):
            return rule.locked or (rule.starts is not None and now < rule.starts)
    return document.metadata.locked_by_default
