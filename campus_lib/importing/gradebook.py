"""Which of a gradebook's columns are grades. Students see those, so one that is in doubt is left out."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from pydantic import BaseModel, Field

from campus_lib.fields import folded
from campus_lib.importing.cells import BLANKS

UNNAMED = "Final grade"
STAFF_NOTE = "it may be a note for staff"

_NUMBER = r"\d[\d.,' ]*"
_MARK = re.compile(
    rf"[-+−]?(?:{_NUMBER}|[.,]\d+)(?:e[+-]?\d+)?(?: ?%| ?/ ?{_NUMBER})?|[a-fhimpsuw][+*-]?|#.+[!?]"
    r"|ex|abs|nc|cr|hd|absent|excused|(?:in)?complete|pass(?:ed)?|fail(?:ed)?|merit|distinction|credit"
    r"|(?:un)?satisfactory|good|excellent",
    re.IGNORECASE,
)
_TICK = re.compile(r"y|n|yes|no|true|false|x|[✓✔]", re.IGNORECASE)
# These are matched against a heading without its case or punctuation.
_MEASURE = "grade|mark|score|result|total|average|overall|point"
_WORK = re.compile(
    rf"\b({_MEASURE}|bonus|extra credit|participation|attendance"
    r"|exam|examination|mid ?term|final|resit|test|quiz|quizze|mcq|oral|viva|essay|report|paper|thesis"
    r"|dissertation|project|assignment|assessment|(home|course|class|field|group)?work|hw|lab|practical"
    r"|problem set|pset|(work)?sheet|exercise|task|presentation|poster|portfolio|journal|review|discussion"
    r"|case study|proposal|reflection|peer feedback)s?\b"
)
_ENDS_IN_WORK = re.compile(rf"{_WORK.pattern}[ \d]*$")
_NOT_FINAL = re.compile(
    r"\b(predicted|expected|provisional|unmoderated|hidden|confidential|unpublished|unreleased|unposted"
    r"|staff only)\b"
)
_ABOUT_THE_STUDENT = re.compile(
    r"\b(risk|flag(ged)?|alert|concern|warning|intervention|probation|plagiari\w+"
    r"|similarity|originality|turnitin|ai|misconduct|integrity|cheat\w*|collusion|suspect\w*|accommodation"
    r"|adjustment|disability|extension|mitigat\w+|medical|absence|absent|missed|late(ness)?|penalty|target"
    r"|marker|rank|gpa|prior|previous|entry|fee|private|internal|comment|remark|note|id|phone"
    r"|(?<!peer )feedback|date|time|group|team|partner|room|seat|attempt|status|weight|max)s?\b"
)
_TITLED = re.compile(r"[^:]+: \S")  # In "Lab 3: Reaction time", what follows the colon is a title.
_NUMBERED_WORK = re.compile(r"(?!year|level|term|semester|address|line|column|unnamed)\D+\d{1,2}[a-z]?( .*)?")
_OUT_OF = re.compile(
    r"(.+?) ?(?:"
    r"[(\[](?:/|out of |max )?(\d{1,3}(?:[.,]\d\d?)?|[1-9]\d[05]0)(?: ?(?:pts|points|marks))?[)\]]"  # No year.
    r"|\[Total Pts: (?:up to )?([\d.,]+).*"  # Blackboard
    r"|Points Grade <.*MaxPoints:([\d.]+).*"  # Brightspace
    r"|\(Real\)"  # Moodle
    r")",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<=[(\[][1-9])[., ](?=\d[05]0\b)")
_PLATFORM = re.compile(r".*(\[Total Pts: .*|Points Grade <.*|\((Real|Percentage|Letter)\)| - Max Points)")
_MOODLE_ACTIVITY = re.compile(r"[^:]+: .+\((Real|Percentage|Letter)\)")
_POSSIBLE = re.compile(r"points possible|out of|max(imum)?( (points|marks?|score))?", re.IGNORECASE)
_POSTING = re.compile(r"manual posting|muted", re.IGNORECASE)


class GradeColumn(BaseModel):
    """A column that could be grades or, in a list with one grade a row, an assessment."""

    name: str
    out_of: str | None = None
    published: bool = Field(description="Students will see it.")
    doubt: str = Field("", description="Why it is left out unless it is asked for.")
    examples: list[str] = []


def name_and_maximum(heading: str) -> tuple[str, str]:
    """ "HW 1 (20)" gives "HW 1" and "20"."""
    written = normalize("NFKC", " ".join(heading.split()))[:300]
    found = _OUT_OF.fullmatch(_THOUSANDS.sub("", written))
    return (found[1], found[2] or found[3] or found[4] or "") if found else (heading, "")


def is_exported(header: list[str], body: list[list[str]]) -> bool:
    """By a learning platform, so that its ids and names were not typed."""
    return any(map(_PLATFORM.fullmatch, header)) or "SIS User ID" in header or bool(posting_row(body))


def maximums_row(body: list[list[str]]) -> list[str]:
    return _row_labelled(_POSSIBLE, body)


def posting_row(body: list[list[str]]) -> list[str]:
    """Canvas's row that says which assignments are posted by hand."""
    return _row_labelled(_POSTING, body)


def columns(header: list[str], body: list[list[str]], among: list[int]) -> Iterator[tuple[int, GradeColumn]]:
    maximums, posting = maximums_row(body), posting_row(body)
    body = [row for row in body if row is not maximums and row is not posting]
    for index in among:
        heading, values, given = header[index], _column(body, index), _column([maximums], index)
        if not values or heading.startswith("Unposted ") or " Unposted " in heading:
            continue
        name, out_of = name_and_maximum(heading)
        if (beside := f"{heading} - Max Points") in header:  # Gradescope
            given = _column(body, header.index(beside))
        if given and re.fullmatch(_NUMBER, given[0]):  # A number in brackets is then Canvas's id.
            name, out_of = re.sub(r" \(\d+\)$", "", heading), given[0]
        if given == ["(read only)"] and re.search(r"\bFinal \w+$", heading):
            doubt = "it counts unmarked work as zero"
        else:
            doubt = _doubt(name, values, bool(out_of.strip("0.,") or _MOODLE_ACTIVITY.fullmatch(heading)))
        yield index, _judged(name, out_of, doubt, values)


def listed(body: list[list[str]], names: int | None, grades: int) -> list[GradeColumn]:
    """The assessments of a list that has one grade a row."""
    values: dict[str, list[str]] = {}
    for row in body:
        name = "" if names is None else " ".join("".join(_column([row], names)).split())
        if grade := _column([row], grades):
            values.setdefault(name or UNNAMED, []).extend(grade)
    return [_judged(name, "", STAFF_NOTE * _is_note(name, True), own) for name, own in values.items()]


def _judged(name: str, out_of: str, doubt: str, values: list[str]) -> GradeColumn:
    examples = [value[:40] for value in list(dict.fromkeys(values))[:3]]
    return GradeColumn(name=name, out_of=out_of or None, published=not doubt, doubt=doubt, examples=examples)


def _doubt(name: str, values: list[str], is_marked_work: bool) -> str:
    """`is_marked_work`: the file gives it a maximum, or says that it is an activity."""
    words = _words(name)
    in_words = _ENDS_IN_WORK.search(words) and all(len(value.split()) <= 2 for value in values)
    if _mostly(_TICK, values) or not (_mostly(_MARK, values) or in_words):
        return "it holds no marks"
    if _is_note(name, is_marked_work):
        return STAFF_NOTE
    if is_marked_work or _WORK.search(words) or _NUMBERED_WORK.fullmatch(words):
        return ""
    return "its heading names no piece of work and no maximum"


def _is_note(name: str, is_marked_work: bool) -> bool:
    """The last noun decides: a "risk report" is work, and "essay similarity" and "risk score" are not."""
    words = _words(name)
    if _NOT_FINAL.search(words):
        return True
    if (is_marked_work and _TITLED.match(name)) or not (topics := list(_ABOUT_THE_STUDENT.finditer(words))):
        return False
    after = re.sub(
        rf"\b({_MEASURE}|percent(age)?|index|level|\d+)s?\b", "", words[topics[-1].end() :]
    ).strip()
    return not (_WORK.search(after) or (is_marked_work and after))


def _words(name: str) -> str:
    return re.sub(r"(?<=[^\W\d])(?=\d)", " ", folded(name[:300]))


def _mostly(pattern: re.Pattern[str], values: list[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(normalize("NFKC", cell))) for cell in values) >= len(values)


def _row_labelled(label: re.Pattern[str], body: list[list[str]]) -> list[str]:
    filled = [row for row in body[:10] if any(row)][:3]
    return next((row for row in filled if label.fullmatch(next(filter(None, row)).rstrip(":"))), [])


def _column(rows: list[list[str]], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index].casefold() not in BLANKS]
