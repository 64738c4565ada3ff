from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

# "saved" is delivery to a local file, "sent" to a service. "failed" and "uncertain" wait for a person.
State = Literal["waiting", "sending", "sent", "saved", "superseded", "failed", "uncertain"]

UNFINISHED: tuple[State, ...] = ("waiting", "sending", "failed", "uncertain")


class Delivery(BaseModel):
    """An entry of the outbox as staff see it: never its text, which may hold a sign-in link."""

    id: int
    kind: str
    summary: str
    state: State
    attempts: int
    error: str | None
    created_at: datetime
    due_at: datetime


class Job(Delivery):
    key: str
    payload: dict[str, Any]
    booking_id: str | None
    revision: int | None
    student_id: str | None
    teacher_id: str | None


class NotYetError(Exception):
    """The job waits for something that is on its way. Nothing has failed, so nobody is alerted."""
