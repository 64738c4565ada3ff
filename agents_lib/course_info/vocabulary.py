"""Students and syllabi have different words for the same arrangements. These are common to all subjects."""

import re

from agents_lib.course_info.calendar_days import MONTH
from rag_lib.searching.keywords import terms

_SAME = """
assignment, assignments, homework, homeworks, hw, hws, pset, psets, problem set, problem sets, problem sheet, coursework
exam, exams, examination, examinations, test, tests
midterm, midterms, mid-term
grade, grades, grading, mark, marks, points, assessment
late, overdue, past due
due, deadline, deadlines, due date
submit, submission, hand in, upload
worth, weight, weighting, percent, percentage, breakdown, calculated, determined
regrade, re-grade, remark, appeal
office hours, student hours
instructor, prof, professor, teacher, convenor, who teaches, who runs
assistant, ta, tas
open book, closed book, open notes
textbook, book, text, reading list
prerequisite, prereq, prereqs, pre-requisite, prior knowledge
collaborate, collaboration, work together, group work, friend
integrity, honesty, dishonesty, plagiarism, plagiarize, cheating, copying, honor code
cheat sheet, formula sheet, crib sheet, sheet of notes, page of notes
ai, chatgpt, llm, generative
attendance, attend, absence, absent, skip, miss
makeup, make-up, resit, retake, missed
email, e-mail, contact, reach
bonus, extra credit
credits, units, ects
sick, ill, illness, medical
accommodation, disability, dyslexia, adhd
description, overview, aims
objectives, goals, outcomes
room, classroom, location, hall, building
online, remote, virtual, zoom
mandatory, required, compulsory, optional
"""
SYNONYMS = [line.split(", ") for line in _SAME.strip().split("\n")]
_GROUPS = {group[0]: group for group in SYNONYMS}
# These are in nearly every such question, so a syllabus need not have them to answer it.
GENERAL = frozenset(
    terms(
        "course class module syllabus say policy rule allowed permitted need use get happen tell know many "
        "much long time date day whats wen please pls bring take held mandatory required compulsory ok okay "
        "penalty u r im anyone something thing start next info calculated work scheme anything like explain "
        "lose think go"
    )
)
EXAMS = frozenset({"midterm", "final", "quiz"})

# The kinds of work, and their being due or handed in, are told apart by name.
_NAME_OF = {
    phrase: name for name in ("assignment", "exam", "midterm", "due", "submit") for phrase in _GROUPS[name]
}
_PHRASE = re.compile(rf"(?<![a-z])(?:{'|'.join(sorted(_NAME_OF, key=len, reverse=True))})(?![a-z])")
_NUMBER_WORDS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "one": 1, "two": 2, "three": 3, "four": 4}
_ITEM = r"(assignment|midterm|exam|quiz|lab|tutorial|worksheet|lecture|week|project|essay|paper|report)"
_NUMBERED = re.compile(
    rf"\b{_ITEM}\s+(?:#|no\.? ?)?0*(\d{{1,2}}|one|two|three|four)\b|\b(first|second|third|fourth)\s+{_ITEM}"
)

ASKS_WHEN = r"^\W*(?:when|wen)|what (?:date|day|time)|^\W*(?:deadline|due date)|\b(?:due|deadline|date)\W*$"
# A question that asks in this way is answered only by a sentence with such a fact in it.
_EXPECTED = {
    ASKS_WHEN: rf"{MONTH} \d|\d(?:st|nd|rd|th)? (?:of )?{MONTH}|\d[:/]\d|\d-\d\d-\d|\d ?[ap]\.?m|"
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)(?:\b|\w*day)|\bweek|\bdays\b|\btb[ad]\b|appointment",
    r"^\W*where|(?:what|which) room": r"room|hall|building|theatre|online|library|(?-i:\b[A-Z]?\d{3}\b)|"
    r"site|http|\b(?:at|in|on|via) "
    r"(?:the )?(?-i:[A-Z])|location|\|",
    "|".join([*_GROUPS["worth"], "how much.*count"]): r"%|percent|points|marks|half|third|quarter|\| \d",
    r"e-?mail(?: address)?\W*$": r"@|\bat\b",
    r"^\W*who\b": r"\b(?:dr|prof\w*|instructor|assistant)\b.*(?-i:[A-Z][a-z]+)",
    r"how long": r"\d|hour|minute|day|week|page|word",
}


def concepts(text: str) -> set[str]:
    found = {term for term in terms(_plain(text)) if not term.isdigit()}
    return found | ({"exam"} if found & EXAMS - {"quiz"} else set())


def numbered_items(text: str) -> set[tuple[str, int]]:
    """("assignment", 3) for "hw3", "Problem set 3" and "the third homework"."""
    found = ((m[1] or m[4], m[2] or m[3]) for m in _NUMBERED.finditer(_plain(text)))
    return {(item, _NUMBER_WORDS.get(number) or int(number)) for item, number in found}


def expected_facts(question: str) -> list[re.Pattern[str]]:
    asked = (fact for asking, fact in _EXPECTED.items() if re.search(asking, question, re.IGNORECASE))
    return [re.compile(fact, re.IGNORECASE) for fact in asked]


def _plain(text: str) -> str:
    return " ".join(_PHRASE.sub(lambda phrase: f" {_NAME_OF[phrase[0]]} ", text.lower()).split())
