"""A question that leans on the one before: "and the final?", "how much is it worth?"."""

import re

from agents_lib.routing.wording import is_continuation

_SUBJECT = re.compile(
    r"\b(?:the )?(?:mid-?term|final|quiz|project|essay|exam|homework|hw|assignment|problem set|pset|lab)"
    r"(?: exam| ?\d+)?\b",
    re.IGNORECASE,
)
_IT = re.compile(r"\b(?:it|that)\b(?! (?:ok|okay|possible|allowed|true))", re.IGNORECASE)


def with_subject(question: str, earlier: str) -> str:
    before, now = _SUBJECT.search(earlier), _SUBJECT.search(question)
    if before and now and is_continuation(question):
        return earlier.replace(before[0], now[0])
    return _IT.sub(before[0], question, count=1) if before and not now else question
