"""What one name says about a file: a folder's name, a file's name, or a title.

A name mixes labels ("Lecture 6", "hw04_sol") with a topic ("Solutions of differential equations").
Words that can be either count as labels only before a number, or where the name has no topic.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from rag_lib.documents import Category, Term


def _table(**words: str) -> dict[str, Any]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split()}


_CERTAIN: dict[str, Category] = _table(
    lecture="lecture lectures lec lect lecs лекция лекции vorlesung",
    assignment="homework homeworks hw hwk pset psets problemset worksheet worksheets coursework "
    "задание задания дз задачи übung",
    exam="exam exams examination examinations midterm midterms quiz quizzes resit previouses pastpaper "
    "экзамен экзамены контрольная зачет зачёт klausur",
    syllabus="syllabus syllabi coursedescription силлабус программа",
    other="lessonplan",
)
_DOUBTFUL: dict[str, Category] = _table(
    lecture="slides slide notes note lesson lessons video videos transcript transcripts class session",
    assignment="assignment assignments assign asg sheet sheets exercise exercises problems ps cw lab labs "
    "tutorial tutorials tut recitation recitations project projects",
    exam="test tests final finals mock mt prelim",
    syllabus="outline schedule calendar policies logistics",
)
_INITIALS: dict[str, Category] = {"l": "lecture", "a": "assignment"}
_CHAPTER = _table(
    chapter="chapter chapters chap ch глава главы", week="week wk unit module topic неделя тема"
)
_SOLUTION = _table(
    solution="solution solutions soln solns sol sols ans answer answers answerkey markscheme solved "
    "решение решения ответы lösung lösungen",
    doubtful="key keys memo ms worked corrected",
)
_TERMS: dict[str, Term] = _table(
    spring="spring sp s", summer="summer su", fall="fall autumn fa f", winter="winter wi w"
)
_EXAM_KINDS = _table(
    resit="resit",
    mock="mock practice",
    midterm="midterm midterms mt",
    final="final finals",
    quiz="quiz quizzes",
)
_FILLER = _table(
    filler="a and to the of for with in no nr part set past previous old course copy draft v version rev new "
    "updated all my practice sample model official suggested recommended selected full paper papers question "
    "questions problem handout handouts docs documents files pdf ta instructor teacher student only spring summer fall autumn "
    "winter semester term index main к и по"
)
_PHRASES = {
    r"problem[\W_]*sets?": "problemset",
    r"(exam|midterm|final|quiz|test)s?[\W_]+(review|revision|prep(aration)?)\b": "review",
    r"home[\W_]+work": "homework",
    r"mid[\W_]+term": "midterm",
    r"past[\W_]*papers?": "pastpaper",
    r"answer[\W_]*keys?": "answerkey",
    r"(mark(ing)?|grading)[\W_]*(schemes?|guides?|keys?)": "markscheme",
    r"(lesson|teaching)[\W_]*plans?": "lessonplan",
    r"(course|module|unit)[\W_]*(descriptions?|outline|info(rmation)?|guide|handbook)": "coursedescription",
    r"\b(hw|homework|exam|quiz|midterm|final|pset)(sol(?:ution|n)?s?|key|ans(?:wers)?)\b": r"\1 \2",
}
_SPELT = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv"
_NUMERALS = {word: n for words in (_SPELT, _ROMAN) for n, word in enumerate(words.split(), start=1)}
_NOISE = re.compile(
    r"(?<![a-z\d])(?=\w*[a-f])[\da-f]{16,}|\(\d\)$|(?<![a-z])v\d+|(?<!\d)\d{4}-\d\d-\d\d", re.IGNORECASE
)
_COURSE_CODE = re.compile(
    r"(?<![^\W\d_])(?!(?i:ch|hw|lec|ps)[\W_\d])[A-Z]{2,6}[ _-]?\d{3,5}(?<!19\d\d)(?<!20\d\d)[A-Z]?(?![a-z])|\b[a-z]{2,4}[1-9]\d\d(?!\d)"
)
_TERM_CODE = re.compile(r"(?<![a-z])(sp|su|fa|wi|(?<=\d)[sf])(\d\d)(?!\d)", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-–/_]((?:19|20)?\d\d))?(?!\d)")
_SECTION = re.compile(r"(\d{1,2})[-._]\d{1,2}(?![-._]?\d)")  # "03-01", "3.1 Demand"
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


def read_labels(name: str) -> Labels:
    tokens = _tokens(name)
    words = [token.word for token in tokens]
    topical = any(map(_is_topic, words)) or any(a.isdecimal() and b == "the" for a, b in pairwise(words))
    unit = next((i for i, word in enumerate(words) if word in _CHAPTER and _numbers(tokens, i + 1)), None)
    at, category = _category(tokens, topical, unit)
    numbers = _all_numbers(tokens, at, category) if category else ()
    chapters = next(
        (_numbers(tokens, i + 1) for i, word in enumerate(words) if _CHAPTER.get(word) == "chapter"), ()
    )
    leading = bool(words) and words[0].isdecimal() and len(words[0]) <= 3
    if section := _SECTION.match(name):
        chapters = chapters or (int(section[1]),)
    term, years = _when(name, words)
    return Labels(
        category=category,
        guess="lecture"
        if unit is not None or leading
        else next((_DOUBTFUL[w] for w in words if w in _DOUBTFUL), None),
        numbers=numbers,
        loose_numbers=_loose_numbers(tokens, unit, leading),
        chapter=chapters[0] if chapters else None,
        term=term,
        years=years,
        exam_kind=next((kind for word, kind in _EXAM_KINDS.items() if word in words), None),
        is_solution=_says_solution(words, category, topical),
        may_be_solution=any(_names_solutions(words, i) for i in range(len(words))),
    )


def _tokens(name: str) -> list[Token]:
    name = _COURSE_CODE.sub(" ", _YEAR.sub(" 0000 ", _TERM_CODE.sub(" ", _NOISE.sub(" ", name))))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name).replace("_", " ").lower()
    for phrase, word in _PHRASES.items():
        name = re.sub(phrase, word, name)
    return [Token(gap, word) for gap, word in _TOKEN.findall(name)]


def _is_topic(word: str) -> bool:
    tables = (_CERTAIN, _DOUBTFUL, _CHAPTER, _SOLUTION, _FILLER, _NUMERALS)
    return len(word) > 1 and not word.isdecimal() and not any(word in table for table in tables)


def _category(tokens: list[Token], topical: bool, unit: int | None) -> tuple[int, Category | None]:
    """The label that decides, and its position. "Lecture 5 quiz" is a quiz; "Lecture 5: Quiz design" is not."""
    found: list[tuple[int, Category]] = []
    for index, (_, word) in enumerate(tokens):
        following = tokens[index + 1] if index + 1 < len(tokens) else Token("", "")
        counted = following.word.isdecimal() and (unit is None or not topical or index < unit)
        if word in _CERTAIN:
            found.append((index, _CERTAIN[word]))
        elif (
            word in _DOUBTFUL
            and (counted or not topical)
            and not (word == "final" and (found or unit is not None))
        ):
            found.append((index, _DOUBTFUL[word]))
        elif (
            word in _INITIALS
            and counted
            and not following.gap
            and (index == 0 or (word == "l" and tokens[index].gap))
        ):
            found.append((index, _INITIALS[word]))
    if not found:
        return 0, None
    if found[0][1] == "lecture" and not topical:
        return next((label for label in found if label[1] != "lecture"), found[0])
    return next(
        (label for label in found if _numbers(tokens, label[0] + 1) and found[0][1] != "other"), found[0]
    )


def _number(tokens: list[Token], index: int) -> int | None:
    word = tokens[index].word if index < len(tokens) else ""
    return int(word) if word.isdecimal() and len(word) <= 3 else _NUMERALS.get(word)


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
        i for i, (_, word) in enumerate(tokens) if i == at or (_CERTAIN | _DOUBTFUL).get(word) == category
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
    kind, after = _SOLUTION.get(words[index]), [w for w in words[index + 1 :] if w not in ("the", "a")]
    if kind == "doubtful":
        return not after or not _is_topic(after[0])
    return kind is not None and not (after[:1] == ["of"] and any(map(_is_topic, after[1:2])))


def _says_solution(words: list[str], category: Category | None, topical: bool) -> bool:
    named = [i for i in range(len(words)) if _names_solutions(words, i)]
    if category in ("assignment", "exam") or not topical:
        return bool(named)
    sets_problems = any((_CERTAIN | _DOUBTFUL).get(word) in ("assignment", "exam") for word in words)
    return any(
        _SOLUTION[words[i]] == "solution"
        and (sets_problems or words[i] in ("sol", "sols", "soln", "solns", "answerkey", "markscheme"))
        for i in named
    )


def _when(name: str, words: list[str]) -> tuple[Term | None, tuple[int, ...]]:
    name = re.sub(r"[\da-f]{16,}", " ", name)
    term = next((_TERMS[word] for word in words if word in _TERMS and len(word) > 2), None)
    if dated := _YEAR.search(name):
        year = int(dated[1])
        return term, (year, year + 1) if dated[2] and int(dated[2]) % 100 == (year + 1) % 100 else (year,)
    if code := _TERM_CODE.search(name):
        return _TERMS[code[1].lower()], (2000 + int(code[2]),)
    return None, ()
