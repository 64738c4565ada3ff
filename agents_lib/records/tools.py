"""The twelve read-only tools. They are bound to one caller, and no argument can name another.

Their signatures and docstrings are what a model or an MCP client sees.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from campus_lib.campus import Campus
from campus_lib.records.models import Discipline, Grade, Lesson, Student, Teacher
from campus_lib.times import WEEKDAYS
from core_lib.errors import NotFoundError, UserError
from core_lib.identity import Caller
from rag_lib.course import Course
from rag_lib.documents import Category, Document, Hit
from rag_lib.library import Library
from rag_lib.self_query import parse

RECORD_TOOLS = (
    "get_student",
    "find_student_by_name",
    "get_schedule",
    "get_disciplines",
    "get_student_grades",
    "get_teacher_by_name",
    "get_teacher_schedule",
)
TOOL_NAMES = (
    *RECORD_TOOLS,
    "get_materials",
    "search_materials",
    "list_documents",
    "search_documents",
    "get_rag_context",
)
MAX_RESULTS = 20
PASSAGES_A_DOCUMENT = 6  # How deep to search, for each document that is wanted.

Weekday = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
StudentId = Annotated[str | None, Field(description="For staff. A student leaves it out, for their own.")]
Day = Annotated[Weekday | None, Field(description="Leave it out for the whole week.")]
DisciplineName = Annotated[str | None, Field(description="Its name or code. Leave it out for all of them.")]
CourseName = Annotated[str | None, Field(description="Leave it out for all of the caller's courses.")]
Query = Annotated[str, Field(description='It may carry filters in words, such as "in lectures 2-3".')]
Count = Annotated[int, Field(ge=1, le=MAX_RESULTS, description="How many results.")]


class Material(BaseModel):
    """A course file that the caller may open."""

    course: str
    path: str
    title: str
    category: Category
    numbers: list[int]
    pages: int | None


class Passage(BaseModel):
    course: str
    path: str
    title: str
    page: int | None
    text: str
    score: float


class Context(BaseModel):
    """`text` is the passages, numbered and headed by their sources, ready for a prompt."""

    text: str
    passages: list[Passage]


@dataclass(frozen=True)
class Tools:
    campus: Campus
    library: Library
    caller: Caller

    def all(self) -> list[Callable[..., Any]]:
        return [getattr(self, name) for name in TOOL_NAMES]

    def get_student(self, student_id: StudentId = None) -> Student:
        """A student's name, email address, group and time zone."""
        return self.campus.records.student(self.caller, student_id)

    def find_student_by_name(
        self, name: Annotated[str | None, Field(description="Leave it out to list them.")] = None
    ) -> list[Student]:
        """Students by name: for staff, those of their courses; for a student, only themselves."""
        return self.campus.records.students(self.caller, name=name)

    def get_schedule(self, day: Day = None, student_id: StudentId = None) -> list[Lesson]:
        """A student's weekly timetable, with times, rooms and teachers."""
        return self.campus.records.schedule(self.caller, student_id, weekday=_weekday(day))

    def get_disciplines(self, student_id: StudentId = None) -> list[Discipline]:
        """The disciplines that a student takes, or that a teacher teaches, each with its teachers."""
        return self.campus.records.disciplines(self.caller, student_id)

    def get_student_grades(
        self, discipline: DisciplineName = None, student_id: StudentId = None
    ) -> list[Grade]:
        """A student's grades, for each assessment."""
        return self.campus.records.grades(self.caller, student_id, discipline=discipline)

    def get_teacher_by_name(self, name: str) -> list[Teacher]:
        """Teachers of the caller's disciplines by name, with their email addresses."""
        return self.campus.records.teachers(self.caller, name=name)[:MAX_RESULTS]

    def get_teacher_schedule(self, teacher: str, day: Day = None) -> list[Lesson]:
        """When and where a teacher, given by name or id, teaches the caller's disciplines."""
        known = self.campus.records.teachers(self.caller)
        found = [each for each in known if each.id == teacher] or self.get_teacher_by_name(teacher)
        if not found:
            raise NotFoundError(f"No teacher of your courses is called {teacher!r}. Check the name.")
        if len(found) > 1:
            raise UserError(f"{teacher!r} could be {' or '.join(t.name for t in found)}. Say which.")
        return self.campus.records.teacher_schedule(self.caller, found[0].id, weekday=_weekday(day))

    def get_materials(
        self, discipline: DisciplineName = None, category: Category | None = None
    ) -> list[Material]:
        """The files of a discipline's course: its syllabus, lectures, assignments and released exams."""
        return [
            _material(file) for course in self._courses_of(discipline) for file in course.documents(category)
        ]

    def search_materials(
        self, query: Query, discipline: DisciplineName = None, k: Count = 5
    ) -> list[Material]:
        """Which of a discipline's files cover a topic, best first."""
        hits = _search(self._courses_of(discipline), query, _bounded(k) * PASSAGES_A_DOCUMENT)
        files = {(hit.document.course, hit.document.path): hit.document for hit in hits}
        return [_material(file) for file in files.values()][: _bounded(k)]

    def list_documents(self, course: CourseName = None) -> list[Material]:
        """Every indexed document that the caller may open."""
        return [_material(file) for each in self._courses(course) for file in each.documents()]

    def search_documents(self, query: Query, course: CourseName = None, k: Count = 5) -> list[Passage]:
        """The passages that best match a query, each with its file and page."""
        return [_passage(hit) for hit in _search(self._courses(course), query, _bounded(k))]

    def get_rag_context(self, query: Query, course: CourseName = None, k: Count = 5) -> Context:
        """The best passages for a question as one numbered text, from which to write a cited answer."""
        passages = self.search_documents(query, course, k)
        sources = [f"{each.path}, page {each.page}" if each.page else each.path for each in passages]
        entries = (f"[{n}] {sources[n - 1]}\n{each.text}" for n, each in enumerate(passages, 1))
        return Context(text="\n\n".join(entries), passages=passages)

    def _courses(self, course: str | None) -> list[Course]:
        own = self.campus.records.courses(self.caller, self.library.course_names())
        named = [name for name in own if course is None or name.casefold() == course.casefold()]
        if course is not None and not named:
            raise NotFoundError(
                f"{course!r} is not one of your courses. You have: {', '.join(own) or 'none'}."
            )
        is_staff = self.caller.role in ("staff", "operator")
        return [self.library.course(name, unlocked=is_staff) for name in named]

    def _courses_of(self, discipline: str | None) -> list[Course]:
        if discipline is None:
            return self._courses(None)
        tied = {found.course for found in self.campus.records.disciplines_named(self.caller, discipline)}
        return [course for course in self._courses(None) if course.name in tied]


def _search(courses: list[Course], query: str, k: int) -> list[Hit]:
    parsed = parse(query)
    hits = [hit for course in courses for hit in course.search(parsed.query or query, k, parsed.filter)]
    # A score ranks the hits of one course only; between courses, similarity is what compares.
    return hits if len(courses) == 1 else sorted(hits, key=lambda hit: -hit.similarity)[:k]


def _bounded(k: int) -> int:
    return max(1, min(k, MAX_RESULTS))


def _weekday(day: str | None) -> int | None:
    return None if day is None else WEEKDAYS.index(day)


def _material(file: Document) -> Material:
    about = file.metadata
    return Material(
        course=file.course,
        path=file.path,
        title=file.title,
        category=about.category,
        numbers=list(about.numbers),
        pages=file.pages,
    )


def _passage(hit: Hit) -> Passage:
    file, chunk = hit.document, hit.chunk
    return Passage(
        course=file.course,
        path=file.path,
        title=file.title,
        page=chunk.page,
        text=chunk.text,
        score=hit.score,
    )
