"""Put the steps in order. A list is taken for steps only if it is numbered and said to be a procedure."""

import re
from collections.abc import Iterator
from itertools import permutations
from random import Random

from agents_lib.practice.notes.asking import OPTIONS, question, setting
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.statements import Statement
from agents_lib.practice.notes.wording import masked, points_elsewhere, quoted, words_in
from rag_lib.text.words import ENUMERATOR

FEWEST, MOST, LONGEST_STEP = 3, 6, 30
LABELS = "PQRSTU"  # Apart from the options' letters, and from the notes' own numbers.
_PROCEDURE = re.compile(
    r"\b(steps?|stages|phases|algorithm|procedure|recipe|protocol|workflow|in (this )?order|how to|"
    r"to (find|compute|calculate|solve|design|obtain|make|build|perform)\b.*\b(we|you))\b",
    re.IGNORECASE,
)
_UNORDERED = re.compile(
    r"\b(any order|properties|assumptions|conditions|reasons|advantages|ways|types|options)\b", re.IGNORECASE
)


def step_questions(statements: list[Statement]) -> Iterator[Made]:
    for lead, steps in _numbered_lists(statements):
        said = f"{steps[0].heading} {lead.text if lead else ''}"
        if not _PROCEDURE.search(said) or _UNORDERED.search(said):
            continue
        texts = [
            re.sub(r"^(First|Then|Next|Finally|Now),? ", "", " ".join([each.text, *each.formulas])).rstrip(
                ";:,. "
            )
            for each in steps
        ]
        if any(
            not 0 < words_in(each) <= LONGEST_STEP
            or re.search(
                r"(?i)\bsteps? \d|\?|\[formula|^(assume|consider|note|suppose)\b|\d{3}", masked(each)
            )
            for each in texts
        ):
            continue
        random = Random(texts[0])
        orders = list(permutations(LABELS[: len(steps)]))[
            1:
        ]  # The order in which they are shown is never right.
        right = random.choice(orders)
        # One of the wrong ones begins as the right one does, so knowing the first step is not enough.
        wrong = sorted(random.sample(orders, len(orders)), key=lambda each: each[0] != right[0])
        wrong = [each for each in wrong if each != right]
        wrong = [wrong[0], *wrong[:0:-1]][: OPTIONS - 1]
        opening = lead.text if lead and not (points_elsewhere(lead.text) or lead.formulas) else ""
        shown = [f"• {label}: {texts[right.index(label)]}" for label in LABELS[: len(steps)]]
        if title := setting(steps[0]) or opening:
            stem = title * (title != opening) + quoted("\n".join(filter(None, [opening, *shown])))
            listed = "\n".join(
                filter(
                    None, [opening, *(f"• {label}: {text}" for label, text in zip(right, texts, strict=True))]
                )
            )
            options = [(", ".join(each), steps[0]) for each in wrong]
            yield question(
                "steps",
                texts[0],
                steps[0],
                f"Put the steps in order.\n\n{stem}",
                ", ".join(right),
                options,
                listed,
            )


def _numbered_lists(statements: list[Statement]) -> Iterator[tuple[Statement | None, list[Statement]]]:
    """Each with the statement before it."""
    lists: list[list[Statement]] = []
    for each in statements:
        number = ENUMERATOR.match(each.block.text) if each.opens_paragraph else None
        value = number[1].strip("(.)") if number else ""
        if value == "1":
            lists.append([each])
        elif lists and value == str(len(lists[-1]) + 1) and each.headings == lists[-1][0].headings:
            lists[-1].append(each)
    return ((steps[0].before, steps) for steps in lists if FEWEST <= len(steps) <= MOST)
