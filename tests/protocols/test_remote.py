"""The tutor as a client: its tools from an MCP server, and a specialist as an A2A agent."""

import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import pytest
from a2a.client import A2AClientError, ClientConfig, create_client
from a2a.helpers import get_stream_response_text

from agents_lib.records.tools import Tools
from agents_lib.state import Task
from agents_lib.supervisor.graph import ROUTES
from agents_lib.understanding.intents import Answer, LookUp
from core_lib.errors import UserError
from core_lib.identity import GUEST
from tests.endpoint import Endpoint
from tests.protocols.campus import as_student, booked
from tests.protocols.clients import bearer, http_client, request
from tutor_app.a2a_front.specialists import Outcome
from tutor_app.remote import calls
from tutor_app.remote.agent_cards import specialist_card
from tutor_app.remote.tools import remote_tools

S1 = as_student("s1")


@pytest.fixture
def tutor_with(served, open_home):
    def build(**settings):
        home = open_home(served.home.path)
        home.settings = home.settings.model_copy(update=settings)
        return home.tutor

    return build


@pytest.fixture
def nobody_listens(monkeypatch):
    monkeypatch.setattr(calls, "PAUSES", [0.01])
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


@pytest.mark.anyio
async def test_remote_tools_give_what_local_ones_give_even_inside_an_event_loop(served):
    home = served.home
    here, there = Tools(home.campus, home.library, S1), remote_tools(home, f"{served.url}/mcp")(S1)
    credentials = home.credentials.current()
    assert there.get_student() == here.get_student()
    assert there.get_schedule("Tuesday") == here.get_schedule("Tuesday") != []
    assert there.get_student_grades() == here.get_student_grades()
    assert there.get_rag_context("aliasing", k=2) == here.get_rag_context("aliasing", k=2)
    with pytest.raises(UserError, match=r"^No teacher of your courses is called"):
        there.get_teacher_schedule("Nobody")
    assert home.credentials.current() == credentials


def test_the_tutor_waits_out_a_restart_of_its_tool_server(served, second_worker, tutor_with, monkeypatch):
    expected, refused = served.home.tutor.ask("my grades", S1).answer, Event()
    with second_worker() as tools:
        tutor = tutor_with(tools_url=f"{tools.url}/mcp")
        assert tutor.ask("my grades", S1).answer == expected
    monkeypatch.setattr(calls, "PAUSES", [0.1] * 600)
    monkeypatch.setattr(calls, "time", SimpleNamespace(sleep=lambda s: (refused.set(), Event().wait(s))))
    with ThreadPoolExecutor(1) as pool:
        asked_while_down = pool.submit(tutor.ask, "my grades", S1)
        assert refused.wait(60)
        with second_worker(port=int(tools.url.rpartition(":")[2])):
            assert asked_while_down.result().answer == expected


def test_a_server_that_stays_down_is_said_to_be(tutor_with, nobody_listens):
    tutor = tutor_with(tools_url=nobody_listens, remote_specialists={"explain": nobody_listens})
    assert "The records server did not answer" in tutor.ask("my grades", S1).answer
    assert (
        tutor.ask("What is a pole?", S1).answer
        == "The explain service did not answer. Try again in a minute."
    )
    assert tutor.ask("What is a pole?", GUEST).citations


def test_a_conversation_is_the_same_with_every_specialist_remote(served, student, tutor_with):
    remote, caller = tutor_with(remote_specialists=dict.fromkeys(ROUTES, served.url)), as_student(student)
    for message in (
        "What is aliasing?",
        "Give me an example",
        "my grades",
        "Book a session",
        "the first one",
    ):
        there = remote.ask(message, caller, thread_id=f"{student} there")
        here = served.home.tutor.ask(message, caller, thread_id=f"{student} here")
        assert (there.routes, there.answer, there.citations) == (here.routes, here.answer, here.citations)
    assert booked(served.home, student) == []
    assert "Booked" in remote.ask("yes", caller, thread_id=there.thread_id).answer
    assert booked(served.home, student) == [there.pending_approval.action["take"]["id"]]


def test_a_remote_specialists_tokens_count_against_the_budget(served, student, second_worker, tutor_with):
    with Endpoint("It is a sum.") as model, second_worker(model="scripted", model_url=model.url) as worker:
        tutor = tutor_with(remote_specialists={"explain": worker.url})
        reply = tutor.ask("What is convolution?", as_student(student))
    assert reply.model_calls == len(model.requests) > 0
    assert tutor.store.tokens_today(as_student(student)) == 15 * reply.model_calls


async def consult(served, token, text, route="records"):
    async with http_client(token) as http:
        client = await create_client(
            specialist_card(served.url, route), ClientConfig(False, httpx_client=http)
        )
        (response,) = [each async for each in client.send_message(request(text))]
    return Outcome.model_validate_json(get_stream_response_text(response))


@pytest.mark.anyio
async def test_a_delegation_opens_specialists_alone_and_nothing_else_opens_them(served):
    with pytest.raises(A2AClientError, match="401"):
        await consult(served, served.token("s1"), "{}")
    delegation = bearer(served.home.credentials.issue(S1, kind="delegation"))
    card = served.client().get("/a2a/specialists/records/.well-known/agent-card.json", headers=delegation)
    assert card.json()["skills"][0]["id"] == "records"
    assert {served.client().post(path, headers=delegation).status_code for path in ("/mcp", "/a2a")} == {401}


@pytest.mark.anyio
async def test_a_task_is_not_trusted(served):
    delegation = served.home.credentials.issue(S1, kind="delegation")
    task = Task(intent=LookUp(what="profile"), caller=as_student("s2"))
    own = served.home.campus.records.student(S1).email
    assert own in (await consult(served, delegation, task.model_dump_json())).report.finding.text
    anothers = served.home.tutor.ask("Hello", as_student("s2")).thread_id
    for change, cause in [
        ({"course": "botany"}, "botany"),
        ({"thread_id": anothers}, "no thread"),
        ({"intent": Answer()}, "only records"),
    ]:
        assert (
            cause
            in (await consult(served, delegation, task.model_copy(update=change).model_dump_json())).refusal
        )
    assert "not a task" in (await consult(served, delegation, "my grades")).refusal
