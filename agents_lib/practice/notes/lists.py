"""Complete the list. Only a list that is closed can be asked about: a definition's, or one that is counted."""

import re
from collections.abc import Iterator

from agents_lib.practice.notes.asking import FEWEST_WRONG, question, rivalling, roots, setting
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.statements import ITEM, Statement
from agents_lib.practice.notes.wording import GAP, capitalised, quoted, stands_alone, unlinked, words_in

FEWEST, MOST, LONGEST_ITEM = 3, 7, 22
ALIKE = 0.5
_COUNTS = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven"}


def is_closed(lead: Statement) -> bool:
    size = len(lead.items)
    if not FEWEST <= size <= MOST or lead.role in ("aside", "example"):
        return False
    is_counted = re.search(
        rf"\b({_COUNTS[size]}|{size}) ([a-z-]+ ){{0,2}}[a-z]+s\b", lead.prose, re.IGNORECASE
    )
    is_defining = lead.role == "definition" and not lead.place
    are_short = all(
        0 < words_in(each.text) <= LONGEST_ITEM and not (each.formulas or re.search(r"\d{3}|\?", each.text))
        for each in lead.items
    )
    return bool(is_counted or is_defining) and are_short and stands_alone(unlinked(lead.text), personal=True)


def list_questions(lead: Statement, closed: list[Statement]) -> Iterator[Made]:
    """One item of a short list is asked for, and two of a long one. The wrong ones are from other lists."""
    own = [roots(each.text) for each in lead.items]
    others = sorted(closed, key=lambda other: abs((other.lecture or 0) - (lead.lecture or 0)))
    foreign = [
        item
        for other in others
        for item in other.items
        if (its := roots(item.text)) and all(len(its & each) <= ALIKE * len(its) for each in own)
    ]
    # An item that other lists have too says least about this one.
    telling = sorted(
        lead.items,
        key=lambda item: (
            sum(roots(item.text) == roots(each.text) for other in others for each in other.items),
            len(item.text),
        ),
    )
    for item in telling[: len(own) // 2]:
        size = words_in(item.text)
        wrong = [
            each
            for each in foreign
            if 0.4 < words_in(each.text) / size < 2.5 and _grammar(each) == _grammar(item)
        ]
        if len(wrong) >= FEWEST_WRONG:
            lines = [
                unlinked(lead.text),
                *(ITEM + (GAP if each is item else each.text) for each in lead.items),
            ]
            asks = f"Which completes the list?\n\n{setting(lead, [item.text])}" + quoted("\n".join(lines))
            options = [(_option(each), each) for each in wrong]
            echoing = rivalling(" ".join(lines), item.text, options)
            yield question(
                "list", lead.text, lead, asks, _option(item), echoing or options, doubt=0.2 * (not echoing)
            )


def _grammar(item: Statement) -> str:
    """Of its first word, where that shows: "to", or "-ing"."""
    found = re.match(r"(?i)(to|when|if) |\w{3,}(ing) ", item.text)
    return (found[1] or found[2]).lower() if found else ""


def _option(item: Statement) -> str:
    return capitalised(item.text.rstrip(";.,"))
