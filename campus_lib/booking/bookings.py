"""A student's side: free times, and booking, moving and cancelling.

Each change comes in two steps. `propose_*` checks it and returns an `Action`, changing nothing;
`perform` carries out an action that the student has approved. A `version` is that of the slot as the
student was shown it.
"""

from collections.abc import Callable
from datetime import timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from campus_lib import fields
from campus_lib.backends.ical import calendar_of
from campus_lib.booking import store, wording
from campus_lib.booking.mirror import Mirror, event_of
from campus_lib.booking.models import Action, Booking, Change, FreeSlots, Receipt, Slot
from campus_lib.booking.notices import Notices
from campus_lib.policy import LATE_NOTICE, Policy
from campus_lib.records import access
from campus_lib.records.reader import Records
from campus_lib.tables import actions, bookings, slots
from core_lib.clock import Clock
from core_lib.database import writing
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import Caller
from core_lib.versions import StaleError, require_version

FEED_HISTORY = timedelta(days=30)


class SlotUnavailableError(UserError):
    """This slot cannot be had, though another might."""


class SlotChangedError(SlotUnavailableError, StaleError):
    """It has been taken, moved or removed since the student chose it."""


class Bookings:
    def __init__(
        self,
        engine: sa.Engine,
        clock: Clock,
        policy: Policy,
        records: Records,
        mirror: Mirror,
        notices: Notices,
    ) -> None:
        self._engine = engine
        self._clock = clock
        self._policy = policy
        self._records = records
        self._mirror = mirror
        self._notices = notices

    def free(
        self, caller: Caller, *, limit: int = 5, where: Callable[[Slot], bool] | None = None
    ) -> FreeSlots:
        """The next slots that the student could take. `where` sees each in the student's time zone."""
        access.require_student(caller)
        zone = self._records.zone(caller)
        upcoming = slots.c.start > self._clock()
        with self._engine.connect() as connection:
            found = store.find_slots(connection, store.open_to(caller), upcoming, bookings.c.id.is_(None))
        local = (store.in_zone(slot, zone) for slot in found)
        available, checked = self._mirror.not_busy([s for s in local if where is None or where(s)], limit)
        return FreeSlots(slots=available, time_zone=zone.key, calendars_checked=checked)

    def upcoming(self, caller: Caller, *, withdrawn: bool = False) -> list[Booking]:
        """A student's bookings, or those in a tutor's slots; on request, also those a tutor called off."""
        statuses = ["booked", "withdrawn"] if withdrawn else ["booked"]
        zone = self._records.zone(caller)
        found = self._visible(caller, bookings.c.status.in_(statuses), slots.c.end > self._clock())
        return [_in_zone(booking, zone) for booking in found]

    def feed(self, caller: Caller) -> bytes:
        """The caller's bookings as an .ics calendar, straight from the database."""
        found = self._visible(caller, store.IS_BOOKED, slots.c.end > self._clock() - FEED_HISTORY)
        return calendar_of(event_of(booking, self._policy) for booking in found)

    def propose_booking(
        self,
        caller: Caller,
        slot_id: int,
        *,
        topic: str = "",
        plan: str = "",
        mail: bool = False,
        freed: int | None = None,
        version: str | None = None,
    ) -> Action:
        """`mail` is the student's agreement to be sent the plan, the link and an invitation.

        `freed` is a slot that they mean to cancel first. If they keep it, `perform` counts it again.
        """
        slot = self._available(caller, slot_id, freed, version)
        return Action(kind="book", student_id=caller.id, take=slot, mail=mail, **_texts(topic, plan, ""))

    def propose_move(
        self,
        caller: Caller,
        slot_id: int,
        to_slot_id: int,
        *,
        note: str = "",
        mail: bool | None = None,
        version: str | None = None,
        to_version: str | None = None,
    ) -> Action:
        """With `mail` left out, the student's choice at booking stands."""
        cancel = self.propose_cancel(caller, slot_id, note=note, mail=mail, version=version)
        return cancel.model_copy(
            update={"kind": "move", "take": self._available(caller, to_slot_id, slot_id, to_version)}
        )

    def propose_cancel(
        self,
        caller: Caller,
        slot_id: int,
        *,
        note: str = "",
        mail: bool | None = None,
        version: str | None = None,
    ) -> Action:
        access.require_student(caller)
        self._records.student(caller)
        with self._engine.connect() as connection:
            booking = self._held(connection, caller, slot_id, version)
        return Action(
            kind="cancel",
            student_id=caller.id,
            give_up=booking.slot,
            booking_id=booking.id,
            mail=booking.wants_mail if mail is None else mail,
            **_texts(booking.topic, "", note),
        )

    def describe(self, caller: Caller, action: Action) -> str:
        """What the student is asked to approve, in plain text."""
        late = bool(action.give_up and self._is_late(action.give_up))
        address = self._records.student(caller, action.student_id).email
        return wording.proposal(action, self._records.zone(caller), address, late, self._mirror.mail_is_local)

    def perform(self, caller: Caller, action: Action) -> Receipt:
        """Carry out an approved action. Repeating it changes nothing, and reports how things stand."""
        access.require_student(caller)
        if action.student_id != caller.id:
            raise ForbiddenError("That request was made for another student.")
        student = self._records.student(caller)
        if action.take and not self._was_done(action):
            self._check_not_busy(action.take)  # Over the network, so before the lock is taken.
        with writing(self._engine, store.LOCK) as connection:
            done = connection.execute(sa.select(actions).where(actions.c.id == action.id)).first()
            repeated = done is not None
            if done is None:
                done = self._apply(connection, caller, action, mail=action.mail and bool(student.email))
            if store.get_booking(connection, done.booking_id).student_id != caller.id:
                raise ForbiddenError("That request was made for another student.")
        self._mirror.deliver(done.booking_id)
        return self._receipt(caller, action, done, repeated)

    def book(
        self, caller: Caller, slot_id: int, *, topic: str = "", plan: str = "", mail: bool = False
    ) -> Receipt:
        """Both steps at once, for a front in which the command or the click is the approval."""
        return self.perform(caller, self.propose_booking(caller, slot_id, topic=topic, plan=plan, mail=mail))

    def move(self, caller: Caller, slot_id: int, to_slot_id: int, *, note: str = "") -> Receipt:
        return self.perform(caller, self.propose_move(caller, slot_id, to_slot_id, note=note))

    def cancel(self, caller: Caller, slot_id: int, *, note: str = "") -> Receipt:
        return self.perform(caller, self.propose_cancel(caller, slot_id, note=note))

    def _apply(self, connection: sa.Connection, caller: Caller, action: Action, *, mail: bool) -> sa.Row:
        now, texts = self._clock(), _texts(action.topic, action.plan, action.note)
        old = action.give_up
        before = self._held(connection, caller, old.id, old.version) if old else None
        if before and before.id != action.booking_id:
            raise StaleError("That booking has changed since you were asked. Ask for your bookings again.")
        values: dict[str, object] = {"wants_mail": mail, "status": "cancelled"}
        if action.take:
            slot = self._takeable(
                connection, caller, action.take.id, old.id if old else None, action.take.version
            )
            link = self._mirror.link_for(connection, slot, before)
            values |= {"status": "booked", "slot_id": slot.id, "meeting_link": link}
        if before:
            after = store.revise(connection, before, now, **values)
        else:
            new = {"id": uuid4().hex, "student_id": caller.id, "topic": texts["topic"], "plan": texts["plan"]}
            connection.execute(bookings.insert().values(**new, **values, revision=0, changed_at=now))
            after = store.get_booking(connection, new["id"])
        self._mirror.record(connection, after, before)
        late = before is not None and self._is_late(before.slot)
        if before and late:
            connection.execute(slots.update().where(slots.c.id == before.slot.id).values(removed=True))
        change = Change(old=old, new=action.take, late=late, topic=after.topic, note=texts["note"])
        self._notices.record(connection, caller, caller.id, change)
        if before and (late or change.note):
            self._mirror.mail_tutor(connection, before, after, change)
        done = actions.insert().values(id=action.id, booking_id=after.id, revision=after.revision, late=late)
        return connection.execute(done.returning(actions)).one()

    def _available(self, caller: Caller, slot_id: int, giving_up: int | None, version: str | None) -> Slot:
        access.require_student(caller)
        self._records.student(caller)
        with self._engine.connect() as connection:
            slot = self._takeable(connection, caller, slot_id, giving_up, version)
        self._check_not_busy(slot)
        return slot

    def _takeable(
        self,
        connection: sa.Connection,
        caller: Caller,
        slot_id: int,
        giving_up: int | None,
        version: str | None,
    ) -> Slot:
        refusal = SlotChangedError if version else SlotUnavailableError
        found = store.find_slots(connection, store.numbered(slot_id), store.open_to(caller))
        if not found:
            raise refusal("That time is not on offer to you now. Choose a free one.")
        slot, now = found[0], self._clock()
        if slot.booked_by == caller.id:
            repeat = StaleError if version else UserError
            raise repeat("You have already booked that slot. There is nothing more to do.")
        if slot.booked_by:
            raise refusal("Someone else has taken that slot. Choose another.")
        if version not in (None, slot.version):
            moved = wording.when(slot, self._records.zone(caller))
            raise refusal(f"The tutor has moved that slot to {moved} since you chose it. Choose again.")
        if slot.start <= now:
            raise SlotUnavailableError("That slot has already started. Choose a later one.")
        own = store.find_slots(connection, bookings.c.student_id == caller.id, slots.c.end > now)
        kept = [other for other in own if other.id != giving_up]
        if any(other.start < slot.end and slot.start < other.end for other in kept):
            raise SlotUnavailableError("That slot overlaps a session you have booked. Choose another.")
        if giving_up is None and len(kept) >= self._policy.max_bookings:
            raise UserError(
                f"A student may hold {self._policy.max_bookings} booking(s), and you hold {len(kept)}. "
                "Move or cancel one."
            )
        return slot

    def _held(self, connection: sa.Connection, caller: Caller, slot_id: int, version: str | None) -> Booking:
        own = bookings.c.student_id == caller.id
        found = store.find_bookings(connection, store.numbered(slot_id), own, store.IS_BOOKED)
        if not found and version:
            raise StaleError("That session has already been cancelled or moved. Check which ones you hold.")
        if not found:
            raise NotFoundError("You have no booking in that slot. Check which bookings you hold.")
        slot = found[0].slot
        if slot.end <= self._clock():
            raise UserError("That session is over, so it cannot be changed. Book a new one.")
        now_on = wording.when(slot, self._records.zone(caller))
        require_version(
            version, slot.version, f"Your tutor has moved that session to {now_on}. It is still booked."
        )
        return found[0]

    def _check_not_busy(self, slot: Slot) -> None:
        available, _ = self._mirror.not_busy([slot], 1)
        if not available:
            raise SlotUnavailableError("The tutor is no longer free then. Choose another slot.")

    def _is_late(self, slot: Slot) -> bool:
        return slot.start - self._clock() <= LATE_NOTICE

    def _was_done(self, action: Action) -> bool:
        with self._engine.connect() as connection:
            return connection.scalar(sa.select(actions.c.id).where(actions.c.id == action.id)) is not None

    def _visible(self, caller: Caller, *conditions: access.Condition) -> list[Booking]:
        access.require_member(caller)
        own = bookings.c.student_id == caller.id if caller.role == "student" else store.managed_by(caller)
        with self._engine.connect() as connection:
            return store.find_bookings(connection, own, *conditions)

    def _receipt(self, caller: Caller, action: Action, done: sa.Row, repeated: bool) -> Receipt:
        zone = self._records.zone(caller)
        with self._engine.connect() as connection:
            booking = store.get_booking(connection, done.booking_id)
        states = self._mirror.states(booking.id, done.revision)
        receipt = Receipt(
            kind=action.kind,
            booking=_in_zone(booking, zone),
            repeated=repeated,
            slot_removed=done.late,
            calendar=states.get("calendar"),
            mail=states.get("invitation"),
            tutor_mail=states.get("notice"),
        )
        text = wording.outcome(
            receipt,
            zone,
            changed_since=booking.revision != done.revision,
            in_inbox=self._notices.reaches_a_tutor(caller, (action.give_up or booking.slot).id),
            noted=bool(action.note),
        )
        return receipt.model_copy(update={"text": text})


def _texts(topic: str, plan: str, note: str) -> dict[str, str]:
    return {
        "topic": fields.line(topic, "topic"),
        "plan": fields.paragraphs(plan, "plan"),
        "note": fields.paragraphs(note, "note"),
    }


def _in_zone(booking: Booking, zone: ZoneInfo) -> Booking:
    return booking.model_copy(update={"slot": store.in_zone(booking.slot, zone)})
