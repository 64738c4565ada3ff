"""Days, times of day and time zones.

"Thursday afternoon" names a set of moments and not one, so the times that are free decide what was meant.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta
from rapidfuzz.distance import OSA

from agents_lib.understanding.amounts import in_digits
from agents_lib.understanding.intents import Days, Starts, When
from campus_lib.times import WEEKDAYS, find_zone

Found = re.Match[str]

MIDNIGHT = 24 * 60
PARTS = {"morning": (0, 12), "lunch": (12, 14), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24)}
ZONES = {
    "eastern|east coast|e[sd]?t|nyc|boston": "America/New_York",
    "central(?! europe)|c[sd]t|texas": "America/Chicago",
    "mountain|m[sd]t": "America/Denver",
    "pacific|west coast|p[sd]?t|california|san francisco|seattle": "America/Los_Angeles",
    "uk|bst|england": "Europe/London",
    "ces?t|central europe(?:an)?|france": "Europe/Paris",
    "germany": "Europe/Berlin",
    "ist|india|delhi|mumbai": "Asia/Kolkata",
    "china|beijing": "Asia/Shanghai",
    "jst|japan": "Asia/Tokyo",
    "ae[sd]t": "Australia/Sydney",
    "utc|gmt": "UTC",
}
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_TH = r"(?:st|nd|rd|th)"
_DAY = r"(mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?(?:'s)?"
_HALF = r"(?: ?[ap]\.?m\b\.?| ?o'?clock)"
_CLOCK = rf"(?:noon|midday|lunch|(?:half past )?\d\d?(?:[:.h]\d\d| [03]0)?{_HALF}?)"
_NO_UNIT = r"(?! ?(?:minutes?|mins?|hours?|days?|weeks?|of)\b)"
_SLIPS = [*(day.lower() for day in WEEKDAYS), "tomorrow", "afternoon"]


def read_when(text: str, today: date) -> tuple[When, str]:
    """The days and times in the text, and the text without them."""
    when, rest = (
        When(),
        re.sub(r"\b[a-z]{5,10}\b", _mend_slip, re.sub(r"(?<=-\d\d)t(?=\d)", " ", in_digits(text))),
    )
    for pattern, meaning in (*_dates(today), *_days(today), *_times()):
        whole = re.compile(rf"(?<![\w:./-])(?:{pattern})(?![\w:/]|\.\d)")
        for found in whole.finditer(rest):
            more = meaning(found)
            when.dates += more.dates
            when.weekdays += more.weekdays
            # An hour says more than the part of the day in which it lies.
            when.times += more.times if found[1] not in PARTS or not when.times else []
        rest = whole.sub(";", rest)
    exact = {each.first.weekday() for each in when.dates if each.first == each.last}
    if (
        exact and exact.isdisjoint(when.weekdays) and re.search(r"; (?:or|and) ;", rest)
    ):  # "Tomorrow or Friday."
        days = (today + relativedelta(weekday=each) for each in when.weekdays)
        when = When(dates=when.dates + [Days(first=day, last=day) for day in days], times=when.times)
    return when, rest


def days_in(text: str, today: date) -> list[date]:
    """The first day of those named, or both that "5/6" could be."""
    when, _ = read_when(text, today)
    exact = [each.first for each in when.dates if each.first == each.last]
    if exact or not when.weekdays:
        return exact or [each.first for each in when.dates[:1]]
    start = when.dates[0].first if when.dates else today + timedelta(1)
    return [start + relativedelta(weekday=when.weekdays[0])]


def days_later_in(text: str) -> int | None:
    """Than some other day: "the day after", "a week later", "forward by two days"."""
    plain = in_digits(text)
    if found := re.search(
        r"\b(?:(?:by|back|forward|it|exactly) (a|\d\d?) (day|week)|(a|\d\d?) (day|week)s? (?:later|earlier|sooner))",
        plain,
    ):
        count, unit = (each for each in found.groups() if each)
        days = (1 if count == "a" else int(count)) * (7 if unit == "week" else 1)
    elif found := re.search(
        r"\b(?:(day|week) (?:after|before)\b(?! tomorrow| next)|(?:next|following|previous) day)", plain
    ):
        days = 7 if found[1] == "week" else 1
    else:
        return None
    return -days if re.search(r"\b(?:earlier|sooner|forward|before|previous)\b", plain) else days


def zone_named(place: str) -> str:
    """Empty if no run of its words is a known city or zone."""
    words = re.findall(r"[\w/]+", place.lower())
    for size in (3, 2, 1):
        for name in (" ".join(words[at : at + size]) for at in range(len(words) - size + 1)):
            if known := next((zone for short, zone in ZONES.items() if re.fullmatch(short, name)), None):
                return known
            if (zone := find_zone(name)) and "/" in zone.key:
                return zone.key
    return ""


def zone_of_a_time(text: str) -> str:
    """As in "9am PST" and "at 3, London time"."""
    places = re.findall(
        r"((?:[a-z]+ )?[a-z/_]+) time\b|(?:\d|[ap]m|noon) \(?([a-z]{2,4}|\w+ern|pacific)\b", text.lower()
    )
    return next(filter(None, (zone_named(" ".join(place)) for place in places)), "")


def _span(first: date, days: int = 1) -> When:
    return When(dates=[Days(first=first, last=first + timedelta(days - 1))])


def _dates(today: date) -> Iterator[tuple[str, Callable[[Found], When]]]:
    def written(found: Found) -> When:
        days = set()
        for day_first in (True, False) if "/" in found[1] else (False,):
            with suppress(ValueError, OverflowError):
                midnight = datetime.fromisoformat(today.isoformat())
                day = parser.parse(found[1], default=midnight, dayfirst=day_first).date()
                step = (
                    relativedelta(years=1) if re.search(rf"{_MONTH}|/", found[1]) else relativedelta(months=1)
                )
                days.add(day + step if day < today and not re.search(r"\d{4}", found[1]) else day)
        # A day that does not exist admits no moment.
        return When(dates=[Days(first=day, last=day) for day in sorted(days) or [date.min]])

    yield r"(\d{4}-\d\d-\d\d|\d\d?/\d\d?(?:/\d{2,4})?)", written
    yield rf"(?:the )?(\d\d?{_TH}?(?: of)? {_MONTH}(?:,? \d{{4}})?)", written
    yield rf"({_MONTH}\.? \d\d?{_TH}?(?:,? \d{{4}})?)(?!{_HALF})", written
    # "The 2nd" alone is a place in a list.
    yield (
        rf"(?:(?:(?<=day )|(?<=on )|(?<=; or ))(?:the )?|(?:the )?(?=[6-9]|\d\d))(\d\d?{_TH})(?! slot| option)",
        written,
    )


def _days(today: date) -> Iterator[tuple[str, Callable[[Found], When]]]:
    """Longer phrases come before the shorter ones inside them."""
    monday = today - timedelta(today.weekday())

    def coming(name: str) -> date:
        return today + relativedelta(weekday=_weekday(name))

    def through(found: Found) -> When:
        first, last = (_weekday(name) for name in found.groups() if name)
        return When(weekdays=[(first + step) % 7 for step in range((last - first) % 7 + 1)])

    def ahead(found: Found) -> When:
        count, unit = (each for each in found.groups() if each)
        return _span(today + timedelta((1 if count == "a" else int(count)) * (7 if unit == "week" else 1)))

    def bounded(found: Found) -> When:
        if found[1] == "after":
            return _span(coming(found[2]) + timedelta(1), 366)
        return _span(today, (coming(found[2]) - today).days + (found[1] != "before"))

    def following(found: Found) -> When:
        return _span(today + timedelta(1), 14).model_copy(update={"weekdays": [_weekday(found[1])]})

    yield r"(day after tomorrow)", lambda _: _span(today + timedelta(2))
    yield r"(tomorrow(?:'s)?|tmrw?|tmw)", lambda _: _span(today + timedelta(1))
    yield r"(today(?:'s)?|this(?= (?:morning|afternoon|evening)))", lambda _: _span(today)
    yield r"(tonight)", lambda _: When(dates=_span(today).dates, times=[Starts(first=17 * 60, last=MIDNIGHT)])
    yield r"in (a|\d{1,3}) (day|week)s?|(a|\d{1,3}) (day|week)s? (?:from now|away)", ahead
    yield r"(week after next)", lambda _: _span(monday + timedelta(14), 7)
    yield r"(this|next) week(?:'s)?", lambda f: _span(monday + timedelta(7 * (f[1] == "next")), 7)
    yield rf"between {_DAY} and {_DAY}|{_DAY} ?(?:[-–]|to|through|thru|till|until) ?{_DAY}", through
    yield rf"(after|before|by) {_DAY}", bounded
    yield r"(weekends?)", lambda _: When(weekdays=[5, 6])
    yield rf"next {_DAY}", following
    yield _DAY, lambda f: When(weekdays=[_weekday(f[1])])


def _times() -> Iterator[tuple[str, Callable[[Found], When]]]:
    def between(first: int, last: int) -> When:
        return When(times=[Starts(first=first, last=last - 1)])

    def at(found: Found) -> When:
        return When(times=[Starts(first=each, last=each) for each in _minutes(found[1])])

    yield rf"between ({_CLOCK}) and ({_CLOCK})", lambda f: between(_minutes(f[1])[0], _minutes(f[2])[0])
    yield rf"({_CLOCK}) ?[-–] ?\d\d?(?::\d\d{_HALF}?|{_HALF})", at
    yield rf"after ({_CLOCK}){_NO_UNIT}", lambda f: between(_minutes(f[1])[0], MIDNIGHT)
    yield rf"(?:before|by) ({_CLOCK}){_NO_UNIT}", lambda f: between(0, _minutes(f[1])[0])
    yield rf"(?:at|around|@) ?((?!lunch){_CLOCK}){_NO_UNIT}", at
    yield rf"(noon|midday|half past \d\d?|\d\d?[:h]\d\d{_HALF}?|\d\d?(?:\.\d\d| [03]0)?{_HALF})", at
    yield rf"(?<=; )(\d\d?){_NO_UNIT}", at  # Straight after a day.
    yield rf"({'|'.join(PARTS)})(?:s| ?time)?", lambda f: between(*(60 * hour for hour in PARTS[f[1]]))


def _mend_slip(found: Found) -> str:
    near = (word for word in _SLIPS if OSA.distance(found[0], word, score_cutoff=1) == 1)
    return next((word for word in near if found[0][0] == word[0] and found[0] != "sundry"), found[0])


def _weekday(name: str) -> int:
    return [day[:3].lower() for day in WEEKDAYS].index(name[:3])


def _minutes(text: str) -> list[int]:
    """The times of day that it could mean, likeliest first: a bare 3 is in the afternoon, a bare 9 is not."""
    if not (typed := re.match(r"(half past )?(\d\d?)(?:[:.h ](\d\d))? ?([ap])?", text)):
        return [12 * 60]
    hour, minute = int(typed[2]), 30 if typed[1] else int(typed[3] or 0)
    if typed[4] and hour <= 12:
        hours = [hour % 12 + 12 * (typed[4] == "p")]
    elif hour >= 12 or typed[2].startswith("0"):
        hours = [hour]
    else:
        hours = [hour + 12, hour] if hour < 8 else [hour, hour + 12]
    return [60 * each + minute for each in hours]
