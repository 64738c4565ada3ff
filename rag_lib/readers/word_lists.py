"""The labels that Word prints before list items. The file has only the rules that make them."""

import re

from rag_lib.readers.package import Element
from rag_lib.readers.runs import counted


class Lists:
    """Counts a document's numbered paragraphs, which are met in order."""

    def __init__(self, numbering: list[Element]) -> None:
        self._instances = {each.get("numId"): each for root in numbering for each in root.iter("num")}
        self._kinds = {
            each.get("abstractNumId"): each for root in numbering for each in root.iter("abstractNum")
        }
        self._counts: dict[str, dict[int, int]] = {}  # For each kind of list, by level.
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, level: int) -> str:
        instance = self._instances.get(list_id)
        kind = _value(instance, "abstractNumId")

        def setting(name: str, at: int = level) -> str:
            path = f"lvl[@ilvl='{at}']/{name}"
            return _value(instance, f"lvlOverride/{path}") or _value(self._kinds.get(kind), path)

        if setting("numFmt") in ("", "bullet", "none"):
            return "•" if setting("numFmt") == "bullet" and setting("lvlText").strip() else ""
        counts = {at: count for at, count in self._counts.get(kind, {}).items() if at <= level}
        counts[level] = counts[level] + 1 if level in counts else int(setting("start") or 1)
        restart = _value(instance, f"lvlOverride[@ilvl='{level}']/startOverride")
        if restart and (list_id, level) not in self._begun:
            counts[level] = int(restart)
        self._counts[kind] = counts
        self._begun.add((list_id, level))

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            return counted(counts.get(at, int(setting("start", at) or 1)), setting("numFmt", at))

        return re.sub(r"%(\d)", number, setting("lvlText"))


def _value(element: Element | None, path: str) -> str:
    found = None if element is None else element.find(path)
    return "" if found is None else found.get("val", "")
