"""Answers that staff have corrected, which the tutor then gives in place of its own."""

import re
from datetime import datetime

import sqlalchemy as sa
import Stemmer
from pydantic import BaseModel

from agents_lib.state import Finding, Request
from agents_lib.stores.escalation.desk import MAX_ID, Admit, admit_staff, checked_text
from agents_lib.stores.escalation.notes import quoted
from agents_lib.stores.escalation.tables import pins
from core_lib.clock import Clock
from core_lib.database import migrate, writing
from core_lib.errors import NotFoundError, UserError
from core_lib.identity import Caller
from core_lib.markup import escape
from rag_lib.text import tokens

# Politeness and grammar. "Why", "when", "not" and numbers change the question, so they are kept.
FILLER = frozenset(
    tokens(
        "a an the is are was be do does did can could would you u me i we my our to of for in on at s it "
        "that this what whats wat please pls tell explain define mean means meant by about exactly again "
        "there so"
    )
)
_HOMEWORK = re.compile(r"\b(?:hw|assignment|p-?set|problem set)(?=\s*\d)")


class Pin(BaseModel):
    id: int
    course: str
    question: str
    answer: str
    pinned_by: str
    at: datetime


class Pins:
    def __init__(self, engine: sa.Engine, clock: Clock, admit: Admit) -> None:
        migrate(engine, "agents_lib.stores.escalation")
        self.engine, self.clock, self.admit = engine, clock, admit

    def pin(self, staff: Caller, course: str | None, question: str, answer: str) -> Pin:
        """Replaces an answer already pinned to the same question."""
        course = admit_staff(self.admit, staff, course)
        row = {"question": checked_text(question), "answer": checked_text(answer), "at": self.clock()}
        if not (asked := gist(question)):
            raise UserError("That question names no subject. Pin it as a student would ask it in full.")
        with writing(self.engine, f"pins {course}") as connection:
            same = [pin.id for pin in _read(connection, course) if gist(pin.question) == asked]
            connection.execute(pins.delete().where(pins.c.id.in_(same)))
            insert = pins.insert().values(**row, course=course, pinned_by=staff.key)
            return Pin(**connection.execute(insert.returning(pins)).one()._mapping)

    def unpin(self, staff: Caller, course: str | None, pin_id: int) -> None:
        course = admit_staff(self.admit, staff, course)
        this = pins.delete().where(pins.c.id == pin_id, pins.c.course == course)
        with writing(self.engine, f"pins {course}") as connection:
            if not 0 < pin_id <= MAX_ID or not connection.execute(this).rowcount:
                raise NotFoundError(
                    f"There is no pinned answer {pin_id}. `tutor escalations pins` shows them."
                )

    def of(self, staff: Caller, course: str | None) -> list[Pin]:
        course = admit_staff(self.admit, staff, course)
        with self.engine.connect() as connection:
            return _read(connection, course)

    def find(self, course: str | None, request: Request) -> Finding | None:
        """By words, since to an embedding "homework 2" and "homework 3" are the same question."""
        asked = gist(request.text)
        with self.engine.connect() as connection:
            pin = next((pin for pin in _read(connection, course) if gist(pin.question) == asked), None)
        if not pin:
            return None
        return Finding(
            route="course_info" if request.route == "course_info" else "explain",
            text=f"Course staff have answered “{escape(pin.question)}”:\n\n{quoted(pin.answer)}",
            detail={"pinned": pin.id},
        )


def gist(question: str) -> frozenset[str]:
    words = re.findall(
        r"[^\W\d_]+|\d+|[-+*/^=<>](?![^\W\d_]{2})", _HOMEWORK.sub("homework ", question.casefold())
    )
    return frozenset(Stemmer.Stemmer("english").stemWords([word for word in words if word not in FILLER]))


def _read(connection: sa.Connection, course: str | None) -> list[Pin]:
    rows = connection.execute(pins.select().where(pins.c.course == course).order_by(pins.c.id))
    return [Pin(**row._mapping) for row in rows]
