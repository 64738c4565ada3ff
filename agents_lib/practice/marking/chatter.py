"""The words that people type around an answer: "hmm, 14 I guess"."""

import re

_NOISE = r"hm+|um+|uh+m*|erm+|ugh+|oops|lol|lmao|haha+|tbh"
# These are also words of some subject ("wait time", "OH group"), so they count only before a comma or a verb.
_WORDS = r"oh|ah|wait|well|sorry|ok(?:ay)?"
OPENING = (
    rf"(?:(?:{_NOISE}|actually|honestly)[\s,.!]+|(?:{_WORDS})(?:[,.!]+ *| (?=(?:{_WORDS}|{_NOISE}|"
    r"no|so|i|i'?m|it'?s|it is|is|can|actually|wh(?:at|en|ere|y)'?s?|how)\b)))"
)
CLOSING = (
    r"[\s,.]+(?:lol|lmao|haha+|tbh|please|pl[sz]|thanks|thx|maybe|probably|final answer|"
    r"i (?:think|guess|believe|hope)|(?:but )?(?:i'?m )?not (?:too |really )?sure(?: tho(?:ugh)?)?)"
)
_AROUND = re.compile(rf"^(?:{OPENING})+(?=\S)|(?<=[^\s,.])(?:{CLOSING})+[.!?]*$", re.IGNORECASE)


def without_chatter(text: str) -> str:
    return _AROUND.sub("", " ".join(text.split()))
