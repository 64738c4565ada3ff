"""What students and tutors are told about a booking, in plain text, from its stored state alone."""

from datetime import tzinfo
from zoneinfo import ZoneInfo

from campus_lib.booking.models import TITLE, Action, Booking, Receipt, Slot
from campus_lib.delivery.models import State
from campus_lib.delivery.plain_text import plain_text
from campus_lib.times import show_span

_MAIL: dict[State, str] = {
    "sent": "{what} was sent to {whom}.",
    "saved": "{what} to {whom} was saved in the local mailbox and not sent: no mail server is set up.",
    "waiting": "{what} to {whom} has not been sent yet; it is queued and will be tried again.",
    "sending": "{what} to {whom} is on its way, but not yet confirmed as sent.",
    "failed": "{what} to {whom} could not be sent; staff can see this and send it again.",
    "uncertain": "{what} to {whom} may not have arrived: the mail server did not confirm it.",
}
_CALENDAR: dict[State, str] = {
    "sent": "The tutor's calendar is up to date.",
    "waiting": "The tutor's calendar does not show this yet; it will be tried again. The change stands.",
    "sending": "The tutor's calendar is being updated.",
    "failed": "The tutor's calendar could not be updated, and staff are being told. The change stands.",
}


def when(slot: Slot, zone: tzinfo | None) -> str:
    tutor = f" with {slot.teacher}" if slot.teacher else ""
    return f"{show_span(slot.start, slot.end, zone)} ({zone}){tutor}"


def proposal(action: Action, zone: ZoneInfo, address: str | None, late: bool, mail_is_local: bool) -> str:
    old, new = (when(slot, zone) if slot else "" for slot in (action.give_up, action.take))
    lines = [
        {
            "book": f"Book a {TITLE} on {new}.",
            "move": f"Move your {TITLE} from {old} to {new}.",
            "cancel": f"Cancel your {TITLE} on {old}.",
        }[action.kind]
    ]
    if action.kind == "book" and action.topic:
        lines.append(f"Topic: {action.topic}" + (", with the plan you approved." if action.plan else "."))
    if late:
        lines.append("It starts within six hours, so its slot will be removed and your tutor told.")
    if action.note:
        lines.append(f"Your note to the tutor: “{action.note}”")
    if not (action.mail and address):
        lines.append("No email will go to you.")
    elif mail_is_local:
        lines.append(f"An email to {address} will be saved in the local mailbox, not sent.")
    else:
        lines.append(f"An email will go to {address}.")
    return "\n".join(lines)


def outcome(receipt: Receipt, zone: ZoneInfo, *, changed_since: bool) -> str:
    booking = receipt.booking
    session = f"{TITLE} on {when(booking.slot, zone)}"
    if changed_since and receipt.repeated:
        status = "booked" if booking.status == "booked" else "cancelled"
        return f"That was done earlier, and the booking has changed since. Your {session} is {status}."
    done = {"book": "Booked: {}.", "move": "Moved: you now have a {}.", "cancel": "Cancelled: your {}."}
    lines = [("This was already done. " if receipt.repeated else "") + done[receipt.kind].format(session)]
    if booking.status == "booked":
        lines.append(_link(booking))
    if receipt.kind != "book":
        late = "It was within six hours of the start, so the slot you gave up has been removed."
        lines.append(late if receipt.slot_removed else "The slot you gave up is free for others.")
    for state, what, whom in (
        (receipt.mail, "The email", booking.email),
        (receipt.tutor_mail, "The note", "your tutor"),
    ):
        if state in _MAIL:
            lines.append(_MAIL[state].format(what=what, whom=whom))
    if receipt.calendar in _CALENDAR:
        lines.append(_CALENDAR[receipt.calendar])
    return "\n".join(lines)


def mail_outcome(state: State, what: str, whom: str) -> str:
    return _MAIL[state].format(what=what, whom=whom)


def student_told(booking: Booking, mail: State | None) -> str:
    if mail in _MAIL:
        return _MAIL[mail].format(what="An email", whom=booking.student)
    return f"{booking.student} has not been emailed. Tell them yourself: {booking.email or 'no address'}."


def details(booking: Booking) -> str:
    """The body of the calendar event, and of the email."""
    student = f"{booking.student} <{booking.email}>" if booking.email else booking.student
    lines = [f"Topic: {plain_text(booking.topic) or 'not given'}", f"Student: {student}"]
    if booking.meeting_link:
        lines.append(_link(booking))
    if booking.plan:
        lines += ["", "Plan", "", plain_text(booking.plan)]
    return "\n".join(lines)


def letter_to_student(booking: Booking, zone: ZoneInfo) -> tuple[str, str]:
    news = {
        "booked": "booked" if booking.revision == 0 else "updated",
        "cancelled": "cancelled",
        "withdrawn": "cancelled by your tutor",
    }[booking.status]
    body = [f"Hello {booking.student},", f"Your {TITLE} has been {news}:\n{when(booking.slot, zone)}"]
    if booking.status == "booked":
        body += [details(booking), "To move or cancel it, ask in the course tutor's chat."]
    return f"{TITLE} {news}: {booking.slot.start.astimezone(zone):%a %d %b %Y, %H:%M}", "\n\n".join(body)


def letter_to_tutor(
    before: Booking, after: Booking, note: str, late: bool, zone: ZoneInfo
) -> tuple[str, str]:
    verb = "moved" if after.status == "booked" else "cancelled"
    body = [f"{before.student} ({before.student_id}) has {verb} the {TITLE} on {when(before.slot, zone)}."]
    if after.status == "booked":
        body.append(f"It is now on {when(after.slot, zone)}.")
    body.append(
        "That is within six hours, so the slot has been removed." if late else "The slot is free again."
    )
    body.append(f"Their note:\n{plain_text(note)}" if note else "They left no note.")
    return f"{TITLE} {verb} by {before.student}", "\n\n".join(body)


def _link(booking: Booking) -> str:
    return (
        f"Meeting link: {booking.meeting_link}" if booking.meeting_link else "There is no meeting link yet."
    )
