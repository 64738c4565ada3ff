"""Days and times in plain words, as a test that a moment passes or fails.

Words such as "Thursday afternoon" name a set of times and not one, so nothing is resolved to a single
moment here: the slots that exist decide what was meant.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from rapidfuzz.distance import OSA

from campus_lib.times import WEEKDAYS
from core_lib.errors import UserError

Test = Callable[[datetime], bool]
Found = re.Match[str]

MAX_CHARACTERS = 1000
GAP = " \u2063 "  # Stands where a phrase was taken out, so that its neighbours do not join up.
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
PARTS = {"morning": (0, 12), "lunch": (12, 14), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24)}

_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?(?:['’]s)?"
_COUNT = rf"(?:\d{{1,2}}|{'|'.join(NUMBERS)})"
_HALF = r"(?: ?[ap]\.?m\b\.?| o['’]?clock)"
_NOON = r"noon|midday|lunch"
_CLOCK = rf"(?:{_NOON}|(?:half past )?{_COUNT}(?:[:.h]\d\d)?{_HALF}?)"
_NOT_A_TIME = r"(?! ?(?:minutes?|mins?|hours?|days?|weeks?|of|hz|khz)\b)"
_NEGATION = re.compile(
    r"\b(not|(?<=\w )no|except|but not|(?:anything|any ?time|any day) but|other than|apart from|busy"
    r"|can['’]?t(?: do| make)?(?: it)?|cannot(?: do| make)?(?: it)?)( on| in| at| the| this)*\s*$",
    re.IGNORECASE,
)
_SLIPS = [*(day.lower() for day in WEEKDAYS), "tomorrow", "afternoon"]


@dataclass
class When:
    """Tests of one kind are alternatives ("Monday or Friday"); each kind must be met."""

    tests: dict[str, list[Test]] = field(default_factory=dict)
    excluded: list[Test] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.tests or self.excluded)

    def admits(self, moment: datetime) -> bool:
        met = all(any(test(moment) for test in tests) for tests in self.tests.values())
        return met and not any(test(moment) for test in self.excluded)

    @property
    def day_count(self) -> int:
        return max(len(self.tests.get(kind, [])) for kind in ("day", "date"))

    def days_named(self, now: datetime) -> list[int]:
        """The weekdays on which the named days fall. Monday is 0."""
        tests = self.tests.get("day") or self.tests.get("date", [])
        year = [now + timedelta(days) for days in range(366)]
        firsts = (next((moment for moment in year if test(moment)), None) for test in tests)
        return list(dict.fromkeys(moment.weekday() for moment in firsts if moment))


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(
            f"That is too long to read as a request. Put it in {MAX_CHARACTERS} characters or fewer."
        )


def read_when(text: str, now: datetime) -> tuple[When, str]:
    """The days and times in the text, and the text without them. `now` is on the student's clock."""
    check_length(text)
    when, text = When(), re.sub(r"\b[A-Za-z]{5,10}\b", _mend_slip, re.sub(r"(?<=-\d\d)T(?=\d)", " ", text))
    for kind, pattern, make_test in _phrases(now.date()):
        while found := re.search(rf"(?<![\w:./-])(?:{pattern})(?![\w:/]|\.\d)", text, re.IGNORECASE):
            before = text[: found.start()]
            if negation := _NEGATION.search(before):
                when.excluded.append(make_test(found))
                after = re.sub(r"^,? (n?or|and) ", " not ", text[found.end() :])
                text = before[: negation.start()] + GAP + after
            else:
                when.tests.setdefault(kind, []).append(make_test(found))
                text = before + GAP + text[found.end() :]
    return when, text


def _phrases(today: date) -> Iterator[tuple[str, str, Callable[[Found], Test]]]:
    """Longer phrases come before the shorter ones inside them."""
    monday = today - timedelta(today.weekday())

    def within(first: date, days: int) -> Test:
        return lambda moment: 0 <= (moment.date() - first).days < days

    def ahead(found: Found) -> Test:
        count = 1 if found[1].lower() == "a" else _count(found[1])
        is_weeks = found[2].lower() == "week"
        return within(monday + timedelta(weeks=count), 7) if is_weeks else within(today + timedelta(count), 1)

    def weekday(found: Found) -> Test:
        day, not_today = _weekday(found[2]), (found[1] or "").lower() == "next"
        return lambda moment: moment.weekday() == day and not (not_today and moment.date() == today)

    def bounded_by_day(found: Found) -> Test:
        day, word = today + timedelta((_weekday(found[2]) - today.weekday()) % 7), found[1].lower()
        return lambda moment: (
            moment.date() > day if word == "after" else moment.date() < day + timedelta(word == "by")
        )

    yield "date", r"(\d{4}-\d\d-\d\d)", lambda f: lambda m: m.date().isoformat() == f[1]
    yield (
        "date",
        rf"(\d\d?)(?:st|nd|rd|th)?(?: of)? {_MONTH}(?:,? (\d{{4}}))?",
        lambda f: _date(f[1], f[2], f[3]),
    )
    yield (
        "date",
        rf"{_MONTH}\.? (?:the )?(\d\d?)(?:st|nd|rd|th)?(?:,? (\d{{4}}))?",
        lambda f: _date(f[2], f[1], f[3]),
    )
    yield (
        "date",
        r"(\d\d?)/(\d\d?)(?:/\d{2,4})?",
        lambda f: lambda m: {m.day, m.month} == {int(f[1]), int(f[2])},
    )
    yield (
        "date",
        r"the (\d\d?)(?:st|nd|rd|th)(?![ -](?:one|slot|option|order))",
        lambda f: lambda m: m.day == int(f[1]),
    )
    yield "day", r"day after tomorrow", lambda _: within(today + timedelta(2), 1)
    yield "day", r"tomorrow(?:['’]s)?|tmrw?|tmw", lambda _: within(today + timedelta(1), 1)
    yield "day", r"tonight", lambda _: lambda m: m.date() == today and m.hour >= PARTS["evening"][0]
    yield "day", r"today(?:['’]s)?|this(?= (?:morning|afternoon|evening))", lambda _: within(today, 1)
    yield "week", rf"in (a|{_COUNT}) (day|week)s?", ahead
    yield "week", r"week after next", lambda _: within(monday + timedelta(14), 7)
    yield (
        "week",
        r"(this|next) week(?:['’]s)?",
        lambda f: within(monday + timedelta(7 * (f[1].lower() == "next")), 7),
    )
    yield "week", rf"in {_MONTH}", lambda f: lambda m: MONTHS[m.month - 1] == f[1][:3].lower()
    yield "bound", rf"(after|before|by) {_DAY}", bounded_by_day
    yield "weekend", r"(?:this )?weekends?", lambda _: lambda moment: moment.weekday() >= 5
    yield "day", rf"(?:(this|next|coming) )?{_DAY}", weekday
    yield (
        "time",
        rf"between ({_CLOCK}) and ({_CLOCK})",
        lambda f: _between(_minutes(f[1])[0], _minutes(f[2])[0]),
    )
    yield "time", rf"({_CLOCK}) ?[-–] ?{_COUNT}(?::\d\d{_HALF}?|{_HALF})", lambda f: _at(f[1])
    yield "after", rf"after ({_CLOCK}){_NOT_A_TIME}", lambda f: _between(_minutes(f[1])[0], 24 * 60)
    yield "before", rf"(?:before|by) ({_CLOCK}){_NOT_A_TIME}", lambda f: _between(0, _minutes(f[1])[0])
    yield (
        "part",
        rf"({'|'.join(PARTS)})(?:s| ?time)?",
        lambda f: _between(*(60 * h for h in PARTS[f[1].lower()])),
    )
    yield "time", rf"(?:at|around|@) ?({_CLOCK}){_NOT_A_TIME}", lambda f: _at(f[1])
    yield (
        "time",
        rf"(noon|midday|half past {_COUNT}|\d\d?[:h]\d\d{_HALF}?|{_COUNT}(?:\.\d\d)?{_HALF})",
        lambda f: _at(f[1]),
    )


def _mend_slip(found: Found) -> str:
    near = (word for word in _SLIPS if OSA.distance(found[0].lower(), word, score_cutoff=1) == 1)
    return next(
        (word for word in near if found[0][0].lower() == word[0] and found[0].lower() != "sundry"), found[0]
    )


def _count(text: str) -> int:
    return int(text) if text.isdigit() else NUMBERS.index(text.lower()) + 1


def _weekday(text: str) -> int:
    return [day[:3] for day in WEEKDAYS].index(text[:3].title())


def _date(day: str, month: str, year: str | None) -> Test:
    wanted = int(day), MONTHS.index(month[:3].lower()) + 1
    return lambda moment: (moment.day, moment.month) == wanted and int(year or moment.year) == moment.year


def _minutes(text: str) -> list[int]:
    """The times of day that it could mean, likeliest first: a bare 3 is in the afternoon, a bare 9 is not."""
    typed = re.match(rf"(half past )?({_COUNT})(?:[:.h](\d\d))? ?([ap])?", text.lower())
    if not typed:
        return [12 * 60]
    hour, minute = _count(typed[2]), 30 if typed[1] else int(typed[3] or 0)
    if typed[4] and hour <= 12:
        hours = [hour % 12 + 12 * (typed[4] == "p")]
    elif hour >= 12 or typed[2].startswith("0"):
        hours = [hour]
    else:
        hours = [hour + 12, hour] if hour < 8 else [hour, hour + 12]
    return [60 * each + minute for each in hours]


def _at(text: str) -> Test:
    return lambda moment: 60 * moment.hour + moment.minute in _minutes(text)


def _between(first: int, last: int) -> Test:
    return lambda moment: first <= 60 * moment.hour + moment.minute < last
