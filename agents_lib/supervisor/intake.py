"""The start of a turn: who gets the message, and what it means for an approval that is waiting."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from agents_lib.practice.exams.exam import FINISHED
from agents_lib.routing.consent import read_consent
from agents_lib.routing.router import Router
from agents_lib.routing.timetable import may_ask_about_a_lesson
from agents_lib.routing.triage import Situation, Triage
from agents_lib.state import NO_COURSE, Decision, Finding, Request
from agents_lib.supervisor.record import Button, Job, Record
from agents_lib.supervisor.review import MAX_HANDOFFS
from core_lib.errors import ForbiddenError
from core_lib.identity import Caller

Pinned = Callable[[str | None, Request], Finding | None]
Timetabled = Callable[[Caller], list[str]]
Update = dict[str, Any]

NEED_NO_COURSE = {"records", "booking", "smalltalk", "escalate"}
STALE = "That question is no longer open, so nothing was changed."
DROPPED = "You did not confirm my last question, so I have left that as it was."
SET_ASIDE = "I have set the plan aside. Say “show my plan” to change it or keep it."
TOO_MANY = f"I take up to {MAX_HANDOFFS} requests at a time. Please send the rest again."


@dataclass(frozen=True)
class Intake:
    router: Router
    pinned: Pinned | None
    timetabled: Timetabled = lambda caller: []

    def __call__(self, state: Record) -> Update:
        preferences = state.preferences | state.turn.preferences
        fresh: Update = {"preferences": preferences, "triage": Triage(), "handoffs": 0, "reports": None}
        fresh |= {name: [] for name in ("jobs", "later", "sent", "findings", "notices")}
        state = state.model_copy(update=fresh | {"reports": []})
        if state.turn.button:
            return fresh | self._pressed(state, state.turn.button)
        if state.approvals:
            return fresh | self._answered(state)
        return fresh | self._dispatch(state, self._triage(state, state.turn.message))

    def _pressed(self, record: Record, button: Button) -> Update:
        if not record.approvals or record.approvals[0].id != button.approval_id:
            return {"notices": [STALE]}
        return _decide(record, "approve" if button.approve else "decline")

    def _answered(self, record: Record) -> Update:
        approval, message = record.approvals[0], record.turn.message
        consent = read_consent(message, approval.question)
        if consent.verdict and not consent.rest:
            return _decide(record, consent.verdict)
        triage = self._triage(record, consent.rest)
        changes_it = any(request.route == approval.route for request in triage.requests)
        others = [request for request in triage.requests if request.route != approval.route]
        # An offer to ask staff has nothing to edit: another message for staff is a matter of its own.
        if changes_it and approval.route != "escalate":
            return _decide(record, "edit") | {"triage": triage, "later": others}
        if consent.verdict and not changes_it and not triage.distress:
            return _decide(record, consent.verdict) | {"triage": triage, "later": others}
        update = self._dispatch(record, triage)
        if approval.route != "escalate" and [each.route for each in triage.requests] == ["smalltalk"]:
            return update  # A greeting changes no subject, so the question is put again.
        quiet = approval.route == "escalate" or triage.distress
        notice = SET_ASIDE if approval.route == "plan" else DROPPED
        return update | {"approvals": [], "notices": update["notices"] + ([] if quiet else [notice])}

    def _triage(self, record: Record, message: str) -> Triage:
        proposer = record.approvals[0].route if record.approvals else None
        awaited = next(reversed(record.awaiting.values()), None)
        situation = Situation(
            course=record.turn.course,
            awaited=proposer if proposer not in (None, "escalate") else awaited,
            last_route=record.last_route,
            quoted=record.quoted,
            has_sat_an_exam=FINISHED in record.memory,
            disciplines=self.timetabled(record.turn.caller) if may_ask_about_a_lesson(message) else [],
        )
        return self.router.triage(message, situation)

    def _dispatch(self, record: Record, triage: Triage) -> Update:
        if record.turn.course == NO_COURSE and any(
            each.route not in NEED_NO_COURSE for each in triage.requests
        ):
            raise ForbiddenError(
                f"{record.turn.caller.id} is not enrolled in a course. Ask its staff to enrol you."
            )
        jobs, pins = [], []
        for request in triage.requests[:MAX_HANDOFFS]:
            may_be_pinned = request.route in ("explain", "course_info", "out_of_scope")
            if self.pinned and may_be_pinned and (pin := self.pinned(record.turn.course, request)):
                pins.append(pin)
            else:
                jobs.append(Job(request=request))
        notices = [TOO_MANY] if len(triage.requests) > MAX_HANDOFFS else []
        return {"triage": triage, "jobs": jobs, "findings": pins, "notices": notices}


def _decide(record: Record, verdict: Literal["approve", "decline", "edit"]) -> Update:
    """The approval stays in the record until `review`, so a turn cut off before then can be retried."""
    approval = record.approvals[0]
    request = Request(route=approval.route, text=record.turn.message)
    job = Job(request=request, decision=Decision(approval=approval, verdict=verdict))
    return {"triage": Triage(requests=[request], by="approval"), "jobs": [job]}
