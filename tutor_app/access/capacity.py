"""How much work one process takes on. This is about its own threads, so it is not in the database."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Condition, Lock, get_ident
from time import monotonic
from typing import TypeVar

from tutor_app.access.errors import OverloadedError

T = TypeVar("T")

AT_ONCE = 2
STALLED_SECONDS = 0.4


class Lane:
    """Threads with a queue that is bounded in length and in time. What it refuses, it has not begun.

    The queue takes a whole class that asks at once. If it never empties, the server is saturated and a long
    queue would only make everybody wait, so most are then refused as they come.
    """

    def __init__(self, threads: int = 16, waiting: int = 150, patience: float = 15, burst: float = 2) -> None:
        self._pool, self._pace, self._lock = ThreadPoolExecutor(threads, "lane"), _Pace(), Lock()
        self._threads, self._waiting, self._patience, self._burst = threads, waiting, patience, burst
        self._held, self._last_clear = 0, monotonic()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        with self._lock:
            now = monotonic()
            if self._held <= AT_ONCE:
                self._last_clear = now
            is_a_burst = now - self._last_clear < self._burst
            if self._held >= self._threads + (self._waiting if is_a_burst else 0):
                raise OverloadedError
            self._held += 1

        def unless_late() -> T:
            with self._pace.turn():
                if monotonic() > now + self._patience:
                    raise OverloadedError
                return work()

        future = self._pool.submit(unless_late)
        future.add_done_callback(self._leave)
        return future

    def _leave(self, _: Future[T]) -> None:
        with self._lock:
            self._held -= 1


class _Pace:
    """Python runs one thread at a time, so many turns at once are all slower than the same in order.

    Work that outlasts `STALLED_SECONDS` is waiting on something, such as a calendar, and stops counting.
    """

    def __init__(self) -> None:
        self._stall_at: dict[int, float] = {}
        self._next_in_line, self._changed = Lock(), Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._next_in_line, self._changed:
            while len(busy := [at for at in self._stall_at.values() if at > monotonic()]) >= AT_ONCE:
                self._changed.wait(min(busy) - monotonic())
            self._stall_at[get_ident()] = monotonic() + STALLED_SECONDS
        try:
            yield
        finally:
            with self._changed:
                del self._stall_at[get_ident()]
                self._changed.notify()


class ModelSeats:
    """Threads for turns that may wait on the model. They have no queue, and nobody may take them all."""

    def __init__(self, seats: int, each: int = 4) -> None:
        self._pool = ThreadPoolExecutor(seats, "model")
        self._seats, self._each = seats, each
        self._taken: Counter[str] = Counter()
        self._lock = Lock()

    def submit(self, owner: str, work: Callable[[], T]) -> Future[T] | None:
        """None if there is no seat."""
        with self._lock:
            if self._taken.total() >= self._seats or self._taken[owner] >= self._each:
                return None
            self._taken[owner] += 1
        future = self._pool.submit(work)
        future.add_done_callback(lambda _: self._leave(owner))
        return future

    def _leave(self, owner: str) -> None:
        with self._lock:
            self._taken -= Counter([owner])
