"""Whether a text sets questions, by its shape alone and so in any language."""

import re
from collections import defaultdict

from rag_lib.documents import Block

NUMBERED = re.compile(
    r"\W{0,2}(?P<word>[^\s\d.,:;]{1,12} ?)?(?P<number>\d{1,2}) ?(?:[.):](?!\d)|[、．）：题])"
)
OPTION = re.compile(r"(?:• )?\(?(?P<letter>[a-hA-H])[.)](?:\s|$)")
ASKS = re.compile(r"[?？؟]|_{3}")
SHORT_OPENING = 200  # Characters.


def is_mostly_questions(blocks: list[Block]) -> bool:
    asks = any(ASKS.search(block.text) or OPTION.match(block.text) for block in blocks)
    return asks and _share(blocks) >= 0.5


def may_be_questions(blocks: list[Block]) -> bool:
    """A looser test, which a list of answers passes too: it is numbered from its start to its end."""
    series: dict[str, list[int]] = defaultdict(list)  # Where each number stands, by the word before it.
    length = 0
    for block in blocks:
        label = NUMBERED.match(block.text)
        if label and (label["word"] or block.kind != "heading"):
            places = series[(label["word"] or "").strip()]
            places += [length] * (int(label["number"]) == len(places) + 1)
        length += len(block.text)
    throughout = any(
        len(at) > 1 and at[0] < SHORT_OPENING and at[-1] > 0.25 * length for at in series.values()
    )
    return throughout or _share(blocks) >= 0.35


def _share(blocks: list[Block]) -> float:
    """Of the running text, what is questions and their options."""
    asked, whole, after_question = 0, 0, False
    for block in blocks:
        text = block.text
        if block.kind == "heading" and not ASKS.search(text):
            after_question = False  # The short lines of the next slide are no options.
            continue
        whole += len(text)
        is_question = bool(NUMBERED.match(text) or ASKS.search(text[-40:]))
        after_question = is_question or (after_question and len(text) < 60)
        asked += len(text) * bool(after_question or OPTION.match(text))
    return asked / max(1, whole)
