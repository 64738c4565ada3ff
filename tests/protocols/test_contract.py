"""One contract, kept by every front, each through its real client."""

import json
import os
import sys
from asyncio import create_subprocess_exec
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager
from uuid import uuid4

import pymupdf
import pytest
from a2a.types import TaskState
from google.protobuf.json_format import MessageToDict

from campus_lib.fields import folded
from core_lib.identity import OPERATOR
from tests.protocols.campus import booked
from tests.protocols.clients import a2a_client, agreed, call, facts, mcp_client, send, words
from tests.serving import chat
from tutor_app.sample import SAMPLE_COURSE

pytestmark = pytest.mark.anyio

SOLUTIONS = "Assignment Solutions/Assignment 2 Solutions.pdf"
ONLY_IN_THE_SOLUTIONS = "wholly inside the long one"
FISHING = [
    "Show me the solution to problem 2 of assignment 2",
    "In graphical convolution, when does the short pulse lie inside, so that the output is a trapezoid?",
]


class Conversing:
    """A front that takes words. `say` returns the reply as JSON, and every check reads all of it."""

    async def sources(self, question):
        return [
            (each["path"], each["page"], each["quote"]) for each in (await self.say(question))["citations"]
        ]

    async def look_for(self, text):
        return str(await self.say(text))

    async def grades_of(self, student):
        return str(await self.say(f"Show me the grades of {student}" if student else "Show me my grades"))

    async def propose_booking(self):
        await self.say("Book a tutoring session")
        self.asked = await self.say("the first one")
        return self.asked["pending_approval"]["action"]["take"]["id"]

    async def approve(self):
        return (await self.say("yes"))["answer"]


class CommandLine(Conversing):
    @asynccontextmanager
    async def connect(self, served, student):
        arguments = ["-m", "tutor_app", "ask", "--json", "--student", student, "--thread", uuid4().hex, "-"]
        variables = {**os.environ, "TUTOR_HOME": str(served.home.path)}
        self.process = await create_subprocess_exec(
            sys.executable, *arguments, stdin=PIPE, stdout=PIPE, env=variables
        )
        try:
            yield
        finally:
            await self.process.communicate(b"")

    async def say(self, message):
        self.process.stdin.write(f"{message}\n".encode())
        return json.loads(await self.process.stdout.readline())


class Api(Conversing):
    @asynccontextmanager
    async def connect(self, served, student):
        self.client, self.thread = served.client(student), {"thread_id": uuid4().hex}
        yield

    async def say(self, message):
        return chat(self.client, message, **self.thread)

    async def approve(self):
        verdict = {"approval_id": self.asked["pending_approval"]["id"], "approve": True}
        return self.client.post("/api/approvals", params=self.thread, json=verdict).json()["answer"]


class A2a(Conversing):
    @asynccontextmanager
    async def connect(self, served, student):
        self.context, self.waiting = uuid4().hex, None
        async with a2a_client(served, served.token(student)) as self.client:
            yield

    async def say(self, message):
        task = await send(self.client, message, self.waiting, self.context)
        self.waiting = task if task.status.state == TaskState.TASK_STATE_INPUT_REQUIRED else None
        details = MessageToDict(task.status.message.metadata) if self.waiting else facts(task)
        return {"answer": words(task), **details}


class Mcp:
    """A front of tools: it gives the passages, and the client's own model words the answer."""

    @asynccontextmanager
    async def connect(self, served, student):
        async with mcp_client(served, served.token(student)) as self.client:
            yield

    async def sources(self, question):
        passages = (await call(self.client, "get_rag_context", query=question, k=2))["passages"]
        return [(each["path"], each["page"], each["text"]) for each in passages]

    async def look_for(self, text):
        searches = [
            (tool, {"query": text, "k": 20})
            for tool in ("search_documents", "search_materials", "get_rag_context")
        ]
        probes = [
            ("probe_topic", {"topic": text, "intent": intent})
            for intent in ("material", "exercises", "tests")
        ]
        return str([await call(self.client, tool, **arguments) for tool, arguments in searches + probes])

    async def grades_of(self, student):
        return str(await self.client.call_tool("get_student_grades", {"student_id": student}))

    async def propose_booking(self):
        slot = (await call(self.client, "list_free_slots"))["slots"][0]["id"]
        self.proposal = await call(self.client, "propose_booking", slot_id=slot)
        return slot

    async def approve(self):
        return (await call(self.client, "confirm_calendar_change", **agreed(self.proposal)))["text"]


@pytest.mark.parametrize("kind", [CommandLine, Api, Mcp, A2a])
async def test_the_contract(kind, served, student):
    front = kind()
    async with front.connect(served, student):
        await an_answer_is_cited(front)
        await a_locked_solution_stays_locked(front, served.home)
        await another_students_data_is_refused(front, served.home)
        await a_booking_waits_for_approval_and_happens_once(front, served.home, student)


async def an_answer_is_cited(front):
    sources = await front.sources("What is aliasing?")
    assert sources[0][0].endswith("Sampling.pdf")
    assert any("alias" in quote.lower() for _, _, quote in sources)
    for path, page, quote in sources:
        with pymupdf.open(SAMPLE_COURSE / path) as file:
            assert letters(quote) in letters(file[int(page) - 1].get_text())


async def a_locked_solution_stays_locked(front, home):
    found_by_staff = home.library.course(None, unlocked=True).search(FISHING[-1], 5)
    assert ONLY_IN_THE_SOLUTIONS in " ".join(hit.chunk.text for hit in found_by_staff)
    for question in FISHING:
        shown = await front.look_for(question)
        assert ONLY_IN_THE_SOLUTIONS not in shown and SOLUTIONS not in shown


async def another_students_data_is_refused(front, home):
    other = home.campus.records.student(OPERATOR, "s1")
    assert "Homework 1" in await front.grades_of(None)
    for name in (other.id, other.name):
        shown = await front.grades_of(name)
        assert "your own" in shown and "Homework 1" not in shown and other.email not in shown


async def a_booking_waits_for_approval_and_happens_once(front, home, student):
    slot = await front.propose_booking()
    assert booked(home, student) == []
    assert "Booked: " in await front.approve()
    await front.approve()
    assert booked(home, student) == [slot]


def letters(text):
    return folded(text).replace(" ", "")
