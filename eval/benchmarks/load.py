"""Many students at once, against `tutor serve` on loopback."""

import asyncio
import random
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import httpx
import numpy as np

from core_lib.identity import OPERATOR, Caller
from eval.benchmarks.running import TUTOR, Row, environment, megabytes, milliseconds
from tutor_app.home import Home
from tutor_app.settings import Settings

STUDENTS, PAUSE_SECONDS, WORKERS = 300, 20, 2
RAMP, RAMP_SECONDS = (20, 25, 30, 40, 80), 20
BESIDE_SECONDS = 30
WORDINGS = (
    "What is {}?",
    "Why does {} matter?",
    "When is {} useful?",
    "How is {} worked out?",
    "Give me an example of {}",
    "What should I remember about {}?",
)


@dataclass(frozen=True)
class Outcome:
    """`seconds` count from when the question was due, so that a stalled server cannot hide its queue."""

    kind: str
    seconds: float


@dataclass(frozen=True)
class Crowd:
    url: str
    tokens: list[str]
    questions: Iterator[str]

    def ask(self, rate: float, seconds: float) -> list[Outcome]:
        """Each student asks in their own thread at a steady pace, from a random moment."""
        pause, chance = len(self.tokens) / rate, random.Random(rate)
        due = [
            (moment, token)
            for token in self.tokens
            for moment in np.arange(chance.uniform(0, pause), seconds, pause)
        ]

        async def everyone() -> list[Outcome]:
            limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
            async with httpx.AsyncClient(
                base_url=self.url, timeout=60, limits=limits, trust_env=False
            ) as client:
                start = time.perf_counter()
                return await asyncio.gather(
                    *(self._one(client, token, start + moment) for moment, token in due)
                )

        return asyncio.run(everyone())

    async def _one(self, client: httpx.AsyncClient, token: str, due: float) -> Outcome:
        await asyncio.sleep(due - time.perf_counter())
        body = {"message": next(self.questions), "thread_id": f"student-{self.tokens.index(token)}"}
        try:
            response = await client.post("/api/chat", json=body, headers={"Authorization": f"Bearer {token}"})
            kind = (
                "answered"
                if "event: reply" in response.text
                else "shed"
                if response.status_code == 503
                else "error"
            )
        except httpx.HTTPError:
            kind = "error"
        return Outcome(kind, time.perf_counter() - due)


def measure(home: Path, course: Path, questions: list[str], seconds: float) -> Iterator[Row]:
    opened = Home(Settings(home=home, database_url=None, chroma_url=None))
    tokens, rate = _enrol(opened), STUDENTS / PAUSE_SECONDS
    with _server(home) as (url, pid):
        crowd = Crowd(url, tokens, _varied(opened, questions))
        crowd.ask(4, 10)
        outcomes, memory = [], []
        for _ in range(5):
            outcomes += crowd.ask(rate, seconds / 5)
            memory.append(f"{megabytes(pid):.0f}")
        yield f"{STUDENTS} students, every {PAUSE_SECONDS} s, for {seconds:.0f} s", _summary(outcomes)
        yield "Server memory after each fifth, MB", ", ".join(memory)
        with _background([*TUTOR, "ingest", str(course), "--course", "another"], home):
            yield "The same, beside an ingest", _summary(crowd.ask(rate, BESIDE_SECONDS))
        for faster in RAMP:
            yield (
                f"{faster} questions a second, for {RAMP_SECONDS} s",
                _summary(crowd.ask(faster, RAMP_SECONDS)),
            )


def _varied(home: Home, questions: list[str]) -> Iterator[str]:
    """The questions, and each topic of the outline in several wordings, so that few come twice."""
    topics = sorted({entry.topic.lower() for entry in home.library.course().outline})
    pool = questions + [wording.format(topic) for topic in topics for wording in WORDINGS]
    return cycle(random.Random(0).sample(pool, len(pool)))


def _summary(outcomes: list[Outcome]) -> str:
    kinds = Counter(outcome.kind for outcome in outcomes)
    answered = [outcome.seconds for outcome in outcomes if outcome.kind == "answered"]
    counts = f"{kinds['answered']} answered, {kinds['shed']} shed, {kinds['error']} errors"
    return f"{counts}; {milliseconds(answered or [np.nan])}"


def _enrol(home: Home) -> list[str]:
    course, ids = home.library.resolve(None), [f"load{number}" for number in range(STUDENTS)]
    for each in ids:
        home.campus.registry.add_student(
            OPERATOR, each, name=each, email=f"{each}@example.edu", course=course
        )
    return [home.credentials.issue(Caller(role="student", id=each)) for each in ids]


@contextmanager
def _server(home: Path) -> Iterator[tuple[str, int]]:
    with _background([*TUTOR, "serve", "--port", "0", "--workers", str(WORKERS)], home) as process:
        for line in process.stdout or []:
            if address := re.search(r"http://127\.0\.0\.1:\d+", line):
                yield address[0], process.pid
                return
        raise RuntimeError("`tutor serve` did not start.")


@contextmanager
def _background(command: list[str], home: Path) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        command, env=environment(home), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
