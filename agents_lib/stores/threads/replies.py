"""What a front is given: a reply, the events that lead up to it, and past threads."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from agents_lib.state import Approval, Citation, Finding, Route, Verdict
from agents_lib.understanding.intents import Control, Shown
from rag_lib.documents import Found


class Reply(BaseModel):
    routes: list[Route]
    answer: str = Field(description="Markdown. It ends with the pending approval's question, if any.")
    found: Found | None = Field(default=None, description="For a question on the subject or the syllabus.")
    citations: list[Citation] = []
    verdict: Verdict | None = None
    pending_approval: Approval | None = None
    controls: list[Control] = Field(default=[], description="All that can be pressed now.")
    choices: list[Control] = Field(default=[], description="Readings of a message that was not clear.")
    shown: Shown | None = Field(default=None, description="The approval or question that awaits an answer.")
    stale: bool = Field(default=False, description="What was acted on had changed, so nothing was done.")
    thread_id: str
    trace_id: str
    model_calls: int = 0
    tokens: int = 0
    seconds: float = 0
    findings: list[Finding] = Field(default=[], description="The parts of the answer, with typed details.")


class Started(BaseModel):
    kind: Literal["started"] = "started"
    thread_id: str
    trace_id: str


class NodeDone(BaseModel):
    kind: Literal["node"] = "node"
    node: str


class Piece(BaseModel):
    """Part of a written answer, or of the model's thinking.

    A `redraft` replaces the text so far, and so does the final reply.
    """

    kind: Literal["text", "thinking", "redraft"]
    text: str


class Finished(BaseModel):
    kind: Literal["reply"] = "reply"
    reply: Reply


Event = Started | NodeDone | Piece | Finished


class Exchange(BaseModel):
    at: datetime
    message: str
    reply: Reply


class ThreadSummary(BaseModel):
    id: str
    course: str
    title: str
    updated_at: datetime


class Thread(ThreadSummary):
    exchanges: list[Exchange]
    earlier: int = Field(default=0, description="How many exchanges come before these.")
    pending_approval: Approval | None = None
