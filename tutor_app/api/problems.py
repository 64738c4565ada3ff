"""Every failure as one JSON shape, `{"detail": "The cause. The remedy."}`, with the status that fits."""

import logging

import sqlalchemy as sa
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from agents_lib.stores.threads.locks import BusyError
from core_lib.errors import ForbiddenError, NotFoundError, OutageError, UserError
from core_lib.versions import StaleError
from tutor_app.access.errors import OverloadedError, RateLimitError, SignInError, TryLaterError
from tutor_app.imports.runner import ImportRunningError
from tutor_app.outages import explain_outage

log = logging.getLogger(__name__)

STATUSES: dict[type[UserError], int] = {
    SignInError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    StaleError: 409,
    BusyError: 409,
    ImportRunningError: 409,
    RateLimitError: 429,
    OverloadedError: 503,
    UserError: 400,
}


class Problem(BaseModel):
    detail: str
    stale: bool = Field(False, description="What the request's `version` named has changed since.")


def describe(error: Exception) -> tuple[int, str]:
    """The status and message. What is not the caller's mistake is logged, and they learn nothing of it."""
    if isinstance(error, UserError):
        return next(status for kind, status in STATUSES.items() if isinstance(error, kind)), str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
    if outage := explain_outage(error):
        log.error(outage)
        return 503, "The tutor cannot use its database or its index just now. Try again in a minute."
    log.error("A request failed.", exc_info=error)
    return 500, "Something went wrong in the tutor. Try again, and tell staff if it happens twice."


def respond(error: Exception) -> JSONResponse:
    status, detail = describe(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if isinstance(error, TryLaterError):
        headers["Retry-After"] = str(error.seconds)
    stale = {"stale": True} if isinstance(error, StaleError) else {}
    return JSONResponse({"detail": detail.encode(errors="replace").decode(), **stale}, status, headers)


def explain_failures(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> JSONResponse:
        return respond(error)

    for kind in (UserError, RequestValidationError, sa.exc.DBAPIError, OutageError, OSError, Exception):
        app.add_exception_handler(kind, handle)
