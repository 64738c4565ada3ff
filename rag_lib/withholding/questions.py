"""Whether a text sets questions, by its shape alone and so in any language."""

import re
from itertools import accumulate

from rag_lib.documents import Block

NUMBERED = re.compile(r"\W{0,2}(?:[^\s\d.,:;]{1,12} ?)?\d{1,2} ?(?:[.):](?!\d)|[、．）：题])")
OPTION = re.compile(r"(?:• )?\(?(?P<letter>[a-hA-H])[.)](?:\s|$)")
ASKS = re.compile(r"[?？؟]|_{3}")
SHORT_OPENING = 200  # Characters.


def is_mostly_questions(blocks: list[Block]) -> bool:
    asks = any(ASKS.search(block.text) or OPTION.match(block.text) for block in blocks)
    return asks and _share(blocks) >= 0.5


def may_be_questions(blocks: list[Block]) -> bool:
    """A looser test, which a list of answers passes too: it is numbered from its start to its end."""
    starts = [0, *accumulate(len(block.text) for block in blocks)]
    numbered = [
        start
        for start, block in zip(starts, blocks, strict=False)
        if NUMBERED.match(block.text) and (block.kind != "heading" or block.text[0].isalpha())
    ]
    throughout = len(numbered) > 1 and numbered[0] < SHORT_OPENING and numbered[-1] > 0.4 * starts[-1]
    return throughout or _share(blocks) >= 0.35


def _share(blocks: list[Block]) -> float:
    """Of the running text, what is questions and their options."""
    body = [block.text for block in blocks if block.kind != "heading" or ASKS.search(block.text)]
    asked, after_question = 0, False
    for text in body:
        is_question = bool(NUMBERED.match(text) or ASKS.search(text[-40:]))
        after_question = is_question or (after_question and len(text) < 60)
        asked += len(text) * bool(after_question or OPTION.match(text))
    return asked / max(1, sum(map(len, body)))
