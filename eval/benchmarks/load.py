"""A whole class at once, against `tutor serve` on loopback."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from agents_lib.state import new_id
from eval.benchmarks.running import TUTOR, Row, megabytes, milliseconds
from eval.benchmarks.serving import background, enrol, opened, server
from eval.benchmarks.sittings import Sittings

STUDENTS, PAUSE_SECONDS, WORKERS = 1000, 20, 2
RAMP, RAMP_SECONDS = (40, 75, 100, 150), 15
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Outcome:
    """`seconds` count from when the message was due, so that a stalled server cannot hide its queue."""

    kind: str
    seconds: float


@dataclass
class Student:
    token: str
    messages: Iterator[tuple[str, bool]]
    thread: str = ""

    async def send(self, url: str, due: float) -> Outcome:
        """On a bare connection, since an HTTP client would take much of the cores that are being measured."""
        message, is_new = next(self.messages)
        self.thread = new_id() if is_new else self.thread
        body, address = json.dumps({"message": message, "thread_id": self.thread}), urlsplit(url)
        head = (
            f"Host: {address.netloc}\r\nAuthorization: Bearer {self.token}\r\nContent-Length: {len(body)}\r\n"
        )
        head += "Content-Type: application/json\r\nConnection: close\r\n"
        try:
            reader, writer = await asyncio.open_connection(address.hostname, address.port)
            writer.write(f"POST /api/chat HTTP/1.1\r\n{head}\r\n{body}".encode())
            answer = await asyncio.wait_for(reader.read(), PATIENCE_SECONDS)
            writer.close()
        except OSError:
            answer = b""
        kind = (
            "answered"
            if b"event: reply" in answer
            else "shed"
            if answer.startswith(b"HTTP/1.1 503")
            else "error"
        )
        return Outcome(kind, time.perf_counter() - due)


def _ask(url: str, students: list[Student], rate: float, seconds: float) -> list[Outcome]:
    """Each student sends at a steady pace, from a random moment."""
    pause, chance = len(students) / rate, random.Random(rate)
    moments = ((at, each) for each in students for at in np.arange(chance.uniform(0, pause), seconds, pause))
    due = sorted(moments, key=lambda pair: pair[0])

    async def everyone() -> list[Outcome]:
        start, sent = time.perf_counter(), []
        for moment, student in due:
            await asyncio.sleep(start + moment - time.perf_counter())
            sent.append(asyncio.create_task(student.send(url, start + moment)))
        return await asyncio.gather(*sent)

    return asyncio.run(everyone())


def measure(home: Path, course: Path, questions: list[str], seconds: float) -> Iterator[Row]:
    school, rate = opened(home), STUDENTS / PAUSE_SECONDS
    sittings = Sittings(school.library.course(), questions)
    students = [Student(school.credentials.issue(each), sittings.mixed()) for each in enrol(school, STUDENTS)]
    with server(home, WORKERS) as served:
        _ask(served.url, students, 15, 20)
        outcomes, memory, cpu = [], [], served.cpu_seconds()
        for _ in range(5):
            outcomes += _ask(served.url, students, rate, seconds / 5)
            memory.append(f"{megabytes(served.pid):.0f}")
        yield f"{STUDENTS:,} students, every {PAUSE_SECONDS} s, for {seconds:.0f} s", _summary(outcomes)
        yield "Server CPU for each message, ms", f"{1000 * (served.cpu_seconds() - cpu) / len(outcomes):.1f}"
        yield "Server memory after each fifth, MB", ", ".join(memory)
        for other in RAMP:
            yield f"{other} messages a second", _summary(_ask(served.url, students, other, RAMP_SECONDS))
        with background([*TUTOR, "ingest", str(course), "--course", "another"], home):
            yield (
                f"{rate:.0f} a second, beside an ingest",
                _summary(_ask(served.url, students, rate, RAMP_SECONDS)),
            )


def _summary(outcomes: list[Outcome]) -> str:
    def timed(kind: str) -> str:
        seconds = [each.seconds for each in outcomes if each.kind == kind]
        return f"{len(seconds)} {kind}" + (f" ({milliseconds(seconds)})" if seconds else "")

    return f"{timed('answered')}; {timed('shed')}; {Counter(each.kind for each in outcomes)['error']} errors"
