"""Mail. A recipient is always a person on record: no caller ever supplies an address."""

from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import default
from hashlib import sha256

import sqlalchemy as sa

from campus_lib import fields
from campus_lib.backends.ical import invitation_method, invitation_to
from campus_lib.backends.ports import Event, Mailer, NeedsPersonError
from campus_lib.delivery.models import Delivery, Job, State
from campus_lib.delivery.outbox import LOCK, Outbox
from campus_lib.policy import Policy
from campus_lib.records import access
from campus_lib.records.reader import Records
from campus_lib.tables import disciplines, students, teachers
from core_lib.database import writing
from core_lib.errors import ForbiddenError, UserError
from core_lib.identity import Caller

SEVEN_BIT = default.clone(cte_type="7bit")  # Every server carries it.


class Post:
    """Giving the same `key` again sends nothing more. With `now=False` a background worker delivers."""

    def __init__(
        self, engine: sa.Engine, policy: Policy, records: Records, outbox: Outbox, mailer: Mailer
    ) -> None:
        self._engine = engine
        self._policy = policy
        self._records = records
        self._outbox = outbox
        self._mailer = mailer
        self.is_local = mailer.is_local
        for kind in ("notice", "alert"):
            outbox.register(kind, self._send_notice, repeatable=mailer.is_local)

    def send(
        self, caller: Caller, to: Caller, subject: str, text: str, *, key: str | None = None, now: bool = True
    ) -> Delivery:
        """Mail a short text to oneself, to one's teacher or, as staff, to one's student."""
        if to.role not in ("student", "staff"):
            raise UserError("Mail goes only to a student or teacher on record.")
        lookup = self._records.student if to.role == "student" else self._records.teacher
        person = lookup(caller, to.id)
        if not person.email:
            raise UserError(f"{person.name} has no email address on record. Ask staff to add one.")
        about = {"student_id" if to.role == "student" else "teacher_id": to.id}
        return self._queue(caller, to.role, subject, text, key, now, about)

    def tell_staff(
        self,
        caller: Caller,
        course: str,
        subject: str,
        text: str,
        *,
        key: str | None = None,
        now: bool = True,
    ) -> list[Delivery]:
        """Mail each teacher of one of the caller's courses; if it has none, the campus's staff address."""
        if not self._records.courses(caller, [course]):
            raise ForbiddenError(f"{course} is not one of your courses.")
        pairs = access.teaches()
        query = (
            sa.select(pairs.c.teacher_id)
            .join_from(pairs, disciplines, pairs.c.discipline_id == disciplines.c.id)
            .where(disciplines.c.course == course)
        )
        with self._engine.connect() as connection:
            staff = sorted(set(connection.scalars(query)))
        student_id = caller.id if caller.role == "student" else None
        return [
            self._queue(
                caller, "staff", subject, text, key, now, {"teacher_id": each, "student_id": student_id}
            )
            for each in staff or [None]
        ]

    def hand_over(
        self, job: Job, address: str | None, subject: str, text: str, event: Event | None = None
    ) -> State:
        """Give a job's message to the mailer. Every attempt has the same Message-ID."""
        if not address:
            raise NeedsPersonError("The recipient has no email address on record.")
        sender = Address("Course tutor", addr_spec=self._policy.sender)
        message = EmailMessage(SEVEN_BIT)
        message["From"] = sender
        message["To"] = Address(addr_spec=address)
        # The parser would decode a typed "=?utf-8?q?...?=", line breaks and all.
        message["Subject"] = subject.replace("=?", "= ?")
        message["Date"] = job.created_at
        message["Message-ID"] = f"<{message_token(job.key)}@{sender.domain}>"
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(text)
        if event:
            invitation, method = (
                invitation_to(event),
                {"method": invitation_method(event), "charset": "utf-8"},
            )
            message.add_alternative(invitation, maintype="text", subtype="calendar", params=method)
            message.add_attachment(invitation, maintype="application", subtype="ics", filename="invite.ics")
        self._mailer.send(message)
        return "saved" if self._mailer.is_local else "sent"

    def _queue(
        self, caller: Caller, to: str, subject: str, text: str, key: str | None, now: bool, about: dict
    ) -> Delivery:
        subject = fields.required_line(subject, "subject")
        payload = {"to": to, "subject": subject, "text": fields.paragraphs(text, "message")}
        recipient = about.get("student_id" if to == "student" else "teacher_id") or "staff"
        scoped_key = key and f"{caller.key}:{to}:{recipient}:{key}"
        with writing(self._engine, LOCK) as connection:
            summary = f"Email to {recipient}: {subject}"
            job_id = self._outbox.enqueue(connection, "notice", summary, payload, key=scoped_key, **about)
        if now:
            self._outbox.deliver_while_they_wait(job_id=job_id)
        return self._outbox.get(job_id)

    def _send_notice(self, job: Job) -> State:
        to_student = job.payload["to"] == "student"
        table, person_id = (students, job.student_id) if to_student else (teachers, job.teacher_id)
        with self._engine.connect() as connection:
            address = connection.scalar(sa.select(table.c.email).where(table.c.id == person_id))
        if not to_student:
            address = address or self._policy.staff_email
        return self.hand_over(job, address, job.payload["subject"], job.payload["text"])


def message_token(key: str) -> str:
    """What comes before the @ in the Message-ID of the outbox's entry with this key."""
    return sha256(key.encode()).hexdigest()[:32]
