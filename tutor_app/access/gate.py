"""The one way in for every served front: identity, reach, rate and load."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from agents_lib.state import NO_COURSE
from agents_lib.stores.threads.replies import Event, Finished, Reply
from agents_lib.understanding.intents import Control, Shown
from core_lib.errors import ForbiddenError
from core_lib.identity import Caller
from rag_lib.course import Course
from tutor_app.access.capacity import Lane, ModelSeats
from tutor_app.access.credentials import Kind
from tutor_app.access.rates import Rate, Rates
from tutor_app.home import Home

T = TypeVar("T")

MODEL_BUSY = "*The model is busy, so this answer quotes the course.*"


class Gate:
    """The `async` methods count against the caller's rate and may shed load. The others block, briefly.

    Each refusal is a `UserError` whose message may be shown to the caller.
    """

    def __init__(self, home: Home) -> None:
        self.home = home
        self.rates = Rates(home.engine, home.clock)
        self.rate = Rate(home.settings.rate_limit, "requests")
        self.lane = Lane()
        self.seats = ModelSeats(home.settings.model_turns)

    def authenticate(self, token: str | None, kind: Kind = "token") -> Caller:
        return self.home.credentials.authenticate(token, kind)

    def courses(self, caller: Caller) -> list[str]:
        return self.home.campus.records.courses(caller, self.home.library.course_names())

    def course_name(self, caller: Caller, name: str | None = None) -> str:
        """One of the caller's courses: by default, their only one."""
        if (admitted := self.home.tutor.course_for(caller, name)) == NO_COURSE:
            raise ForbiddenError("You are in no course yet. Ask its staff to enrol you.")
        return admitted

    def course(self, caller: Caller, name: str | None = None) -> Course:
        """The course as the caller may see it now: unlocked for its staff, and for nobody else."""
        unlocked = caller.role in ("staff", "operator")
        return self.home.library.course(self.course_name(caller, name), unlocked=unlocked)

    async def run(self, caller: Caller, work: Callable[[], T], rate: Rate | None = None) -> T:
        """Blocking work that calls no model, such as a search or a tool."""
        await asyncio.to_thread(self.rates.count, caller, rate or self.rate)
        return await asyncio.wrap_future(self.lane.submit(work))

    async def ask(
        self,
        caller: Caller,
        message: str | Control,
        course: str | None = None,
        thread_id: str | None = None,
        quoted: bool = False,
    ) -> Reply:
        events = await self.stream(caller, message, course, thread_id, quoted)
        (reply,) = [event.reply async for event in events if isinstance(event, Finished)]
        return reply

    async def stream(
        self,
        caller: Caller,
        message: str | Control,
        course: str | None = None,
        thread_id: str | None = None,
        quoted: bool = False,
        shown: Shown | None = None,
    ) -> AsyncIterator[Event]:
        """Awaiting this raises any refusal. The turn is then completed and kept, read or not."""
        await asyncio.to_thread(self.rates.count, caller, self.rate)
        relay = _Relay()

        def take(quoted: bool, crowded: bool = False) -> None:
            def pass_on(event: Event) -> None:
                if crowded and isinstance(event, Finished):
                    event.reply.answer = f"{MODEL_BUSY}\n\n{event.reply.answer}"
                relay.put(event)

            self.home.tutor.ask(message, caller, course, thread_id, quoted, shown, pass_on)

        written = bool(self.home.settings.model) and not quoted
        seated = self.seats.submit(caller.key, partial(take, False)) if written else None
        return await relay.follow(seated or self.lane.submit(partial(take, True, crowded=written)))

    async def decide(self, caller: Caller, thread_id: str, approval_id: str, approve: bool) -> Reply:
        return await self.run(
            caller, partial(self.home.tutor.decide, thread_id, approval_id, approve, caller)
        )


class _Relay:
    """Carries a turn's events from its thread to the event loop."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[Event | None] = asyncio.Queue()

    def put(self, event: Event | None) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._events.put_nowait, event)

    async def follow(self, turn: Future[None]) -> AsyncIterator[Event]:
        turn.add_done_callback(lambda _: self.put(None))
        if (first := await self._events.get()) is None:
            turn.result()
        return self._from(first, turn)

    async def _from(self, event: Event | None, turn: Future[None]) -> AsyncIterator[Event]:
        while event:
            yield event
            event = await self._events.get()
        turn.result()
