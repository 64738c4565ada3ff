"""Answers that staff have corrected, which the tutor then gives in place of its own."""

import re
from datetime import datetime
from functools import lru_cache

import sqlalchemy as sa
import Stemmer
from pydantic import BaseModel, computed_field

from agents_lib.state import Finding
from agents_lib.stores.escalation.desk import Admit, admit_staff, checked_text
from agents_lib.stores.escalation.notes import Escalation, quoted
from agents_lib.stores.escalation.tables import escalations, pins
from core_lib.clock import Clock
from core_lib.database import migrate, writing
from core_lib.errors import NotFoundError, UserError
from core_lib.identity import Caller
from core_lib.markup import escape
from core_lib.versions import StaleError, require_version, version_of
from rag_lib.text.words import tokens

# Politeness and grammar. "Why", "when", "not" and numbers change the question, so they are kept.
FILLER = frozenset(
    tokens(
        "a an the is are was be do does did can could would you u me i we my our to of for in on at s it "
        "that this what whats wat please pls tell explain define mean means meant by about exactly again "
        "there so hi hey hello thanks thank thx quick question just wondering um ok okay sorry am will during "
        "use using bring take have allowed permitted let able may"
    )
)
# With one of these, "is every A a B?" and "is every B an A?" are different questions.
RELATES = frozenset(["everi", "all", "befor", "after", "than", "instead", "alway", "impli", "caus", "replac"])
_OF_COURSE = pins.select().filter_by(course=sa.bindparam("course")).order_by(pins.c.id)
_HOMEWORK = re.compile(r"\b(?:hw|assignment|p-?set|problem set)(?=\s*\d)")


class Pin(BaseModel):
    id: int
    course: str
    question: str
    answer: str
    pinned_by: str
    at: datetime

    @computed_field  # type: ignore[prop-decorator]
    @property
    def version(self) -> str:
        return version_of(self.question, self.answer)


class Pins:
    def __init__(self, engine: sa.Engine, clock: Clock, admit: Admit) -> None:
        migrate(engine, "agents_lib.stores.escalation")
        self.engine, self.clock, self.admit = engine, clock, admit

    def pin(
        self,
        staff: Caller,
        course: str | None,
        question: str,
        answer: str,
        *,
        pin_id: int | None = None,
        version: str | None = None,
    ) -> Pin:
        """Replaces an answer already pinned to the same question. With `pin_id`, it rewrites that pin."""
        course = admit_staff(self.admit, staff, course)
        row = {"question": checked_question(question), "answer": checked_text(answer), "at": self.clock()}
        write = pins.insert() if pin_id is None else pins.update().where(pins.c.id == pin_id)
        with writing(self.engine, f"pins {course}") as connection:
            held = _read(connection, course)
            if pin_id is not None:
                _require_as_shown(held, pin_id, version)
            same = [pin.id for pin in held if pin.id != pin_id and gist(pin.question) == gist(question)]
            connection.execute(pins.delete().where(pins.c.id.in_(same)))
            written = write.values(**row, course=course, pinned_by=staff.key).returning(pins)
            return Pin(**connection.execute(written).one()._mapping)

    def pin_answer(self, staff: Caller, answered: Escalation, question: str) -> Pin:
        """A note has one pin at most, which follows its answer from then on."""
        pin = self.pin(staff, answered.course, question, answered.answer or "", pin_id=answered.pin_id)
        with writing(self.engine, f"escalations {answered.owner}") as connection:
            connection.execute(escalations.update().filter_by(id=answered.id).values(pin_id=pin.id))
        return pin

    def unpin(self, staff: Caller, course: str | None, pin_id: int, version: str | None = None) -> None:
        course = admit_staff(self.admit, staff, course)
        with writing(self.engine, f"pins {course}") as connection:
            _require_as_shown(_read(connection, course), pin_id, version)
            connection.execute(pins.delete().where(pins.c.id == pin_id))

    def of(self, staff: Caller, course: str | None) -> list[Pin]:
        course = admit_staff(self.admit, staff, course)
        with self.engine.connect() as connection:
            return _read(connection, course)

    def find(self, course: str | None, question: str, on_the_subject: bool) -> Finding | None:
        """By words, since to an embedding "homework 2" and "homework 3" are the same question."""
        with self.engine.connect() as connection:
            held = _read(connection, course)
        asked = gist(question) if held else ()
        pin = next((pin for pin in held if _is_same(gist(pin.question), asked, on_the_subject)), None)
        if not pin:
            return None
        return Finding(
            route="explain" if on_the_subject else "course_info",
            text=f"Course staff have answered “{escape(pin.question)}”:\n\n{quoted(pin.answer)}",
            found="answer",
            detail={"pinned": pin.id},
        )


def _is_same(pinned: tuple[str, ...], asked: tuple[str, ...], in_order: bool) -> bool:
    """On the subject, order is meaning. Of arrangements, it is so only where a word relates two things."""
    return pinned == asked or (not in_order and set(pinned) == set(asked) and RELATES.isdisjoint(asked))


@lru_cache(maxsize=1024)
def gist(question: str) -> tuple[str, ...]:
    words = re.findall(
        r"[^\W\d_]+|\d+|[-+*/^=<>](?![^\W\d_]{2})", _HOMEWORK.sub("homework ", question.casefold())
    )
    return tuple(Stemmer.Stemmer("english").stemWords([word for word in words if word not in FILLER]))


def _read(connection: sa.Connection, course: str | None) -> list[Pin]:
    rows = connection.execute(_OF_COURSE, {"course": course})
    return [Pin(**row._mapping) for row in rows]


def checked_question(question: str) -> str:
    if not gist(question := checked_text(question)):
        raise UserError("That question names no subject. Pin it as a student would ask it in full.")
    return question


def _require_as_shown(held: list[Pin], pin_id: int, version: str | None) -> None:
    pin = next((pin for pin in held if pin.id == pin_id), None)
    if pin is None:
        raise (StaleError if version else NotFoundError)(
            "That answer is not pinned now. Check the list of pins."
        )
    require_version(version, pin.version, "That pin has changed since you saw it. Look at it again.")
