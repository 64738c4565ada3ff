"""Whether a message says yes or no to a question. In doubt it says neither, and nothing is done."""

import re
from typing import Literal, NamedTuple

YES = (
    r"y[.!]?$|ye+s+|yeah?|ye[pa]|yup|approved?|i approve|confirm(?:ed)?|"
    r"i confirm|accept(?:ed)?|i accept|go ahead"
)
# These also open a change of subject, as in "ok, what is a pole?", so they count only on their own.
MILD_YES = (
    r"ok(?:ay)?|k|sure|fine|alright|all right|great|perfect|good|absolutely|definitely|of course|agreed?|"
    r"correct|deal|please do|do it|do that|go for it|let'?s do (?:it|that|this)|let'?s go|lgtm|👍|"
    r"(?:(?:that|this|it|the plan|plan) )?(?:looks|sounds|is) (?:good|great|fine|perfect|right|ok(?:ay)?)|"
    r"that'?s (?:fine|good|great|perfect|right|ok(?:ay)?)|(?:(?:that|this|it) )?works|i'?ll take it|"
    r"oui|s[ií]|ja|sim|نعم"
)
NO = (
    r"n[.!]?$|(?:(?:oh|wait|hm+|um+),? )*no+|nope|nah|decline|i decline|reject|never ?mind|nvm|"
    r"not now|not yet|no need|forget (?:it|that)|"
    r"(?:i )?(?:don'?t|do not)(?: (?:do|want|book|send|save|cancel|move|ask) (?:it|that|this|them))?(?!\s\w)|"
    r"leave it|scrap (?:it|that)|stop|abort|maybe later|i changed my mind|non|nein|não|لا"
)
POLITE = r"please|pls|plz|thanks|thank you|thx|ty|cheers|for me|then|actually|sorry"
ACTION = (
    r"(book|cancel|move|send|save|keep|use|ask|e-?mail|mail)"
    r"(?: (?:it|that|this|them|staff|me)(?: one| plan)?)?"
)
PHRASE = re.compile(
    rf"[\s,.!;:-]*(?:(?P<no>{NO})|(?P<yes>{YES})|(?P<mild>{MILD_YES})|(?P<polite>{POLITE})|"
    rf"(?P<action>{ACTION})(?=\s*(?:$|[,.!;]|{POLITE})))(?![\w'])",
    re.IGNORECASE,
)
CONDITION = re.compile(r"\b(?:but|if|unless|except|only|instead|wait|first|before|not)\b|^\W*\?", re.I)


class Consent(NamedTuple):
    verdict: Literal["approve", "decline"] | None
    rest: str


def read_consent(message: str, question: str = "") -> Consent:
    """The yes or no that opens `message`, and what follows it. `question` tells what "cancel it" means."""
    text, position, said = message.replace("’", "'"), 0, set()
    while phrase := PHRASE.match(text, position):
        said.add(_meaning(phrase["action"], question) if phrase["action"] else phrase.lastgroup)
        position = phrase.end()
    rest = re.sub(r"^[\s,.!;:-]*(?:(?:and|also|now)\b\s*)*", "", text[position:], flags=re.IGNORECASE)
    if "unclear" in said or {"yes", "no"} <= said:
        return Consent(None, message)
    if "no" in said and (not rest or not text[position].isspace() or "polite" in said):
        return Consent("decline", rest)
    if ("yes" in said and not CONDITION.search(rest)) or ("mild" in said and not rest):
        return Consent("approve", rest)
    return Consent(None, message)


def _meaning(action: str, question: str) -> str:
    """Repeating the question's own verb is a yes. A bare "cancel" to "Cancel it?" could be either."""
    verb, *rest = action.lower().split()
    asked = question.lower()
    if verb in asked:
        return "unclear" if verb == "cancel" and not rest else "yes"
    return "no" if verb == "cancel" or (verb == "keep" and "cancel" in asked) else "unclear"
