"""A week of a course, where the course's own folders or file names say which files belong to it."""

import re

from langchain_core.structured_query import FilterDirective

from rag_lib.course import Course
from rag_lib.searching.filters import matching
from rag_lib.self_query.words import terminals

_WEEK = re.compile(r"(?<![a-z])(?:week|wk|неделя)[\W_]*(\d\d?)(?!\d)", re.IGNORECASE)


def filed_under(wording: str, course: Course) -> FilterDirective | None:
    """The open files of "week 2" or "week two", or None if no path names that week."""
    unit, *rest = terminals(wording)
    if not unit.lower().startswith("week") or [token.type for token in rest] != ["NUMBER"]:
        return None
    week = int(rest[0].value)
    return matching(
        path=[each.path for each in course.documents() if week in map(int, _WEEK.findall(each.path))]
    )
