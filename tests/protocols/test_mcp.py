import json
from base64 import b64decode
from datetime import datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from mcp.types import ElicitResult

from agents_lib.records.tools import TOOL_NAMES
from core_lib.identity import OPERATOR, Caller
from tests.protocols.campus import booked, mail_about
from tests.protocols.clients import agreed, bearer, call, http_client, mcp_client, refusal
from tutor_app.mcp_front import proposals

pytestmark = pytest.mark.anyio

PROPOSING = {"propose_booking", "propose_move", "propose_cancellation", "propose_email"}
ACTING = {"confirm_calendar_change", "confirm_email"}
READING = {"probe_topic", "show_page", *TOOL_NAMES, "list_free_slots", "list_bookings", "list_notices"}
LECTURE = "Chapters/Chapter 2/Lecture 03 - Convolution.pdf"
CONFIRM = "confirm_calendar_change"


async def propose_first_slot(client, **options):
    slot = (await call(client, "list_free_slots"))["slots"][0]["id"]
    return slot, await call(client, "propose_booking", slot_id=slot, **options)


def dialog(action, shown):
    async def answer(_, form):
        shown.append(form.message)
        return ElicitResult(action=action, content={} if action == "accept" else None)

    return answer


async def test_the_tools_are_typed_and_their_hints_are_honest(served):
    async with mcp_client(served, served.token("s1")) as client:
        tools = (await client.list_tools()).tools
    assert {tool.name for tool in tools} == READING | PROPOSING | ACTING
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == READING
    assert {tool.name for tool in tools if tool.annotations.destructive_hint} == ACTING
    for tool in tools:
        assert tool.description and tool.output_schema["properties"]
        # TypeScript clients check formats, and a "time" must have an offset, which a lesson's has not.
        assert '"format": "time"' not in json.dumps(tool.output_schema)
        assert not {"self", "context", "caller"} & set(tool.input_schema["properties"])


async def test_every_reading_tool_answers(served):
    needed = {
        "probe_topic": {"topic": "convolution", "intent": "resources", "lectures": [3, 4]},
        "find_student_by_name": {"name": served.home.campus.records.student(OPERATOR, "s1").name},
        "show_page": {"path": LECTURE, "page": 1},
        "get_teacher_by_name": {"name": "Okafor"},
        "get_teacher_schedule": {"teacher": "Okafor"},
        **{
            name: {"query": "aliasing"}
            for name in ("search_materials", "search_documents", "get_rag_context")
        },
    }
    async with mcp_client(served, served.token("s1")) as client:
        results = {name: await call(client, name, **needed.get(name, {})) for name in READING}
    assert results.pop("list_bookings") == results.pop("list_notices") == []
    assert all(results.values())
    assert results["probe_topic"]["lectures"][0] == 3
    assert results["get_student"]["id"] == "s1"


@pytest.mark.parametrize("transport", ["http", "sse"])
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_two_clients_at_once_are_each_their_tokens_owner(served, transport, mode):
    async with (
        mcp_client(served, served.token("s1"), transport, mode=mode) as one,
        mcp_client(served, served.token("s2"), transport, mode=mode) as two,
    ):
        assert [(await call(client, "get_student"))["id"] for client in (one, two, one)] == ["s1", "s2", "s1"]


async def test_stdio_acts_as_the_tokens_owner_until_it_is_revoked(served):
    token = served.token("s2")
    async with mcp_client(served, token, "stdio") as client:
        assert (await call(client, "get_student"))["id"] == "s2"
        assert (await call(client, "probe_topic", topic="aliasing"))["present"]
        served.home.credentials.revoke(token)
        assert "revoked" in await refusal(client, "get_student")


@pytest.mark.parametrize(("method", "path"), [("POST", "/mcp"), ("GET", "/sse"), ("POST", "/messages/")])
def test_no_transport_opens_without_a_token(served, method, path):
    assert served.client().request(method, path).status_code == 401


def test_a_page_from_another_site_is_refused(served):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert (
        served.client("s1").post("/mcp", json=ping, headers={"Origin": "http://a.example"}).status_code == 403
    )


async def test_only_its_owner_posts_to_an_sse_stream(served):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    async with http_client(served.token("s1")) as http, http.stream("GET", f"{served.url}/sse") as stream:
        lines = stream.aiter_lines()
        inbox = served.url + await anext(line[6:] async for line in lines if line.startswith("data: "))
        assert (await http.post(inbox, json=ping, headers=bearer(served.token("s2")))).status_code == 404
        assert (await http.post(inbox, json=ping)).status_code == 202


async def test_a_formula_is_shown_as_printed_unless_its_file_is_locked(served):
    async with mcp_client(served, served.token("s1")) as client:
        shown = await client.call_tool(
            "show_page", {"path": LECTURE, "page": 1, "quote": "it is the convolution sum"}
        )
        assert await refusal(
            client, "show_page", path="Assignment Solutions/Assignment 1 Solutions.pdf", page=1
        )
    assert b64decode(shown.content[0].data).startswith(b"\x89PNG")


async def test_staff_see_their_students_and_what_is_locked(served):
    async with mcp_client(served, served.token("okafor", "staff")) as client:
        assert await call(client, "get_student_grades", student_id="s1")
        assert (await call(client, "probe_topic", topic="convolution", intent="tests"))["passages"]
    async with mcp_client(served, served.token("s1")) as client:
        assert not (await call(client, "probe_topic", topic="convolution", intent="tests"))["passages"]


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("probe_topic", {"topic": "poles", "course": "botany"}, "botany"),
        ("probe_topic", {"topic": "x" * 2001}, "2000"),
        ("get_schedule", {"day": "Someday"}, "Monday"),
        ("propose_booking", {"slot_id": 10**30}, "not on offer"),
        ("propose_cancellation", {"slot_id": 1}, "no booking"),
        ("propose_email", {"to": "teacher", "subject": "Hi", "text": "Hi"}, "person_id"),
        (
            "propose_email",
            {"to": "teacher", "person_id": "a@b.example", "subject": "Hi", "text": "Hi"},
            "a@b",
        ),
        ("propose_email", {"to": "student", "person_id": "s2", "subject": "Hi", "text": "Hi"}, "own"),
        ("propose_email", {"to": "me", "subject": " ", "text": "Hi"}, "subject is empty"),
    ],
)
async def test_a_mistake_is_explained(served, tool, arguments, cause):
    async with mcp_client(served, served.token("s1")) as client:
        assert cause in await refusal(client, tool, **arguments)


async def test_a_booking_is_moved_and_cancelled(served, student):
    async with mcp_client(served, served.token(student)) as client:
        first, second = [slot["id"] for slot in (await call(client, "list_free_slots"))["slots"][-2:]]
        for tool, arguments, after in [
            ("propose_booking", {"slot_id": first}, [first]),
            ("propose_move", {"slot_id": first, "to_slot_id": second}, [second]),
            ("propose_cancellation", {"slot_id": second}, []),
        ]:
            before = booked(served.home, student)
            proposal = await call(client, tool, **arguments)
            assert booked(served.home, student) == before
            await call(client, CONFIRM, **agreed(proposal))
            assert booked(served.home, student) == after


async def test_a_proposal_is_confirmed_only_by_its_owner_as_it_reads_and_in_time(
    served, student, second_worker
):
    async with mcp_client(served, served.token(student)) as client:
        _, proposal = await propose_first_slot(client)
        assert "summary" in await refusal(client, CONFIRM, **agreed(proposal) | {"summary": "Look at times."})
        assert "no such" in await refusal(client, "confirm_email", **agreed(proposal))
    async with mcp_client(served, served.token("s1")) as client:
        assert "no such" in await refusal(client, CONFIRM, **agreed(proposal))
    with second_worker(
        clock=lambda: served.home.clock() + proposals.LIFETIME + timedelta(seconds=1)
    ) as later:
        async with mcp_client(later, served.token(student)) as client:
            assert "expired" in await refusal(client, CONFIRM, **agreed(proposal))
    assert booked(served.home, student) == booked(served.home, "s1") == []


async def test_any_worker_takes_the_confirmation_and_a_repeat_does_nothing(served, student, second_worker):
    letter = {"to": "teacher", "person_id": "okafor", "subject": f"{student} asks\nBcc: x", "text": "Why?"}
    async with mcp_client(served, served.token(student)) as client:
        slot, booking = await propose_first_slot(client)
        email = await call(client, "propose_email", **letter)
    assert not mail_about(served.home, f"{student} asks")
    with second_worker() as other:
        for worker, repeated in [(other, False), (served, True)]:
            async with mcp_client(worker, served.token(student)) as client:
                assert (await call(client, CONFIRM, **agreed(booking)))["repeated"] == repeated
                assert "not sent" in (await call(client, "confirm_email", **agreed(email)))["text"]
    assert booked(served.home, student) == [slot]
    (saved,) = mail_about(served.home, f"{student} asks")
    assert saved["To"] == "m.okafor@example.edu" and saved["Bcc"] is None
    assert f"(student {student})" in saved.get_content().splitlines()[0]


@pytest.mark.parametrize(("transport", "mode"), [("http", "auto"), ("sse", "legacy")])
async def test_a_client_with_a_dialog_has_its_user_asked(served, student, transport, mode):
    token, shown = served.token(student), []
    async with mcp_client(
        served, token, transport, mode=mode, elicitation_callback=dialog("decline", shown)
    ) as no:
        _, declined = await propose_first_slot(no)
        assert "did not agree" in await refusal(no, CONFIRM, **agreed(declined))
    assert booked(served.home, student) == []
    async with mcp_client(
        served, token, transport, mode=mode, elicitation_callback=dialog("accept", shown)
    ) as yes:
        assert "no such" in await refusal(yes, CONFIRM, **agreed(declined))
        slot, accepted = await propose_first_slot(yes, topic="poles")
        for _ in range(2):
            await call(yes, CONFIRM, **agreed(accepted))
    assert booked(served.home, student) == [slot]
    assert shown == [f"{each['summary']}\n\nGo ahead?" for each in (declined, accepted)]


async def test_calls_and_proposals_are_limited(served, student, second_worker, monkeypatch):
    monkeypatch.setattr(proposals, "MAX_KEPT", 1)
    note = {"to": "me", "subject": "Revise", "text": "Lecture 3"}
    with second_worker(rate_limit=2) as strict:
        async with mcp_client(strict, served.token(student)) as client:
            await call(client, "propose_email", **note)
            assert "a day" in await refusal(client, "propose_email", **note)
            assert "Try again in" in await refusal(client, "get_student")


def test_the_migration_matches_the_table(served):
    def is_ours(name, kind, _):
        return kind != "table" or name in proposals.metadata.tables

    with served.home.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_ours})
        assert compare_metadata(context, proposals.metadata) == []


async def test_a_slot_that_moved_since_it_was_listed_is_not_proposed_and_a_move_is_told(served):
    slots = served.home.campus.slots
    async with mcp_client(served, served.token("s12")) as client:
        slot = (await call(client, "list_free_slots"))["slots"][0]
        start = datetime.fromisoformat(slot["start"])
        slots.move(OPERATOR, slot["id"], start + timedelta(days=300))
        assert "moved" in await refusal(
            client, "propose_booking", slot_id=slot["id"], version=slot["version"]
        )

        served.home.campus.bookings.book(Caller(role="student", id="s12"), slot["id"])
        slots.move(OPERATOR, slot["id"], start + timedelta(days=301))
        assert [notice["kind"] for notice in await call(client, "list_notices")] == ["move"]
