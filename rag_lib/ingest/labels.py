"""What one name says about a file: a folder's name, a file's name, or a title.

A name mixes labels ("Lecture 6", "hw04_sol") with a topic ("Solutions of differential equations").
Words that can be either count as labels only before a number, or where the name has no topic.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from rapidfuzz.distance import OSA

from rag_lib.documents import Category, Term
from rag_lib.ingest.label_words import (
    CERTAIN,
    CHAPTER,
    DOUBTFUL,
    EXAM_KINDS,
    FILLED_IN,
    FILLER,
    INITIALS,
    NUMERALS,
    PHRASES,
    PLAINLY_SOLUTION,
    SERIES,
    SOLUTION,
    TERMS,
    WEAK,
)

_NOISE = re.compile(
    r"(?<![a-z\d])(?=\w*[a-f])[\da-f]{16,}|\(\d\)$|(?<![a-z])v\d+|(?<!\d)\d{4}-\d\d-\d\d", re.IGNORECASE
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|[eo]?m?ber)?"
_DATE = re.compile(
    rf"(?<!\d)\d\d?([-.])\d\d?\1(?:20[12]|[23])\d(?!\d)|(?<![a-z]){_MONTH}[ ._-]*\d\d?(?!\d)", re.IGNORECASE
)
_LABEL = "|".join(word for word in (*CERTAIN, *DOUBTFUL) if len(word) > 2 or word in ("hw", "ps"))
# "finalexam", "practicequiz", "labsolutions"
_RUN_TOGETHER = re.compile(
    rf"(?<![^\W\d])({_LABEL}|practice|sample)({_LABEL})??({'|'.join(SOLUTION)})?(?![^\W\d])"
)
_COURSE_CODE = re.compile(
    r"(?<![^\W\d_])(?!(?i:ch|hw|lec|ps)[\W_\d])[A-Z]{2,6}[ _-]?\d{3,5}(?<!19\d\d)(?<!20\d\d)[A-Z]?(?![a-z])"
    r"|\b[a-z]{2,4}[1-9]\d\d(?!\d)"
)
_TERM_CODE = re.compile(r"(?<![a-z])(sp|su|fa|wi|(?<=\d)[sf])(\d\d)(?!\d)", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-–/_]((?:19|20)?\d\d))?(?!\d)")
_SECTION = re.compile(r"(\d{1,2})[-._]\d{1,2}(?![-._]?\d)")  # "03-01", "3.1 Demand"
# Numbers that count no lectures: "Dividing by n-1", "order 2^n", "3D", "CO2", "COVID-19", "type 2".
_IN_A_TOPIC = re.compile(
    r"(?<![^\W_])(?:[nkxt] ?[-+−=^] ?\d+|\d+ ?[+=^] ?\w+|[1-4]-?D|CO2|H2O|O2"
    r"|(?i:covid|sars-cov|omega|carbon|base|type|mod|ipv|utf)[ _-]?\d+)(?![^\W_])"
)
_TOKEN = re.compile(r"([\W_]*)([^\W\d_]+|\d+)")
LONGEST_RANGE = 30


class Token(NamedTuple):
    gap: str
    word: str


@dataclass(frozen=True)
class Labels:
    category: Category | None = None
    guess: Category | None = None  # From a doubtful word amid a topic: used if nothing else speaks.
    numbers: tuple[int, ...] = ()
    loose_numbers: tuple[int, ...] = ()  # Attached to no category: "05_resampling", "Solution 3".
    chapter: int | None = None
    term: Term | None = None
    years: tuple[int, ...] = ()
    exam_kind: Any = None
    is_solution: bool = False
    may_be_solution: bool = False  # It is one if it turns out to be an assignment or an exam.
    topical: bool = False
    filled_in: bool = False  # "Instructor version", "completed".
    series: str | None = None
    only_exams: bool = False  # "Quizzes" is so; "Quizzes and homework" and "Week 8: Midterm" are not.


def read_labels(name: str) -> Labels:
    name = normalize("NFC", unquote(name))  # As Macs and downloads spell it.
    tokens = _tokens(name)
    words = [token.word for token in tokens]
    topical = any(map(_is_topic, words)) or any(a.isdecimal() and b == "the" for a, b in pairwise(words))
    unit = next((i for i, word in enumerate(words) if word in CHAPTER and _numbers(tokens, i + 1)), None)
    at, category = _category(tokens, topical, unit)
    numbers = _all_numbers(tokens, at, category) if category else ()
    chapters = next(
        (_numbers(tokens, i + 1) for i, word in enumerate(words) if CHAPTER.get(word) == "chapter"), ()
    )
    counting = _tokens(_IN_A_TOPIC.sub(" maths ", name)) if unit is None else tokens
    leading = bool(counting) and counting[0].word.isdecimal() and len(counting[0].word) <= 3
    if section := _SECTION.match(_DATE.sub(" ", name)):
        chapters = chapters or (int(section[1]),)
    term, years = _when(name, words)
    filled_in = any(
        word in FILLED_IN and not any(map(_is_topic, words[i + 1 : i + 2])) for i, word in enumerate(words)
    )
    is_sheet = category in ("assignment", "exam")
    return Labels(
        category=category,
        guess="lecture"
        if unit is not None or leading
        else next((DOUBTFUL[w] for w in words if w in DOUBTFUL and w not in WEAK), None),
        numbers=numbers,
        loose_numbers=_loose_numbers(counting, unit, leading),
        chapter=chapters[0] if chapters else None,
        term=term,
        years=years,
        exam_kind=next((kind for word, kind in EXAM_KINDS.items() if word in words), None),
        is_solution=_says_solution(words, category, topical) or (is_sheet and (filled_in or _keyed(tokens))),
        may_be_solution=any(_names_solutions(words, i) for i in range(len(words))),
        topical=topical,
        filled_in=filled_in,
        series=next((SERIES[word] for word in words if word in SERIES), None),
        only_exams=unit is None and {(CERTAIN | DOUBTFUL).get(word) for word in words} - {None} == {"exam"},
    )


def _tokens(name: str) -> list[Token]:
    name = _DATE.sub(" ", _NOISE.sub(" ", name))
    name = _COURSE_CODE.sub(" ", _YEAR.sub(" 0000 ", _TERM_CODE.sub(" ", name)))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name).replace("_", " ").lower()
    name = _RUN_TOGETHER.sub(_apart, name)
    for phrase, word in PHRASES.items():
        name = re.sub(phrase, word, name)
    return [Token(gap, _mended(word)) for gap, word in _TOKEN.findall(name)]


def _mended(word: str) -> str:
    """A slip of one letter must not leave solutions open. No other word lies that near to these."""
    near = (
        each
        for each in ("solutions", "solution", "answers")
        if each[0] == word[0] and OSA.distance(word, each) == 1
    )
    return word if word in SOLUTION or len(word) < 6 else next(near, word)


def _apart(found: re.Match[str]) -> str:
    return " ".join(filter(None, found.groups())) if _is_topic(found[0]) else found[0]


def _is_topic(word: str) -> bool:
    tables = (CERTAIN, DOUBTFUL, CHAPTER, SOLUTION, FILLED_IN, FILLER, NUMERALS)
    return len(word) > 1 and not word.isdecimal() and not any(word in table for table in tables)


def _category(tokens: list[Token], topical: bool, unit: int | None) -> tuple[int, Category | None]:
    """The label that decides, and its position. "Lecture 5 quiz" is a quiz; "Lecture 5: Quiz design" is not."""
    found: list[tuple[int, Category]] = []
    for index, (_, word) in enumerate(tokens):
        following = tokens[index + 1] if index + 1 < len(tokens) else Token("", "")
        counted = following.word.isdecimal() and (unit is None or not topical or index < unit)
        if word in CERTAIN:
            found.append((index, CERTAIN[word]))
        elif (
            word in DOUBTFUL
            and (counted or not topical)
            and not (word == "final" and (found or unit is not None))
        ):
            found.append((index, DOUBTFUL[word]))
        elif (
            word in INITIALS
            and counted
            and not following.gap
            and (index == 0 or (word == "l" and tokens[index].gap))
        ):
            found.append((index, INITIALS[word]))
    if not found:
        return 0, None
    if found[0][1] == "lecture" and not topical:
        return next((label for label in found if label[1] != "lecture"), found[0])
    return next(
        (label for label in found if _numbers(tokens, label[0] + 1) and found[0][1] != "other"), found[0]
    )


def _number(tokens: list[Token], index: int) -> int | None:
    word = tokens[index].word if index < len(tokens) else ""
    return int(word) if word.isdecimal() and len(word) <= 3 else NUMERALS.get(word)


def _numbers(tokens: list[Token], index: int) -> tuple[int, ...]:
    """The list or range that starts at `index`: "4", "7-9", "4 and 5", "no. 2"."""
    index += index < len(tokens) and tokens[index].word in ("no", "nr", "set")
    if (first := _number(tokens, index)) is None:
        return ()
    numbers = [first]
    while index + 1 < len(tokens):
        worded = tokens[index + 1].word in ("and", "to")
        link = tokens[index + 1].word if worded else tokens[index + 1].gap
        index += 1 + worded
        following = _number(tokens, index)
        if following is None or not 0 < following - numbers[-1] <= LONGEST_RANGE:
            break
        ends = index + 1 == len(tokens) or (tokens[index + 1].gap and not _is_topic(tokens[index + 1].word))
        if link in ("-", "–", "to") or (link.strip() in ("-", "–") and ends):
            numbers += range(numbers[-1] + 1, following + 1)
        elif link.strip() in (",", "&", "+", "and") or (
            link == " " and ends and following == numbers[-1] + 1
        ):
            numbers.append(following)
        else:
            break
    return tuple(numbers)


def _all_numbers(tokens: list[Token], at: int, category: Category) -> tuple[int, ...]:
    """The numbers after each label of this category: "Lecture 4_Lecture 5", "Lecture notes 3"."""
    positions = [
        i for i, (_, word) in enumerate(tokens) if i == at or (CERTAIN | DOUBTFUL).get(word) == category
    ]
    numbered = [(tokens[i].word, _numbers(tokens, i + 1)) for i in positions if _numbers(tokens, i + 1)]
    return tuple(sorted({n for word, numbers in numbered if word == numbered[0][0] for n in numbers}))


def _loose_numbers(tokens: list[Token], unit: int | None, leading: bool) -> tuple[int, ...]:
    if unit is not None:
        return _numbers(tokens, unit + 1)
    if leading:
        return (int(tokens[0].word),)
    short = [int(word) for gap, word in tokens if word.isdecimal() and len(word) <= 2]
    return (
        tuple(short)
        if len(short) == 1 and (tokens[-1].word.isdecimal() or not any(_is_topic(t.word) for t in tokens))
        else ()
    )


def _names_solutions(words: list[str], index: int) -> bool:
    """ "Solutions of homework 2" does. "Solutions of linear systems" and "key ideas" name a topic."""
    kind, after = SOLUTION.get(words[index]), [w for w in words[index + 1 :] if w not in ("the", "a")]
    if kind == "doubtful":
        return not after or not _is_topic(after[0])
    return kind is not None and not (after[:1] == ["of"] and any(map(_is_topic, after[1:2])))


def _says_solution(words: list[str], category: Category | None, topical: bool) -> bool:
    named = [i for i in range(len(words)) if _names_solutions(words, i)]
    if category in ("assignment", "exam") or not topical:
        return bool(named)
    sets_problems = any((CERTAIN | DOUBTFUL).get(word) in ("assignment", "exam") for word in words)
    return any(
        words[i] in PLAINLY_SOLUTION
        or (words[i] == "answers" and not any(map(_is_topic, words[i:])))
        or (sets_problems and SOLUTION[words[i]] == "solution")
        for i in named
    )


def _keyed(tokens: list[Token]) -> bool:
    """ "HW 2 key blue" is a key. In "HW 2 - Key exchange" a topic begins."""
    return any(
        number.word.isdecimal() and word == "key" and len(gap) < 2 for number, (gap, word) in pairwise(tokens)
    )


def _when(name: str, words: list[str]) -> tuple[Term | None, tuple[int, ...]]:
    name = re.sub(r"[\da-f]{16,}", " ", name)
    term = next((TERMS[word] for word in words if word in TERMS and len(word) > 2), None)
    if dated := _YEAR.search(name):
        year = int(dated[1])
        return term, (year, year + 1) if dated[2] and int(dated[2]) % 100 == (year + 1) % 100 else (year,)
    if code := _TERM_CODE.search(name):
        return TERMS[code[1].lower()], (2000 + int(code[2]),)
    return None, ()
