"""What an exam covers: the lectures that the syllabus names for it."""

import re

from agents_lib.course_info.dated_lines import syllabus_lines
from agents_lib.course_info.vocabulary import EXAMS, concepts, numbered_items
from rag_lib.course import Course
from rag_lib.self_query import parse
from rag_lib.text.traits import Trait, of_line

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
        leans_back = bool(of_line(line.shown, set()) & Trait.LEANS_BACK)
        last_named = bool(is_it) or (last_named and not names_one and leans_back)
        covering = _COVERING.search(line.shown) if last_named else None
        if covering and (where := parse(covering[1]).filter) and (units := course.units("lecture", where)):
            return sorted({number for unit in units for number in unit.lectures})
    return []
