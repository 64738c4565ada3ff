"""A student's words as the terminals of filters.lark."""

import re

from lark import Token

OTHER = "OTHER"


def _table(kind: str, **words: str) -> dict[str, tuple[str, str]]:
    return {word: (kind, meaning) for meaning, listed in words.items() for word in listed.split(", ")}


def _counted(kind: str, words: str) -> dict[str, tuple[str, str]]:
    return {word: (kind, str(number)) for number, word in enumerate(words.split(), start=1)}


_UNITS = "one two three four five six seven eight nine"
_WORDS = {
    **_table(
        "UNIT",
        lecture="lecture, lectures, lec, lecs, lect, lesson, lessons, лекция, лекции, лекцию, лекциях, лекций",
        chapter="chapter, chapters, chap, ch, глава, главе, главы, главу, главах",
        assignment="assignment, assignments, homework, homeworks, hw, pset, psets, problem set, problem sets, "
        "homework sheet, worksheet, problem sheet, задание, задании",
        exam="exam, exams, examination, exam paper, exam papers, экзамен",
    ),
    **_table("EXAM_KIND", midterm="midterm, midterms, mid term", final="final, finals", resit="resit"),
    **_table("TERM", spring="spring", summer="summer", fall="fall, autumn", winter="winter"),
    **_table("PAST", past="past, old"),
    **_table("SOLUTION", solution="solution, solutions, answers, answer key, mark scheme"),
    **_table("SYLLABUS", syllabus="syllabus"),
    **_table("BEFORE", lt="before, prior to"),
    **_table("AFTER", gt="after"),
    **_table("UP_TO", lte="up to, until, till, through to"),
    **_table("ONWARDS", gte="onwards, onward, and later, or later, and after"),
    **_table("_IN", _="in, from, within, using, according to, only, only in, only from, в, из"),
    **_table(
        "_NOT",
        _="not, except, except for, excluding, outside, other than, apart from, but not, without, кроме",
    ),
    **_table("_THE", _="the"),
    **_table("_TO", _="to, -, –, —, through, thru"),
    **_table("_OF", _="of"),
    **_table("_BETWEEN", _="between"),
    **_table("_FOR", _="for"),
    **_table("_AND", _="and, or, &, +, /, и"),
    "past papers": ("UNIT", "exam"),
    ",": ("_AND", ""),
    ", and": ("_AND", ""),
    **_counted("NUMBER", "_ ii iii iv _ vi vii viii ix _ xi xii"),
    **_counted(
        "NUMBER",
        f"{_UNITS} ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty",
    ),
    **{f"twenty {word}": ("NUMBER", str(n)) for n, word in enumerate(_UNITS.split(), start=21)},
    **{f"twenty - {word}": ("NUMBER", str(n)) for n, word in enumerate(_UNITS.split(), start=21)},
    **_counted(
        "ORDINAL", "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
    ),
}
_PIECE = re.compile(
    r"\d+(?:st|nd|rd|th)\b|\d+(?:\.\d+)*|[^\W\d_]+|[^\s#.№]|(?<!lec)(?<!ch)(?<!hw)\.", re.IGNORECASE
)
_LENGTH = re.compile(r"[\s-]*(%|(hours?|hrs?|h|minutes?|mins?|days?|weeks?)\b)")
_COUNT = re.compile(r"\s*(more|questions?|problems?|exercises?)\b")
_SHORT_LECTURE = re.compile(r"(?<=\bin )L(?=\d)|(?<=\bfrom )L(?=\d)")


def terminals(text: str) -> list[Token]:
    pieces = list(_PIECE.finditer(text))
    found, index = [], 0
    while index < len(pieces):
        length, kind, value = _longest(text, pieces[index : index + 3])
        found.append(
            Token(kind, value, start_pos=pieces[index].start(), end_pos=pieces[index + length - 1].end())
        )
        index += length
    return found


def _longest(text: str, pieces: list[re.Match[str]]) -> tuple[int, str, str]:
    length, kind, value = 1, *_numeral(pieces[0][0].lower())
    for count in range(len(pieces), 0, -1):
        if known := _WORDS.get(" ".join(piece[0].lower() for piece in pieces[:count])):
            length, (kind, value) = count, known
            break
    if _SHORT_LECTURE.match(text, pieces[0].start()):
        return 1, "UNIT", "lecture"
    after, listed = text[pieces[length - 1].end() :][:20], text[: pieces[0].start()][-2:].strip() == ","
    if kind == "NUMBER" and (_LENGTH.match(after) or (listed and _COUNT.match(after))):
        kind = OTHER  # "lecture 3, 2 hours", "lecture 3, 5 problems"
    return length, kind, value


def _numeral(piece: str) -> tuple[str, str]:
    if re.fullmatch(r"(19|20)\d\d", piece):
        return "YEAR", piece
    if number := re.fullmatch(r"(\d{1,6})(st|nd|rd|th)?(\.\d+)*", piece):
        return "ORDINAL" if number[2] else "NUMBER", str(int(number[1]))
    return OTHER, piece
