"""What is in front of the student. It tells the reader the state, routes an answer, and dates a control."""

import json
from datetime import datetime
from hashlib import sha256

from agents_lib.practice.exams import exam as exams
from agents_lib.practice.problems import sitting as sittings
from agents_lib.practice.problems.flashcards import pile as piles
from agents_lib.state import ROUTES_FOR, Approval, Route
from agents_lib.supervisor.record import Record
from agents_lib.understanding.intents import Consent, Control, Intent, Shown
from agents_lib.understanding.situation import Situation, State

AFTER: dict[Route | None, State] = {
    "explain": "explained",
    "course_info": "info",
    "records": "records",
    "exercise": "solved",
    "mark": "solved",
    "mock_exam": "examined",
    "escalate": "noted",
}
ASKED: dict[Route, State] = {"plan": "plan", "escalate": "offer"}
DEEDS: dict[Route, str] = {"plan": "keep save use replace overwrite", "escalate": "send ask pass submit"}
NOTES: dict[Route, str] = {
    "mark": sittings.NOTE,
    "mock_exam": exams.NOTE,
    "exercise": piles.NOTE,
    "booking": "booking",
}
TAKE_ANSWERS = ("mark", "mock_exam", "exercise")
CONTEXT_MESSAGES = 6


def open_route(record: Record) -> Route | None:
    """Who takes an answer: the marker, the examiner or, for a flashcard, the exerciser. The last to ask."""
    return next((each for each in reversed(record.awaiting.values()) if each in TAKE_ANSWERS), None)


def route_for(intent: Intent, record: Record) -> Route:
    routes = ROUTES_FOR[intent.kind]
    exam = record.memory.get(exams.NOTE) if open_route(record) == "mock_exam" else None
    starts_practice = intent.kind in ("practise", "open_problem", "flashcards")
    in_exam = exam and not (exam["handed_in"] and starts_practice)
    goes_over_it = intent.kind == "step" and record.last_route == "mock_exam" and not open_route(record)
    return "mock_exam" if routes[1:] == ("mock_exam",) and (in_exam or goes_over_it) else routes[0]


def situation_of(record: Record, now: datetime, quoted: bool) -> Situation:
    memory, last, taker = record.memory, record.last_route, open_route(record)
    state, open_state, questions = AFTER.get(last, "start"), None, 1
    if taker and (note := memory.get(NOTES[taker])):
        compares = note.get("comparing") is not None or note.get("to_compare") or note.get("turned")
        open_state = "compare" if compares else "exam" if taker == "mock_exam" else "problem"
        questions = len(note.get("items") or note.get("questions") or [note])
        state = open_state if state in ("solved", "examined", "start") else state  # type: ignore[assignment]
    has_plan = "plan" in memory or "plan_draft" in memory
    if last == "booking":
        state = "slots" if "booking" in memory else "booked"
    elif last == "plan":
        state = "plan" if has_plan else "start"
    approval = record.approvals[0] if record.approvals else None
    cards = [card for finding in record.findings for card in finding.detail.get("cards", [])]
    exam_in_view = exams.FINISHED in memory and (last == "mock_exam" or sittings.NOTE not in memory)
    latest = memory.get(NOTES[taker] if taker else exams.FINISHED if exam_in_view else sittings.NOTE, {})
    items = [each.get("item", each) for each in latest.get("items") or latest.get("questions", [])]
    return Situation.model_validate(
        {
            "course": record.turn.course,
            "now": now,
            "last": state,
            "open": open_state,
            "asked": approval and ASKED.get(approval.route, "confirm"),
            "deed": _deed(approval) if approval else "",
            "questions": questions,
            "options": [option for card in cards for option in card["problem"]["options"]],
            "card": _card(record),
            "topic": record.topic,
            "course_question": memory.get("course_info", ""),
            "has_plan": has_plan,
            "exam_in_view": exam_in_view,
            "problems": latest.get("cards", [])[:1] or [item["problem"] for item in items],
            "current": latest["to_compare"][0][0] if latest.get("to_compare") else latest.get("current", 0),
            "choices": record.draft.choices,
            "conversation": [f"{m.role}: {m.text[:600]}" for m in record.conversation[-CONTEXT_MESSAGES:]],
            "quoted": quoted,
        }
    )


def _card(record: Record) -> str | None:
    if open_route(record) == "exercise":
        return "back" if record.memory[piles.NOTE]["turned"] else "front"
    return "over" if any("flashcard" in finding.detail for finding in record.findings) else None


def _deed(approval: Approval) -> str:
    return DEEDS.get(approval.route) or approval.action.get("kind", "")


def shown_as(approval_id: str) -> Shown:
    """An approval never changes: a changed one has a new id."""
    return Shown(id=approval_id, version="1")


def things_shown(record: Record) -> dict[str, Shown]:
    """The foremost first. A version is a digest of the thread's note, so any change makes a new one."""
    shown = {"approval": shown_as(record.approvals[0].id)} if record.approvals else {}
    takers: list[Route] = [open_route(record) or "mark", "booking"]
    for taker in takers:
        if note := record.memory.get(NOTES[taker]):
            version = sha256(json.dumps(note, sort_keys=True).encode()).hexdigest()[:16]
            shown[taker] = Shown(id=note.get("id", taker), version=version)
    return shown


def controls_of(record: Record, shown: dict[str, Shown]) -> list[Control]:
    """Those of the approval, of what is still open, and of what this turn has just finished."""
    if record.approvals:
        answers = (("Yes", True), ("No", False))
        return [
            Control(label=word, intent=Consent(approve=yes), shown=shown["approval"]) for word, yes in answers
        ]
    offers = {taker: record.controls.get(taker, []) for taker in record.awaiting.values() if taker in shown}
    for finding in record.findings:
        if finding.controls and not finding.awaits and finding.route in ("exercise", "mark"):
            offers["mark"] = finding.controls
    return [each.model_copy(update={"shown": shown.get(taker)}) for taker in offers for each in offers[taker]]
