"""Who may see a Moodle section or activity, and when."""

import json
from datetime import UTC, datetime
from typing import Any
from xml.etree.ElementTree import Element

from rag_lib.exports.members import most_open, text, within
from rag_lib.storing.manifest import Listing

NULL = "$@NULL@$"
HIDDEN = Listing(hidden="it is hidden in Moodle")
_RESTRICTED = Listing(hidden="Moodle shows it only to some students, or after other work")


def access(element: Element) -> Listing:
    """From an activity's `module.xml`, or from a `section.xml`."""
    shown = "0" not in (text(element, "visible"), text(element, "visibleoncoursepage"))
    rules = text(element, "availability") or text(element, "availabilityjson")
    try:
        allowed = _condition(json.loads(rules)) if rules not in ("", NULL, "null") else Listing()
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError, RecursionError):
        allowed = _RESTRICTED
    dated = Listing(opens=moment(element, "availablefrom"), closes=moment(element, "availableuntil"))
    return within(Listing() if shown else HIDDEN, allowed, dated)


def moment(element: Element, name: str) -> datetime | None:
    seconds = text(element, name)
    return datetime.fromtimestamp(int(seconds[:11]), UTC) if seconds.isdecimal() and int(seconds) else None


def _condition(rule: dict[str, Any], *, negated: bool = False) -> Listing:
    if rule.get("type") == "date":
        when = datetime.fromtimestamp(rule["t"], UTC)
        return Listing(opens=when) if (rule["d"] == ">=") != negated else Listing(closes=when)
    if "op" not in rule:
        return _RESTRICTED
    negated ^= rule["op"].startswith("!")
    parts = [_condition(each, negated=negated) for each in rule["c"]]
    if rule["op"].endswith("&") != negated or not parts:
        return within(Listing(), *parts)
    return most_open(parts)
