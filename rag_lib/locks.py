"""Who may see what: solutions and exams are withheld until a rule releases them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fnmatch import fnmatchcase
from unicodedata import normalize

from rag_lib.documents import Document


@dataclass(frozen=True)
class Rule:
    """A lock holds for every file that matches its pattern, now or later. A release holds only for `paths`.

    Those are the files that it named when it was given, each with whether it then held solutions. So it
    never opens next year's exam, nor a sheet into which the answers have since been written.
    """

    pattern: str
    locked: bool
    paths: dict[str, bool] = field(default_factory=dict)
    starts: datetime | None = None

    def is_still_to_come(self, now: datetime) -> bool:
        return self.starts is not None and now < self.starts

    def covers(self, document: Document) -> bool:
        paths = (document.path, *document.copies)
        if self.locked:
            return any(matches(self.pattern, path) for path in paths)
        return any(
            self.paths[path] or not document.metadata.is_solution for path in paths if path in self.paths
        )


def matches(pattern: str, path: str) -> bool:
    """Whether a path, a file or folder name, or a wildcard names this file, in any letter case.

    One that starts with "/" is a single file's exact path, with no wildcards.
    """
    if pattern.startswith("/"):
        return pattern[1:] == path
    pattern = normalize("NFC", pattern).replace("\\", "/").removeprefix("./").rstrip("/").casefold()
    parts = normalize("NFC", path).casefold().split("/")
    names = [*parts, *("/".join(parts[:depth]) for depth in range(2, len(parts) + 1))]
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)


def is_locked(document: Document, rules: Sequence[Rule], now: datetime) -> bool:
    """The latest rule on any copy decides. A release from a date keeps the document locked until then."""
    if rules and (rule := deciding_rule(document, rules)):
        return rule.locked or rule.is_still_to_come(now)
    return document.metadata.locked_by_default


def deciding_rule(document: Document, rules: Sequence[Rule]) -> Rule | None:
    return next((rule for rule in reversed(rules) if rule.covers(document)), None)
