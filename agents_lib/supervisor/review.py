"""After specialists report: keep their notes, queue their approvals, and pass on what they hand off."""

from typing import Any

from agents_lib.state import Finding, Request, Route
from agents_lib.supervisor.record import Job, Record

MAX_HANDOFFS = 4


def review(state: Record) -> dict[str, Any]:
    findings = [report.finding for report in state.reports if report.finding]
    memory, preferences, awaiting = state.memory, state.preferences, state.awaiting
    for report in state.reports:
        memory, preferences = _merged(memory, report.notes), preferences | report.prefer
    for finding in findings:
        awaiting = _awaiting_after(awaiting, finding)
    decided = {job.decision.approval.id for job in state.jobs if job.decision}
    proposed = [approval for finding in findings for approval in finding.approvals]
    waiting = [approval for approval in state.approvals if approval.id not in decided]
    requests = [finding.handoff for finding in findings if finding.handoff] + state.later
    return {
        "reports": None,
        "findings": state.findings + findings,
        "memory": memory,
        "preferences": preferences,
        "awaiting": awaiting,
        "approvals": proposed + waiting if decided else waiting + proposed,
        "jobs": [Job(request=request) for request in _within_limit(state, requests)],
        "later": [],
    }


def _within_limit(record: Record, requests: list[Request]) -> list[Request]:
    """Work that comes back to a specialist who had it, or would use the last handoff, goes to staff."""
    room = MAX_HANDOFFS - record.handoffs
    circling = any(request in record.sent for request in requests)
    last_relay = len(requests) == room and not record.later and record.handoffs > len(record.triage.requests)
    if not requests or not (circling or last_relay or len(requests) > room):
        return requests
    if not room or any(request.route == "escalate" for request in record.sent):
        return []
    return [Request(route="escalate", text=record.turn.message, unsettled=True)]


def _awaiting_after(awaiting: dict[Route, Route], finding: Finding) -> dict[Route, Route]:
    still = {asker: taker for asker, taker in awaiting.items() if finding.route not in (asker, taker)}
    return still | ({finding.route: finding.awaits} if finding.awaits else {})


def _merged(kept: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (kept | changes).items() if value is not None}
