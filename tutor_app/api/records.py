"""Records and progress. A student reaches their own, and staff those of their students."""

from datetime import date, datetime, time
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, WithJsonSchema

from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.next_topics import NextTopic, next_topics
from agents_lib.practice.progress import TopicMastery
from campus_lib.records.models import Discipline, Grade, Lesson, Student, Teacher
from core_lib.identity import Caller
from tutor_app.api.parameters import CourseName, Member, Name, OwnCourse, TheGate, TheHome

router = APIRouter(tags=["records"])

StudentId = Annotated[Name | None, Query(description="For staff. A student leaves it out.")]
# JSON Schema's own "time" has an offset, which a time on the campus's clocks does not.
ClockTime = Annotated[time, WithJsonSchema({"type": "string", "examples": ["14:00:00"]})]


class WeeklyLesson(Lesson):
    start: ClockTime
    end: ClockTime


class Standing(BaseModel):
    topics: list[TopicMastery]
    exam_date: date | None


class KeptSummary(BaseModel):
    """Without what the tutor keeps beside it, which may hold an answer key."""

    id: str
    at: datetime
    title: str
    markdown: str


@router.get("/students")
def students(
    caller: Member, home: TheHome, name: Name | None = None, course: CourseName = None
) -> list[Student]:
    return home.campus.records.students(caller, name=name, course=course)


@router.get("/teachers")
def teachers(caller: Member, home: TheHome, name: Name | None = None) -> list[Teacher]:
    return home.campus.records.teachers(caller, name=name)


@router.get("/disciplines")
def disciplines(caller: Member, home: TheHome, student: StudentId = None) -> list[Discipline]:
    return home.campus.records.disciplines(caller, student)


@router.get("/timetable")
def timetable(caller: Member, home: TheHome, student: StudentId = None) -> list[WeeklyLesson]:
    return [WeeklyLesson(**dict(lesson)) for lesson in home.campus.records.schedule(caller, student)]


@router.get("/grades")
def grades(caller: Member, home: TheHome, student: StudentId = None) -> list[Grade]:
    return home.campus.records.grades(caller, student)


@router.get("/progress")
def progress(course: OwnCourse, caller: Member, home: TheHome, student: StudentId = None) -> Standing:
    """Mastery of each topic practised, the one most worth revising first."""
    if student:
        caller = Caller(role="student", id=home.campus.records.student(caller, student).id)
    own = home.progress.of(caller, course)
    return Standing(topics=own.topics(), exam_date=own.exam_date())


@router.get("/progress/next")
async def practise_next(
    course: OwnCourse, caller: Member, gate: TheGate, limit: Annotated[int, Query(ge=1, le=50)] = 3
) -> list[NextTopic]:
    """Topics that are due or not yet tried, each with the control that sets a problem on it."""

    def find() -> list[NextTopic]:
        return next_topics(
            catalogue_of(gate.home.library, course), gate.home.progress.of(caller, course), limit
        )

    return await gate.run(caller, find)


@router.get("/plans")
def plans(course: OwnCourse, caller: Member, home: TheHome) -> list[KeptSummary]:
    """The study plans that the caller has kept, newest first."""
    return [KeptSummary(**dict(each)) for each in home.progress.of(caller, course).plans()]


@router.get("/exams")
def exams(course: OwnCourse, caller: Member, home: TheHome) -> list[KeptSummary]:
    """The results of the caller's mock exams, newest first."""
    return [KeptSummary(**dict(each)) for each in home.progress.of(caller, course).exams()]
