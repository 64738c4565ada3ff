"""`tutor slots`, `tutor book` and `tutor cancel`."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.campus_output import print_records
from tutor_app.cli.common import JsonOption, open_home, print_json

if TYPE_CHECKING:
    from campus_lib.booking.models import Booking, Receipt, Slot
    from tutor_app.home import Home

app = typer.Typer()
slots = typer.Typer(help="Offer, list, move and remove tutoring slots.", no_args_is_help=True)
app.add_typer(slots, name="slots")

SlotArgument = Annotated[int, typer.Argument(metavar="SLOT_ID")]
StartArgument = Annotated[str, typer.Argument(help="ISO 8601, such as 2027-03-23T14:00.")]
ZoneOption = Annotated[
    str | None,
    typer.Option("--time-zone", help="Whose clocks START is on. Default: the tutor's or campus's."),
]
StudentOption = Annotated[str, typer.Option("--student", help="The student's id.")]


@slots.command()
def add(
    start: StartArgument,
    minutes: Annotated[int, typer.Option(help="How long it lasts.")] = 60,
    weeks: Annotated[int, typer.Option(help="Repeat it for this many weeks in all.")] = 1,
    time_zone: ZoneOption = None,
    teacher: Annotated[
        str | None, typer.Option(help="The tutor's id. Default: the staff as a whole.")
    ] = None,
    course: Annotated[str | None, typer.Option(help="Offer it only to this course's students.")] = None,
    meeting_link: Annotated[str | None, typer.Option(help="Default: the tutor's own, or a new room.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Offer a slot, once or weekly."""
    from core_lib.identity import OPERATOR

    begins, home = _moment(start), open_home()
    added = home.campus.slots.add(
        OPERATOR,
        begins,
        minutes,
        weeks=weeks,
        zone=time_zone,
        teacher_id=teacher,
        course=course and home.library.resolve(course),
        meeting_link=meeting_link,
    )
    _print_slots(added, as_json)


@slots.command("list")
def list_slots(
    past: Annotated[bool, typer.Option("--past", help="Include those that are over.")] = False,
    student: Annotated[str | None, typer.Option(help="Show what this student can book.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the slots, and who has booked each."""
    from core_lib.identity import OPERATOR, Caller

    campus = open_home().campus
    if student is None:
        _print_slots(campus.slots.offered(OPERATOR, past=past), as_json)
        return
    free = campus.bookings.free(Caller(role="student", id=student), limit=1000)
    _print_slots(free.slots, as_json)
    if not free.calendars_checked:
        typer.echo("A tutor's calendar could not be read, so their busy times are not hidden.", err=True)


@slots.command()
def move(
    slot_id: SlotArgument,
    start: StartArgument,
    minutes: Annotated[int | None, typer.Option(help="Default: as long as it was.")] = None,
    time_zone: ZoneOption = None,
    as_json: JsonOption = False,
) -> None:
    """Move a slot, with its booking if it has one."""
    from core_lib.identity import OPERATOR

    begins, home = _moment(start), open_home()
    slot, booking = home.campus.slots.move(OPERATOR, slot_id, begins, minutes=minutes, zone=time_zone)
    _print_slots([slot], as_json)
    _report_student(home, booking)


@slots.command()
def remove(
    slot_id: SlotArgument,
    cancel_booking: Annotated[bool, typer.Option("--cancel-booking", help="Even if it is booked.")] = False,
) -> None:
    """Remove a slot."""
    from campus_lib.booking.slots import SlotBookedError
    from core_lib.identity import OPERATOR

    home = open_home()
    try:
        booking = home.campus.slots.remove(OPERATOR, slot_id, cancel_booking=cancel_booking)
    except SlotBookedError as error:
        raise UserError(f"{error} For that, give --cancel-booking.") from error
    print(f"Slot {slot_id} is removed.")
    _report_student(home, booking)


@app.command()
def book(
    slot_id: SlotArgument,
    student: StudentOption,
    topic: Annotated[str, typer.Option(help="What the session is about.")] = "",
    email: Annotated[bool, typer.Option("--email", help="The student agrees to be emailed.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Book a slot for a student. Exits 0 only if it was booked."""
    from core_lib.identity import Caller

    caller = Caller(role="student", id=student)
    _print_receipt(open_home().campus.bookings.book(caller, slot_id, topic=topic, mail=email), as_json)


@app.command()
def cancel(
    slot_id: SlotArgument,
    student: StudentOption,
    note: Annotated[str, typer.Option(help="A note for the tutor.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Cancel a student's booking. Exits 0 only if it was cancelled."""
    from core_lib.identity import Caller

    caller = Caller(role="student", id=student)
    _print_receipt(open_home().campus.bookings.cancel(caller, slot_id, note=note), as_json)


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise UserError(f"{text!r} is not an ISO 8601 time. Write it as 2027-03-23T14:00.") from None
    if len(text.strip()) <= len("2027-03-23"):
        raise UserError(f"{text} has no time of day. Write it as {moment:%Y-%m-%d}T14:00.")
    return moment


def _print_slots(found: list[Slot], as_json: bool) -> None:
    from campus_lib.times import show_span

    print_records(
        found,
        as_json,
        "No slots. Offer one with `tutor slots add`.",
        id=lambda slot: slot.id,
        time=lambda slot: f"{show_span(slot.start, slot.end, slot.start.tzinfo)} ({slot.start.tzinfo})",
        tutor=lambda slot: slot.teacher,
        booked_by=lambda slot: slot.booked_by,
    )


def _print_receipt(receipt: Receipt, as_json: bool) -> None:
    if as_json:
        print_json(receipt.model_dump(mode="json"))
    else:
        print(receipt.text)


def _report_student(home: Home, booking: Booking | None) -> None:
    if booking:
        typer.echo(home.campus.slots.how_student_was_told(booking), err=True)
