"""After specialists report: keep their notes, queue their approvals, and pass on what they hand off."""

from typing import Any

from agents_lib.state import Finding, Route
from agents_lib.supervisor.on_show import route_for
from agents_lib.supervisor.record import Job, Record
from agents_lib.understanding.intents import Intent, TellStaff

MAX_HANDOFFS = 4


def review(state: Record) -> dict[str, Any]:
    findings = [report.finding for report in state.reports if report.finding]
    memory, preferences, awaiting = state.memory, state.preferences, state.awaiting
    for report in state.reports:
        memory, preferences = _merged(memory, report.notes), preferences | report.prefer
    for finding in findings:
        awaiting = _awaiting_after(awaiting, finding)
    decided = {job.decision.approval.id for job in state.work if job.decision}
    proposed = [approval for finding in findings for approval in finding.approvals]
    waiting = [approval for approval in state.approvals if approval.id not in decided]
    intents = [finding.handoff for finding in findings if finding.handoff] + state.queued
    after = state.model_copy(update={"memory": memory, "awaiting": awaiting})
    return {
        "reports": None,
        "findings": state.findings + findings,
        "memory": memory,
        "preferences": preferences,
        "awaiting": awaiting,
        "focus": next((report.focus for report in reversed(state.reports) if report.focus), state.focus),
        "controls": state.controls
        | {each.awaits: each.controls for each in findings if each.awaits and each.controls},
        "approvals": proposed + waiting if decided else waiting + proposed,
        "work": [Job(route=route_for(each, after), intent=each) for each in _within_limit(state, intents)],
        "queued": [],
    }


def _within_limit(record: Record, intents: list[Intent]) -> list[Intent]:
    """Work that comes back to a specialist who had it, or would use the last handoff, is offered to staff."""
    room = MAX_HANDOFFS - record.handoffs
    circling = any(intent in record.given for intent in intents)
    last_relay = (
        len(intents) == room and not record.queued and record.handoffs > len(record.understood.intents)
    )
    if not intents or not (circling or last_relay or len(intents) > room):
        return intents
    if not room or any(isinstance(intent, TellStaff) for intent in record.given):
        return []
    return [TellStaff(about="disagreement", words=record.turn.message)]


def _awaiting_after(awaiting: dict[Route, Route], finding: Finding) -> dict[Route, Route]:
    still = {asker: taker for asker, taker in awaiting.items() if finding.route not in (asker, taker)}
    return still | ({finding.route: finding.awaits} if finding.awaits else {})


def _merged(kept: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (kept | changes).items() if value is not None}
