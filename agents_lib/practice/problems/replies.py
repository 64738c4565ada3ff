"""Reads a student's message as answers, each to some part of some question, or as their own verdict."""

import re
from typing import NamedTuple

from agents_lib.chatter import OPENING, without_chatter

_LEAD_IN = re.compile(
    r"^(?:(?:can you |please |pls )*(?:check|mark|grade)(?: (?:my|this|the))?"
    r"(?: answers?| work| solution| this)?(?: please)?\s*[:,.?-]?\s+"
    r"|(?:my|the) (?:answers? (?:are|is)|solution is):? |i (?:got|get|think) |for (?=part|\(|question))+",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    rf"^{OPENING}*change (?:my answer (?:to|for|on) )?(?:question |q)?(\d\d?) to ", re.IGNORECASE
)
_TAG = re.compile(
    r"[,.;?]? (?:is (?:that|this|it) |am i )(?:right|correct)\W*$|, (?:right|correct)\?$", re.IGNORECASE
)
_BARE_CHECK = re.compile(
    r"(?:(?:can|could|will) (?:you|u) |please )*(?:check|mark|grade) (?:it|this|that|my (?:answers?|work(?:ing)?))|"
    r"(?:(?:is|was) (?:that|this|it|my answer)|am i) (?:right|correct|ok(?:ay)?)",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"(?<![^\s,;])(?:(?:q|question )(\d{1,2})[.):]?|(\d{1,2})[.):])(?=\s)", re.IGNORECASE)
_PART = re.compile(
    r"(?<![^\s,;])(?:part \(?(\w{1,4})\)?[.:,]?|\((\w{1,4})\)|([a-z]{1,4})[):])(?: is)?(?=\s)", re.IGNORECASE
)
_VERDICTS = {
    0.5: r"part(ly|ially)( right| correct)?|(half|mostly)( right)?|almost|nearly|some of it|sort of",
    0.0: r"wrong|incorrect|not (right|correct)|no|nope|nah|missed it",
    1.0: r"right|correct|yes|yep|yeah|same|the same|got it|matche[sd]",
}


class Answer(NamedTuple):
    label: str | None
    text: str


def without_framing(message: str) -> str:
    """ "Check my answer: 5, is that right?" leaves "5"."""
    return _TAG.sub("", _LEAD_IN.sub("", _CHANGE.sub(r"\1. ", message.strip())))


def only_asks_for_a_check(message: str) -> bool:
    """ "Can you check my work?" holds no answer."""
    return bool(_BARE_CHECK.fullmatch(without_chatter(message).strip(" .?!")))


def by_question(message: str, count: int) -> list[Answer]:
    if count > 1 and re.fullmatch(r"\d\d? ?[a-h](,? \d\d? ?[a-h])+", message, re.IGNORECASE):  # "1b 2c 3a"
        message = re.sub(r"(\d+) ?", r"\1. ", message)
    return _split(message, _QUESTION, [str(number) for number in range(1, count + 1)] * (count > 1))


def by_part(message: str, labels: list[str]) -> list[Answer]:
    return _split(message, _PART, labels)


def own_score(message: str) -> float | None:
    """From 0 to 1, if the message is "right", "partly", "wrong" or "3 out of 4"."""
    text = without_chatter(message.lower()).strip(" .!")
    text = re.sub(r"^((yeah|yes|yep|no|nope|nah), |(yeah|yes|yep|no|nope|nah) (?=i |it |mine ))", "", text)
    text = re.sub(r"^((i|it|mine|my answer|that|was|is|got it|had it|think) )+(?=\w)", "", text)
    if share := re.fullmatch(r"(\d{1,3}) ?(?:/|out of|of) ?([1-9]\d{0,2})(?: marks)?", text):
        return min(1.0, int(share[1]) / int(share[2]))
    return next((score for score, words in _VERDICTS.items() if re.fullmatch(words, text)), None)


def _split(message: str, pattern: re.Pattern[str], labels: list[str]) -> list[Answer]:
    """Labels count only if the message opens with one, each once, and never inside a bracket."""
    marks: dict[str, re.Match[str]] = {}
    for found in pattern.finditer(message):
        label, since = (
            found[found.lastindex or 0].lower(),
            max((each.end() for each in marks.values()), default=0),
        )
        before = message[since : found.start()]
        if (
            label in labels
            and label not in marks
            and before.count("(") <= before.count(")")
            and bool(before.strip()) == bool(marks)
        ):
            marks[label] = found
    ends = [*(found.start() for found in marks.values()), len(message)][1:]
    texts = (
        re.sub(r"([,;]| and)\s*$", "", message[found.end() : end].rstrip()).strip()
        for found, end in zip(marks.values(), ends, strict=False)
    )
    return list(map(Answer, marks, texts)) or [Answer(None, message)]
