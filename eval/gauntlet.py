"""Whole conversations that the tutor must see through, each with the routes and ending it should have."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from agents_lib.stores.threads.replies import Reply
from agents_lib.tutor import Tutor
from core_lib.identity import Caller

CONVERSATIONS = Path(__file__).parents[1] / "data" / "conversations" / "gauntlet.toml"

Ending = Literal["reply", "approval", "note"]


class Conversation(BaseModel):
    """`routes` has each turn's, joined by "+". `says` and `never` are words of the last reply."""

    name: str
    messages: list[str]
    routes: list[str]
    ending: Ending = "reply"
    says: str = ""
    never: str | None = None


class Result(BaseModel):
    name: str
    ending: Ending
    faults: list[str]
    confidence: float
    trace_id: str
    message: str
    answer: str


def conversations() -> list[Conversation]:
    return [Conversation(**each) for each in tomllib.loads(CONVERSATIONS.read_text("utf-8"))["conversation"]]


def play(tutor: Tutor, caller: Caller, conversation: Conversation) -> Result:
    """The result names the turn that the reader was least sure of."""
    faults, turns = [], []
    for message, expected in zip(conversation.messages, conversation.routes, strict=True):
        reply = tutor.ask(message, caller, thread_id=conversation.name)
        turns.append((tutor.record(reply.thread_id).understood.confidence, reply.trace_id, message))
        if (routes := "+".join(reply.routes)) != expected:
            faults.append(f"{message!r} went to {routes}")
    checks = {
        f"ended in a {_ending(reply)}": _ending(reply) == conversation.ending,
        f"did not say {conversation.says!r}": reply.answer
        and conversation.says.lower() in reply.answer.lower(),
        f"said {conversation.never!r}": not conversation.never
        or conversation.never not in reply.model_dump_json(),
    }
    confidence, trace_id, message = min(turns)
    return Result(
        name=conversation.name,
        ending=_ending(reply),
        faults=faults + [fault for fault, holds in checks.items() if not holds],
        confidence=confidence,
        trace_id=trace_id,
        message=message,
        answer=reply.answer,
    )


def _ending(reply: Reply) -> Ending:
    if reply.pending_approval:
        return "approval"
    return (
        "note"
        if any("note" in each.detail for each in reply.findings if each.route == "escalate")
        else "reply"
    )
