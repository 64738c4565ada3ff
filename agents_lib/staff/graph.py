from collections.abc import Callable
from textwrap import shorten
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import Field

from agents_lib.course_info.syllabus import Passage, in_markdown, rule_on
from agents_lib.courses import course_of
from agents_lib.model import Model, ModelError
from agents_lib.practice.reviewing.flagging import flag_in_chat
from agents_lib.staff.comfort import comfort
from agents_lib.state import Approval, Finding, Report, Task
from agents_lib.stores.escalation.desk import Desk
from agents_lib.stores.escalation.notes import Escalation, Note, quoted
from agents_lib.understanding.intents import AskAfterNote, Flag, NoteKind, TellStaff
from core_lib.identity import Caller
from core_lib.markup import escape
from rag_lib.library import Library

NEEDED: dict[NoteKind, str] = {
    "distress": "Contact the student today, and refer them to support. They may be at risk.",
    "regrade": "Look at the work again, and tell the student the outcome.",
    "extension": "Grant or refuse the request, and tell the student the date that holds.",
    "disagreement": "Decide what is right, and pin the answer if others may ask the same.",
    "question": "Answer the question, and pin the answer if others may ask the same.",
    "person": "Reply to the student.",
}
OPENING: dict[NoteKind, str] = {
    "regrade": "Only staff can change a grade, so I have passed your request to them",
    "extension": "Only staff can move a deadline, so I have passed your request to them",
    "disagreement": "A person should settle this, so I have passed it to the course staff",
    "question": "I have passed your question to the course staff",
    "person": "I have passed your message to the course staff",
}
POLICY: dict[NoteKind, str] = {
    "regrade": "How do I request a regrade?",
    "extension": "How do I get an extension?",
}
NO_NOTES = "You have sent no note to the staff."


class EscalationReport(Report):
    escalation: Escalation | None = None


class EscalationState(Task, EscalationReport):
    note: Note | None = None
    policy: list[Passage] = Field(default=[], description="What the syllabus says of such requests.")
    model_failed: bool = False


def build_escalation(
    library: Library,
    model: Model | None,
    desk: Desk,
    support: str = "",
    alert: Callable[[Caller, Escalation], None] = lambda caller, filed: None,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """`support` says how to reach the university's own counselling service. `alert` tells staff of a note."""

    def course_name(task: Task) -> str:
        return library.resolve(None) if task.course is None else task.course

    def write_note(state: EscalationState) -> dict[str, Any]:
        kind, course = kind_of(state), course_of(library, state.course)
        policy = rule_on(course, POLICY[kind]) if course and kind in POLICY else []
        happened = _asked(state)
        checked = _checked(state, kind, policy)
        note = Note(
            kind=kind, happened=happened, checked=checked, needed=NEEDED[kind], trace_id=state.trace_id
        )
        if model and not state.quoted and kind not in ("distress", "question"):
            conversation = "\n".join([*(f"{m.role}: {m.text[:300]}" for m in state.history[-4:]), happened])
            try:
                note.summary = shorten(model.write("staff_note", kind=kind, conversation=conversation), 300)
            except ModelError:
                return {"note": note, "policy": policy, "model_failed": True}
        return {"note": note, "policy": policy}

    def file_note(state: EscalationState) -> dict[str, Any]:
        assert state.note
        filed = desk.file(state.note, state.caller, course_name(state), state.thread_id)
        alert(state.caller, filed)
        finding = Finding(
            route="escalate",
            text=comfort(support, state.caller) if filed.note.kind == "distress" else _receipt(state, filed),
            model_failed=state.model_failed,
            detail=filed.model_dump(mode="json", include={"id", "note"}),
        )
        return {"escalation": filed, "finding": finding}

    def report_status(state: EscalationState) -> dict[str, Any]:
        own = desk.own(state.caller, course_name(state), state.thread_id)[-5:]
        text = "\n\n".join(held.as_news() if held.answer else _waiting(held) for held in own)
        detail = {"notes": [held.id for held in own]}
        return {"finding": Finding(route="escalate", text=text or NO_NOTES, detail=detail)}

    def offer(state: EscalationState) -> dict[str, Any]:
        """The note as staff would get it. Nothing is sent before a yes."""
        kind, course = kind_of(state), course_of(library, state.course)
        policy = rule_on(course, POLICY[kind]) if course and kind in POLICY else []
        words = quoted(_asked(state))
        question = (
            f"This would go to the course staff, with our last few messages:\n\n{words}\n\n"
            "Shall I send it? (yes / no)"
        )
        finding = Finding(
            route="escalate",
            text=f"This is the course's rule:\n\n{in_markdown(policy)}" if policy else "",
            citations=[citation for passage in policy for citation in passage.citations],
            approvals=[
                Approval(
                    route="escalate", question=question, action={"question": _asked(state), "kind": kind}
                )
            ],
        )
        return {"finding": finding}

    def withdraw(state: EscalationState) -> dict[str, Any]:
        return {"finding": Finding(route="escalate", text="All right, I have not asked the staff.")}

    def flag(state: EscalationState) -> dict[str, Any]:
        return {"finding": flag_in_chat(library, state)}

    graph = StateGraph(EscalationState, input_schema=Task, output_schema=EscalationReport)
    graph.add_sequence([write_note, file_note])
    for node in (report_status, offer, withdraw, flag):
        graph.add_node(node)
    graph.add_conditional_edges(
        START, first_step, ["write_note", "report_status", "offer", "withdraw", "flag"]
    )
    for last in ("file_note", "report_status", "offer", "withdraw", "flag"):
        graph.add_edge(last, END)
    return graph.compile(checkpointer=False, name="escalation")


def kind_of(task: Task) -> NoteKind:
    if task.decision:
        return task.decision.approval.action.get("kind", "person")
    return task.intent.about if isinstance(task.intent, TellStaff) else "person"


def _asked(task: Task) -> str:
    """The note that waits, with whatever the student has just added."""
    waiting = [task.decision.approval.action["question"]] if task.decision else []
    return "\n".join([*waiting, task.intent.words] if isinstance(task.intent, TellStaff) else waiting)


def first_step(task: EscalationState) -> str:
    if task.decision:
        return {"approve": "write_note", "edit": "offer", "decline": "withdraw"}[task.decision.verdict]
    if isinstance(task.intent, Flag):
        return "flag"
    if isinstance(task.intent, AskAfterNote):
        return "report_status"
    return "write_note" if kind_of(task) == "distress" else "offer"


def _checked(task: Task, kind: NoteKind, policy: list[Passage]) -> list[str]:
    if kind == "distress":
        return ["The student was given emergency numbers and helplines."]
    recent = task.history[:-2][-6:]  # The last two are the request itself, and the offer.
    checked = [f"The {message.role} said: {shorten(message.text, 400)}" for message in recent]
    checked += [f"The {found.route} specialist found: {shorten(found.text, 400)}" for found in task.checked]
    checked += [f"{passage.citations[0].path} says: {passage.plain}" for passage in policy]
    if kind in POLICY and not policy:
        checked.append(f"No rule on {kind}s was found in the syllabus.")
    return checked or ["Nothing: the student asked for staff straight away."]


def _receipt(state: EscalationState, filed: Escalation) -> str:
    if filed.note.trace_id != state.trace_id:
        stands = " Until they answer, the deadline stands." * (filed.note.kind == "extension")
        return f"Staff already have that as note {filed.id}, with all that you have said of it.{stands}"
    where = "in this thread" if state.caller.role == "guest" else "here"
    text = (
        f"{OPENING[filed.note.kind]} as note {filed.id}. I will show you their answer {where} when it comes."
    )
    if filed.note.kind == "extension":
        text += " Until then the deadline stands."
    if state.caller.role == "guest":
        text += " You are not signed in, so they cannot see who you are."
    return text


def _waiting(held: Escalation) -> str:
    return f"Note {held.id} (“{escape(shorten(held.note.happened, 120))}”) is still waiting for the staff."
