import json
from collections.abc import AsyncIterator, Iterator
from typing import Annotated, Self

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, model_validator
from sse_starlette import EventSourceResponse, ServerSentEvent

from agents_lib.stores.threads.replies import Event, Finished, Reply, Thread, ThreadSummary
from agents_lib.stores.tracing.store import Trace
from agents_lib.tutor import MAX_MESSAGE_CHARACTERS
from agents_lib.understanding.intents import Control, Shown
from tutor_app.api.parameters import COUNTED, CourseName, Member, Name, TheGate, TheHome
from tutor_app.api.problems import describe
from tutor_app.personal_data.erasure import delete_conversation

router = APIRouter(tags=["chat"])

SHUTDOWN_GRACE_SECONDS = 4
EVENTS = {
    "description": "Events: started, node, thinking, text, redraft, citation, approval, then reply or error.",
    "content": {"text/event-stream": {"schema": {"type": "object"}}},
}

Count = Annotated[int, Field(ge=1, lt=2**31)]


class Message(BaseModel):
    message: str = Field("", description=f"At most {MAX_MESSAGE_CHARACTERS:,} characters.")
    control: Control | None = Field(
        None, description="One of a reply's `controls` or `choices`, in place of words."
    )
    shown: Shown | None = Field(None, description="That of the reply which `message` answers.")
    thread_id: Name | None = Field(None, description="Left out, or not yet used, it starts a conversation.")
    course: Name | None = Field(None, description="May be left out when the caller or the thread has one.")
    quoted: bool = Field(False, description="Call no model, even if the server has one.")
    thinking: bool = Field(True, description="Send a reasoning model's thinking, as events of its own.")

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if (self.message and self.control) or not (self.control or "message" in self.model_fields_set):
            raise ValueError("give either a message or a control")
        return self


class Verdict(BaseModel):
    approval_id: Name
    approve: bool


@router.post("/chat", response_class=Response, responses={200: EVENTS})
async def chat(body: Message, caller: Member, gate: TheGate) -> Response:
    """Take one turn. It is completed and kept even if the client goes away."""
    batches = await gate.stream(
        caller, body.control or body.message, body.course, body.thread_id, body.quoted, body.shown
    )
    first = await anext(batches)
    if isinstance(first[-1], Finished):  # Nothing is left to stream, and a plain response costs less.
        whole = _encoded(first, body.thinking)
        return Response(whole, media_type="text/event-stream", headers={"Cache-Control": "no-store"})
    return EventSourceResponse(
        _on_the_wire(first, batches, body.thinking), sep="\n", shutdown_grace_period=SHUTDOWN_GRACE_SECONDS
    )


@router.post("/approvals")
async def decide(thread_id: Name, verdict: Verdict, caller: Member, gate: TheGate) -> Reply:
    """Approve or decline what a thread is waiting on. An id that is no longer pending changes nothing."""
    return await gate.decide(caller, thread_id, verdict.approval_id, verdict.approve)


@router.get("/threads")
def list_threads(
    caller: Member, home: TheHome, course: CourseName = None, limit: Count = 50
) -> list[ThreadSummary]:
    """The caller's latest conversations, newest first."""
    return home.tutor.store.recent(caller, course, limit)


@router.get("/threads/{thread_id:path}")
def read_thread(
    thread_id: Name,
    caller: Member,
    home: TheHome,
    limit: Annotated[Count, Query(le=200)] = 200,
    before: Count | None = None,
) -> Thread:
    """The last `limit` exchanges. For those before them, give the answer's `earlier` as `before`."""
    return home.tutor.thread(thread_id, caller, limit, before)


@router.delete("/threads/{thread_id:path}", status_code=204, dependencies=COUNTED)
def delete_thread(thread_id: Name, caller: Member, home: TheHome) -> None:
    """Delete one of the caller's conversations, with its traces."""
    delete_conversation(home, thread_id, caller)


@router.get("/traces/{trace_id}")
def read_trace(trace_id: Name, caller: Member, home: TheHome) -> Trace:
    """The steps of a turn, for whoever took it and, without who asked or their words, for the course's staff."""
    return home.tutor.trace(trace_id, caller).as_seen_by(caller)


async def _on_the_wire(
    first: list[Event], rest: AsyncIterator[list[Event]], thinking: bool
) -> AsyncIterator[bytes]:
    try:
        yield _encoded(first, thinking)
        async for events in rest:
            yield _encoded(events, thinking)
    except Exception as error:  # The status line has gone, so the stream itself must say that it failed.
        status, detail = describe(error)
        yield _sent("error", {"status": status, "detail": detail})


def _encoded(events: list[Event], thinking: bool) -> bytes:
    shown = (event for event in events if thinking or event.kind != "thinking")
    return b"".join(
        _sent(name, data.model_dump(mode="json")) for each in shown for name, data in _named(each)
    )


def _named(event: Event) -> Iterator[tuple[str, BaseModel]]:
    if not isinstance(event, Finished):
        yield event.kind, event
        return
    yield from (("citation", citation) for citation in event.reply.citations)
    if event.reply.pending_approval:
        yield "approval", event.reply.pending_approval
    yield "reply", event.reply


def _sent(name: str, data: object) -> bytes:
    """As ASCII, since some clients split lines at U+2028 and its kin."""
    return ServerSentEvent(json.dumps(data), event=name, sep="\n").encode()
