"""The end of a turn: one reply from all its findings."""

from typing import Any

from agents_lib.state import Message
from agents_lib.supervisor.on_show import controls_of, things_shown
from agents_lib.supervisor.record import Draft, Record

HISTORY_MESSAGES = 12
HISTORY_CHARACTERS = 1500
MODEL_FAILED = "The language model did not answer, so this reply was made without it."
UNSURE = "I am not sure what you meant, so I have done nothing yet. Choose one, or say it another way:"
ASIDES = ("smalltalk", "out_of_scope")


def compose(state: Record) -> dict[str, Any]:
    findings = sorted(state.findings, key=lambda finding: finding.route == "out_of_scope")
    failed = state.understood.model_failed or any(finding.model_failed for finding in findings)
    notices = [*state.notices, *([MODEL_FAILED] if failed else [])]
    body = "\n\n---\n\n".join(dict.fromkeys(finding.text for finding in findings if finding.text))
    shown = things_shown(state)
    foremost = next(iter(shown.values()), None)
    choices = [
        each.model_copy(update={"shown": foremost}) for each in state.understood.choices if not state.stale
    ]
    if choices:
        body = "\n".join([f"{UNSURE}\n", *(f"{n}. {each.label}" for n, each in enumerate(choices, 1))])
    parts = [
        *(news for news in state.turn.news if news not in body),
        body,
        *(f"*{notice}*" for notice in notices),
    ]
    parts += [approval.question for approval in state.approvals[:1] if not choices]
    citations = {(c.path, c.page, c.quote): c for finding in findings for c in finding.citations}
    draft = Draft(
        routes=list(dict.fromkeys(finding.route for finding in findings)),
        answer="\n\n".join(part for part in parts if part),
        citations=list(citations.values()),
        controls=controls_of(state, shown),
        choices=choices,
        shown=foremost,
    )
    said = [
        Message(role="student", text=state.turn.message[:HISTORY_CHARACTERS]),
        Message(role="tutor", text=draft.answer[:HISTORY_CHARACTERS]),
    ]
    return {
        "draft": draft,
        "conversation": [*state.conversation, *said][-HISTORY_MESSAGES:],
        "last_route": next((each for each in reversed(draft.routes) if each not in ASIDES), state.last_route),
    }
