"""For staff: what students ask, what they escalate, pinned answers, and mail that is stuck."""

from datetime import datetime

import sqlalchemy as sa
from fastapi import APIRouter
from pydantic import BaseModel, Field

from agents_lib.stores.escalation.notes import Escalation
from agents_lib.stores.escalation.pins import Pin, checked_question
from agents_lib.stores.escalation.unanswered import OpenQuestion, dismiss, open_questions
from agents_lib.stores.threads.questions import TopicCount, asked_by_topic
from agents_lib.stores.threads.tables import turn_findings, turns
from campus_lib.delivery.models import Delivery
from tutor_app.api.parameters import COUNTED, Id, Name, Staff, TaughtCourse, Text, TheHome, Version

router = APIRouter(tags=["staff"])

TURNS_LISTED = 150


class Questions(BaseModel):
    topics: list[TopicCount]
    unanswered: list[OpenQuestion]


class PastTurn(BaseModel):
    at: datetime
    route: str
    topic: str
    trace_id: str


class Answer(BaseModel):
    answer: Text
    version: Version = None
    pin_as: Text | None = Field(None, description="Pin it to this question. Empty takes the note's pin down.")


class PinnedAnswer(BaseModel):
    question: Text
    answer: Text


class PinEdit(PinnedAnswer):
    version: Version = None


@router.get("/questions")
def questions(course: TaughtCourse, staff: Staff, home: TheHome) -> Questions:
    """What is asked, by topic, and what still has no answer. It names no student."""
    return Questions(
        topics=asked_by_topic(home.engine, course), unanswered=open_questions(home.tutor.pins, staff, course)
    )


@router.delete("/questions/{trace_id}", status_code=204, dependencies=COUNTED)
def dismiss_question(trace_id: Name, course: TaughtCourse, staff: Staff, home: TheHome) -> None:
    """Take an unanswered question off the list, until it is asked again."""
    dismiss(home.tutor.pins, staff, course, trace_id)


@router.get("/turns")
def latest_turns(course: TaughtCourse, home: TheHome) -> list[PastTurn]:
    """The way to the latest traces. It gives neither who asked nor their words."""
    query = (
        sa.select(turns.c.at, turns.c.trace_id, turn_findings.c.route, turn_findings.c.topic)
        .join_from(turns, turn_findings)
        .where(turns.c.course == course, turn_findings.c.position == 0)
        .order_by(turns.c.at.desc(), turns.c.id.desc())
    )
    with home.engine.connect() as connection:
        return [PastTurn(**row._mapping) for row in connection.execute(query.limit(TURNS_LISTED))]


@router.get("/escalations")
def escalations(
    course: TaughtCourse, staff: Staff, home: TheHome, answered: bool = False
) -> list[Escalation]:
    """Distress first, then the oldest. `answered` adds those that have an answer."""
    return home.tutor.desk.inbox(staff, course, answered)


@router.put("/escalations/{escalation_id}/answer", dependencies=COUNTED)
def answer(escalation_id: Id, body: Answer, staff: Staff, home: TheHome) -> Escalation:
    """The student is shown it at their next turn."""
    question = body.pin_as and checked_question(body.pin_as)
    note = home.tutor.desk.answer(staff, escalation_id, body.answer, body.version)
    if question:
        note.pin_id = home.tutor.pins.pin_answer(staff, note, question).id
    elif question == "" and note.pin_id:
        home.tutor.pins.unpin(staff, note.course, note.pin_id)
        note.pin_id = None
    return note


@router.get("/pins")
def pins(course: TaughtCourse, staff: Staff, home: TheHome) -> list[Pin]:
    return home.tutor.pins.of(staff, course)


@router.post("/pins", status_code=201, dependencies=COUNTED)
def pin(body: PinnedAnswer, course: TaughtCourse, staff: Staff, home: TheHome) -> Pin:
    """From now on the tutor gives this answer to this question."""
    return home.tutor.pins.pin(staff, course, body.question, body.answer)


@router.put("/pins/{pin_id}", dependencies=COUNTED)
def edit_pin(pin_id: Id, body: PinEdit, course: TaughtCourse, staff: Staff, home: TheHome) -> Pin:
    return home.tutor.pins.pin(staff, course, **dict(body), pin_id=pin_id)


@router.delete("/pins/{pin_id}", status_code=204, dependencies=COUNTED)
def unpin(pin_id: Id, course: TaughtCourse, staff: Staff, home: TheHome, version: Version = None) -> None:
    home.tutor.pins.unpin(staff, course, pin_id, version)


@router.get("/outbox")
def outbox(staff: Staff, home: TheHome) -> list[Delivery]:
    """Mail and calendar changes that have not been delivered."""
    return home.campus.outbox.entries(staff, unfinished=True)


@router.post("/outbox/{entry_id}/retry", dependencies=COUNTED)
def retry(entry_id: Id, staff: Staff, home: TheHome) -> list[Delivery]:
    return home.campus.outbox.retry(staff, entry_id)
