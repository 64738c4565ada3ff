"""The process that is killed. It sends itself SIGKILL, so that a seed always names the same write."""

import os
import signal
from dataclasses import dataclass
from multiprocessing.connection import Connection
from threading import Timer
from typing import Any

import sqlalchemy as sa

from eval.faults.school import open_school
from eval.faults.workloads import Workload
from tutor_app.settings import Settings


@dataclass(frozen=True)
class Point:
    """So long after a mark, counting from 1. The delay reaches what has no marks: Chroma, checkpoints and files."""

    mark: int
    delay: float = 0


NEVER = Point(0)


def work_until_killed(settings: Settings, workload: Workload, point: Point, report: Connection) -> None:
    """It reports "stored" after each commit, "mark" at each mark, and "step" as each step is confirmed."""
    passed = 0

    def mark(*_: Any) -> None:
        nonlocal passed
        passed += 1
        report.send("mark")
        if passed == point.mark:
            if not point.delay:
                _die()
            Timer(point.delay, _die).start()

    def mark_if_writing(connection: sa.Connection, *_: Any) -> None:
        if connection.get_execution_options().get("writes"):
            connection.info["wrote"] = True
            mark()

    def mark_if_written(_: Any, record: Any) -> None:
        if record.info.pop("wrote", False):
            report.send("stored")
            mark()

    # There is one before each statement of a write, before its commit, and after that.
    sa.event.listen(sa.Engine, "before_cursor_execute", mark_if_writing)
    sa.event.listen(sa.Engine, "commit", mark_if_writing)
    sa.event.listen(sa.Pool, "checkin", mark_if_written)
    home = open_school(settings)
    for step in range(workload.steps):
        workload.take(home, step)
        report.send("step")


def _die() -> None:
    os.kill(os.getpid(), signal.SIGKILL)
