"""Days, times, dates and marks as people type them. What could mean two things is refused."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from unicodedata import normalize

from dateutil import parser

from campus_lib.fields import folded
from campus_lib.importing import remedies
from campus_lib.times import WEEKDAYS
from core_lib.errors import UserError

BLANKS = frozenset({"", "-", "–", "—", "n/a", "#n/a", "null", "nan", "\\n"})
_TIME = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d)(?::00(?:\.0+)?)?)? ?(?:([ap])\.?m?\.?|h)?", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\b")
_DAY_CODE = re.compile(r"(Mo?)?(T(?!h)u?)?(We?)?(Th|R)?(Fr?)?(Sa?)?(Su|U)?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([.,'’ ])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_DECIMALS = re.compile(r"[+-]?[\d.,'’ ]*([.,])\d\d? ?%?")
_EXCEL_EPOCH = date(1899, 12, 30)


def weekdays(text: str) -> list[int]:
    """ "Monday", "mon", "Mon/Wed", "Mon-Fri", "MWF", "TuTh", or a number from 1 for Monday."""
    code = _DAY_CODE.fullmatch(re.sub("[ ,/]", "", text).replace("TH", "Th").replace("TU", "Tu"))
    days = [day for day, letters in enumerate(code.groups()) if letters] if code else []
    if len(days) > 1 and text not in ("FR", "SU"):
        return days
    if span := re.fullmatch(r"(\w+) ?(?:[-–]| to ) ?(\w+)", text):
        return list(range(_weekday(span[1]), _weekday(span[2]) + 1)) or [_weekday(text)]
    return [_weekday(word) for word in folded(text).split() or [text] if word != "and"]


def _weekday(word: str) -> int:
    if word in tuple("1234567"):
        return int(word) - 1
    fitting = [n for n, day in enumerate(WEEKDAYS) if f"{day.lower()}s".startswith(word.lower())]
    if len(fitting) != 1:
        raise UserError(f"{word!r} is not a day of the week. Write it as Monday or Mon.")
    return fitting[0]


def clock_time(text: str) -> time:
    if re.fullmatch(r"0[.,]\d{3,}|0[.,]5", text):  # A spreadsheet's fraction of a day.
        return time(*divmod(round(float(text.replace(",", ".")) * 1440) % 1440, 60))
    if typed := _TIME.fullmatch(text):
        hour, minute, half = int(typed[1]), int(typed[2] or 0), (typed[3] or "").lower()
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise UserError(f"{text!r} is not a time of day. Write it as 14:30 or 2:30 pm.")


def time_span(start: str, end: str) -> tuple[time, time]:
    """Two cells, or one such as "9:00-10:30" or "2-3:30 pm" with `end` empty."""
    if not end:
        start, end, *_ = [*re.split(r" ?(?:[-–—]|to) ?", start), ""]
    if not end:
        raise UserError("The lesson has no end time. Add one.")
    begins, ends = clock_time(start), clock_time(end)
    if re.search("p", end, re.I) and not re.search("[ap]", start, re.I) and begins.hour + 12 <= ends.hour:
        begins = begins.replace(hour=begins.hour + 12)
    if re.fullmatch(r"[1-5]([:.]\d\d)?", start) and not re.search("[ap]", end, re.I):
        raise UserError(
            f"The lesson starts at {start}, which may be pm. Use the 24-hour clock, or add am or pm."
        )
    if ends <= begins:
        raise UserError(f"The lesson ends at {end}, not after its start at {start}. Use the 24-hour clock.")
    return begins, ends


def day_comes_first(column: Iterable[str]) -> bool | None:
    """What a column's unambiguous dates, such as 25/03/2027, say about the rest."""
    found = [typed for text in column if (typed := _NUMERIC_DATE.match(text))]
    day_first = any(int(typed[1]) > 12 for typed in found)
    month_first = any(int(typed[3]) > 12 for typed in found)
    if not day_first and not month_first and found and all(typed[2] == "." for typed in found):
        return True  # Nobody writes month.day.year.
    return None if day_first == month_first else day_first


def calendar_date(text: str, day_first: bool | None) -> date:
    if re.fullmatch(r"[3-6]\d{4}(\.\d+)?", text):
        return _EXCEL_EPOCH + timedelta(days=int(float(text)))
    typed = _NUMERIC_DATE.match(text)
    if (
        typed
        and day_first is None
        and int(typed[1]) != int(typed[3])
        and max(int(typed[1]), int(typed[3])) <= 12
    ):
        raise UserError(f"The date {text} can be read two ways. {remedies.DATE_ORDER}")
    try:
        # Parsed against two defaults, so that a date with a part missing shows itself.
        readings = {
            parser.parse(text, default=default, dayfirst=bool(typed and day_first), ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) != 1:
        raise UserError(f"{text!r} is not a full date. Write it as 2027-03-25.")
    return readings.pop()


def decimal_sign(values: Iterable[str]) -> str | None:
    """What a sheet's unambiguous numbers, such as 17,5, say about one such as 1.450."""
    signs = {found[1] for text in values if (found := _DECIMALS.fullmatch(text))}
    return signs.pop() if len(signs) == 1 else None


def mark(text: str, decimal: str | None = None, out_of: str | None = None) -> str:
    """A number in its shortest form with a decimal point; a letter in capitals; other words as typed."""
    digits = normalize("NFKC", text).replace("−", "-")
    if grouped := _GROUPED.fullmatch(digits):
        whole, separator, rest = grouped.groups()
        if rest or separator in " '’" or whole.count(separator) > 1 or decimal not in (None, separator):
            digits = whole.replace(separator, "") + (rest or "")
        elif decimal is None and (separator == "," or (number_in(out_of) or 0) >= 1000):
            raise UserError(
                f"The mark {text} can be read two ways. Write it with two decimals, or with no separator."
            )
    if number := re.fullmatch(r"([+-]?\d*[.,]?\d+(?:[eE][+-]?\d\d?)?) ?(%?)", digits):
        return f"{float(number[1].replace(',', '.')):.12g}{number[2]}"
    return text.upper() if re.fullmatch(r"[a-f][+*-]?", text) else text


def number_in(mark: str | None) -> float | None:
    """The value of what `mark` returned, if it is a number."""
    return float(mark) if mark and re.fullmatch(r"-?\d+(\.\d+)?(e[+-]\d+)?", mark) else None
