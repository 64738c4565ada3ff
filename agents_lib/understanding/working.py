"""Whether a message holds working to be checked. Equations are a closed form, so a pattern finds them."""

import re

from agents_lib.understanding.families import Guess
from agents_lib.understanding.references import problem_in
from agents_lib.understanding.situation import Situation

_RELATION = re.compile(r"[<>=≈≤≥]+|\bequals\b")
_CALCULATION = re.compile(
    r"[\d)\]] ?(?:[-+*/^×÷·]|\bx\b|times|plus|minus|% of) ?[-\d(\[]|[-+*/^²][^=]{0,60}=.{0,60}\w ?[-+*/^²]"
    r"|\b(?:det|derivative|integral|sum|sqrt|ln|log|d/d\w)\b[^=]{0,60}=|\\frac"
)
_NAMES_WORKING = re.compile(
    r"\b(?:check|verify|look (?:at|over)|go (?:over|through)|mistake in|wrong (?:with|in))\b[^.?!:=]{0,20}"
    r"\b(?:my|this|these) (?:work(?:ings?)?|steps?|algebra|calc\w*|maths?|arithmetic|reasoning|derivation)\b",
    re.IGNORECASE,
)
_ASKS_WHAT_IS_WRONG = re.compile(
    r"\b(?:why|where|which|what)\b[^.?!=]{0,30}\b(?:wrong|mistake|error|slip)\b", re.IGNORECASE
)
_ASKS_IF_RIGHT = re.compile(
    r"\b(?:(?:is|are|was|does) (?:that|this|it|these|my \w+)(?: look| all| seem)?|am i|did i (?:do|get) \w+)"
    r" (?:right|correct\w*|wrong|ok(?:ay)?)\b|\b(?:right|correct) ?\?|\b(?:go|going|went|gone) wrong\b"
    r"|\b(?:my|the|a) (?:mistake|error)\b|\b(?:you|u|pls|please) check\b|^check\b",
    re.IGNORECASE,
)


_DEDUCES = re.compile(
    r"\b(?:so|therefore|hence)\b|[-=]>|[⇒→]|^(?:(?![a-z]{4})[^=])*(?:=(?:(?![a-z]{4})[^=])*){3,}$"
)
_REQUESTS = re.compile(
    r"\?|\b(?:find|why|how|what|show|prove|explain|help|hint|determine|compute)\b", re.IGNORECASE
)


def is_working(text: str, guess: Guess, situation: Situation) -> bool:
    """While a problem is open, working is an answer to it, unless the student asks about the steps."""
    if situation.open == "exam" or guess.family in ("distress", "staff"):
        return False
    relations = len(_RELATION.findall(text))
    has_steps = relations > 1 or bool(relations and _CALCULATION.search(text))
    if named := _NAMES_WORKING.search(text):
        stands_apart = not (situation.open or problem_in(text).number)
        return has_steps or (stands_apart and bool(re.search(r"[\d=]|: \S", text[named.end() :])))
    if relations > 1 and _ASKS_WHAT_IS_WRONG.search(text):
        return True
    if situation.open or (guess.family == "answer" and problem_in(text).sheet):
        return False
    if _ASKS_IF_RIGHT.search(text):
        return has_steps or bool(_CALCULATION.search(text) and re.search(r"\bis -?\d", text))
    only_deduces = (
        relations > 1 and not _REQUESTS.search(text) and guess.family in ("sheet", "errand", "subject")
    )
    return has_steps and (guess.family == "answer" or (only_deduces and bool(_DEDUCES.search(text))))
