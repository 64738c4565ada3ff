"""The one printable record of a conversation: what it remembers, and all that its last turn did."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from agents_lib.routing.triage import Triage
from agents_lib.state import (
    Approval,
    Citation,
    Decision,
    Finding,
    Message,
    Relevance,
    Report,
    Request,
    Route,
    Task,
    new_id,
)
from core_lib.identity import GUEST, Caller


class Button(BaseModel):
    """An answer given by pressing, which counts only for the approval that it was shown with."""

    approval_id: str
    approve: bool


class Turn(BaseModel):
    """What arrives from a front."""

    message: str
    button: Button | None = None
    course: str | None = None
    caller: Caller = GUEST
    thread_id: str = Field(default_factory=new_id)
    trace_id: str = Field(default_factory=new_id)
    quoted: bool = False
    preferences: dict[str, Any] = {}
    news: list[str] = Field(default=[], description="Markdown to show first, such as an answer from staff.")


class Job(BaseModel):
    """A request on its way to a specialist."""

    request: Request
    relevance: Relevance | None = None
    decision: Decision | None = None


class Draft(BaseModel):
    routes: list[Route] = []
    answer: str = ""
    citations: list[Citation] = []


def gather(held: list[Report], more: list[Report] | None) -> list[Report]:
    """Reports of specialists that run side by side add up. None empties the list."""
    return [] if more is None else [*held, *more]


class Record(BaseModel):
    turn: Turn

    # Kept from turn to turn.
    conversation: list[Message] = []
    topic: str = ""
    memory: dict[str, Any] = {}
    preferences: dict[str, Any] = {}
    awaiting: dict[Route, Route] = Field(default={}, description="Who asked for an answer, and who takes it.")
    approvals: list[Approval] = []
    last_route: Route | None = None

    # Of this turn alone.
    triage: Triage = Triage()
    jobs: list[Job] = []
    later: list[Request] = Field(default=[], description="Requests that wait for `jobs` to finish.")
    sent: list[Request] = Field(default=[], description="What specialists were given, one for each handoff.")
    handoffs: int = 0
    reports: Annotated[list[Report], gather] = []
    findings: list[Finding] = []
    notices: list[str] = []
    draft: Draft = Draft()

    def task(self, job: Job) -> Task:
        return Task(
            request=job.request,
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
        failed = self.triage.model_failed or any(finding.model_failed for finding in self.findings)
        return self.turn.quoted or bool(self.preferences.get("quoted")) or failed

    def __str__(self) -> str:
        return self.model_dump_json(indent=2, exclude_defaults=True)
