"""Which of a gradebook's columns hold marks, and what each is called and is out of."""

import re
from collections.abc import Iterator

from campus_lib.importing.cells import BLANKS

_NUMBER = r"\d{1,4}(?:[.,]\d+)?"
_MARK = re.compile(
    rf"[+-]?(?:{_NUMBER}|[.,]\d+)(?: ?%| ?/ ?{_NUMBER})?|[a-z][+*-]?|#.+[!?]|ex|abs|nc|cr|hd|absent|excused"
    r"|(?:in)?complete|pass(?:ed)?|fail(?:ed)?|merit|distinction|credit|(?:un)?satisfactory|good|excellent",
    re.IGNORECASE,
)
_WORK = re.compile(
    r"\b(grade|mark|score|result|exam|midterm|final|test|quiz|essay|project|assignment|homework|hw|lab)s?"
    r"[\W\d]*([(\[].*)?$",
    re.IGNORECASE,
)
# These may look like marks. Unposted scores and markers' comments are not for the student.
_NO_MARK = re.compile(
    r"(#|s?[/. ]*n[or]?\.?|year|level|age|sex|gender|credits?|units|semester|term|seat)$|unposted\b"
    r"|.*\b(id|phone|comments?|remarks?|feedback|max points|lateness|submission time)\b[^a-z]*(\(.*\))?$",
    re.IGNORECASE,
)
_OUT_OF = re.compile(
    r"(.+?) ?(?:"
    r"[(\[](?:/|out of |max )?(\d{1,3}(?:\.\d+)?|1000)(?: ?(?:pts|points|marks))?[)\]]"
    r"|\[Total Pts: (?:up to )?([\d.]+).*"  # Blackboard
    r"|Points Grade <.*MaxPoints:([\d.]+).*"  # Brightspace
    r"|\(Real\)"  # Moodle
    r")",
    re.IGNORECASE,
)
_POSSIBLE = re.compile(r"points possible|out of|max(imum)?( (points|marks?|score))?", re.IGNORECASE)


def name_and_maximum(heading: str) -> tuple[str, str]:
    """ "HW 1 (20)" gives "HW 1" and "20"."""
    found = _OUT_OF.fullmatch(heading)
    return (found[1], found[2] or found[3] or found[4] or "") if found else (heading, "")


def maximums_row(body: list[list[str]]) -> int | None:
    """The place of a row under the header that gives each assessment's maximum."""
    labels = (next(filter(None, row), "").rstrip(":") for row in body[:3])
    return next((place for place, label in enumerate(labels) if _POSSIBLE.fullmatch(label)), None)


def assessments(header: list[str], body: list[list[str]], among: list[int]) -> Iterator[tuple[int, str, str]]:
    """The index, name and maximum of each column that holds marks."""
    place = maximums_row(body)
    maximums, body = ([], body) if place is None else (body[place], body[place + 1 :])
    for index in among:
        heading = header[index]
        if _NO_MARK.match(heading) or not (_WORK.search(heading) or _holds_marks(_column(body, index))):
            continue
        name, stated = name_and_maximum(heading)
        given = _column([maximums], index)
        if (beside := f"{heading} - Max Points") in header:  # Gradescope
            given = _column(body, header.index(beside))
        if given and re.fullmatch(_NUMBER, given[0]):  # A number in brackets is then Canvas's id.
            name, stated = re.sub(r" \(\d+\)$", "", heading), given[0]
        yield index, name, stated


def _column(rows: list[list[str]], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index].casefold() not in BLANKS]


def _holds_marks(column: list[str]) -> bool:
    return 2 * sum(bool(_MARK.fullmatch(cell)) for cell in column) >= len(column)
