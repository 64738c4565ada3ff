from threading import Event

import pytest
from a2a.client import A2AClientError
from a2a.helpers import get_text_parts, new_data_part
from a2a.types import CancelTaskRequest, GetTaskRequest, ListTasksRequest, SubscribeToTaskRequest, TaskState
from a2a.utils.errors import TaskNotCancelableError, TaskNotFoundError

from agents_lib.tutor import Tutor
from tests.endpoint import Endpoint
from tests.protocols.campus import as_student, booked
from tests.protocols.clients import a2a_client, facts, request, send, words
from tutor_app.a2a_front import handler
from tutor_app.remote.agent_cards import SKILLS

pytestmark = pytest.mark.anyio

WORKING, WAITING = TaskState.TASK_STATE_WORKING, TaskState.TASK_STATE_INPUT_REQUIRED
COMPLETED, FAILED = TaskState.TASK_STATE_COMPLETED, TaskState.TASK_STATE_FAILED


async def ask_to_book(client):
    offer = await send(client, "Book a tutoring session")
    task = await send(client, "the first one", context=offer.context_id)
    assert task.status.state == WAITING, words(task)
    return task


def slot_of(task):
    return task.status.message.metadata["pending_approval"]["action"]["take"]["id"]


async def test_the_card_is_public_and_its_bearer_scheme_is_enforced(served):
    card = served.client().get("/.well-known/agent-card.json").json()
    assert card["capabilities"]["streaming"]
    assert card["supportedInterfaces"][0]["url"] == f"{served.url}/a2a"
    assert card["securitySchemes"]["bearer"]["httpAuthSecurityScheme"]["scheme"] == "bearer"
    assert [skill["id"] for skill in card["skills"]] == list(SKILLS)
    for token in (None, "tutor_guess"):
        async with a2a_client(served, token) as client:
            with pytest.raises(A2AClientError, match="401"):
                await send(client, "What is convolution?")


@pytest.mark.parametrize("route", SKILLS)
def test_each_skills_example_reaches_that_skill(served, route):
    assert route in served.home.tutor.ask(SKILLS[route][2], as_student("s2")).routes


async def test_a_task_goes_from_working_to_completed_with_an_artifact(served):
    async with a2a_client(served, served.token("s1"), streaming=True) as client:
        events = [event async for event in client.send_message(request("What is convolution?"))]
        stored = await client.get_task(GetTaskRequest(id=events[0].task.id))
    kinds = [event.WhichOneof("payload") for event in events]
    assert kinds == ["task", "status_update", "artifact_update", "status_update"]
    assert [events[n].status_update.status.state for n in (1, 3)] == [WORKING, COMPLETED]
    assert stored.artifacts[0] == events[2].artifact_update.artifact
    assert facts(stored)["routes"] == ["explain"] and "onvolution" in words(stored)


async def test_a_written_answer_streams_and_is_then_replaced_whole(served, second_worker):
    quote = served.home.tutor.ask("What is convolution?").citations[0].quote
    with Endpoint(f"{quote} [1]") as model, second_worker(model="scripted", model_url=model.url) as worker:
        async with a2a_client(worker, served.token("s1"), streaming=True) as client:
            events = [event async for event in client.send_message(request("What is convolution?"))]
            stored = await client.get_task(GetTaskRequest(id=events[0].task.id))
    *pieces, whole = [event.artifact_update for event in events if event.HasField("artifact_update")]
    assert pieces and not any(piece.last_chunk for piece in pieces)
    assert whole.last_chunk and not whole.append
    assert [get_text_parts(artifact.parts) for artifact in stored.artifacts] == [[words(stored)]]
    assert facts(stored)["model_calls"] >= 1


async def test_a_context_is_a_thread(served, student):
    context = "a client's own name for this conversation, longer than a UUID"
    async with a2a_client(served, served.token(student)) as client:
        await send(client, "What is aliasing?", context=context)
        follow_up = await send(client, "Give me an example", context=context)
    assert "Sampling" in facts(follow_up)["citations"][0]["path"]
    assert len(served.home.tutor.thread(context, as_student(student)).exchanges) == 2


@pytest.mark.parametrize(
    ("content", "metadata", "cause"),
    [
        ("x" * 8001, {}, "limit is 8,000"),
        ({"approve": True}, {}, "text part"),
        ("What is a pole?", {"course": "botany"}, "botany"),
        ("What is a pole?", {"context": "x" * 200}, "128"),
    ],
    ids=["long", "no text", "course", "context"],
)
async def test_a_mistake_fails_the_task_and_says_why(served, content, metadata, cause):
    async with a2a_client(served, served.token("s1")) as client:
        task = await send(client, content, **metadata)
    assert task.status.state == FAILED and cause in words(task)


async def test_a_fault_fails_the_task_and_gives_nothing_away(served, monkeypatch):
    monkeypatch.setattr(Tutor, "ask", lambda *_: {}["a secret"])
    async with a2a_client(served, served.token("s1")) as client:
        task = await send(client, "What is a pole?")
    assert task.status.state == FAILED and "went wrong" in words(task) and "secret" not in str(task)


async def test_a_task_and_its_context_are_their_owners_alone(served, student):
    async with a2a_client(served, served.token(student)) as owner:
        task = await ask_to_book(owner)
        assert task.id in [each.id for each in (await owner.list_tasks(ListTasksRequest())).tasks]
    token = served.token("s1")
    async with a2a_client(served, token) as other, a2a_client(served, token, streaming=True) as listener:
        assert not (await other.list_tasks(ListTasksRequest(context_id=task.context_id))).tasks
        for attempt in (
            other.get_task(GetTaskRequest(id=task.id)),
            other.cancel_task(CancelTaskRequest(id=task.id)),
            send(other, "yes", task),
            anext(listener.subscribe(SubscribeToTaskRequest(id=task.id))),
        ):
            with pytest.raises(TaskNotFoundError):
                await attempt
        assert (await send(other, "yes", context=task.context_id)).status.state == FAILED
    assert booked(served.home, student) == booked(served.home, "s1") == []


async def test_another_worker_takes_the_approval(served, student, second_worker):
    token = served.token(student)
    with second_worker() as since_stopped:
        async with a2a_client(since_stopped, token) as client:
            task = await ask_to_book(client)
    async with a2a_client(served, token) as client:
        done = await send(client, {"approve": True}, task)
    assert (done.id, done.status.state) == (task.id, COMPLETED) and "Booked" in words(done)
    assert booked(served.home, student) == [slot_of(task)]


async def test_a_running_task_is_followed_from_another_worker(served, second_worker):
    token, may_answer, asked = served.token("s1"), Event(), request("What is convolution?")
    asked.configuration.return_immediately = True
    slow = Endpoint(lambda _: may_answer.wait(60) and "It is a sum.")
    with slow, second_worker(model="scripted", model_url=slow.url) as worker:
        async with a2a_client(worker, token) as client, a2a_client(served, token, streaming=True) as listener:
            (started,) = [each async for each in client.send_message(asked)]
            news = listener.subscribe(SubscribeToTaskRequest(id=started.task.id))
            await anext(news)
            with pytest.raises(TaskNotCancelableError):
                await listener.cancel_task(CancelTaskRequest(id=started.task.id))
            may_answer.set()
            assert [event async for event in news][-1].status_update.status.state == COMPLETED


async def test_a_task_that_no_worker_finishes_is_failed_in_the_end(served, second_worker, monkeypatch):
    token, may_answer, asked = served.token("s1"), Event(), request("What is convolution?")
    asked.configuration.return_immediately = True
    silent = Endpoint(lambda _: may_answer.wait(60) and "It is a sum.")
    with silent, second_worker(model="scripted", model_url=silent.url) as worker:
        async with a2a_client(worker, token) as client, a2a_client(served, token) as other:
            (started,) = [each async for each in client.send_message(asked)]
            while (
                state := (await other.get_task(this := GetTaskRequest(id=started.task.id))).status.state
            ) != WORKING:
                assert state == TaskState.TASK_STATE_SUBMITTED
            monkeypatch.setattr(handler, "GRACE_SECONDS", -3600)
            assert (await other.get_task(this)).status.state == FAILED
            may_answer.set()


@pytest.mark.parametrize("yes", ["yes", {"approve": True}], ids=["words", "data"])
async def test_a_yes_to_an_old_task_does_not_approve_a_newer_proposal(served, student, yes):
    async with a2a_client(served, served.token(student)) as client:
        old = await ask_to_book(client)
        new = await send(client, "the second one instead", context=old.context_id)
        assert slot_of(new) != slot_of(old)
        assert "no longer open" in words(await send(client, yes, old))
    assert booked(served.home, student) == []


async def test_cancelling_a_waiting_task_declines_it(served, student):
    async with a2a_client(served, served.token(student)) as client:
        task = await ask_to_book(client)
        cancelled = await client.cancel_task(CancelTaskRequest(id=task.id))
        assert cancelled.status.state == TaskState.TASK_STATE_CANCELED
        assert served.home.tutor.thread(task.context_id, as_student(student)).pending_approval is None
        with pytest.raises(TaskNotCancelableError):
            await client.cancel_task(CancelTaskRequest(id=task.id))
    assert booked(served.home, student) == []


async def test_a_control_comes_back_as_data_and_acts_once(served, student):
    async with a2a_client(served, served.token(student)) as client:
        problem = await send(client, "Problem 1 of assignment 2")
        context, shown = problem.context_id, facts(problem)["shown"]
        (hint,) = [each for each in facts(problem)["controls"] if each["label"] == "Hint"]
        first, again = [await send(client, {"control": hint}, context=context) for _ in "12"]
        assert "Hint 1" in words(first) and (facts(first)["stale"], facts(again)["stale"]) == (False, True)

        typed = request("my answer is 4", context=context)
        typed.message.parts.append(new_data_part({"shown": shown}))
        (response,) = [each async for each in client.send_message(typed)]
        assert facts(response.task)["stale"]
        harder = {"label": "Harder", "intent": {"kind": "practise", "level": 1, "count": 1}}
        assert facts(await send(client, {"control": harder}, context=context))["routes"] == ["exercise"]
        assert (await send(client, {"control": "Hint"})).status.state == FAILED
