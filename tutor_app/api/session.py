"""Signing in and out, and who the caller is."""

from fastapi import APIRouter, BackgroundTasks, Request
from pydantic import BaseModel, Field

from core_lib.errors import UserError
from core_lib.identity import GUEST, Role
from tutor_app.access.first_teacher import redeem
from tutor_app.access.links import MAILED_MINUTES, count_mail, mail_link
from tutor_app.access.rates import Rate
from tutor_app.api.guard import token_of
from tutor_app.api.parameters import COUNTED, Member, Name, TheGate, TheHome

router = APIRouter(tags=["session"])

EVERYONES_MAILS = Rate(600, "requests for a link, from everyone together,")
NO_MAIL = "This tutor sends no mail. Ask your instructor for a sign-in link."
MAILED = (
    f"If that address is on record, a link will be mailed to it. It works once, for {MAILED_MINUTES} minutes. "
    "If none comes, ask your instructor for one."
)


class Code(BaseModel):
    code: Name = Field(description="What follows `?code=` in a sign-in link.")


class Token(BaseModel):
    token: str


class Address(BaseModel):
    email: Name


class Said(BaseModel):
    text: str


class Me(BaseModel):
    id: str
    role: Role
    name: str
    time_zone: str
    own_time_zone: bool = Field(description="If not, it is the campus's.")
    courses: list[str]
    written: bool = Field(description="The server has a model, so answers may be written and not quoted.")


class Zone(BaseModel):
    time_zone: Name


@router.post("/sign-in")
def sign_in(body: Code, home: TheHome) -> Token:
    """Spend a one-time link on a bearer token."""
    return Token(token=redeem(home, body.code))


@router.post("/sign-in/mail", status_code=202)
def ask_for_link(body: Address, request: Request, gate: TheGate, later: BackgroundTasks) -> Said:
    """Mail a one-time link. The reply is the same, and as quick, for an address that is not on record."""
    if gate.home.campus.post.is_local:
        raise UserError(NO_MAIL)
    gate.rates.count(GUEST, EVERYONES_MAILS)
    count_mail(gate.home, body.email)
    later.add_task(mail_link, gate.home, request.app.state.url, body.email)
    return Said(text=MAILED)


@router.post("/sign-out", status_code=204)
def sign_out(request: Request, caller: Member, home: TheHome, everywhere: bool = False) -> None:
    """Revoke this credential or, with `everywhere`, all of the caller's."""
    if everywhere:
        home.credentials.revoke_all(caller)
    else:
        home.credentials.revoke(token_of(request) or "")


@router.get("/me")
def me(caller: Member, gate: TheGate) -> Me:
    records = gate.home.campus.records
    person = records.person(caller)
    return Me(
        **dict(caller),
        name=person.name if person else caller.id,
        time_zone=records.zone(caller).key,
        own_time_zone=bool(person and person.time_zone),
        courses=gate.courses(caller),
        written=bool(gate.home.settings.model),
    )


@router.put("/me/time-zone", dependencies=COUNTED)
def set_time_zone(body: Zone, caller: Member, home: TheHome) -> Zone:
    return Zone(time_zone=home.campus.registry.set_time_zone(caller, body.time_zone))
