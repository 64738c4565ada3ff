"""Each feature through each interface: its first call in a process, and its later ones."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import httpx

from agents_lib.state import new_id
from core_lib.identity import Caller
from eval.benchmarks.running import TUTOR, Row
from eval.benchmarks.serving import TEACHER, background, enrol, opened, server
from eval.benchmarks.sittings import FEATURES, Sittings
from tutor_app.home import Home

CALLS, CLASS = 9, 1000
LISTS = ("files", "questions", "turns", "escalations", "students", "items", "slots")

Say = Callable[[str, str], object]  # A message, and its thread.


def measure(home: Path, questions: list[str]) -> Iterator[Row]:
    yield from served(home, questions)
    school = opened(home)
    (student,), sittings = enrol(school, 1), Sittings(school.library.course(), questions)
    for feature in FEATURES:
        yield f"CLI: {feature}", first_and_later(_in_the_terminal(home, student, sittings, feature))


def served(home: Path, questions: list[str]) -> Iterator[Row]:
    school = opened(home)
    student, *_ = enrol(school, CLASS)
    sittings = Sittings(school.library.course(), questions)
    with server(home, TUTOR_RATE_LIMIT="100000") as running:
        api, staff = (client(school, running.url, each) for each in (student, TEACHER))
        for feature in FEATURES:
            calls = [time_sitting(partial(chat, api), sittings.of(feature)) for _ in range(CALLS)]
            yield f"API: {feature}", first_and_later(calls)
        yield from _reading(school, api)
        for route in LISTS:
            yield f"API: the instructor's {route}", _repeated(lambda _: _get(staff, route))  # noqa: B023
        yield f"API: checking a roster of {CLASS:,}", _repeated(partial(_import_roster, staff))


def client(home: Home, url: str, caller: Caller) -> httpx.Client:
    headers = {"Authorization": f"Bearer {home.credentials.issue(caller)}"}
    return httpx.Client(base_url=url, headers=headers, timeout=300, trust_env=False)


def chat(api: httpx.Client, message: str, thread: str) -> None:
    answer = api.post("/api/chat", json={"message": message, "thread_id": thread})
    if "event: reply" not in answer.text:
        raise RuntimeError(f"{message!r} got no reply: {answer.text[-300:]}")


def time_sitting(say: Say, messages: list[str]) -> float:
    """The seconds that its last message takes, in a new conversation."""
    thread = new_id()
    return [_seconds(partial(say, message, thread)) for message in messages][-1]


def first_and_later(seconds: list[float]) -> str:
    return f"first {1000 * seconds[0]:.0f} ms, later {1000 * median(seconds[1:]):.0f} ms"


def _reading(home: Home, api: httpx.Client) -> Iterator[Row]:
    course = home.library.course()
    topics = list(course.lectures.values()) * CALLS
    yield "API: search", _repeated(lambda n: _get(api, "search", q=topics[n]))
    yield "MCP: probe_topic", _repeated(lambda n: _call_tool(api, "probe_topic", topic=topics[n]))
    yield "MCP: list_free_slots", _repeated(lambda _: _call_tool(api, "list_free_slots"))
    if pdfs := [each.path for each in course.documents() if each.path.endswith(".pdf")] * CALLS:
        yield "API: page image", _repeated(lambda n: _get(api, "page", path=pdfs[n], page=1))
        yield "MCP: show_page", _repeated(lambda n: _call_tool(api, "show_page", path=pdfs[-1 - n], page=1))


def _in_the_terminal(home: Path, student: Caller, sittings: Sittings, feature: str) -> list[float]:
    """The first call includes the program's start, and the messages that lead up to it."""
    command = [*TUTOR, "ask", "--json", "--student", student.id, "--thread", new_id(), "-"]
    started = perf_counter()
    with background(command, home) as program:

        def say(message: str, _: str) -> None:
            assert program.stdin and program.stdout
            print(message, file=program.stdin, flush=True)
            json.loads(program.stdout.readline())

        time_sitting(say, sittings.of(feature))
        return [perf_counter() - started, *(time_sitting(say, sittings.of(feature)) for _ in range(1, CALLS))]


def _get(api: httpx.Client, route: str, **query: Any) -> None:
    api.get(f"/api/{route}", params=query).raise_for_status()


def _call_tool(api: httpx.Client, name: str, **arguments: object) -> None:
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": name, "arguments": arguments},
    }
    answer = api.post("/mcp", json=call, headers={"Accept": "application/json, text/event-stream"}).json()
    if answer["result"].get("isError"):
        raise RuntimeError(f"{name} failed: {answer}")


def _import_roster(staff: httpx.Client, round_: int) -> None:
    rows = "".join(f"n{n},New Student {n} {round_},n{n}@example.edu\n" for n in range(CLASS))
    files = {"files": ("roster.csv", f"id,name,email\n{rows}")}
    staff.post("/api/records/import", files=files, data={"check": "true"}).raise_for_status()


def _repeated(call: Callable[[int], object]) -> str:
    return first_and_later([_seconds(partial(call, n)) for n in range(CALLS)])


def _seconds(call: Callable[[], object]) -> float:
    started = perf_counter()
    call()
    return perf_counter() - started
