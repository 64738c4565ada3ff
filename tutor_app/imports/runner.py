"""One import at a time for each course. Its progress is in the database, so any worker can report it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import PurePosixPath
from threading import Thread
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field

from core_lib.clock import Clock
from core_lib.database import UtcDateTime, migrate, writing
from core_lib.errors import UserError
from rag_lib.ingest.changes import NothingAddedError
from rag_lib.progress import Progress
from tutor_app.outages import explain_outage

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.5
SILENCE = timedelta(seconds=60)  # After this, the worker that ran an import is taken to have died.
CUT_OFF = "The server stopped before this was finished. Nothing is half done: start it again."

metadata = sa.MetaData()

imports = sa.Table(
    "imports",
    metadata,
    sa.Column("course", sa.String, primary_key=True),
    sa.Column("heard_at", UtcDateTime, nullable=False),
    sa.Column("status", sa.JSON, nullable=False),
)


@dataclass(frozen=True)
class Outcome:
    """As in `ImportStatus`. An earlier refusal of a file that is now `taken` is dealt with."""

    problems: list[str]
    news: list[str]
    refused: dict[str, str] = field(default_factory=dict)
    taken: list[str] = field(default_factory=list)
    course: str | None = None


Work = Callable[[Progress], Outcome]


class ImportRunningError(UserError):
    pass


class ImportStatus(BaseModel):
    state: Literal["idle", "running", "done", "failed"] = "idle"
    stage: str = ""
    done: int = 0
    total: int = 0
    problems: list[str] = Field(default=[], description="Why it failed, or why a file was left out.")
    news: list[str] = Field(default=[], description="What it added, replaced or locked.")
    refused: dict[str, str] = Field(
        default={}, description="Why each upload was refused, until it is made again or dismissed."
    )
    course: str | None = Field(default=None, description="The course that it made.")


class Imports:
    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        migrate(engine, "tutor_app.imports")
        self._engine, self._clock = engine, clock

    def latest(self, course: str) -> ImportStatus:
        with self._engine.connect() as connection:
            return self._read(connection, course)

    def dismiss(self, course: str) -> None:
        with writing(self._engine, f"import {course}") as connection:
            self._require_idle(connection, course)
            connection.execute(imports.delete().where(imports.c.course == course))

    def start(self, course: str, work: Work) -> ImportStatus:
        with writing(self._engine, f"import {course}") as connection:
            refused = self._require_idle(connection, course).refused
            status = ImportStatus(state="running", stage="Starting", refused=refused)
            self._put(connection, course, status)
        Thread(target=self._report, args=[course, work, status.model_copy()], daemon=True).start()
        return status

    def _report(self, course: str, work: Work, status: ImportStatus) -> None:
        """It writes even when nothing has changed, which shows that this worker is alive."""
        job = Thread(target=_run, args=[work, status], daemon=True)
        job.start()
        finished = False
        while not finished:
            job.join(REPORT_SECONDS)
            finished = not job.is_alive()
            self._write(course, status, finished)

    def _write(self, course: str, status: ImportStatus, finished: bool) -> None:
        if finished and status.course:  # What was refused in making a course is said on that course's page.
            with writing(self._engine, f"import {status.course}") as connection:
                self._put(connection, status.course, status)
        with writing(self._engine, f"import {course}") as connection:
            shown = status if finished else status.model_copy(update={"state": "running"})
            connection.execute(imports.update().where(imports.c.course == course), self._row(shown))

    def _require_idle(self, connection: sa.Connection, course: str) -> ImportStatus:
        if (status := self._read(connection, course)).state == "running":
            raise ImportRunningError("An import is running. Wait for it to finish.")
        return status

    def _put(self, connection: sa.Connection, course: str, status: ImportStatus) -> None:
        connection.execute(imports.delete().where(imports.c.course == course))
        connection.execute(imports.insert().values(course=course, **self._row(status)))

    def _row(self, status: ImportStatus) -> dict[str, object]:
        return {"heard_at": self._clock(), "status": status.model_dump()}

    def _read(self, connection: sa.Connection, course: str) -> ImportStatus:
        row = connection.execute(imports.select().where(imports.c.course == course)).first()
        if not row:
            return ImportStatus()
        if row.status["state"] == "running" and row.heard_at < self._clock() - SILENCE:
            return ImportStatus(state="failed", problems=[CUT_OFF], refused=row.status.get("refused", {}))
        return ImportStatus(**row.status)


def _run(work: Work, status: ImportStatus) -> None:
    def progress(stage: str, done: int, total: int) -> None:
        status.stage, status.done, status.total = stage, done, total

    try:
        outcome = work(progress)
        taken = {
            PurePosixPath(name).stem for name in outcome.taken
        }  # It may have been saved in another format.
        waiting = {name: why for name, why in status.refused.items() if PurePosixPath(name).stem not in taken}
        status.problems, status.news, status.course = outcome.problems, outcome.news, outcome.course
        status.refused, status.state = waiting | outcome.refused, "done"
    except NothingAddedError as error:
        status.problems, status.refused = list(error.refused.values()), status.refused | error.refused
        status.state = "failed"
    except UserError as error:
        status.problems, status.state = [str(error)], "failed"
    except Exception as error:
        log.exception("An import failed.")
        cause = explain_outage(error) or "The import failed. The server's log says why."
        status.problems, status.state = [cause], "failed"
