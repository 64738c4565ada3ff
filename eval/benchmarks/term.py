"""A term's worth of stored turns, copied from real ones."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path

import sqlalchemy as sa

from agents_lib.stores.threads.tables import threads, turn_findings, turns
from core_lib.database import writing
from eval.benchmarks import features
from eval.benchmarks.running import Row
from eval.benchmarks.serving import enrol, opened
from eval.benchmarks.sittings import Sittings
from tutor_app.home import Home

TURNS, EACH_THREAD, STUDENTS, DAYS = 100_000, 10, 1000, 100


def measure(home: Path, questions: list[str]) -> Iterator[Row]:
    school = opened(home)
    student, *_ = enrol(school, STUDENTS)
    for message, _ in islice(Sittings(school.library.course(), questions).mixed(), 100):
        school.tutor.ask(message, student)
    _fill(school)
    yield from (
        (f"With {TURNS:,} stored turns. {name}", value) for name, value in features.served(home, questions)
    )


def _fill(home: Home) -> None:
    with writing(home.engine, "term") as connection:
        real = (
            connection.execute(sa.select(turns, turn_findings).join(turn_findings).limit(500))
            .mappings()
            .all()
        )
        first, samples = connection.scalar(sa.select(sa.func.max(turns.c.id))) + 1, cycle(real)
        for thread in range(TURNS // EACH_THREAD):
            at = home.clock() - timedelta(days=DAYS * (1 - thread * EACH_THREAD / TURNS))
            own = {"owner": f"student:s{thread % STUDENTS}", "thread_id": f"term-{thread}", "at": at}
            ids = range(first + thread * EACH_THREAD, first + (thread + 1) * EACH_THREAD)
            rows = [
                {**row, **own, "id": n, "turn_id": n}
                for n, row in zip(ids, islice(samples, EACH_THREAD), strict=True)
            ]
            summary = {"id": own["thread_id"], "title": rows[0]["message"], "updated_at": at}
            connection.execute(threads.insert(), rows[0] | summary)
            connection.execute(turns.insert(), rows)
            connection.execute(turn_findings.insert(), rows)
