"""The end of a turn: one reply from all its findings."""

from typing import Any

from agents_lib.state import Message
from agents_lib.supervisor.record import Draft, Record

HISTORY_MESSAGES = 12
HISTORY_CHARACTERS = 1500
MODEL_FAILED = "The language model did not answer, so this reply was made without it."


def compose(state: Record) -> dict[str, Any]:
    findings = sorted(state.findings, key=lambda finding: finding.route == "out_of_scope")
    failed = state.triage.model_failed or any(finding.model_failed for finding in findings)
    notices = [*state.notices, *([MODEL_FAILED] if failed else [])]
    body = "\n\n---\n\n".join(dict.fromkeys(finding.text for finding in findings if finding.text))
    parts = [*state.turn.news, body, *(f"*{notice}*" for notice in notices)]
    parts += [approval.question for approval in state.approvals[:1]]
    citations = {(c.path, c.page, c.quote): c for finding in findings for c in finding.citations}
    draft = Draft(
        routes=list(dict.fromkeys(finding.route for finding in findings)),
        answer="\n\n".join(part for part in parts if part),
        citations=list(citations.values()),
    )
    said = [
        Message(role="student", text=state.turn.message[:HISTORY_CHARACTERS]),
        Message(role="tutor", text=draft.answer[:HISTORY_CHARACTERS]),
    ]
    return {
        "draft": draft,
        "conversation": [*state.conversation, *said][-HISTORY_MESSAGES:],
        "last_route": draft.routes[-1] if draft.routes else state.last_route,
    }
