"""Turns one wish into a list to choose from, or into exact actions to approve. It changes nothing."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain
from typing import Literal

from pydantic import BaseModel

from agents_lib.understanding.intents import Book, Days, Pointer, Starts, When
from campus_lib.booking.bookings import Bookings, SlotUnavailableError
from campus_lib.booking.models import Action, Booking, Slot
from campus_lib.booking.wording import when
from campus_lib.fields import folded
from campus_lib.records.names import TITLES
from campus_lib.times import find_zone, show_span
from core_lib.identity import Caller
from core_lib.markup import escape

SHOWN = 5
MOST_SHOWN = 12  # Of the days that were asked for, so that the later ones are not lost.
NO_SLOTS = "No tutoring times are free at the moment. Ask me to tell the staff if you need one."
NO_BOOKINGS = 'You have no tutoring session booked. Say "book a session" to see the free times.'
UNCHECKED = "*A tutor's calendar could not be read just now, so they may turn out to be busy.*"
CHOOSE = 'Which suits you? Say "the second one", or a day and time such as "Thursday afternoon".'


class Errand(BaseModel):
    """What the student is in the middle of. It is kept in the thread between turns."""

    intent: Literal["book", "move", "cancel"] = "book"
    listed: list[int] = []  # Slot ids, as they were last numbered.
    versions: dict[int, str] = {}  # Of those slots, as they were shown.
    asked: When = When()  # The days that the list is for.
    lists_bookings: bool = False
    giving_up: int | None = None
    proposed: datetime | None = None  # The start of the slot that the student was just asked about.
    moving_to: Pointer = Pointer()  # Kept while the student says which booking they mean.
    topic: str = ""
    note: str = ""
    mail: bool | None = None


@dataclass
class Outcome:
    """`errand` is set if the student may have more to say."""

    text: str = ""
    actions: list[Action] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    errand: Errand | None = None


@dataclass(frozen=True)
class Clerk:
    """`now` is on the student's clock. `plan` is the approved one's topic and Markdown, if there is one."""

    bookings: Bookings
    student: Caller
    now: datetime
    topic: str = ""
    plan: tuple[str, str] | None = None

    def serve(self, wish: Book, errand: Errand, freed: int | None = None) -> Outcome:
        """`freed` is a slot that the same message asks to cancel."""
        if wish.action == "list":
            return self._list_bookings()
        if errand.intent != "book" and errand.giving_up is None:
            return self._choose_booking(wish, errand)
        if errand.intent == "cancel":
            return self._propose(errand, None)
        return self._choose_slot(wish, errand, freed)

    def offer(self, errand: Errand, lead: str = "", slots: list[Slot] | None = None) -> Outcome:
        """The next free times, or these."""
        where = None if slots is None else slots.__contains__
        free = self.bookings.free(self.student, limit=SHOWN if slots is None else MOST_SHOWN, where=where)
        if not free.slots:
            return Outcome(f"{lead} {NO_SLOTS}".strip())
        heading = (
            f"{lead} {'The next free times' if slots is None else 'Free times'} ({escape(free.time_zone)}):"
        )
        parts = [
            heading.strip(),
            self._numbered(free.slots),
            *[UNCHECKED] * (not free.calendars_checked),
            CHOOSE,
        ]
        listed: dict[str, object] = {"listed": [slot.id for slot in free.slots], "lists_bookings": False}
        listed["versions"] = {slot.id: slot.version for slot in free.slots}
        listed["proposed"] = None
        listed["asked"] = When() if slots is None else errand.asked
        return Outcome("\n\n".join(parts), slots=free.slots, errand=errand.model_copy(update=listed))

    def _choose_slot(self, wish: Book, errand: Errand, freed: int | None) -> Outcome:
        pointer, listed = wish.target, [] if errand.lists_bookings else errand.listed
        if not (pointer.when or pointer.tutor) and ((pointer.position and listed) or pointer.slot_id):
            slot_id = _nth(listed, pointer.position) if pointer.position and listed else pointer.slot_id
            if slot_id is None:
                return self.offer(errand, f"That list had only {len(listed)}.")
            return self._propose(errand, slot_id, freed)
        if len(listed) == 1 and not (pointer or wish.action in ("later", "browse")):  # "That will do."
            return self._propose(errand, listed[0], freed)
        if not pointer and not (wish.action == "later" and listed):
            return self.offer(errand)
        pointer = self._in_view(pointer, errand)
        wish = wish.model_copy(update={"target": pointer})
        errand = errand.model_copy(update={"asked": pointer.when.model_copy(update={"times": []})})
        found = self._matching(wish, listed, errand)
        if not found:
            return self.offer(errand, "Nothing is free then." if pointer else "There are no later times.")
        if pointer.position and (chosen := _nth([slot.id for slot in found], pointer.position)):
            return self._propose(errand, chosen, freed)
        if len(found) == 1 and pointer and wish.action != "browse":
            return self._propose(errand, found[0].id, freed)
        return self.offer(errand, slots=found)

    def _in_view(self, pointer: Pointer, errand: Errand) -> Pointer:
        """What it leaves open is as it was: the week that was listed, or the day or hour under discussion."""
        when, asked = pointer.when.model_copy(), errand.asked
        held = (
            each.slot for each in self.bookings.upcoming(self.student) if each.slot.id == errand.giving_up
        )
        shown = self.bookings.free(self.student, limit=1, where=lambda slot: slot.id in errand.listed).slots
        anchor = errand.proposed or next((slot.start for slot in chain(held, shown)), None)
        if anchor and pointer.days_later:
            day = anchor.date() + timedelta(pointer.days_later)
            when.dates = [Days(first=day, last=day)]
        elif when and not when.dates:
            is_a_week = any(days.first < days.last for days in asked.dates)
            if anchor and errand.proposed and not when.weekdays:
                when.dates = [Days(first=anchor.date(), last=anchor.date())]
            elif is_a_week or not when.weekdays:
                when.dates, when.weekdays = asked.dates, when.weekdays or asked.weekdays
        if anchor and pointer.same_time:
            minute = 60 * anchor.hour + anchor.minute
            when.times = [Starts(first=minute, last=minute)]
        return pointer.model_copy(update={"when": when})

    def _matching(self, wish: Book, listed: list[int], errand: Errand) -> list[Slot]:
        pointer = wish.target
        found = self.bookings.free(
            self.student, limit=10 * SHOWN, where=lambda slot: _fits(slot, pointer)
        ).slots
        ids = [slot.id for slot in found]
        if wish.action == "later" and not pointer:
            return found[max((ids.index(each) + 1 for each in listed if each in ids), default=0) :][:SHOWN]
        if _days_named(pointer) == 1 and found:  # "Thursday" is the next Thursday that has a time.
            return [slot for slot in found if slot.start.date() == found[0].start.date()]
        if pointer.when.weekdays and found:  # Likewise, the next of each day.
            return [slot for slot in found if (slot.start.date() - found[0].start.date()).days < 7]
        if pointer.when.dates or wish.action == "browse":
            return found
        # A time alone means one of those on show or, in a move, one on the booking's own day.
        days = {
            b.slot.start.date() for b in self.bookings.upcoming(self.student) if b.slot.id == errand.giving_up
        }
        at_hand = [slot for slot in found if slot.id in listed or (not listed and slot.start.date() in days)]
        return at_hand if at_hand and pointer.when else found

    def _choose_booking(self, wish: Book, errand: Errand) -> Outcome:
        held = [booking.slot for booking in self.bookings.upcoming(self.student)]
        if not held:
            return Outcome(NO_BOOKINGS)
        pointer = wish.source if wish.action == "move" else wish.target
        found = [
            slot
            for slot in held
            if _fits(slot, pointer) and (pointer.position or pointer.slot_id in (None, slot.id))
        ]
        if pointer.position:
            ids = errand.listed if errand.lists_bookings and not pointer.when else [slot.id for slot in found]
            chosen = _nth(ids, pointer.position) or pointer.slot_id
            found = [slot for slot in found if slot.id == chosen]
        several = errand.intent == "cancel" and (wish.every or _days_named(pointer) >= len(found))
        if not found or (len(found) > 1 and not several):
            lead = "You have more than one session" if found else "You have no session then. You have"
            zone, question = escape(str(self.now.tzinfo)), f"Which should I {errand.intent}?"
            text = f"{lead} ({zone}):\n\n{self._numbered(held)}\n\n{question}"
            listed = {"listed": [slot.id for slot in held], "lists_bookings": True}
            return Outcome(text, errand=errand.model_copy(update=listed))
        errands = [errand.model_copy(update={"giving_up": slot.id, "listed": []}) for slot in found]
        if errand.intent == "move":
            return self._choose_slot(Book(action="move", target=errand.moving_to), errands[0], None)
        return Outcome(actions=[action for each in errands for action in self._propose(each, None).actions])

    def _propose(self, errand: Errand, slot_id: int | None, freed: int | None = None) -> Outcome:
        bookings, student, old = self.bookings, self.student, errand.giving_up
        shown = errand.versions.get(slot_id or 0)
        try:
            if old and slot_id:
                action = bookings.propose_move(
                    student, old, slot_id, note=errand.note, mail=errand.mail, to_version=shown
                )
            elif old:
                action = bookings.propose_cancel(student, old, note=errand.note, mail=errand.mail)
            else:
                topic, plan = self._topic_and_plan(errand.topic)
                mail = (
                    errand.mail is not False
                )  # The question says so, and the student's yes is their agreement.
                action = bookings.propose_booking(
                    student, slot_id or 0, topic=topic, plan=plan, mail=mail, freed=freed, version=shown
                )
        except SlotUnavailableError as error:
            return self.offer(errand, escape(str(error)))
        return Outcome(actions=[action], errand=errand)

    def _topic_and_plan(self, named: str) -> tuple[str, str]:
        """The approved plan goes with the booking, unless the student names another topic."""
        if self.plan and (not named or _long_words(named) & _long_words(self.plan[0])):
            return named or self.plan[0][:200], self.plan[1]
        return named or self.topic[:200], ""

    def _list_bookings(self) -> Outcome:
        found = self.bookings.upcoming(self.student, withdrawn=True)
        held = [booking for booking in found if booking.status == "booked"]
        lines = [f"{number}. {self._described(booking)}" for number, booking in enumerate(held, 1)]
        parts = ["Your tutoring sessions:", "\n".join(lines)] if held else [NO_BOOKINGS]
        parts += [f"Your tutor cancelled {self._when(each.slot)}." for each in found if each not in held]
        return Outcome("\n\n".join(parts))

    def _described(self, booking: Booking) -> str:
        topic = f", on {escape(booking.topic)}" if booking.topic else ""
        link = f" Link: <{booking.meeting_link}>" if booking.meeting_link else ""
        who = "" if self.student.role == "student" else f", for {escape(booking.student)}"
        return f"{self._when(booking.slot)}{who}{topic}.{link}"

    def _when(self, slot: Slot) -> str:
        return escape(when(slot, self.now.tzinfo))

    def _numbered(self, slots: list[Slot]) -> str:
        return "\n".join(
            f"{number}. {show_span(slot.start, slot.end, self.now.tzinfo)}"
            + (f" with {escape(slot.teacher)}" if slot.teacher else "")
            for number, slot in enumerate(slots, 1)
        )


def _fits(slot: Slot, pointer: Pointer) -> bool:
    zone = find_zone(pointer.zone)
    start, named = (
        slot.start.astimezone(zone) if zone else slot.start,
        set(folded(pointer.tutor).split()) - TITLES,
    )
    is_theirs = not (named and slot.teacher) or not named.isdisjoint(folded(slot.teacher).split())
    return is_theirs and pointer.when.admits(start) and not any(each.admits(start) for each in pointer.avoid)


def _days_named(pointer: Pointer) -> int:
    return len(pointer.when.weekdays) or sum(days.first == days.last for days in pointer.when.dates)


def _nth(ids: list[int], position: int) -> int | None:
    return ids[position - 1 if position > 0 else position] if ids and position <= len(ids) else None


def _long_words(text: str) -> set[str]:
    return {word for word in folded(text).split() if len(word) > 3} | {folded(text)}
