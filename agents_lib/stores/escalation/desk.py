"""Where notes for staff wait, and where their answers wait for the student."""

from collections.abc import Callable
from functools import cache
from typing import Any

import sqlalchemy as sa

from agents_lib.state import NO_COURSE
from agents_lib.stores.escalation.notes import Escalation, Note
from agents_lib.stores.escalation.repeats import asks_again, says_nothing_new
from agents_lib.stores.escalation.tables import escalations, pins
from core_lib.clock import Clock
from core_lib.database import migrate, read_rows, writing
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import Caller
from core_lib.versions import require_version

Admit = Callable[[Caller, str | None], str]

MAX_OPEN_NOTES = 10
MAX_ANSWER_CHARACTERS = 8000
MAX_ID = 2**31 - 1


class Desk:
    def __init__(self, engine: sa.Engine, clock: Clock, admit: Admit) -> None:
        migrate(engine, "agents_lib.stores.escalation")
        self.engine, self.clock, self.admit = engine, clock, admit

    def file(self, note: Note, caller: Caller, course: str, thread_id: str) -> Escalation:
        """A request that repeats an unanswered one joins its note. Distress is never turned away."""
        with writing(self.engine, f"escalations {caller.key}") as connection:
            own = _read(connection, _of(caller.role, caller.key, course, thread_id))
            waiting = [held for held in own if held.answer is None]
            if same := next((held for held in waiting if says_nothing_new(note, held.note)), None):
                return same
            if same := next((held for held in reversed(waiting) if asks_again(note, held.note)), None):
                same.note.happened += f"\n{note.happened}"
                this = escalations.update().where(escalations.c.id == same.id)
                connection.execute(this.values(note=same.note.model_dump()))
                return same
            if len(waiting) >= MAX_OPEN_NOTES and note.kind != "distress":
                raise UserError(f"You have {len(waiting)} notes waiting for staff. Wait for an answer first.")
            row = {"course": course, "owner": caller.key, "thread_id": thread_id, "at": self.clock()}
            insert = escalations.insert().values(**row, note=note.model_dump(), seen=False)
            return Escalation(**connection.execute(insert.returning(escalations)).one()._mapping)

    def own(self, caller: Caller, course: str, thread_id: str) -> list[Escalation]:
        with self.engine.connect() as connection:
            return _read(connection, _of(caller.role, caller.key, course, thread_id))

    def unseen_answers(self, caller: Caller, course: str, thread_id: str) -> list[Escalation]:
        own = {"owner": caller.key, "course": course, "thread": thread_id}
        return [Escalation(**row._mapping) for row in read_rows(self.engine, _unseen(caller.role), **own)]

    def mark_seen(self, shown: list[Escalation]) -> None:
        for escalation in shown:
            same = (escalations.c.id == escalation.id) & (escalations.c.answer == escalation.answer)
            with writing(self.engine, f"escalations {escalation.owner}") as connection:
                connection.execute(escalations.update().where(same).values(seen=True))

    def inbox(self, staff: Caller, course: str | None = None, answered: bool = False) -> list[Escalation]:
        """The course's notes, distress first and then the oldest. `answered` adds those already answered."""
        courses = [admit_staff(self.admit, staff, course)] + [NO_COURSE] * (staff.role == "operator")
        wanted = escalations.c.course.in_(courses)
        with self.engine.connect() as connection:
            found = _read(connection, wanted if answered else wanted & escalations.c.answer.is_(None))
        return sorted(found, key=lambda held: (held.answer is not None, held.note.kind != "distress"))

    def answer(self, staff: Caller, escalation_id: int, text: str, version: str | None = None) -> Escalation:
        """The student is shown it at their next turn. Answering again replaces it, in its pin too."""
        this = escalations.c.id == (escalation_id if 0 < escalation_id <= MAX_ID else 0)
        with self.engine.connect() as connection:
            found = _read(connection, this)
        if not found:
            raise NotFoundError("There is no such note. Check the list of notes.")
        if staff.role != "operator":
            admit_staff(self.admit, staff, found[0].course)
        text = checked_text(text)
        update = escalations.update().values(answer=text, answered_by=staff.key, seen=False)
        with writing(self.engine, f"escalations {found[0].owner}") as connection:
            for held in _read(connection, this):
                change = "It has been answered" if held.answer else "The student has added to it"
                require_version(
                    version, held.version, f"{change} since you saw it. Read that, then send again."
                )
                pinned = pins.update().where(pins.c.id == held.pin_id)
                connection.execute(pinned.values(answer=text, pinned_by=staff.key, at=self.clock()))
            return Escalation(**connection.execute(update.where(this).returning(escalations)).one()._mapping)


def admit_staff(admit: Admit, caller: Caller, course: str | None) -> str:
    if caller.role not in ("staff", "operator") or (admitted := admit(caller, course)) == NO_COURSE:
        raise ForbiddenError("Only the course's staff may do this. Sign in as one of them.")
    return admitted


def checked_text(text: str) -> str:
    text = text.replace("\0", "").strip()
    if not 0 < len(text) <= MAX_ANSWER_CHARACTERS:
        raise UserError(f"The text is empty or too long. Write 1 to {MAX_ANSWER_CHARACTERS:,} characters.")
    return text


def _of(role: str, owner: object, course: object, thread_id: object) -> sa.ColumnElement[bool]:
    """Guests are many people under one name, so a guest's notes are those of the thread."""
    own = (escalations.c.owner == owner) & (escalations.c.course == course)
    return own & (escalations.c.thread_id == thread_id) if role == "guest" else own


@cache
def _unseen(role: str) -> sa.Select[Any]:
    own = _of(role, *map(sa.bindparam, ("owner", "course", "thread")))
    return (
        escalations.select()
        .where(own, escalations.c.answer.is_not(None), ~escalations.c.seen)
        .order_by(escalations.c.id)
    )


def _read(connection: sa.Connection, condition: Any) -> list[Escalation]:
    found = connection.execute(escalations.select().where(condition).order_by(escalations.c.id))
    return [Escalation(**row._mapping) for row in found]
