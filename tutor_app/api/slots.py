"""Tutoring sessions: a student's bookings, and the slots that staff offer."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from campus_lib.booking.models import Booking, FreeSlots, Receipt, Slot
from tutor_app.api.parameters import COUNTED, Id, LocalTime, Member, Name, Staff, Text, TheHome
from tutor_app.api.session import Said

router = APIRouter(tags=["slots"])


class Wish(BaseModel):
    topic: Text = ""
    mail: bool = Field(False, description="The student agrees to be mailed an invitation.")


class Time(BaseModel):
    start: LocalTime = Field(description="With no offset, it is on the tutor's own clock.")
    minutes: int = 60


class Offer(Time):
    weeks: int = Field(1, description="Repeat it weekly, at the same time on the local clock.")
    course: Name | None = Field(None, description="Left out, any of the tutor's students may book it.")


@router.get("/slots/free")
def free(caller: Member, home: TheHome, limit: Annotated[int, Query(ge=1, le=200)] = 20) -> FreeSlots:
    return home.campus.bookings.free(caller, limit=limit)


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
    return home.campus.bookings.book(caller, slot_id, topic=body.topic, mail=body.mail)


@router.delete("/slots/{slot_id}/booking", dependencies=COUNTED)
def cancel(slot_id: Id, caller: Member, home: TheHome, note: Text = "") -> Receipt:
    return home.campus.bookings.cancel(caller, slot_id, note=note)


@router.get("/slots")
def offered(staff: Staff, home: TheHome) -> list[Slot]:
    """The coming slots that the caller manages, free or booked."""
    return home.campus.slots.offered(staff)


@router.post("/slots", status_code=201, dependencies=COUNTED)
def offer(body: Offer, staff: Staff, home: TheHome) -> list[Slot]:
    return home.campus.slots.add(staff, body.start, body.minutes, weeks=body.weeks, course=body.course)


@router.put("/slots/{slot_id}", dependencies=COUNTED)
def move(slot_id: Id, body: Time, staff: Staff, home: TheHome) -> Said:
    """Move a slot, with its booking if it has one."""
    _, booking = home.campus.slots.move(staff, slot_id, body.start, minutes=body.minutes)
    told = home.campus.slots.how_student_was_told(booking) if booking else ""
    return Said(text=f"The slot is moved. {told}".strip())


@router.delete("/slots/{slot_id}", dependencies=COUNTED)
def remove(slot_id: Id, staff: Staff, home: TheHome, cancel_booking: bool = False) -> Said:
    booking = home.campus.slots.remove(staff, slot_id, cancel_booking=cancel_booking)
    told = home.campus.slots.how_student_was_told(booking) if booking else ""
    return Said(text=f"The slot is removed. {told}".strip())
