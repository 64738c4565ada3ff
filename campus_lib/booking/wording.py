"""What students and tutors are told about a booking, in plain text, from its stored state alone."""

from datetime import tzinfo
from zoneinfo import ZoneInfo

from campus_lib.booking.models import TITLE, Action, Booking, Change, Receipt, Slot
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
        unless = ", unless your tutor changes it" if action.take and address and not mail_is_local else ""
        lines.append(f"No email will go to you{unless}.")
    elif mail_is_local:
        lines.append(f"An email to {address} will be saved in the local mailbox, not sent.")
    else:
        lines.append(f"An email will go to {address}.")
    return "\n".join(lines)


def outcome(receipt: Receipt, zone: ZoneInfo, *, changed_since: bool, in_inbox: bool, noted: bool) -> str:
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
    if in_inbox:
        lines.append(f"This is in your tutor's inbox{', with your note' * noted}.")
    # A copy in the local mailbox adds nothing to a notice that the tutor has.
    tutor_mail = None if in_inbox and receipt.tutor_mail == "saved" else receipt.tutor_mail
    for state, whom in ((receipt.mail, booking.email), (tutor_mail, "your tutor")):
        if state in _MAIL:
            lines.append(mail_outcome(state, "The email", str(whom)))
    if receipt.calendar in _CALENDAR:
        lines.append(_CALENDAR[receipt.calendar])
    return "\n".join(lines)


def mail_outcome(state: State, what: str, whom: str) -> str:
    return _MAIL[state].format(what=what, whom=whom)


def student_told(booking: Booking, mail: State | None) -> str:
    mailed = mail_outcome(mail, "An email", "them") if mail in _MAIL else "They have not been emailed."
    return f"{booking.student} has a notice in the app. {mailed}"


def notice(change: Change, zone: ZoneInfo, student: str | None) -> str:
    """For staff, who are given the student's name, or for the student."""
    old, new = (show_span(slot.start, slot.end, zone) if slot else "" for slot in (change.old, change.new))
    if change.old and change.new and change.old.teacher != change.new.teacher:
        old, new = (
            f"{old} with {change.old.teacher or 'staff'}",
            f"{new} with {change.new.teacher or 'staff'}",
        )
    if student is None:
        maker, session = "Your tutor", "your session"
    else:
        maker, session = ("Staff", f"{student}'s session") if change.by_staff else (student, "their session")
    text = {
        "book": f"{maker} booked {new} ({zone}).",
        "move": f"{maker} moved {session} from {old} to {new} ({zone}).",
        "cancel": f"{maker} cancelled {session} on {old} ({zone}).",
    }[change.kind]
    return text + " That was within six hours of its start, so the slot has been removed." * change.late


def details(booking: Booking) -> str:
    """The body of the calendar event, and of the email."""
    student = f"{booking.student} <{booking.email}>" if booking.email else booking.student
    lines = [f"Topic: {plain_text(booking.topic) or 'not given'}", f"Student: {student}"]
    if booking.meeting_link:
        lines.append(_link(booking))
    if booking.plan:
        lines += ["", "Plan", "", plain_text(booking.plan)]
    return "\n".join(lines)


def letter_to_student(booking: Booking, zone: ZoneInfo, moved_from: Slot | None) -> tuple[str, str]:
    news = {
        "booked": "booked" if booking.revision == 0 else "moved by your tutor" if moved_from else "updated",
        "cancelled": "cancelled",
        "withdrawn": "cancelled by your tutor",
    }[booking.status]
    body = [f"Hello {booking.student},", f"Your {TITLE} has been {news}:\n{when(booking.slot, zone)}"]
    if moved_from:
        body.append(f"It was on {when(moved_from, zone)}.")
    if booking.status == "booked":
        body += [details(booking), "To move or cancel it, ask in the course tutor's chat."]
    return f"{TITLE} {news}: {booking.slot.start.astimezone(zone):%a %d %b %Y, %H:%M}", "\n\n".join(body)


def letter_to_tutor(change: Change, student: str, zone: ZoneInfo) -> tuple[str, str]:
    note = f"Their note:\n{plain_text(change.note)}" if change.note else "They left no note."
    subject = f"{TITLE} {'moved' if change.new else 'cancelled'} by {student}"
    return subject, f"{notice(change, zone, student)}\n\n{note}"


def _link(booking: Booking) -> str:
    return (
        f"Meeting link: {booking.meeting_link}" if booking.meeting_link else "There is no meeting link yet."
    )
