"""What handlers ask for by annotation."""

from datetime import datetime
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.security import HTTPBearer
from pydantic import AfterValidator, AwareDatetime, Field, StringConstraints

from core_lib.errors import ForbiddenError
from core_lib.identity import Caller
from tutor_app.access.gate import Gate
from tutor_app.api.guard import caller_of
from tutor_app.home import Home

# PostgreSQL stores no NUL, and Pydantic itself refuses half a surrogate pair in a constrained string.
Name = Annotated[str, StringConstraints(min_length=1, max_length=500, pattern=r"^[^\x00]*$")]
Text = Annotated[str, StringConstraints(max_length=8000, pattern=r"^[^\x00]*$")]
CourseName = Annotated[Name | None, Query(description="May be left out when the caller has one course.")]
Version = Annotated[
    Name | None, Field(description="The `version` that was shown. If it has changed since, nothing is done.")
]


def _in_living_memory(moment: datetime) -> datetime:
    if not 2000 <= moment.year <= 2200:
        raise ValueError("the year must be from 2000 to 2200")
    return moment


LocalTime = Annotated[datetime, AfterValidator(_in_living_memory)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_living_memory)]

_bearer = HTTPBearer(auto_error=False)  # Declares the scheme in OpenAPI. The guard enforces it.


async def _gate(request: Request) -> Gate:
    return request.app.state.gate


async def _home(request: Request) -> Home:
    return request.app.state.gate.home


async def _caller(request: Request, _: Annotated[object, Depends(_bearer)]) -> Caller:
    return caller_of(request)


TheGate = Annotated[Gate, Depends(_gate)]
TheHome = Annotated[Home, Depends(_home)]
Member = Annotated[Caller, Depends(_caller)]


async def _staff(caller: Member) -> Caller:
    if caller.role != "staff":
        raise ForbiddenError("Only the course's staff may do this. Sign in as one of them.")
    return caller


Staff = Annotated[Caller, Depends(_staff)]


def _own_course(gate: TheGate, caller: Member, course: CourseName = None) -> str:
    return gate.course_name(caller, course)


def _taught_course(gate: TheGate, staff: Staff, course: CourseName = None) -> str:
    return gate.course_name(staff, course)


def _count(gate: TheGate, caller: Member) -> None:
    gate.rates.count(caller, gate.rate)


OwnCourse = Annotated[str, Depends(_own_course)]
TaughtCourse = Annotated[str, Depends(_taught_course)]
Id = Annotated[int, Path(ge=1, lt=2**31)]
COUNTED = [Depends(_count)]
