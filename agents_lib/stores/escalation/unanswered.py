"""The questions that still want an answer from staff: each once, and none that is pinned or dismissed."""

from collections import defaultdict

import sqlalchemy as sa

from agents_lib.stores.escalation.desk import admit_staff
from agents_lib.stores.escalation.pins import Pins, gist
from agents_lib.stores.escalation.tables import dismissed
from agents_lib.stores.threads.questions import Unanswered, unanswered
from core_lib.database import writing
from core_lib.identity import Caller
from core_lib.versions import StaleError

TURNS_READ = 5000


class OpenQuestion(Unanswered):
    """As it was last asked."""

    times: int


def open_questions(pins: Pins, staff: Caller, course: str | None) -> list[OpenQuestion]:
    """The one asked last comes first."""
    return [OpenQuestion(**dict(askings[0]), times=len(askings)) for askings in _askings(pins, staff, course)]


def dismiss(pins: Pins, staff: Caller, course: str | None, trace_id: str) -> None:
    """That asking, and earlier ones of the same question. A later one keeps it on the list."""
    course = admit_staff(pins.admit, staff, course)
    with writing(pins.engine, f"pins {course}") as connection:
        for askings in _askings(pins, staff, course):
            ids = [each.trace_id for each in askings]
            if trace_id in ids:
                rows = [{"course": course, "trace_id": each} for each in ids[ids.index(trace_id) :]]
                connection.execute(dismissed.insert(), rows)
                return
    raise StaleError("That question has already been answered or dismissed.")


def _askings(pins: Pins, staff: Caller, course: str | None) -> list[list[Unanswered]]:
    course = admit_staff(pins.admit, staff, course)
    pinned = {gist(pin.question) for pin in pins.of(staff, course)}
    with pins.engine.connect() as connection:
        gone = set(connection.scalars(sa.select(dismissed.c.trace_id).filter_by(course=course)))
    by_question: dict[object, dict[str, Unanswered]] = defaultdict(dict)
    for asked in unanswered(pins.engine, course, TURNS_READ):
        if asked.trace_id not in gone and (words := gist(asked.message)) not in pinned:
            by_question[words or asked.message][asked.trace_id] = asked
    return [list(askings.values()) for askings in by_question.values()]
