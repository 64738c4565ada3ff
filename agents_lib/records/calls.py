"""The tool calls that answer a question on records. No model is needed."""

import re
from typing import Any

from pydantic import BaseModel

from agents_lib.records.tools import Tools
from agents_lib.understanding.intents import LookUp
from campus_lib.fields import folded
from campus_lib.records.models import Discipline, Student, Teacher
from campus_lib.records.names import TITLES, resembles
from campus_lib.records.reader import OWN_RECORD_ONLY
from campus_lib.times import WEEKDAYS
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from rag_lib.searching.keywords import STOPWORDS
from rag_lib.text.words import tokens

GENERAL = frozenset(
    tokens(
        "homework hw assignment midterm final exam quiz test lab essay project teacher class lecture tutorial"
    )
)


class Call(BaseModel):
    name: str
    args: dict[str, Any] = {}
    id: str = ""


class Reading(BaseModel):
    """`about` are words that narrow the grades to an assessment. `next_only` asks for the next lesson."""

    calls: list[Call] = []
    disciplines: list[str] = []
    about: list[str] = []
    next_only: bool = False


def calls_for(asked: LookUp, tools: Tools) -> Reading:
    """Raises if the question is about someone, or some discipline, that is out of the caller's reach."""
    records, caller = tools.campus.records, tools.caller
    words = [word for word in map(folded, asked.words or asked.names) if word not in TITLES]
    disciplines = _mentioned(words, records.disciplines(caller))
    teachers = _mentioned(words, records.teachers(caller))
    student = records.student(caller) if caller.role == "student" else _student_named(asked, words, tools)
    known = [*disciplines, *teachers, *filter(None, [student])]
    rest = [word for word in words if not any(_names(word, record) for record in known)]
    if caller.role == "student":
        _check_it_is_their_own(asked, rest, bool(teachers) or _mentioned(asked.names, [student]) != [], tools)
    who = {"student_id": student.id} if student and caller.role != "student" else {}
    return Reading(
        calls=_calls(asked, who, disciplines, teachers, tools),
        disciplines=[discipline.id for discipline in disciplines],
        about=rest,
        next_only=asked.next_only,
    )


def _student_named(asked: LookUp, words: list[str], tools: Tools) -> Student | None:
    found = _mentioned(words, tools.campus.records.students(tools.caller))
    if len(found) > 1:
        raise UserError(f"That could be {' or '.join(f'{s.name} ({s.id})' for s in found[:5])}. Give the id.")
    if not found and asked.what == "grades":
        raise NotFoundError("Name one of your courses' students, by name or id.")
    return found[0] if found else None


def _is_like(word: str, own_id: str) -> bool:
    """Whether it is another id of the same form. A short number is more likely a sheet's."""
    same_form = re.sub(r"\d+", "0", word) == re.sub(r"\d+", "0", own_id)
    return same_form and word != own_id and (not word.isdigit() or len(word) == len(own_id) > 4)


def _check_it_is_their_own(asked: LookUp, unexplained: list[str], names_known: bool, tools: Tools) -> None:
    """A student who names anyone else is refused, whether or not that person exists."""
    records, caller = tools.campus.records, tools.caller
    names_an_id = any(_is_like(word, folded(caller.id)) for word in unexplained)
    if asked.what == "students" or names_an_id or (asked.of_others and not names_known):
        raise ForbiddenError(OWN_RECORD_ONLY)
    work = {word for grade in records.grades(caller) for word in folded(grade.assessment).split()}
    unknown = [word for word in unexplained if word in asked.names and word.isalpha()]
    if unknown and asked.what != "files" and (work | GENERAL).isdisjoint(unknown):
        taken = ", ".join(discipline.name for discipline in records.disciplines(caller)) or "nothing"
        raise NotFoundError(
            f"I have nothing of yours under “{unknown[0]}”. {OWN_RECORD_ONLY} You take: {taken}."
        )


def _calls(
    asked: LookUp, who: dict[str, str], disciplines: list[Discipline], teachers: list[Teacher], tools: Tools
) -> list[Call]:
    days = [{"day": WEEKDAYS[day]} for day in asked.weekdays] or [{}]
    subjects = [{"discipline": discipline.id} for discipline in disciplines] or [{}]
    if teachers and asked.what not in ("grades", "files") and not who:
        if asked.address:
            return [Call(name="get_teacher_by_name", args={"name": each.name}) for each in teachers]
        return [
            Call(name="get_teacher_schedule", args={"teacher": t.id, **d}) for t in teachers for d in days
        ]
    match asked.what:
        case "grades":
            return [Call(name="get_student_grades", args=who | each) for each in subjects]
        case "timetable":
            return [Call(name="get_schedule", args=who | day) for day in days]
        case "files" if asked.subject.topic and not disciplines:
            return [Call(name="search_materials", args={"query": asked.subject.topic})]
        case "files":
            return [Call(name="get_materials", args=subject) for subject in subjects]
        case "teachers" if asked.address:
            names = dict.fromkeys(
                name for each in disciplines or tools.get_disciplines() for name in each.teachers
            )
            return [Call(name="get_teacher_by_name", args={"name": name}) for name in names]
        case "teachers" | "disciplines":
            return [Call(name="get_disciplines", args=who)]
        case "students" if not who:
            return [Call(name="find_student_by_name")]
    return [Call(name="get_student", args=who)]


def _names(word: str, record: Discipline | Teacher | Student) -> bool:
    labels = f"{record.name} {record.id} {getattr(record, 'course', None) or ''}"
    initials = "".join(part[0] for part in folded(record.name).split() if part not in STOPWORDS)
    parts = [part for part in folded(labels).split() if not part.isdigit() or len(part) > 2]
    is_code = word == folded(record.id).replace(" ", "") or (len(word) > 2 and word == initials)
    return is_code or any(resembles(word, part) for part in parts)


def _mentioned(words: list[str], records: list[Any]) -> list[Any]:
    """The records that the words name, leaving out one whose words all belong to a fuller match."""
    fits = [(record, {word for word in words if _names(word, record)}) for record in records]
    fits = [(record, found) for record, found in fits if found]
    return [record for record, found in fits if not any(found < other for _, other in fits)]
