"""A course small enough to ingest in a moment, and the people who use it."""

from datetime import UTC, datetime, timedelta
from functools import cache

from core_lib.identity import OPERATOR, Caller
from rag_lib.embeddings import OnnxEmbedder
from tutor_app.home import Home
from tutor_app.settings import Settings

COURSE = "earth"
NOW = datetime(2027, 3, 15, 8, tzinfo=UTC)
TEACHER = Caller(role="staff", id="marsh")

FILES = {
    "Lecture 1 - Tides.md": (
        "# Tides\n\nA tide is the regular rise and fall of the sea, caused by the gravity of the Moon. "
        "Most coasts see two high tides and two low tides every day."
    ),
    "Lecture 2 - Glaciers.md": (
        "# Glaciers\n\nA glacier is a body of dense ice that moves slowly under its own weight. "
        "Glaciers carve valleys and leave ridges of rock behind them when they melt."
    ),
    "bank.toml": (
        '[[problem]]\nid = "tides-in-a-week"\nlecture = 1\ntopic = "tides"\n'
        'question = "How many high tides does a coast see in seven days?"\nkey = "14"\n'
    ),
}

embedder = cache(OnnxEmbedder)


def open_school(settings: Settings, now: datetime = NOW) -> Home:
    home = Home(settings, clock=lambda: now)
    home.embedder = embedder()
    return home


def found_school(home: Home) -> None:
    for path, text in FILES.items():
        home.library.add(path, text.encode(), COURSE)
    home.campus.registry.add_teacher(
        OPERATOR, TEACHER.id, name="Ines Marsh", email="marsh@example.edu", course=COURSE
    )


def enrol(home: Home, student_id: str) -> Caller:
    home.campus.registry.add_student(
        OPERATOR, student_id, name=f"Student {student_id}", email=f"{student_id}@example.edu", course=COURSE
    )
    return Caller(role="student", id=student_id)


def free_slots(home: Home, count: int) -> list[int]:
    """At least so many, offering more if need be. All are too far off for a cancellation to be late."""
    slots = home.campus.slots.offered(TEACHER)
    free = [slot.id for slot in slots if not slot.booked_by]
    last = max((slot.start for slot in slots), default=NOW + timedelta(days=7))
    for hours in range(1, count - len(free) + 1):
        free += [slot.id for slot in home.campus.slots.add(TEACHER, last + timedelta(hours=hours), 30)]
    return free
