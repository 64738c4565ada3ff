"""The embedder, the calendar and the mail. Each is really tried, in a way that changes and sends nothing."""

from collections.abc import Iterator
from datetime import timedelta

from campus_lib.backends.ports import DeliveryError
from campus_lib.backends.smtp import SmtpMailer
from core_lib.identity import OPERATOR
from tutor_app.campus_wiring import build_calendar, build_mailer, load_settings
from tutor_app.doctor.findings import Finding
from tutor_app.home import Home


def embedder(home: Home) -> Iterator[Finding]:
    """This is the first download, if there has been none."""
    yield "ok", f"{home.embedder.name}, {home.embedder.encode(['A trial.']).shape[1]} dimensions."


def campus(home: Home) -> Iterator[Finding]:
    records = home.campus.records
    people = f"Students: {len(records.students(OPERATOR))}. Teachers: {len(records.teachers(OPERATOR))}."
    yield "ok", f"{people} Time zone: {home.campus.policy.zone.key}."
    if stuck := [entry for entry in home.campus.outbox.entries(OPERATOR, unfinished=True) if entry.error]:
        yield "warning", f"Not delivered: {len(stuck)}. See `tutor outbox list`, then `tutor outbox retry`."


def calendar(home: Home) -> Iterator[Finding]:
    settings = load_settings()
    if not (service := build_calendar(settings, home.path, home.campus.policy)):
        yield "ok", "Bookings are served as .ics feeds. Set TUTOR_CALENDAR to mirror them to a calendar."
        return
    try:
        service.busy(None, home.clock(), home.clock() + timedelta(hours=1))
    except DeliveryError as error:
        yield "failed", f"{error} Check the TUTOR_{settings.calendar.upper()}_* settings."
    else:
        yield "ok", f"The {settings.calendar} calendar can be read."


def mail(home: Home) -> Iterator[Finding]:
    match build_mailer(load_settings(), home.path):
        case None if home.engine.dialect.name == "postgresql":
            yield "warning", "It is not sent, but saved on whichever machine handles it. Set TUTOR_MAIL."
        case None:
            yield "ok", f"It is not sent, but saved in {home.path / 'mailbox'}. Set TUTOR_MAIL to send it."
        case SmtpMailer() as smtp:
            try:
                with smtp.session():
                    yield "ok", f"{smtp.host} lets the tutor in. Nothing was sent."
            except DeliveryError as error:
                yield "failed", f"{str(error).rstrip('.')}. Check the TUTOR_SMTP_* settings."
        case _:
            yield (
                "ok",
                "Gmail is chosen. It can be tried only by sending: see `tutor outbox list` afterwards.",
            )
