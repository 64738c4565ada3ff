"""For staff: what students ask, what they escalate, pinned answers, and mail that is stuck."""

from datetime import datetime

import sqlalchemy as sa
from fastapi import APIRouter
from pydantic import BaseModel

from agents_lib.stores.escalation.notes import Escalation
from agents_lib.stores.escalation.pins import Pin
from agents_lib.stores.threads.questions import TopicCount, Unanswered, asked_by_topic, unanswered
from agents_lib.stores.threads.tables import turn_findings, turns
from campus_lib.delivery.models import Delivery
from tutor_app.api.parameters import COUNTED, Id, Staff, TaughtCourse, Text, TheHome

router = APIRouter(tags=["staff"])

TURNS_LISTED = 150


class Questions(BaseModel):
    topics: list[TopicCount]
    unanswered: list[Unanswered]


class PastTurn(BaseModel):
    at: datetime
    route: str
    topic: str
    trace_id: str


class Answer(BaseModel):
    answer: Text


class PinnedAnswer(Answer):
    question: Text


@router.get("/questions")
def questions(course: TaughtCourse, home: TheHome) -> Questions:
    """What is asked, by topic, and what went unanswered. It names no student."""
    return Questions(topics=asked_by_topic(home.engine, course), unanswered=unanswered(home.engine, course))


@router.get("/turns")
def latest_turns(course: TaughtCourse, home: TheHome) -> list[PastTurn]:
    """The way to the latest traces. It gives neither who asked nor their words."""
    query = (
        sa.select(turns.c.at, turns.c.trace_id, turn_findings.c.route, turn_findings.c.topic)
        .join_from(turns, turn_findings)
        .where(turns.c.course == course, turn_findings.c.position == 0)
        .order_by(turns.c.id.desc())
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
    return home.tutor.desk.answer(staff, escalation_id, body.answer)


@router.get("/pins")
def pins(course: TaughtCourse, staff: Staff, home: TheHome) -> list[Pin]:
    return home.tutor.pins.of(staff, course)


@router.post("/pins", status_code=201, dependencies=COUNTED)
def pin(body: PinnedAnswer, course: TaughtCourse, staff: Staff, home: TheHome) -> Pin:
    """From now on the tutor gives this answer to this question."""
    return home.tutor.pins.pin(staff, course, body.question, body.answer)


@router.delete("/pins/{pin_id}", status_code=204, dependencies=COUNTED)
def unpin(pin_id: Id, course: TaughtCourse, staff: Staff, home: TheHome) -> None:
    home.tutor.pins.unpin(staff, course, pin_id)


@router.get("/outbox")
def outbox(staff: Staff, home: TheHome) -> list[Delivery]:
    """Mail and calendar changes that have not been delivered."""
    return home.campus.outbox.entries(staff, unfinished=True)


@router.post("/outbox/{entry_id}/retry", dependencies=COUNTED)
def retry(entry_id: Id, staff: Staff, home: TheHome) -> list[Delivery]:
    return home.campus.outbox.retry(staff, entry_id)
