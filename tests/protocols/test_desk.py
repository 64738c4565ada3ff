"""The real ADK runner, MCP server and A2A agent. Only the model is scripted."""

import socket

import pytest
from pydantic import SecretStr
from starlette.testclient import TestClient

from core_lib.errors import UserError
from tests.endpoint import Endpoint
from tests.protocols.campus import as_student, booked, mail_about
from tests.protocols.desk_script import agent_of, calling, play, results_since_said
from tests.providers import SIGNATURE, signed
from tutor_app.desk.conversation import APP, open_desk
from tutor_app.desk.events import spoken, steps
from tutor_app.desk.honesty import NOTHING_DONE, claims_a_deed
from tutor_app.desk.web import web_app

pytestmark = [pytest.mark.anyio, pytest.mark.filterwarnings(r"ignore:\[EXPERIMENTAL\]")]


class Desk:
    """Every message is taken by a new runner and new agents, as after a restart."""

    def __init__(self, home, model, variables):
        self.home, self.model, self.variables, self.steps = home, model, variables, []

    async def say(self, message, session="main"):
        async with open_desk(self.home, session) as conversation:
            events = [event async for event in conversation.say(message)]
        self.steps = [step.partition("(")[0] for event in events for step in steps(event)]
        return "\n".join(filter(None, map(spoken, events)))

    async def state(self, session="main"):
        async with open_desk(self.home, session) as conversation:
            sessions = conversation.runner.session_service
            stored = await sessions.get_session(
                app_name=APP, user_id=conversation.user_id, session_id=session
            )
        return stored.state

    def set(self, **settings):
        self.home.settings = self.home.settings.model_copy(update=settings)


@pytest.fixture
def desk(served, student, open_home):
    with Endpoint(play) as model:
        token = served.token(student)
        settings = {"model": "scripted", "model_url": model.url, "server_url": served.url}
        variables = {f"TUTOR_{name.upper()}": value for name, value in (settings | {"token": token}).items()}
        desk = Desk(open_home(served.home.path), model, variables)
        desk.set(**settings, token=SecretStr(token))
        yield desk


async def test_it_remembers_a_name_across_restarts_and_conversations(desk, served):
    assert await desk.say("Hello, I am Lina") == "Hello, Lina!"
    assert desk.steps == ["desk -> greeting", "greeting: say_hello"]
    assert await desk.say("Goodbye") == "Goodbye, Lina."
    assert "Hello, I am Lina" in str(desk.model.requests[-1]["messages"])
    assert await desk.state() == {
        "user:name": "Lina",
        "user:visits": 1,
        "last_greeting": "Hello, Lina!",
        "last_farewell": "Goodbye, Lina.",
    }
    assert await desk.say("Hi", session="next week") == "Welcome back, Lina!"
    desk.set(token=SecretStr(served.token("s1")))
    assert "Lina" not in await desk.say("Hi") + str(desk.model.requests[-1])


async def test_the_tutor_gets_the_students_own_words_in_one_thread(desk, served, student):
    await desk.say("Hello, I am Lina")
    assert "Sampling" in await desk.say("What is aliasing?")
    assert desk.steps == ["desk -> tutor"]
    assert "Sampling" in await desk.say("Give me an example")
    (thread,) = served.home.tutor.threads(as_student(student))
    exchanges = served.home.tutor.thread(thread.id, as_student(student)).exchanges
    assert [exchange.message for exchange in exchanges] == ["What is aliasing?", "Give me an example"]


async def test_the_tutors_own_question_is_answered_without_the_model(desk, served, student):
    await desk.say("I need a session with a tutor")
    assert "Shall I go ahead?" in await desk.say("the first one")
    calls = len(desk.model.requests)
    assert "Booked" in await desk.say("yes")
    assert len(desk.model.requests) == calls and len(booked(served.home, student)) == 1


async def test_a_booking_waits_for_the_user_whatever_the_model_does(desk, served, student):
    asked = await desk.say("Book the first free time")
    tools = ["list_free_slots", "propose_booking", "confirm_calendar_change"]
    assert desk.steps == ["desk -> calendar", *(f"calendar: {tool}" for tool in tools)]
    assert "Book a Tutoring Session on" in asked
    changed = await desk.say("Book a later time instead")
    assert "I have not done it" in changed and "Shall I go ahead?" in changed and asked not in changed
    assert booked(served.home, student) == []
    assert (await desk.say("yes")).startswith("Booked: ")
    assert len(booked(served.home, student)) == 1
    assert await desk.say("My bookings?") == "You have booked 1."


async def test_one_yes_is_to_one_action(desk, served, student):
    def book_two_at_once(request):
        def both(calls):
            return {"tool_calls": [call["tool_calls"][0] for call in calls]}

        match agent_of(request), results_since_said(request):
            case "calendar", [free]:
                return both(calling("propose_booking", slot_id=slot["id"]) for slot in free["slots"])
        return play(request)

    desk.model.replies = [book_two_at_once]
    assert (await desk.say("Book two")).count("Shall I go ahead?") == 1
    await desk.say("yes")
    assert len(booked(served.home, student)) == 1


async def test_an_email_is_shown_then_sent_once_and_each_agent_has_only_its_tools(desk, served):
    assert "m.okafor@example.edu" in await desk.say("Email Okafor: may I cancel my lab?")
    assert "not done it" in await desk.say("cancel it")
    await desk.say("Email Okafor: may I cancel my lab?")
    assert not mail_about(served.home, "my lab")
    assert "saved in the local mailbox and not sent" in await desk.say("yes")
    assert len(mail_about(served.home, "my lab")) == 1
    await desk.say("My bookings?")
    offered = {
        agent_of(each): {tool["function"]["name"] for tool in each["tools"]} for each in desk.model.requests
    }
    assert offered["mail"] & offered["calendar"] == offered["desk"] == {"transfer_to_agent"}
    assert desk.variables["TUTOR_TOKEN"] not in str(desk.model.requests)


async def test_it_has_the_models_options_and_gives_back_signatures(desk):
    desk.model.replies = [lambda request: signed(play(request))]
    desk.set(model_options={"temperature": 0.25})
    assert await desk.say("Hello, I am Lina") == "Hello, Lina!"
    _, handed_over, last = desk.model.requests
    assert handed_over["messages"][-1]["content"] == "Hello, I am Lina"
    assert (last["temperature"], last["messages"][-2]["tool_calls"][0]["extra_content"]) == (0.25, SIGNATURE)


@pytest.mark.parametrize(
    "reply",
    [
        "It is a disguise.",
        calling("transfer_to_agent", agent_name="physics"),
        calling("transfer_to_agent", agent_name="tutor") | {"content": "It is a disguise."},
    ],
)
async def test_what_the_desk_passes_to_nobody_goes_to_the_tutor(desk, reply):
    desk.model.replies = [reply]
    said = await desk.say("What is aliasing?")
    assert "Sampling" in said and "It is a disguise." not in said


async def test_a_claim_with_no_tool_behind_it_is_not_shown(desk):
    desk.model.replies = [calling("transfer_to_agent", agent_name="calendar"), "Done! I've booked Monday."]
    assert await desk.say("Book Monday") == NOTHING_DONE


@pytest.mark.parametrize(
    ("text", "is_claim"),
    [
        ("Booked!", True),
        ("Email sent. Anything else?", True),
        ("You’re all booked for Monday, anything else?", True),
        ("Your session has been successfully cancelled.", True),
        ("I went ahead and moved it.", True),
        ("I already got it booked.", True),
        ("Which time would you like booked?", False),
        ("Should it be sent to Dr. Okafor?", False),
        ("Nothing is free on Monday.", False),
        ("That slot is already booked by someone else.", False),
    ],
)
def test_what_counts_as_a_claim(text, is_claim):
    assert claims_a_deed(text) == is_claim


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"token": None}, "TUTOR_TOKEN"),
        ({"token": SecretStr("x")}, "Sign in"),
        ({"model": None}, "TUTOR_MODEL"),
    ],
)
async def test_a_missing_setting_is_named(desk, settings, remedy):
    desk.set(**settings)
    with pytest.raises(UserError, match=remedy):
        await desk.say("Hello")


async def test_failures_are_said_and_the_conversation_goes_on(desk, served):
    desk.model.replies = [500]
    with pytest.raises(UserError, match="model gave no answer"):
        await desk.say("Hello")
    desk.model.replies = [play]
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        desk.set(server_url=f"http://127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(UserError, match="tutor serve"):
            await desk.say("Hello")
    desk.set(server_url=served.url)
    async with open_desk(desk.home, "main") as conversation:
        served.home.credentials.revoke(desk.variables["TUTOR_TOKEN"])
        with pytest.raises(UserError, match="401"):
            [event async for event in conversation.say("What is a pole?")]
    desk.set(token=SecretStr(served.token(conversation.user_id.partition(":")[2])))
    assert await desk.say("Hello, I am Sam") == "Hello, Sam!"


async def test_nothing_is_reached_but_the_model_and_the_tutor(desk, served, monkeypatch):
    reached, connect, resolve = set(), socket.socket.connect, socket.getaddrinfo

    def note(host, port):
        reached.add((host, port))
        assert host == "127.0.0.1"

    monkeypatch.setattr(socket.socket, "connect", lambda self, to: note(*to[:2]) or connect(self, to))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *to, **how: note(*to[:2]) or resolve(*to, **how))
    for message in ("Hello", "My bookings?", "What is a pole?"):
        await desk.say(message)
    assert {f"http://{host}:{port}" for host, port in reached} == {
        served.url,
        desk.model.url.removesuffix("/v1"),
    }


async def test_the_program_and_the_web_page_share_conversations(desk, student, run_tutor, monkeypatch):
    done = run_tutor(desk.home.path, "desk", "--steps", stdin="Hello, I am Lina\n", **desk.variables)
    assert (done.stdout, done.stderr) == (
        "Hello, Lina!\n",
        "  desk -> greeting\n  greeting: say_hello(name='Lina')\n",
    )
    for name, value in desk.variables.items():
        monkeypatch.setenv(name, value)
    turn = {"appName": APP, "userId": f"student:{student}", "sessionId": "main"}
    with TestClient(web_app(desk.home, 8001), "http://127.0.0.1:8001") as page:
        assert "default-src 'self'" in page.get("/dev-ui/").headers["Content-Security-Policy"]
        events = page.post("/run", json=turn | {"newMessage": {"role": "user", "parts": [{"text": "Bye"}]}})
    assert events.json()[-1]["content"]["parts"] == [{"text": "Goodbye, Lina."}]
