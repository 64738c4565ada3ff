"""The one way in for every served front: identity, reach, rate and load."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import suppress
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
# Seconds between the sendings of a turn's events. Most quoted turns have ended by the first.
WRITTEN_INTERVAL, QUOTED_INTERVAL = 0.05, 0.25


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
        batches = await self.stream(caller, message, course, thread_id, quoted)
        (reply,) = [each.reply async for events in batches for each in events if isinstance(each, Finished)]
        return reply

    async def stream(
        self,
        caller: Caller,
        message: str | Control,
        course: str | None = None,
        thread_id: str | None = None,
        quoted: bool = False,
        shown: Shown | None = None,
    ) -> AsyncIterator[list[Event]]:
        """Events, in batches. Awaiting this raises any refusal. The turn is then completed and kept, read or not."""
        await asyncio.to_thread(self.rates.count, caller, self.rate)
        relay = _Relay()

        def take(quoted: bool, crowded: bool = False) -> None:
            def pass_on(event: Event) -> None:
                if crowded and isinstance(event, Finished):
                    event.reply.answer = f"{MODEL_BUSY}\n\n{event.reply.answer}"
                relay.put(event)

            self.home.tutor.ask(message, caller, course, thread_id, quoted, shown, pass_on)

        written = bool(self.home.settings.model) and not quoted
        if written and (seated := self.seats.submit(caller.key, partial(take, False))):
            return await relay.follow(seated, WRITTEN_INTERVAL)
        return await relay.follow(self.lane.submit(partial(take, True, crowded=written)), QUOTED_INTERVAL)

    async def decide(self, caller: Caller, thread_id: str, approval_id: str, approve: bool) -> Reply:
        return await self.run(
            caller, partial(self.home.tutor.decide, thread_id, approval_id, approve, caller)
        )


class _Relay:
    """Carries a turn's events from its thread to the event loop.

    The loop comes for them at intervals, since to wake it for each would take the interpreter from the turn.
    """

    def __init__(self) -> None:
        self._loop, self._ended = asyncio.get_running_loop(), asyncio.Event()
        self._events: deque[Event] = deque()
        self.put = self._events.append

    async def follow(self, turn: Future[None], seconds: float) -> AsyncIterator[list[Event]]:
        turn.add_done_callback(self._end)
        if not (first := await self._next(seconds)):
            turn.result()
        return self._from(first, turn, seconds)

    async def _from(
        self, events: list[Event], turn: Future[None], seconds: float
    ) -> AsyncIterator[list[Event]]:
        while events:
            yield events
            events = await self._next(seconds)
        turn.result()

    async def _next(self, seconds: float) -> list[Event]:
        """Empty once the turn has ended and all has been taken."""
        while not self._ended.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._ended.wait()
            if self._events:
                break
        return [self._events.popleft() for _ in range(len(self._events))]

    def _end(self, _: Future[None]) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._ended.set)
