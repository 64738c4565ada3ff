"""What passes between the supervisor and a specialist: a `Task` goes in, a `Report` comes out.

A specialist is a stateless subgraph. What it must recall next turn it returns in `notes`, and a side
effect it only proposes: the supervisor waits for the student, then sends a task with the decision.
"""

from typing import Any, Literal
from uuid import uuid4

from pydantic import BaseModel, Field

from agents_lib.understanding.intents import Control, Intent
from agents_lib.understanding.intents import Purpose as Asking
from core_lib.identity import GUEST, Caller
from rag_lib.documents import Found

Route = Literal[
    "explain",
    "exercise",
    "mock_exam",
    "mark",
    "plan",
    "course_info",
    "records",
    "booking",
    "escalate",
    "smalltalk",
    "out_of_scope",
]
# Who takes each kind of intent. While a mock exam is under way, the examiner takes all that it can.
ROUTES_FOR: dict[str, tuple[Route, ...]] = {
    "explain": ("explain",),
    **dict.fromkeys(("practise", "open_problem", "step", "flashcards"), ("exercise", "mock_exam")),
    "card_move": ("exercise",),
    **dict.fromkeys(("answer", "own_verdict"), ("mark", "mock_exam")),
    "check_working": ("mark",),
    **dict.fromkeys(("start_exam", "review_exam"), ("mock_exam",)),
    **dict.fromkeys(("make_plan", "edit_plan", "show_plan", "show_progress"), ("plan",)),
    "ask_course": ("course_info",),
    "look_up": ("records",),
    **dict.fromkeys(("book", "set_zone"), ("booking",)),
    **dict.fromkeys(("tell_staff", "flag", "ask_after_note"), ("escalate",)),
    **dict.fromkeys(("remark", "prefer"), ("smalltalk",)),
    "off_topic": ("out_of_scope",),
    "consent": ("smalltalk", "plan", "booking", "escalate", "mock_exam"),
}
Purpose = Asking | Literal["practise", "plan"]
Verdict = Literal["correct", "incorrect", "unsure"]

# The course of a member who is in none. They still have their records, bookings, greetings and staff.
NO_COURSE = ""


def new_id() -> str:
    return uuid4().hex


class Message(BaseModel):
    role: Literal["student", "tutor"]
    text: str


class Relevance(BaseModel):
    """What an intent is about, and whether and where the course teaches that."""

    purpose: Purpose
    topic: str = Field(description="The subject alone. Empty when the request names none.")
    question: str = Field(description="What to search for: the request without its filters.")
    in_scope: bool
    lectures: list[int] = Field(default=[], description="Where the topic is taught, best first.")
    named_lectures: list[int] = Field(default=[], description="Those the student limited it to.")
    follow_up: bool = Field(default=False, description="The topic was carried from the turn before.")
    follows: str = Field(default="", description="Of a follow-up: the question that began its topic.")
    own_words: str = Field(default="", description="Of a follow-up: what it asks, without that topic.")
    nearest_topics: list[str] = []
    filter: dict[str, Any] | None = Field(
        default=None, description="For `rag_lib.searching.filters.from_json`."
    )
    caveat: str | None = Field(default=None, description="Wording that seemed a filter and was not applied.")
    miss: str | None = Field(default=None, description="A filter that matched nothing, in words.")


class Citation(BaseModel):
    """A quote that is on that page of that file."""

    path: str
    page: int | None
    quote: str
    title: str = ""
    see_page: bool = Field(default=False, description="A formula or figure is legible only on the page.")
    box: tuple[float, float, float, float] | None = Field(
        default=None, description="Where the passage is printed on a PDF's page, in points."
    )
    seconds: float | None = Field(default=None, description="When it is said, in a recording.")


class Approval(BaseModel):
    """One proposed action. Its id is also the key that makes carrying it out safe to repeat."""

    id: str = Field(default_factory=new_id)
    route: Route
    question: str = Field(description="Markdown that says exactly what will be done, and asks.")
    action: dict[str, Any]


class Decision(BaseModel):
    """`edit` means that the student answered with a change, which is the task's intent."""

    approval: Approval
    verdict: Literal["approve", "decline", "edit"]


class Finding(BaseModel):
    """A specialist's part of the reply."""

    route: Route
    text: str = Field(description="Markdown in which course and student text is already escaped.")
    citations: list[Citation] = []
    approvals: list[Approval] = Field(default=[], description="Put to the student one at a time.")
    handoff: Intent | None = Field(default=None, description="Work for another specialist, this turn.")
    awaits: Route | None = Field(default=None, description="Who takes a bare answer, such as 'B' or '3 pm'.")
    found: Found | None = Field(default=None, description="For a question on the subject or the syllabus.")
    verdict: Verdict | None = Field(default=None, description="If it judged an answer.")
    controls: list[Control] = Field(default=[], description="What can be pressed next.")
    answered: bool = Field(default=True, description="False if staff should see it as unanswered.")
    model_failed: bool = Field(default=False, description="The supervisor tells the student so.")
    topic: str = Field(default="", description="What it was about, if the relevancer did not say.")
    detail: dict[str, Any] = Field(default={}, description="The typed output as JSON, for fronts.")


class Task(BaseModel):
    """A specialist's input. A subgraph's private state extends it."""

    intent: Intent
    message: str = Field(default="", description="As typed, for a model to read. Empty for a control.")
    also: list[Intent] = Field(default=[], description="More for the booking desk, from the same message.")
    pressed: bool = Field(
        default=False, description="It came from a control, which is easily hit by mistake."
    )
    course: str | None = Field(default=None, description="None means the only course.")
    caller: Caller = GUEST
    thread_id: str = Field(default_factory=new_id)
    trace_id: str = Field(default_factory=new_id)
    history: list[Message] = []
    topic: str = Field(default="", description="The topic of the conversation so far.")
    focus: Relevance | None = Field(default=None, description="What a follow-up would follow.")
    relevance: Relevance | None = None
    decision: Decision | None = None
    quoted: bool = Field(default=False, description="Call no model, even if one is set.")
    memory: dict[str, Any] = Field(default={}, description="The thread's notes, by their owner's key.")
    preferences: dict[str, Any] = Field(default={}, description="The student's, across all their threads.")
    checked: list[Finding] = Field(default=[], description="What others found earlier in this turn.")


class Report(BaseModel):
    """A specialist's output. Each extends it with its own typed result."""

    finding: Finding | None = None
    focus: Relevance | None = Field(default=None, description="What a follow-up will now follow.")
    notes: dict[str, Any] = Field(default={}, description="JSON to keep in `memory`; None erases a key.")
    prefer: dict[str, Any] = Field(default={}, description="Likewise, to keep in `preferences`.")
