"""One import at a time for each course. Its progress is in the database, so any worker can report it."""

import logging
from collections.abc import Callable
from datetime import timedelta
from threading import Thread
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field

from core_lib.clock import Clock
from core_lib.database import UtcDateTime, migrate, writing
from core_lib.errors import UserError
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

# Takes a progress callback, and returns what could not be imported, with the reasons.
Work = Callable[[Progress], list[str]]


class ImportRunningError(UserError):
    pass


class ImportStatus(BaseModel):
    state: Literal["idle", "running", "done", "failed"] = "idle"
    stage: str = ""
    done: int = 0
    total: int = 0
    problems: list[str] = Field(default=[], description="Why it failed, or why a file was left out.")


class Imports:
    def __init__(self, engine: sa.Engine, clock: Clock) -> None:
        migrate(engine, "tutor_app.imports")
        self._engine, self._clock = engine, clock

    def latest(self, course: str) -> ImportStatus:
        with self._engine.connect() as connection:
            return self._read(connection, course)

    def start(self, course: str, work: Work) -> ImportStatus:
        status = ImportStatus(state="running", stage="Starting")
        with writing(self._engine, f"import {course}") as connection:
            if self._read(connection, course).state == "running":
                raise ImportRunningError(f"An import into {course} is running. Wait for it to finish.")
            connection.execute(imports.delete().where(imports.c.course == course))
            connection.execute(imports.insert().values(course=course, **self._row(status)))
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
            with writing(self._engine, f"import {course}") as connection:
                connection.execute(imports.update().where(imports.c.course == course), self._row(status))

    def _row(self, status: ImportStatus) -> dict[str, object]:
        return {"heard_at": self._clock(), "status": status.model_dump()}

    def _read(self, connection: sa.Connection, course: str) -> ImportStatus:
        row = connection.execute(imports.select().where(imports.c.course == course)).first()
        if not row:
            return ImportStatus()
        if row.status["state"] == "running" and row.heard_at < self._clock() - SILENCE:
            return ImportStatus(state="failed", problems=[CUT_OFF])
        return ImportStatus(**row.status)


def _run(work: Work, status: ImportStatus) -> None:
    def progress(stage: str, done: int, total: int) -> None:
        status.stage, status.done, status.total = stage, done, total

    try:
        status.problems, status.state = work(progress), "done"
    except UserError as error:
        status.problems, status.state = [str(error)], "failed"
    except Exception as error:
        log.exception("An import failed.")
        cause = explain_outage(error) or "The import failed. The server's log says why."
        status.problems, status.state = [cause], "failed"
