"""The calendar tools, bound to one caller. Their signatures and docstrings are what a client sees."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from pydantic import Field

from campus_lib.booking.models import Action, Booking, FreeSlots, Notice, Receipt
from campus_lib.campus import Campus
from core_lib.identity import Caller
from tutor_app.mcp_front.proposals import Pending, Proposal, Proposals

FreeSlotId = Annotated[int, Field(description="The `id` of a slot from list_free_slots.")]
BookedSlotId = Annotated[int, Field(description="The `slot.id` of a booking from list_bookings.")]
Note = Annotated[str, Field(max_length=2000, description="A note for the tutor.")]
Version = Annotated[
    str | None,
    Field(description="That slot's `version` as listed. If it has changed since, this is refused."),
]


@dataclass(frozen=True)
class CalendarTools:
    campus: Campus
    proposals: Proposals
    caller: Caller

    def list_free_slots(
        self,
        from_day: Annotated[date | None, Field(description="Leave it out for the soonest.")] = None,
        limit: Annotated[int, Field(ge=1, le=50)] = 10,
    ) -> FreeSlots:
        """The next times at which the student could book a human tutor, in the student's time zone."""
        first = from_day or date.min
        return self.campus.bookings.free(self.caller, limit=limit, where=lambda s: s.start.date() >= first)

    def list_bookings(self) -> list[Booking]:
        """A student's coming tutoring sessions or, for staff, those booked with them."""
        return self.campus.bookings.upcoming(self.caller)

    def list_notices(self) -> list[Notice]:
        """Sessions that someone else has booked, moved or cancelled, which the user has not yet seen."""
        return self.campus.notices.of(self.caller)

    def propose_booking(
        self,
        slot_id: FreeSlotId,
        topic: Annotated[str, Field(description="What the student wants help with.")] = "",
        email_me: Annotated[bool, Field(description="Mail the student an invitation.")] = False,
        version: Version = None,
    ) -> Proposal:
        """Prepare to book a free slot. Nothing is booked until confirm_calendar_change."""
        bookings = self.campus.bookings
        return self._hold(
            bookings.propose_booking(self.caller, slot_id, topic=topic, mail=email_me, version=version)
        )

    def propose_move(
        self,
        slot_id: BookedSlotId,
        to_slot_id: FreeSlotId,
        note: Note = "",
        version: Version = None,
        to_version: Version = None,
    ) -> Proposal:
        """Prepare to move a booking to a free slot. Nothing is moved until confirm_calendar_change."""
        return self._hold(
            self.campus.bookings.propose_move(
                self.caller, slot_id, to_slot_id, note=note, version=version, to_version=to_version
            )
        )

    def propose_cancellation(
        self, slot_id: BookedSlotId, note: Note = "", version: Version = None
    ) -> Proposal:
        """Prepare to cancel a booking. Nothing is cancelled until confirm_calendar_change."""
        return self._hold(
            self.campus.bookings.propose_cancel(self.caller, slot_id, note=note, version=version)
        )

    def confirm_calendar_change(self, approved: Pending) -> Receipt:
        """Book, move or cancel as proposed, once the user agrees. Repeating it changes nothing more."""
        return self.campus.bookings.perform(self.caller, Action.model_validate(approved.action))

    def _hold(self, action: Action) -> Proposal:
        summary = self.campus.bookings.describe(self.caller, action)
        return self.proposals.add(self.caller, "calendar", summary, action)
