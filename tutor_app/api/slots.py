"""Tutoring sessions: a student's bookings, and the slots that staff offer."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from campus_lib.booking.models import Booking, FreeSlots, Notice, Receipt, Slot
from campus_lib.delivery.models import State
from campus_lib.times import show_span
from tutor_app.api.parameters import COUNTED, Id, LocalTime, Member, Name, Staff, Text, TheHome, Version
from tutor_app.api.session import Said
from tutor_app.home import Home

RowId = Annotated[int, Field(ge=1, lt=2**31)]

router = APIRouter(tags=["slots"])


class Wish(BaseModel):
    topic: Text = ""
    mail: bool = Field(False, description="The student agrees to be mailed an invitation.")
    version: Version = None


class Move(BaseModel):
    to: RowId = Field(description="The id of a free slot.")
    note: Text = ""
    version: Version = None
    to_version: Version = None


class Time(BaseModel):
    start: LocalTime = Field(description="With no offset, it is on the tutor's own clock.")
    minutes: int = 60


class NewTime(Time):
    version: Version = None


class Offer(Time):
    weeks: int = Field(1, description="Repeat it weekly, at the same time on the local clock.")
    course: Name | None = Field(None, description="Left out, any of the tutor's students may book it.")


class Changed(Said):
    mail: State | None = Field(description="Of the email to the student, if there is one.")


class Seen(BaseModel):
    ids: list[RowId] = Field(max_length=500)


@router.get("/slots/free")
def free(
    caller: Member, home: TheHome, limit: Annotated[int, Query(ge=1, le=200)] = 20, from_day: date = date.min
) -> FreeSlots:
    return home.campus.bookings.free(caller, limit=limit, where=lambda slot: slot.start.date() >= from_day)


@router.get("/bookings")
def bookings(caller: Member, home: TheHome) -> list[Booking]:
    """A student's coming sessions, or those in a tutor's slots."""
    return home.campus.bookings.upcoming(caller)


@router.get("/bookings.ics", response_class=Response, responses={200: {"content": {"text/calendar": {}}}})
def calendar(caller: Member, home: TheHome) -> Response:
    return Response(home.campus.bookings.feed(caller), media_type="text/calendar")


@router.post("/slots/{slot_id}/booking", dependencies=COUNTED)
def book(slot_id: Id, body: Wish, caller: Member, home: TheHome) -> Receipt:
    """Book a slot. The request is itself the student's approval."""
    bookings = home.campus.bookings
    return bookings.perform(caller, bookings.propose_booking(caller, slot_id, **dict(body)))


@router.put("/slots/{slot_id}/booking", dependencies=COUNTED)
def move_booking(slot_id: Id, body: Move, caller: Member, home: TheHome) -> Receipt:
    """Move the caller's booking to a free slot. If that cannot be had, the booking stays."""
    bookings = home.campus.bookings
    terms = body.model_dump(exclude={"to"})
    return bookings.perform(caller, bookings.propose_move(caller, slot_id, body.to, **terms))


@router.delete("/slots/{slot_id}/booking", dependencies=COUNTED)
def cancel(slot_id: Id, caller: Member, home: TheHome, note: Text = "", version: Version = None) -> Receipt:
    bookings = home.campus.bookings
    return bookings.perform(caller, bookings.propose_cancel(caller, slot_id, note=note, version=version))


@router.get("/notices")
def notices(caller: Member, home: TheHome, seen: bool = False) -> list[Notice]:
    """What others have booked, moved or cancelled that affects the caller. `seen` adds those marked so."""
    return home.campus.notices.of(caller, seen=seen)


@router.post("/notices/seen", status_code=204, dependencies=COUNTED)
def mark_seen(body: Seen, caller: Member, home: TheHome) -> None:
    home.campus.notices.mark_seen(caller, body.ids)


@router.get("/slots")
def offered(staff: Staff, home: TheHome) -> list[Slot]:
    """The coming slots that the caller manages, free or booked."""
    return home.campus.slots.offered(staff)


@router.post("/slots", status_code=201, dependencies=COUNTED)
def offer(body: Offer, staff: Staff, home: TheHome) -> list[Slot]:
    return home.campus.slots.add(staff, body.start, body.minutes, weeks=body.weeks, course=body.course)


@router.put("/slots/{slot_id}", dependencies=COUNTED)
def move(slot_id: Id, body: NewTime, staff: Staff, home: TheHome) -> Changed:
    """Move a slot, with its booking if it has one."""
    slot, booking = home.campus.slots.move(
        staff, slot_id, body.start, minutes=body.minutes, version=body.version
    )
    return _changed(
        home, f"The slot is now on {show_span(slot.start, slot.end, slot.start.tzinfo)}.", booking
    )


@router.delete("/slots/{slot_id}", dependencies=COUNTED)
def remove(
    slot_id: Id, staff: Staff, home: TheHome, cancel_booking: bool = False, version: Version = None
) -> Changed:
    booking = home.campus.slots.remove(staff, slot_id, cancel_booking=cancel_booking, version=version)
    return _changed(home, "The slot is removed.", booking)


def _changed(home: Home, text: str, booking: Booking | None) -> Changed:
    if not booking:
        return Changed(text=text, mail=None)
    slots = home.campus.slots
    return Changed(text=f"{text} {slots.how_student_was_told(booking)}", mail=slots.mail_about(booking))
