"""The tutor's calls to another server: a credential for the student, and patience with a restart."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from ssl import SSLContext
from types import UnionType
from typing import TypeVar

import httpx2

from core_lib.errors import UserError
from core_lib.identity import Caller
from tutor_app.access.credentials import Credentials, Kind

T = TypeVar("T")
log = logging.getLogger(__name__)

SPECIALISTS = "/a2a/specialists/"
ANSWER_WITHIN = timedelta(minutes=5)
PAUSES = (0.1, 0.2, 0.5, 1, 1, 1, 1, 1, 2, 2)  # Seconds between attempts: about as long as a restart takes.


@dataclass(frozen=True)
class Remote:
    """A server on the same database, which learns who is asking from a credential that lasts one call.

    Each call has a connection of its own, so there is no session for a restart to break.
    """

    name: str
    credentials: Credentials
    kind: Kind

    def call(self, caller: Caller, work: Callable[[httpx2.AsyncClient], Awaitable[T]], repeatable: bool) -> T:
        """Work that is not `repeatable` is tried again only if it never reached the server."""
        token = self.credentials.issue(caller, ANSWER_WITHIN, self.kind)
        try:
            with ThreadPoolExecutor(1) as apart:  # The calling thread may have a loop already, as in Jupyter.
                calling = apart.submit(
                    self._persist, lambda: asyncio.run(_connected(token, work)), repeatable
                )
            return calling.result()
        finally:
            self.credentials.revoke(token)

    def _persist(self, attempt: Callable[[], T], repeatable: bool) -> T:
        pauses = iter(PAUSES)
        while True:
            try:
                return attempt()
            except Exception as error:
                unsent = _caused_by(error, httpx2.ConnectError | httpx2.ConnectTimeout)
                cut_off = _caused_by(error, httpx2.NetworkError | httpx2.RemoteProtocolError)
                if (unsent or (cut_off and repeatable)) and (pause := next(pauses, None)):
                    time.sleep(pause)
                    continue
                log.error("%s failed: %r", self.name, error)
                doubt = "" if unsent or repeatable else " It may still have done what you asked, so check."
                raise UserError(f"{self.name} did not answer.{doubt} Try again in a minute.") from error


async def _connected(token: str, work: Callable[[httpx2.AsyncClient], Awaitable[T]]) -> T:
    async with httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {token}"},
        timeout=httpx2.Timeout(ANSWER_WITHIN.total_seconds(), connect=3),
        verify=_certificates(),
        trust_env=False,  # A proxy named in the environment must not see the token.
    ) as http:
        return await work(http)


@cache
def _certificates() -> SSLContext:
    return httpx2.create_ssl_context()


def _caused_by(error: BaseException | None, kinds: type | UnionType) -> bool:
    if isinstance(error, BaseExceptionGroup):
        return any(_caused_by(each, kinds) for each in error.exceptions)
    return error is not None and (isinstance(error, kinds) or _caused_by(error.__cause__, kinds))
