"""The deadline or exam that comes next, from the dates in the syllabus and on the sheets."""

import re
from datetime import date

from agents_lib.course_info.calendar_days import certain_days
from agents_lib.course_info.dated_lines import Line, syllabus_lines
from agents_lib.course_info.syllabus import Passage, as_passage
from agents_lib.course_info.vocabulary import concepts
from rag_lib.course import Course

_DUE = re.compile(r"\b(?:due|deadlines?)\b", re.IGNORECASE)
_BEFOREHAND = re.compile(r"\b(?:review|revision|practice|mock)\b", re.IGNORECASE)
_SAT = concepts("exam midterm final quiz")
_HANDED_IN = concepts("assignment essay project lab report paper")


def next_up(course: Course, question: str, today: date) -> tuple[str, list[Passage]] | None:
    """A sentence on how far off it is, and the lines that give the date. None if no line gives one."""
    kinds = concepts(question) & (_SAT | _HANDED_IN)
    dated = {
        line: day
        for line in syllabus_lines(course)
        if _sets_a_date_for(line, kinds) and (day := _date_in(line.shown, today))
    }
    if not dated:
        return None
    day = min((each for each in dated.values() if each >= today), default=max(dated.values()))
    lines = [line for line in dated if dated[line] == day]
    passages = [as_passage(line) for line in lines if line.path == lines[0].path]
    if day < today:
        return "Every date that I can find for that has passed. This was the last:", passages
    days = (day - today).days
    distance = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
    return f"The next is on **{day.day} {day:%B}**, {distance}:", passages


def _sets_a_date_for(line: Line, kinds: set[str]) -> bool:
    if kinds & _SAT:
        return kinds <= concepts(line.shown) and not _BEFOREHAND.search(line.shown)
    whole = f"{line.heading} {line.shown}"
    return kinds <= concepts(whole) and bool(_DUE.search(whole))


def _date_in(text: str, today: date) -> date | None:
    """The first after "due", as a line may also say when work is set."""
    due = _DUE.search(text)
    days = certain_days(text[due.end() :] if due else text) or certain_days(text)
    return days[0].near(today) if days else None
