"""Rounds on one home, which keeps whatever each kill leaves in it."""

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count, cycle, islice, takewhile
from random import Random

from campus_lib.delivery.outbox import CLAIM
from eval.faults.school import NOW, found_school, open_school
from eval.faults.victim import NEVER, Point, work_until_killed
from eval.faults.workloads import Booking, Chat, Exam, Ingest, Migration, Upload, Workload
from tutor_app.settings import Settings

KINDS: dict[str, type[Workload]] = {
    each.__name__.lower(): each for each in (Ingest, Upload, Migration, Exam, Booking, Chat)
}
AFTERWARDS = NOW + CLAIM + timedelta(seconds=1)  # A dead worker's claim on the outbox has run out.
PATIENCE_SECONDS = 600
AIMED = 0.8  # The share that is drawn from the marks after a step's first commit.


@dataclass
class Kill:
    kind: str
    workload: Workload
    point: Point
    confirmed: int  # Steps that had returned.
    had_effect: bool  # The step that was cut off had committed something.
    faults: list[str] = field(default_factory=list)


def run_kills(settings: Settings, kills: int, seed: int) -> Iterator[Kill]:
    """`settings` name an empty home, in a scratch folder. A victim that finishes before its point is not counted."""
    random, numbers = Random(seed), count()
    with closing(open_school(settings)) as home:
        found_school(home)

    def prepared(kind: str) -> Workload:
        workload = KINDS[kind](f"{kind}-{next(numbers):04}")
        with closing(open_school(settings)) as home:
            workload.prepare(home)
        return workload

    marks = {kind: _marks(_run_victim(settings, prepared(kind), NEVER)) for kind in KINDS}
    for kind in islice(cycle(KINDS), kills):
        while True:
            workload, point = prepared(kind), _draw(random, marks[kind])
            reports = _run_victim(settings, workload, point)
            if (confirmed := reports.count("step")) < workload.steps:
                break
        had_effect = "stored" in takewhile(lambda each: each != "step", reversed(reports))
        yield _examined(settings, Kill(kind, workload, point, confirmed, had_effect))


def check_again(settings: Settings, kills: list[Kill]) -> None:
    """No later kill may have harmed an earlier round's work."""
    with closing(open_school(settings, AFTERWARDS)) as home:
        for kill in kills:
            if (found := kill.workload.found(home)) != kill.workload.expected(kill.workload.steps):
                kill.faults.append(f"At the end of the run: {found}")


def _marks(reports: list[str]) -> list[bool]:
    """For each mark, whether its step had stored something by then."""
    marks, stored = [], False
    for report in reports:
        stored = report == "stored" or (stored and report != "step")
        marks += [stored] * (report == "mark")
    return marks


def _draw(random: Random, marks: list[bool]) -> Point:
    """Half fall on a mark. The rest come 0.1 to 300 ms after one, evenly on a log scale."""
    late = random.random() < AIMED
    mark = random.choice([number for number, stored in enumerate(marks, 1) if stored or not late])
    return Point(mark, random.choice([0, 10 ** random.uniform(-4, -0.5)]))


def _run_victim(settings: Settings, workload: Workload, point: Point) -> list[str]:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["eval.faults.warm"])
    heard, report = context.Pipe(duplex=False)
    victim = context.Process(target=work_until_killed, args=(settings, workload, point, report))
    with heard, report:
        victim.start()
        report.close()
        reports = []
        with suppress(EOFError):
            while heard.poll(PATIENCE_SECONDS):
                reports.append(heard.recv())
        victim.join(PATIENCE_SECONDS)
        if victim.exitcode not in (0, -signal.SIGKILL):
            victim.kill()
            raise RuntimeError(f"{workload.name} failed or hung before it could be killed.")
    return reports


def _examined(settings: Settings, kill: Kill) -> Kill:
    """Open the home afresh and look at it. Then try the step again, finish the work, and look after each."""
    workload = kill.workload
    try:
        with closing(open_school(settings, AFTERWARDS)) as home:
            found = workload.found(home)
            if not workload.may_be_left(found, kill.confirmed):
                kill.faults.append(f"After the kill: {found}")
            for step in range(kill.confirmed, workload.steps):
                (workload.retry if step == kill.confirmed else workload.take)(home, step)
                if (found := workload.found(home)) != workload.expected(step + 1):
                    kill.faults.append(f"After step {step}: {found}")
                    break
    except Exception as error:  # A home that does not open is what is being looked for.
        kill.faults.append(f"The home could not be used: {error!r}")
    return kill
