"""A class on a home, and `tutor serve` for it on loopback."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import psutil

from core_lib.identity import OPERATOR, Caller
from eval.benchmarks.running import TUTOR, environment
from tutor_app.home import Home
from tutor_app.settings import Settings

TEACHER = Caller(role="staff", id="teacher")


class Server(NamedTuple):
    url: str
    pid: int

    def cpu_seconds(self) -> float:
        """Of the workers and the web app together."""
        parent = psutil.Process(self.pid)
        return sum(sum(each.cpu_times()[:2]) for each in [parent, *parent.children(recursive=True)])


def opened(home: Path) -> Home:
    return Home(Settings(home=home, database_url=None, chroma_url=None, model=None))


def enrol(home: Home, count: int) -> list[Caller]:
    """With a teacher, who offers some hours."""
    course, registry = home.library.resolve(None), home.campus.registry
    registry.add_teacher(OPERATOR, TEACHER.id, name="Teacher", email="teacher@example.edu", course=course)
    if not home.campus.slots.offered(TEACHER):
        home.campus.slots.add(TEACHER, home.clock() + timedelta(days=2), 30, weeks=10)
    known = {each.id for each in home.campus.records.students(OPERATOR)}
    ids = [f"s{number}" for number in range(count)]
    for each in ids:
        if each not in known:
            registry.add_student(OPERATOR, each, name=each, email=f"{each}@example.edu", course=course)
    return [Caller(role="student", id=each) for each in ids]


@contextmanager
def server(home: Path, workers: int = 1, **variables: str) -> Iterator[Server]:
    with background(
        [*TUTOR, "serve", "--port", "0", "--workers", str(workers)], home, **variables
    ) as process:
        for line in process.stdout or []:
            if address := re.search(r"http://127\.0\.0\.1:\d+", line):
                yield Server(address[0], process.pid)
                return
        raise RuntimeError("`tutor serve` did not start.")


@contextmanager
def background(command: list[str], home: Path, **variables: str) -> Iterator[subprocess.Popen[str]]:
    pipe, env = subprocess.PIPE, environment(home, **variables)
    with subprocess.Popen(
        command, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
