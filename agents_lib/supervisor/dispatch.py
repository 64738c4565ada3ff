"""The start of a turn: the message is read, or the control is checked, and each intent gets its specialist."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from agents_lib.state import NO_COURSE, Approval, Decision, Finding, Route
from agents_lib.supervisor.merging import MAX_HANDOFFS
from agents_lib.supervisor.on_show import route_for, situation_of, things_shown
from agents_lib.supervisor.record import Job, Record
from agents_lib.understanding import intents as i
from agents_lib.understanding.reader import Reader
from agents_lib.understanding.situation import Understood
from core_lib.clock import system_clock
from core_lib.errors import ForbiddenError
from core_lib.identity import Caller

Pinned = Callable[[str | None, str, bool], Finding | None]
Update = dict[str, Any]

NEED_NO_COURSE = {"records", "booking", "smalltalk", "escalate"}
MAY_BE_PINNED = {"explain", "course_info", "records", "out_of_scope"}
PRACTICE = {"exercise", "mark", "mock_exam"}
ACT_ON_WHAT_IS_SHOWN = (i.Answer, i.OwnVerdict, i.Step, i.CardMove, i.Consent)
STALE = "That is no longer open: it was already dealt with, or has moved on. So nothing was changed."
DROPPED = "You did not confirm my last question, so I have left that as it was."
SET_ASIDE = "I have set the plan aside. Say “show my plan” to change it or keep it."
TOO_MANY = f"I take up to {MAX_HANDOFFS} requests at a time. Please send the rest again."


@dataclass(frozen=True)
class Intake:
    """`now` tells the time on a caller's own clock."""

    reader: Reader
    pinned: Pinned = lambda course, question, on_the_subject: None
    now: Callable[[Caller], datetime] = lambda caller: system_clock()

    def __call__(self, state: Record) -> Update:
        turn = state.turn
        fresh: Update = {"preferences": state.preferences | turn.preferences, "handoffs": 0, "stale": False}
        fresh |= {name: [] for name in ("work", "queued", "given", "findings", "notices")}
        if turn.relocked:
            fresh["conversation"] = [each for each in state.conversation if each.role == "student"]
        record = state.model_copy(update=fresh | {"understood": Understood()})
        before = record.model_copy(update={"findings": state.findings})
        if turn.intent:
            understood = Understood(intents=[turn.intent], by="control")
        else:
            understood = self.reader.read(
                turn.message, situation_of(before, self.now(turn.caller), record.quoted)
            )
        fresh |= {"understood": understood, "reports": None}
        if _is_stale(record, understood):
            return fresh | {"notices": [STALE], "stale": True}
        if understood.choices:
            return fresh
        return fresh | (self._answered if record.approvals else self._dispatch)(record, understood.intents)

    def _answered(self, record: Record, intents: list[i.Intent]) -> Update:
        """What the message means for the approval that waits."""
        approval, first = record.approvals[0], intents[0]
        if isinstance(first, i.Consent):
            return _decide(record, first, "approve" if first.approve else "decline") | {"queued": intents[1:]}
        changes = [each for each in intents if approval.route == route_for(each, record)]
        if changes and _is_an_edit(approval, changes[0]):
            others = [each for each in intents if each not in changes]
            return _decide(record, changes[0], "edit", changes[1:]) | {"queued": others}
        update = self._dispatch(record, intents)
        if all(isinstance(each, i.Remark) for each in intents):
            return update  # It changes no subject, so the question is put again.
        distress = any(isinstance(each, i.TellStaff) and each.about == "distress" for each in intents)
        quiet = distress or changes or approval.action.get("kind") == "question"
        notice = SET_ASIDE if approval.route == "plan" else DROPPED
        return update | {"approvals": [], "notices": update["notices"] + ([] if quiet else [notice])}

    def _dispatch(self, record: Record, intents: list[i.Intent]) -> Update:
        jobs: dict[Route, Job] = {}
        queued, pins = [], []
        for intent in intents[:MAX_HANDOFFS]:
            route = route_for(intent, record)
            if record.turn.course == NO_COURSE and route not in NEED_NO_COURSE:
                raise ForbiddenError(
                    f"{record.turn.caller.id} is not enrolled in a course. Ask its staff to enrol you."
                )
            asked = getattr(intent, "question", record.turn.message) if route in MAY_BE_PINNED else ""
            if asked and (pin := self.pinned(record.turn.course, asked, route == "explain")):
                pins.append(pin)
            elif route == "booking" and route in jobs:
                jobs[route].also.append(intent)
            elif route in jobs or (route in PRACTICE and PRACTICE & jobs.keys()):
                queued.append(intent)  # It must see what the first one leaves.
            else:
                jobs[route] = Job(route=route, intent=intent)
        notices = [TOO_MANY] if len(intents) > MAX_HANDOFFS else []
        return {"work": list(jobs.values()), "queued": queued, "findings": pins, "notices": notices}


def _is_an_edit(approval: Approval, change: i.Intent) -> bool:
    """More for staff joins the student's waiting note, unless it is a request of another kind."""
    if isinstance(change, i.TellStaff):
        waiting = approval.action.get("kind")
        return waiting != "question" and change.about in (waiting, "person")
    return approval.route in ("plan", "booking")


def _is_stale(record: Record, understood: Understood) -> bool:
    turn = record.turn
    if turn.shown is None:
        return isinstance(turn.intent, i.Consent)
    acts = turn.intent or any(isinstance(each, ACT_ON_WHAT_IS_SHOWN) for each in understood.intents)
    shown = things_shown(record)
    if any(isinstance(each, i.Consent) for each in understood.intents):
        return turn.shown != shown.get("approval")
    return bool(acts) and turn.shown not in (shown.values() or [i.NOTHING])


def _decide(
    record: Record,
    intent: i.Intent,
    verdict: Literal["approve", "decline", "edit"],
    also: list[i.Intent] | None = None,
) -> Update:
    """The approval stays in the record until `review`, so a turn cut off before then can be retried."""
    approval = record.approvals[0]
    decision = Decision(approval=approval, verdict=verdict)
    return {"work": [Job(route=approval.route, intent=intent, also=also or [], decision=decision)]}
