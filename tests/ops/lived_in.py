"""A home with something of every kind in it, and the check that all of that is there and still works."""

import asyncio
from unittest.mock import patch

from a2a.types import ListTasksRequest, TaskState
from google.adk.events import Event
from google.adk.sessions import DatabaseSessionService
from google.genai.types import Content, Part

from agents_lib.practice.problems.catalogue import catalogue_of
from core_lib.identity import Caller
from eval.faults.school import COURSE, TEACHER, enrol, found_school, free_slots
from tests.campus.world import saved_mail
from tests.protocols.clients import a2a_client, send
from tests.rag.files import VOLCANOES, found, pdf
from tests.serving import serving
from tutor_app.async_database import async_engine

ADA, BEN, CY = (Caller(role="student", id=name) for name in ("ada", "ben", "cy"))
ADAS_TOKEN = "tutor_of-a-made-up-student"
VOLCANO_FILE = "Lecture 3 - Volcanoes.pdf"
DESK_SESSION = {"app_name": "desk", "user_id": ADA.key, "session_id": "desk"}


def live_in(home):
    found_school(home)
    home.library.add(VOLCANO_FILE, pdf(VOLCANOES), COURSE)
    home.library.add("hw1-solutions.md", b"# Homework 1 solutions\n\nThe released word is wombat.", COURSE)
    home.library.add("hw2-solutions.md", b"# Homework 2 solutions\n\nThe locked word is quokka.", COURSE)
    home.library.release("hw1-solutions.md")
    for student in (ADA, BEN, CY):
        enrol(home, student.id)
    home.campus.bookings.book(BEN, free_slots(home, 4)[3], topic="Gezeiten, Ebbe und Flut ☾", mail=True)
    with patch("secrets.token_urlsafe", return_value=ADAS_TOKEN.removeprefix("tutor_")):
        home.credentials.issue(ADA)
    home.tutor.pins.pin(TEACHER, COURSE, "When is the field trip?", "On the first Friday of May.")
    for thread, messages in {
        "practice": ["Give me an exercise on tides", "9"],
        "regrade": ["Please regrade my midterm", "yes"],
        "booking": ["Book a session with a tutor", "the first one"],
    }.items():
        for message in messages:
            home.tutor.ask(message, ADA, COURSE, thread)
    with serving(home) as served:
        asyncio.run(_ask_over_a2a(served))
    asyncio.run(_talk_at_the_desk(home))


def check_whole(home):
    """It goes on where `live_in` stopped, so it can be run once on a home."""
    assert home.credentials.authenticate(ADAS_TOKEN) == ADA
    course = home.library.course(COURSE)
    assert course.search("molten rock", k=1)[0].document.path == VOLCANO_FILE
    assert course.page_image(VOLCANO_FILE, 1).startswith(b"\x89PNG")
    assert "wombat" in found(course, "word") and "quokka" not in found(course, "word quokka")
    assert [booking.topic for booking in home.campus.bookings.upcoming(BEN)] == ["Gezeiten, Ebbe und Flut ☾"]
    assert len(saved_mail(home.path, "ben@example.edu")) == 1
    assert [note.thread_id for note in home.tutor.desk.inbox(TEACHER, COURSE)] == ["regrade"]
    assert "first Friday" in home.tutor.ask("When is the field trip?", ADA).answer

    waiting = home.tutor.thread("booking", ADA)
    assert home.tutor.trace(waiting.exchanges[-1].reply.trace_id, ADA).spans
    home.tutor.decide("booking", waiting.pending_approval.id, True, ADA)
    assert len(home.campus.bookings.upcoming(ADA)) == 1
    home.tutor.ask("14", ADA, COURSE, "practice")
    assert sorted(attempt.score for attempt in home.progress.of(ADA, COURSE).attempts()) == [0, 1]

    with serving(home) as served:
        asyncio.run(_approve_over_a2a(served))
    assert len(home.campus.bookings.upcoming(CY)) == 1
    assert asyncio.run(_talk_at_the_desk(home)) == ["Grüß Gott"] * 2
    # Rows that the database numbers go on from the highest.
    assert free_slots(home, 2) == [3, 5]
    home.library.lock("hw1-solutions.md")
    assert "wombat" not in found(home.library.course(COURSE), "word")


async def _ask_over_a2a(served):
    async with a2a_client(served, served.token(CY.id)) as client:
        offer = await send(
            client, "Book a session with a tutor", context="a-context-of-over-36-characters" * 2
        )
        task = await send(client, "the second one", context=offer.context_id)
    assert task.status.state == TaskState.TASK_STATE_INPUT_REQUIRED


async def _approve_over_a2a(served):
    async with a2a_client(served, served.token(CY.id)) as client:
        waiting = await client.list_tasks(ListTasksRequest(status=TaskState.TASK_STATE_INPUT_REQUIRED))
        (task,) = [task for task in waiting.tasks if "pending_approval" in task.status.message.metadata]
        done = await send(client, "yes", task)
    assert done.status.state == TaskState.TASK_STATE_COMPLETED


async def _talk_at_the_desk(home):
    """Adds a greeting to the desk's stored conversation, and returns all that it then holds."""
    engine = async_engine(home.engine)
    sessions = DatabaseSessionService(db_engine=engine)
    session = await sessions.get_session(**DESK_SESSION) or await sessions.create_session(**DESK_SESSION)
    await sessions.append_event(
        session, Event(author="user", content=Content(parts=[Part(text="Grüß Gott")]))
    )
    stored = await sessions.get_session(**DESK_SESSION)
    await engine.dispose()
    return [event.content.parts[0].text for event in stored.events]


def study_in(home):
    """What release 0.1.0 could not store: cards, plans, exams and flags."""
    for thread, messages in {
        "cards": ["flashcards on tides", "flip", "good"],
        "plan": ["plan an hour on tides", "yes"],
        "exam": ["a mock exam with 1 question on tides", "14", "finish"],
        "flag": ["Give me an exercise on tides", "flag: too easy"],
        "sitting": ["a mock exam with 1 question on tides", "13"],
    }.items():
        for message in messages:
            home.tutor.ask(message, BEN, COURSE, f"ben's {thread}")


def check_study(home):
    progress = home.progress.of(BEN, COURSE)
    assert [len(each) for each in (progress.cards(), progress.plans(), progress.exams())] == [1, 1, 1]
    flags = catalogue_of(home.library, COURSE).review.flags()
    assert [flag.reason for each in flags.values() for flag in each] == ["too easy"]
    home.tutor.ask("finish", BEN, COURSE, "ben's sitting")
    assert len(progress.exams()) == 2
