"""Numbers, places in a list and lengths of time. Number words become digits here, and nowhere else."""

import re
from collections.abc import Callable

from text_to_num import alpha2digit

from agents_lib.understanding.intents import Length

# In "the second one" and "a harder one", it is no number.
_PRONOUN = re.compile(
    r"\b((?:the|that|this|another|an?|next|last|first|second|third|which)(?: [\w:']+){0,2}?)"
    r"(?<!lecture)(?<!chapter)(?<!question)(?<!problem)(?<!number)(?<!homework)(?<! at)(?<! to) one\b"
    r"(?![ -](?:hour|hr|min|day|week|question|problem|more|[ap]m|o'?clock|and a half))"
)
# The library would read "later ones" as "later 1".
_PLURAL = re.compile(r"\b((?:one|two|three|four|five|seven|eight|nine|ten|hundred|thousand)s)\b")
_ROUGHLY: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"\b(?:a )?(?:couple(?: of)?|pair of)\b": "2",
    r"\ba few\b|\bseveral\b": "3",
    r"\b(?:a )?fortnight\b": "14 days",
    r"\bhalf(?: an?)?[ -](?:hour|hr)\b": "30 minutes",
    r"\b3 quarters of an hour\b": "45 minutes",
    r"\b(?:a )?quarter(?: of an)?[ -]hour\b": "15 minutes",
    r"\b(?:an?|(another)) (hour|hr)\b": r"\1 1 \2",
    r"\b(\d{1,4}) (?:and a half (?:hour|hr)s?|(?:hour|hr)s? and a half)": r"\1.5 hours",
    r"\b(?:(\d{1,4}) )?hours? and a quarter": lambda found: f"{found[1] or 1}.25 hours",
    r"(?<![\d.] )(?<![\d.])\bhour and a half": "1.5 hours",
    r"(?<![\d.][ -])(?<![\d.])\bhour[ -]long": "1 hour",
}
_DURATION = re.compile(
    r"(?<![\d.,:])(?:(?P<hours>\d{1,6}(?:[.,]\d{1,3})?)[ -]?(?:more |extra )?(?:hours?|hrs?|h)(?![a-z])"
    r"(?:(?: and)? ?(?P<extra>[0-5]?\d)(?:[ -]?m(?:in(?:ute)?s?)?\b|(?=\W*$)|(?<=h\d\d)))?"
    r"|(?P<minutes>\d{1,6})[ -]?(?:more |extra |fewer |less )?m(?:in\w*)?\b)"
)
_A_DAY = re.compile(
    r"(?:\b(?:a|per|each|every) |/ ?)(?:day|night|evening|morning|afternoon)\b|\b(?:dai|night)ly"
)
_A_LECTURE = re.compile(
    r"\b(?:a|per|each|every) (?:lecture|chapter)\b|(?:min\w*|hours?) (?:on |for )?each\W*$"
)
_DAYS = re.compile(
    r"\b(?:(\d{1,3})[ -](?:more )?(?:(day|night|evening)|week)s?|(?:a|the|this|next)[ -]week|(weekend))\b"
)
_COUNT = re.compile(
    r"(?<!lecture )(?<!chapter )(?<!week )(?<![\d-])\b(\d{1,4}|some)[ -](?!min|hour|hr|and |to )"
    r"(?:[a-z/-]+ ){0,3}?(?:problems?|questions?|qs?|exercises?|mcqs?|(?:flash ?)?cards?|ones|more(?! min))\b"
)
_PLACE = re.compile(
    r"(?:\b(?:question|problem|number|option|slot|no\.|q) ?#?|#)(?P<number>\d{1,9})(?![\d:]| ?[ap]m|st|nd|rd|th)"
    r"|\b(?P<ordinal>\d\d?)(?:st|nd|rd|th)\b|\b(?P<last>last|latest|final(?= q))\b"
    r"|\b(?:earliest|soonest|asap|as soon as|next (?:free|available|open))\b"
    r"|^(?:\D*\s)?(?<!at )(?P<bare>\d\d?)(?:[\s,.!?]\D*)?$"
)


def in_digits(text: str) -> str:
    """In lower case, with "twenty five" as 25, "second" as 2nd and "half an hour" as 30 minutes."""
    plain = re.sub(r"(?<=[a-z])-(?=hour|min|day|week|question|problem)", " ", text.lower().replace("’", "'"))
    parts = _PLURAL.split(_PRONOUN.sub(r"\1", plain))
    plain = "".join(part if place % 2 else alpha2digit(part, "en", 0) for place, part in enumerate(parts))
    for words, digits in _ROUGHLY.items():
        plain = re.sub(words, digits, plain)
    return " ".join(plain.split())


def minutes_in(text: str) -> int | None:
    if not (found := _DURATION.search(in_digits(text))):
        return None
    hours = float((found["hours"] or "0").replace(",", "."))
    return round(60 * hours) + int(found["extra"] or found["minutes"] or 0)


def length_in(text: str) -> Length:
    plain, days = in_digits(text), None
    if found := _DAYS.search(plain):
        days = 2 if found[3] else int(found[1] or 1) * (1 if found[2] else 7)
    minutes = minutes_in(text)
    if minutes and _A_DAY.search(plain):
        return Length(minutes=minutes, per="day", days=days)
    return Length(minutes=minutes, per="lecture" if _A_LECTURE.search(plain) else "plan", days=days)


def count_in(text: str) -> int | None:
    """How many problems."""
    plain = in_digits(text)
    found = _COUNT.search(plain) or re.search(r"\b(?:me|have|do|try) (\d\d?)(?= from| on|\W*$)", plain)
    return (3 if found[1] == "some" else int(found[1])) if found else None


def place_in(text: str) -> int | None:
    """In a list: "the second one", "question 3", "2". It counts from 1, and -1 is the last."""
    if not (found := _PLACE.search(in_digits(text))):
        return None
    return -1 if found["last"] else int(found["number"] or found["ordinal"] or found["bare"] or 1)
