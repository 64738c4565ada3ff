"""The one printable record of a conversation: what it remembers, and all that its last turn did."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from agents_lib.state import (
    Approval,
    Citation,
    Decision,
    Finding,
    Message,
    Relevance,
    Report,
    Route,
    Task,
    new_id,
)
from agents_lib.understanding.intents import Control, Intent, Shown
from agents_lib.understanding.situation import Understood
from core_lib.identity import GUEST, Caller


class Turn(BaseModel):
    """What arrives from a front."""

    message: str
    intent: Intent | None = Field(default=None, description="Of a control, whose label is the message.")
    shown: Shown | None = Field(default=None, description="What was on the student's screen.")
    course: str | None = None
    caller: Caller = GUEST
    thread_id: str = Field(default_factory=new_id)
    trace_id: str = Field(default_factory=new_id)
    quoted: bool = False
    relocked: bool = Field(default=False, description="A recent reply drew on a file that is now locked.")
    locks_version: str = Field(default="", description="While it stays the same, nothing is relocked.")
    preferences: dict[str, Any] = {}
    news: list[str] = Field(default=[], description="Markdown to show first, such as an answer from staff.")


class Job(BaseModel):
    """An intent on its way to a specialist."""

    route: Route
    intent: Intent
    also: list[Intent] = []
    relevance: Relevance | None = None
    decision: Decision | None = None


class Draft(BaseModel):
    routes: list[Route] = []
    answer: str = ""
    citations: list[Citation] = []
    controls: list[Control] = []
    choices: list[Control] = []
    shown: Shown | None = None


def gather(held: list[Report], more: list[Report] | None) -> list[Report]:
    """Reports of specialists that run side by side add up. None empties the list."""
    return [] if more is None else [*held, *more]


class Record(BaseModel):
    turn: Turn

    # Kept from turn to turn.
    conversation: list[Message] = []
    topic: str = ""
    focus: Relevance | None = None
    controls: dict[Route, list[Control]] = Field(default={}, description="Those of what each has left open.")
    memory: dict[str, Any] = {}
    preferences: dict[str, Any] = {}
    awaiting: dict[Route, Route] = Field(default={}, description="Who asked for an answer, and who takes it.")
    approvals: list[Approval] = []
    last_route: Route | None = None

    # Of this turn alone.
    understood: Understood = Understood()
    stale: bool = False
    work: list[Job] = []
    queued: list[Intent] = Field(default=[], description="What waits for `work` to finish.")
    given: list[Intent] = Field(default=[], description="What specialists were given, one for each handoff.")
    handoffs: int = 0
    reports: Annotated[list[Report], gather] = []
    findings: list[Finding] = []
    notices: list[str] = []
    draft: Draft = Draft()

    def task(self, job: Job) -> Task:
        return Task(
            intent=job.intent,
            message="" if self.turn.intent else self.turn.message,
            also=job.also,
            pressed=self.turn.intent is not None,
            focus=self.focus,
            relevance=job.relevance,
            decision=job.decision,
            course=self.turn.course,
            caller=self.turn.caller,
            thread_id=self.turn.thread_id,
            trace_id=self.turn.trace_id,
            quoted=self.quoted,
            history=self.conversation,
            topic=self.topic,
            memory=self.memory,
            preferences=self.preferences,
            checked=self.findings,
        )

    @property
    def quoted(self) -> bool:
        """Once the model has failed, the rest of the turn does not wait for it again."""
        failed = self.understood.model_failed or any(finding.model_failed for finding in self.findings)
        return self.turn.quoted or bool(self.preferences.get("quoted")) or failed

    def __str__(self) -> str:
        return self.model_dump_json(indent=2, exclude_defaults=True)
