"""What a student's words ask of a plan: a length, a subject, a date, or a change."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from agents_lib.chatter import OPENING
from rag_lib.keywords import STOPWORDS
from rag_lib.text import tokens

COUNTS = {
    "a": 1,
    "an": 1,
    "a couple of": 2,
    "a couple": 2,
    "a few": 3,
    "half a": 0.5,
    "half an": 0.5,
    "fifteen": 15,
}
COUNTS |= {word: n for n, word in enumerate("one two three four five six seven eight nine ten".split(), 1)}  # noqa: SIM905
COUNTS |= {"twelve": 12, "twenty": 20, "thirty": 30, "forty": 40, "forty five": 45, "sixty": 60, "ninety": 90}
_COUNT = rf"(?:\d{{1,6}}(?:[.,]\d+)?|(?:{'|'.join(sorted(COUNTS, key=len, reverse=True))})(?=[ -]))"
_HALF = r"(?: and a half)"
_LENGTH = re.compile(
    rf"\b(?:(?P<hours>{_COUNT})(?P<half>{_HALF})?[ -]?(?:hours?|hrs?|h)(?![a-z])(?P<more>{_HALF})?"
    rf"(?:(?P<tail>[0-5]\d)\b|(?: and)? ?(?P<extra>{_COUNT})[ -]?m(?:in(?:ute)?s?)?\b)?|"
    rf"(?P<minutes>{_COUNT})[ -]?m(?:in(?:ute)?s?)?\b)"
    r"(?: (?:a|per|each)"
    rf" (?:(?P<each>lecture|chapter)|(?:day|night)(?: for (?P<days>{_COUNT}) (?:days|nights))?))?"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DATE = re.compile(
    rf"\b(?:(?P<written>\d{{4}}-\d\d-\d\d|"
    rf"(?:{_DAY} (?:of )?{_MONTH}|{_MONTH}\.? (?:the )?{_DAY})(?:,? \d{{4}})?)|"
    rf"(?P<numeric>\d{{1,2}}[/.]\d{{1,2}}[/.]\d{{2,4}}|\d{{1,2}}/\d{{1,2}})|"
    rf"(?P<near>today|tonight|day after tomorrow|tomorrow|tmrw)|in (?P<count>{_COUNT}) (?P<unit>day|week)s?|"
    rf"(?P<weekday>{'|'.join(WEEKDAYS)}))\b"
)
_EXAM = r"(?:exam|midterm|final|test|quiz)"
_EXAM_IS = re.compile(rf"\b{_EXAM}(?:'?s| date)?(?: (?:is|will be|to|on|the|this|next|moved|now))*:? $")
_INTRODUCES = re.compile(
    r"\b(?:plan|for|on|about|of|over|across|between|through|covering|with|into|"
    r"in|only|just|add|include|drop|remove|skip|"
    r"without|out|already (?:know|did|covered)|study(?:ing)?|revis(?:e|ing)|review(?:ing)?|"
    r"learn(?:ing)?|master|cram|cover)\s+(?=([^,.;?!]+))"
)
_TRAILING = re.compile(
    r"(?:\s+(?:by|before|after|within|instead|please|pls|asap|so that|"
    r"because|i have|i've|i only|and i|with no|"
    r"no breaks|for (?:my|the) \w+\s*$|(?:this|next) (?:week|weekend|evening)|(?:to|from) the plan)\b.*|"
    r"(?:\s+(?:in|for|on|and|with|only|too|stuff|thanks))+)\s*$"
)
_OPENS = (
    rf"\W*{OPENING}*(?:(?:yes|yeah|ok(?:ay)?|fine|good),? but |no, )?"
    r"(?:(?:(?:can|could) (?:you|u|we|i)|please|pls|also|and|just|let'?s) )*"
)
_EDITS = re.compile(
    rf"{_OPENS}(?:(?:add|include|drop|remove|skip|(?:leave|take|cut) out|get rid of|make (?:it|the plan)|"
    r"(?:put |spend )?(?:more|less) time on|focus (?:more )?on|i already (?:know|did|covered))\b|"
    r"(?:more|less|no) (?:practice|reading|breaks?)\W*$)"
)
_ASKS_FOR_ITS_PLAN = re.compile(
    rf"{_OPENS}(?:(?:show|see|what(?:'?s| is| was)|bring back|back to)(?: me)?(?: my| the)?|my)(?: study)? plan"
    r"(?: again| please| pls)*\W*"
)
_MORE_OR_LESS = re.compile(r"\b(?:more|extra|another|add|longer|(?P<less>less|fewer|shorter|cut))\b")
PLAN_WORDS = STOPWORDS | frozenset(
    tokens(
        "plan plans planning study studying revise revising revision review reviewing learn learning "
        "session schedule timetable agenda roadmap guide lesson tutoring path make create build give need "
        "want help get got ready prepare prep exam exams midterm final finals test quiz course whole "
        "everything class semester week weekend evening day days night time next best way good start "
        "begin catch organise organize cram cramming focus work order split please pls thanks quick short "
        "shorter long longer less practice practise part break breaks blocks weak weakest topics areas "
        "spots things material progress due left instead add include drop remove skip leave without "
        "change yes ok okay im ive u go read first use spend hours minutes date set new another would "
        "could like let lets cover attack action rid extra fewer"
    )
)


class Subject(NamedTuple):
    """`stated` is true of "a plan for X". Other words left over may be a subject, or may be chatter."""

    text: str
    stated: bool


class Length(NamedTuple):
    minutes: int
    for_each_lecture: bool


def length_in(text: str) -> Length | None:
    if not (found := _LENGTH.search(_plain(text))):
        return None
    hours = _count(found["hours"]) + 0.5 * bool(found["half"] or found["more"])
    minutes = 60 * hours + _count(found["tail"] or found["extra"] or found["minutes"])
    return Length(round(minutes * (_count(found["days"]) or 1)), bool(found["each"]))


def change_of_length(text: str) -> int | None:
    """The minutes in "30 more minutes" or "an hour less", with their sign. None for "make it an hour"."""
    plain = re.sub(r"\banother (?=hour)", "another 1 ", _plain(text))
    plain = re.sub(r"\b(more|extra|fewer|less) (hours?|hrs?|min(?:ute)?s?)\b", r"\2 \1", plain)
    if not (found := _LENGTH.search(plain)) or not (length := length_in(found[0])):
        return None
    before = re.sub(r"\bby $", "", plain[: found.start()]).split()[-1:]
    after = re.match(r" (\w+)(?: please| pls)?\W*$", plain[found.end() :])
    words = _MORE_OR_LESS.fullmatch("".join(before)) or (after and _MORE_OR_LESS.fullmatch(after[1]))
    return length.minutes * (-1 if words["less"] else 1) if words else None


def edits_a_plan(text: str) -> bool:
    return bool(_EDITS.match(_plain(text)) or change_of_length(text))


def asks_for_its_plan(text: str) -> bool:
    return bool(_ASKS_FOR_ITS_PLAN.fullmatch(_plain(text)))


def exam_day_in(text: str, today: date) -> date | None:
    """The date in "my exam is on 12 May". Raises ValueError for one that cannot be read for sure."""
    plain = _plain(text)
    dates = list(_DATE.finditer(plain))
    if not any(_EXAM_IS.search(plain[: found.start()]) for found in dates):
        return None
    found = next((each for each in dates if each["written"] or each["numeric"]), None)
    found = found or next(each for each in dates if _EXAM_IS.search(plain[: each.start()]))
    if found["near"]:
        return today + timedelta({"today": 0, "tonight": 0, "day after tomorrow": 2}.get(found["near"], 1))
    if found["count"]:
        return today + timedelta(min(3650, _count(found["count"]) * (7 if found["unit"] == "week" else 1)))
    if found["weekday"]:
        return today + timedelta((WEEKDAYS.index(found["weekday"]) - today.weekday() - 1) % 7 + 1)
    return _calendar_date(found[0], today, numeric=bool(found["numeric"]))


def subject_in(text: str) -> Subject:
    plain = " ".join(_DATE.sub(",", _LENGTH.sub(",", _plain(text))).split())
    phrases = [_TRAILING.sub("", f" {found[1]}").strip() for found in _INTRODUCES.finditer(plain)]
    for phrase in phrases:
        words = [word for word in tokens(phrase) if word not in ("the", "a", "an", "my")]
        # "For studying X" holds the later, shorter "studying X", which is the one wanted.
        wraps_another = any(
            other != phrase and phrase.endswith(other) and set(tokens(phrase[: -len(other)])) <= PLAN_WORDS
            for other in phrases
            if other
        )
        if set(words) - PLAN_WORDS and not wraps_another:
            as_typed = re.search(re.escape(phrase), text, re.IGNORECASE)
            return Subject(as_typed[0] if as_typed else phrase, stated=True)
    return Subject(" ".join(word for word in tokens(plain) if word not in PLAN_WORDS), stated=False)


def _calendar_date(text: str, today: date, numeric: bool) -> date:
    from dateutil import parser

    readings = set()
    for day_first in (True, False) if numeric else (False,):
        day = parser.parse(text, dayfirst=day_first, default=parser.parse(today.isoformat())).date()
        has_year = re.search(r"\d{4}|\d[/.]\d+[/.]\d", text)
        readings.add(day if day >= today or has_year else day.replace(year=day.year + 1))
    if len(readings) > 1:
        raise ValueError(text)
    return readings.pop()


def _count(text: str | None) -> float:
    return 0 if not text else COUNTS.get(text) or float(text.replace(",", "."))


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").replace("forty-five", "forty five").split())
