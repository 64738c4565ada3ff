"""Child processes that are started again if they die, and never outlive their parent."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import wait
from threading import Event, Thread, Timer

GRACE_SECONDS = 8

Job = Callable[[], None]


@contextmanager
def children(jobs: Sequence[Job]) -> Iterator[None]:
    stopping = Event()
    keepers = [Thread(target=_keep, args=[job, stopping]) for job in jobs]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def exit_on_signals() -> None:
    """Ctrl-C and SIGTERM unwind the stack. Threads still waiting on a model then get a few seconds."""

    def leave(*_: object) -> None:
        deadline = Timer(GRACE_SECONDS + 1, os._exit, [0])
        deadline.daemon = True
        deadline.start()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        sys.exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)


def _keep(job: Job, stopping: Event) -> None:
    while not stopping.is_set():
        child = multiprocessing.get_context("spawn").Process(target=_run, args=[job])
        child.start()
        while not stopping.wait(0.2) and child.is_alive():
            pass
        child.terminate()
        child.join(GRACE_SECONDS)
        child.kill()
        child.join()
        stopping.wait(2)


def _run(job: Job) -> None:
    exit_on_signals()
    Thread(target=_follow_parent, daemon=True).start()
    job()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)
