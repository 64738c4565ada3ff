"""How much work one process takes on. This is about its own threads, so it is not in the database."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import BoundedSemaphore, Lock
from time import monotonic
from typing import TypeVar

from tutor_app.access.errors import OverloadedError

T = TypeVar("T")


class Lane:
    """Threads with a queue that is bounded in length and in time. What it refuses, it has not begun."""

    def __init__(self, threads: int = 16, waiting: int = 400, patience: float = 15) -> None:
        self._pool = ThreadPoolExecutor(threads, "lane")
        self._places = BoundedSemaphore(threads + waiting)
        self._patience = patience

    def submit(self, work: Callable[[], T]) -> Future[T]:
        if not self._places.acquire(blocking=False):
            raise OverloadedError
        deadline = monotonic() + self._patience

        def unless_late() -> T:
            if monotonic() > deadline:
                raise OverloadedError
            return work()

        future = self._pool.submit(unless_late)
        future.add_done_callback(lambda _: self._places.release())
        return future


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
