"""The mail tools, bound to one caller. A recipient is a person on record, never an address."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from campus_lib import fields
from campus_lib.booking.wording import mail_outcome
from campus_lib.campus import Campus
from campus_lib.delivery.models import State
from campus_lib.records import access
from campus_lib.records.models import Student, Teacher
from core_lib.errors import UserError
from core_lib.identity import Caller
from tutor_app.mcp_front.proposals import Pending, Proposal, Proposals

Recipient = Annotated[
    Literal["me", "teacher", "student"],
    Field(description="Anyone may write to themselves or their teachers, and staff to their students."),
]
PersonId = Annotated[
    str | None, Field(description="The teacher's or student's `id`, as get_teacher_by_name gives it.")
]


class Letter(BaseModel):
    to: Caller
    name: str
    subject: str
    text: str


class MailReceipt(BaseModel):
    state: State = Field(description='Only "sent" means sent. "saved" is a local file: no server is set up.')
    text: str = Field(description="The same in plain words.")


@dataclass(frozen=True)
class MailTools:
    campus: Campus
    proposals: Proposals
    caller: Caller

    def propose_email(
        self,
        to: Recipient,
        subject: str,
        text: Annotated[str, Field(min_length=1, max_length=4000, description="Plain text.")],
        person_id: PersonId = None,
    ) -> Proposal:
        """Prepare an email to a person on record. Nothing is sent until confirm_email."""
        access.require_member(self.caller)
        if to != "me" and not person_id:
            raise UserError(f"Say which {to}: give their id as person_id.")
        named = Caller(role="staff" if to == "teacher" else "student", id=person_id or "")
        recipient = self.caller if to == "me" else named
        person, sender = self._person(recipient), self._person(self.caller)
        if not person.email:
            raise UserError(f"{person.name} has no email address on record. Ask staff to add one.")
        # Mail leaves from the tutor's own address, so its first line says who wrote it.
        writer = f"From {sender.name} ({self.caller.role} {sender.id}), through the course tutor:"
        letter = Letter(
            to=recipient,
            name=person.name,
            subject=fields.required_line(subject, "subject"),
            text=f"{writer}\n\n{fields.paragraphs(text, 'message')}",
        )
        lines = [f"Email {person.name} at {person.email}.", f"Subject: {letter.subject}", "", letter.text]
        if self.campus.post.is_local:
            lines.insert(1, "It will be saved in the local mailbox, not sent.")
        return self.proposals.add(self.caller, "email", "\n".join(lines), letter)

    def confirm_email(self, approved: Pending) -> MailReceipt:
        """Send an email as proposed, once the user agrees. Repeating it sends nothing more."""
        letter = Letter.model_validate(approved.action)
        state = self.campus.post.send(
            self.caller, letter.to, letter.subject, letter.text, key=approved.id
        ).state
        return MailReceipt(state=state, text=mail_outcome(state, "The email", letter.name))

    def _person(self, who: Caller) -> Student | Teacher:
        lookup = self.campus.records.student if who.role == "student" else self.campus.records.teacher
        return lookup(self.caller, who.id)
