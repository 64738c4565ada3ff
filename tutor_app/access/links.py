"""One-time sign-in links, handed out by staff or the operator, or mailed to the address on record."""

from datetime import timedelta
from hashlib import sha256

from pydantic import BaseModel, Field

from campus_lib.delivery.models import Delivery, State
from campus_lib.records.models import Student
from core_lib.errors import UserError
from core_lib.identity import OPERATOR, Caller
from tutor_app.access.credentials import LINK_LIFE
from tutor_app.access.rates import Rate, Rates
from tutor_app.home import Home

SIGN_IN_PAGE = "/sign-in"
MAILED_MINUTES = 30
MAILS = Rate(3, "sign-in mails", minutes=15)
LETTER = """\
Open this link to sign in to the course tutor. It works once, for {life}.

{link}

If you were not expecting it, you need do nothing.
"""
NOT_ONLY_YOURS = "They take another teacher's course too, so only they and whoever runs the tutor get a link."


class Invitation(BaseModel):
    id: str
    name: str
    email: str | None
    link: str | None = Field(None, description="To hand out. One that is mailed is never shown.")
    mail: State | None = None
    problem: str | None = None


def new_link(home: Home, url: str, caller: Caller, life: timedelta = LINK_LIFE) -> str:
    """`url` is the server's own address, and never one that a request claims for it."""
    return f"{url}{SIGN_IN_PAGE}?code={home.credentials.issue(caller, life, 'link')}"


def links_to_hand_out(home: Home, url: str, staff: Caller, students: list[Student]) -> list[Invitation]:
    """Whoever holds a link can be that student, so staff get none that opens another's course."""
    own = {student.id for student in home.campus.records.students_in_no_other_course(staff)}
    return [
        Invitation(**dict(each), link=new_link(home, url, Caller(role="student", id=each.id)))
        if each.id in own
        else Invitation(**dict(each), problem=NOT_ONLY_YOURS)
        for each in students
    ]


def invite_by_mail(home: Home, url: str, student: Student, now: bool) -> Invitation:
    if not student.email:
        return Invitation(**dict(student), problem="They have no email address on record.")
    try:
        count_mail(home, student.email)
        sent = _mail(home, url, Caller(role="student", id=student.id), LINK_LIFE, now)
    except UserError as error:
        return Invitation(**dict(student), problem=str(error))
    return Invitation(**dict(student), mail=sent.state, problem=sent.error)


def addressee(address: str) -> Caller:
    """Whom mail to an address is counted against, on record or not, so that a refusal gives nothing away."""
    return Caller(id=sha256(address.strip().casefold().encode()).hexdigest())


def count_mail(home: Home, address: str) -> None:
    Rates(home.engine, home.clock).count(addressee(address), MAILS)


def mail_link(home: Home, url: str, address: str) -> None:
    """It tells the asker nothing, so that nobody learns which addresses are on record."""
    records, wanted = home.campus.records, address.strip().casefold()
    people = [(Caller(role="student", id=each.id), each.email) for each in records.students(OPERATOR)]
    people += [(Caller(role="staff", id=each.id), each.email) for each in records.teachers(OPERATOR)]
    for person in (person for person, email in people if email and email.casefold() == wanted):
        _mail(home, url, person, timedelta(minutes=MAILED_MINUTES))


def _mail(home: Home, url: str, person: Caller, life: timedelta, now: bool = True) -> Delivery:
    span = f"{life.days} days" if life.days else f"{life // timedelta(minutes=1)} minutes"
    letter = LETTER.format(life=span, link=new_link(home, url, person, life))
    return home.campus.post.send(
        OPERATOR, person, f"Sign in to the course tutor as {person.role}", letter, now=now
    )
