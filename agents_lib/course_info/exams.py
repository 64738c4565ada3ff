"""What an exam covers: the lectures that the syllabus names for it."""

import re

from agents_lib.course_info.dated_lines import syllabus_lines
from agents_lib.course_info.vocabulary import EXAMS, GENERAL, concepts, numbered_items
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.self_query import parse

_SCOPE_WORDS = concepts("cover include topics lectures chapters material study revise tested content going")
_COVERING = re.compile(r"\b(?:cover|includ|on\b|material)\w*\W+(.*)", re.IGNORECASE)


def covered_by(course: Course, question: str) -> list[int]:
    """The lectures that the syllabus names for the exam in the question."""
    asked, items = concepts(question) & EXAMS, numbered_items(question)
    last_named = False
    for line in syllabus_lines(course):
        text = f"{line.heading} {line.shown}"
        names_one = "exam" in concepts(line.shown) or "quiz" in concepts(line.shown)
        is_it = (
            asked <= concepts(text)
            and items <= numbered_items(text.replace(":", ""))
            and (asked or "exam" in concepts(text))
        )
        last_named = bool(is_it) or (last_named and not names_one and line.shown.startswith("It "))
        covering = _COVERING.search(line.shown) if last_named else None
        if covering and (where := parse(covering[1]).filter) and (units := course.units("lecture", where)):
            return sorted({number for unit in units for number in unit.lectures})
    return []


def lectures_covered(course: Course, question: str) -> str:
    """Markdown that lists their topics, if the question asks just what an exam is on."""
    asked = concepts(question)
    is_about_scope = asked & (EXAMS | {"exam"}) and asked <= GENERAL | EXAMS | _SCOPE_WORDS | {"exam"}
    asks_what = re.search(r"\b(what|which)", question, re.IGNORECASE) and not re.search(
        r"\b(date|day|time)\b", question
    )
    if not (is_about_scope and asks_what and (lectures := covered_by(course, question))):
        return ""
    return "\n".join(["It covers:\n", *(f"- Lecture {n}: {escape(course.lectures[n])}" for n in lectures)])
