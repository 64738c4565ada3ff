import datetime as dt
from typing import Annotated

from pydantic import BaseModel, WithJsonSchema

# JSON Schema's own format "time" needs an offset, and clients that check it refuse a time without one.
ClockTime = Annotated[dt.time, WithJsonSchema({"type": "string", "description": "Such as 09:30:00."})]


class Student(BaseModel):
    id: str
    name: str
    email: str | None = None
    group: str | None = None
    time_zone: str | None = None


class Teacher(BaseModel):
    id: str
    name: str
    email: str | None = None
    time_zone: str | None = None


class Discipline(BaseModel):
    """A subject on the registrar's books. `course` names the course whose documents it uses."""

    id: str
    name: str
    course: str | None = None
    teachers: list[str] = []


class Lesson(BaseModel):
    """A weekly class. Its times are those on the campus's clocks."""

    discipline_id: str
    discipline: str
    weekday: str
    start: ClockTime
    end: ClockTime
    time_zone: str
    kind: str | None = None
    room: str | None = None
    group: str | None = None
    teacher: str | None = None


class Grade(BaseModel):
    student_id: str
    discipline_id: str
    discipline: str
    assessment: str
    grade: str
    out_of: str | None = None
    date: dt.date | None = None


class Assessment(BaseModel):
    discipline_id: str
    discipline: str
    name: str
    students: int
