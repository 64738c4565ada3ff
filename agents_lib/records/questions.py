"""A question about records, read by rule into tool calls. No model is needed."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from agents_lib.booking.when import read_when
from agents_lib.records.tools import Tools
from campus_lib.fields import folded
from campus_lib.records.models import Discipline, Student, Teacher
from campus_lib.records.names import TITLES, resembles
from campus_lib.records.reader import OWN_RECORD_ONLY
from campus_lib.times import WEEKDAYS
from core_lib.errors import ForbiddenError, NotFoundError, UserError

CUES = {
    "grades": r"gr[ae]{0,2}de?s?|gardes?|marks?|marked|graded|scores?|scored|results?|gpa|average|transcript"
    r"|did \w+( \w+)? (get|do|pass|fail)|(am|is) \w+ (passing|failing)|i got",
    "materials": r"materials?|files?|documents?|handouts?|slides|readings?|pdfs?",
    "teachers": r"who( is|s| s)? (teach\w*|gives|runs|lectures)|teachers?|lecturers?|instructors?"
    r"|professors?|tas?|tutors?",
    "schedule": r"time ?table|schedule|classes|class|lessons?|lectures?|labs?|seminars?|tutorials?"
    r"|rooms?|when|where",
    "disciplines": r"courses|disciplines?|subjects?|modules?|enroll?ed|registered|taking|signed up",
    "profile": r"group|e ?mail|address|student (id|number)|my (id|name)|who am i|records?|profile"
    r"|details|time ?zone",
    "students": r"(my|the|all|which|list) students|roster|classmates",
}
# Comparing, counting or chaining takes steps that rules do not plan.
SEVERAL_STEPS = re.compile(
    r"\b(best|worst|highest|lowest|most|least|busiest|better|worse|than|whose|whoever|how many"
    r"|clash\w*|compare"
    r"|(who|that|which|where) (teaches|gave|gives|i) .* (my|got|scored)|(teacher|lecturer) (of|for) my"
    r"|who teaches my \w+day)\b"
)
_PLAIN = """
a about all am an and any anything are as at be been by can check could current currently day did do does
doing each every everything far find for from get give got had has have hello hey hi how i id in is it its
just know last latest let like list ll look m many me mine much my myself need next now of on one or our
overall please pls recent s see semester show so tell term thanks that the there these this those to today
tomorrow until up us ve want was we week were what whats when where which who with would year yet you your
course class exam exams test tests work whole full
total general detail order short person case fact front advance time times out here
"""
PLAIN_WORDS = frozenset(_PLAIN.split()) | TITLES
_OTHERS = re.compile(
    r"\b(his|her|their|every(one|body)|some(one|body)|anyone|class ?mates?|room ?mate|friends?|others"
    r"|(an)?other (students?|people)|all (the )?students|class average)\b"
)
_NAMED = re.compile(
    r"\b(?:(\w+) s (?:\w+ )?(?:gr|mark|score|result|time|sched|record|e ?mail|class|course|group"
    r"|book|addr|prof)"
    r"|(?:student|i am|i m|this is|as) (\w*\d\w*)|student (\w+)"
    r"|(?:did|does|is|has) (\w+)(?: \w+)? (?:get|got|do|have|score|pass|fail|tak|enrol))"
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


def needs_several_steps(text: str) -> bool:
    return bool(SEVERAL_STEPS.search(folded(text)))


def read_question(text: str, tools: Tools) -> Reading:
    """Raises if the question is about someone, or some discipline, that is out of the caller's reach."""
    records, caller = tools.campus.records, tools.caller
    now = tools.campus.clock().astimezone(tools.campus.policy.zone)
    when, rest = read_when(text, now)
    plain = folded(rest)
    topics = {topic for topic, cue in CUES.items() if re.search(rf"\b({cue})\b", plain)}
    cues = re.compile(
        "|".join(rf"\b(?:{cue})\b" for cue in CUES.values() if "did " not in cue) + r"|\b(gr\w+|marks?)\b"
    )
    words = [word for word in cues.sub(" ", plain).split() if word not in PLAIN_WORDS]
    question = _Question(
        plain=plain,
        words=words,
        days=_days(when.days_named(now), now),
        disciplines=_mentioned(words, records.disciplines(caller)),
        teachers=_mentioned(words, records.teachers(caller)),
    )
    student = _whose(question, topics, tools)
    calls = _calls(question, topics, student.id if student and caller.role != "student" else None, tools)
    return Reading(
        calls=calls,
        disciplines=[discipline.id for discipline in question.disciplines],
        about=question.unexplained(student),
        next_only=bool(re.search(r"\bnext\b", plain)) and not question.days,
    )


@dataclass(frozen=True)
class _Question:
    plain: str
    words: list[str]  # Those that could name something.
    days: list[str]
    disciplines: list[Discipline]
    teachers: list[Teacher]

    def unexplained(self, student: Student | None) -> list[str]:
        named: list[Discipline | Teacher | Student] = [
            *self.disciplines,
            *self.teachers,
            *([student] if student else []),
        ]
        return [word for word in self.words if not any(_names(word, record) for record in named)]


def _whose(question: _Question, topics: set[str], tools: Tools) -> Student | None:
    """The student meant. A student who names anyone else is refused, whether or not that person exists."""
    records, caller = tools.campus.records, tools.caller
    if caller.role != "student":
        found = _mentioned(question.words, records.students(caller))
        if len(found) > 1:
            raise UserError(
                f"That could be {' or '.join(f'{s.name} ({s.id})' for s in found[:5])}. Give the id."
            )
        if found:
            return found[0]
        if "grades" in topics:
            raise NotFoundError("Name one of your courses' students, by name or id.")
        return None
    own = records.student(caller)
    strangers = set(question.unexplained(own))
    named = {word for match in _NAMED.findall(question.plain) for word in match} & strangers
    assessments = {word for grade in records.grades(caller) for word in folded(grade.assessment).split()}
    about_staff = "grades" not in topics and ("teachers" in topics or question.teachers)
    if named - assessments or "students" in topics or (_OTHERS.search(question.plain) and not about_staff):
        raise ForbiddenError(OWN_RECORD_ONLY)
    unknown = _subjects(question.plain) & (strangers - assessments)
    if unknown and topics & {"grades", "schedule", "profile"} and "materials" not in topics:
        taken = ", ".join(discipline.name for discipline in records.disciplines(caller)) or "nothing"
        raise NotFoundError(
            f"I have nothing of yours under “{min(unknown)}”. {OWN_RECORD_ONLY} You take: {taken}."
        )
    return own


def _subjects(plain: str) -> set[str]:
    """The words that stand where a discipline or a person would: "grades in X", "X timetable"."""
    before = (
        []
        if re.search(r"\b(my|i|me|our)\b", plain)
        else re.findall(r"(\w+) (?:grades?|marks?|timetable)", plain)
    )
    return {*before, *re.findall(r"\b(?:in|for|of) (?:the |my )?([^\W\d]\w*)", plain)}


def _calls(question: _Question, topics: set[str], student_id: str | None, tools: Tools) -> list[Call]:
    who = {"student_id": student_id} if student_id else {}
    days = [{"day": day} for day in question.days] or [{}]
    subjects = [{"discipline": discipline.id} for discipline in question.disciplines] or [{}]
    if question.teachers and not topics & {"grades", "materials"} and not student_id:
        if question.days or "schedule" in topics or re.search(r"\bteach(es|ing)?\b", question.plain):
            return [
                Call(name="get_teacher_schedule", args={"teacher": t.id, **d})
                for t in question.teachers
                for d in days
            ]
        return [
            Call(name="get_teacher_by_name", args={"name": teacher.name}) for teacher in question.teachers
        ]
    calls = [Call(name="get_student_grades", args=who | each) for each in subjects if "grades" in topics]
    if "materials" in topics:
        calls += _material_calls(question, subjects)
    both = re.search(r"\b(time ?table|schedule)\b", question.plain)
    if question.days or ("schedule" in topics and (both or topics == {"schedule"})):
        calls += [Call(name="get_schedule", args=who | day) for day in days]
    elif "teachers" in topics:
        taught = question.disciplines or tools.get_disciplines()
        names = dict.fromkeys(name for each in taught for name in each.teachers if "profile" in topics)
        calls += [Call(name="get_disciplines", args=who)]
        calls += [Call(name="get_teacher_by_name", args={"name": name}) for name in names]
    return calls or _other_calls(question, topics, who)


def _material_calls(question: _Question, subjects: list[dict[str, str]]) -> list[Call]:
    if topic := re.search(r"\b(?:about|on|covers?|covering|mentions?) (.+)", question.plain):
        return [Call(name="search_materials", args={"query": topic[1]})]
    return [Call(name="get_materials", args=subject) for subject in subjects]


def _other_calls(question: _Question, topics: set[str], who: dict[str, str]) -> list[Call]:
    if "students" in topics and not who:
        return [Call(name="find_student_by_name")]
    if "disciplines" in topics:
        return [Call(name="get_disciplines", args=who)]
    if "profile" in topics or who:
        return [Call(name="get_student", args=who)]
    if re.search(r"\b(i|we) (have|got|teach)\b|\bs on\b|\bis on\b", question.plain) or question.disciplines:
        return [Call(name="get_schedule", args=who)]
    return []


def _days(named: list[int], now: datetime) -> list[str]:
    return [WEEKDAYS[day] for day in sorted(named, key=lambda day: (day - now.weekday()) % 7)]


def _names(word: str, record: Discipline | Teacher | Student) -> bool:
    labels = f"{record.name} {record.id} {getattr(record, 'course', None) or ''}"
    initials = "".join(part[0] for part in folded(record.name).split() if part not in PLAIN_WORDS)
    parts = [part for part in folded(labels).split() if not part.isdigit() or len(part) > 2]
    is_code = word == folded(record.id).replace(" ", "") or (len(word) > 2 and word == initials)
    return is_code or any(resembles(word, part) for part in parts)


def _mentioned(words: list[str], records: list[Any]) -> list[Any]:
    """The records that the words name, leaving out one whose words all belong to a fuller match."""
    fits = [(record, {word for word in words if _names(word, record)}) for record in records]
    fits = [(record, found) for record, found in fits if found]
    return [record for record, found in fits if not any(found < other for _, other in fits)]
