"""The booking specialist. `propose` only reads; `carry_out` runs only on an approval, and only its action.

The supervisor pauses at an interrupt between the two. The approval's id is the action's, so carrying
it out again, after a crash or a second "yes", changes nothing.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import Field

from agents_lib.booking.clerk import Clerk, Errand, Outcome
from agents_lib.state import Approval, Finding, Report, Task
from agents_lib.understanding.intents import Book, Control, Pointer, SetZone, When
from campus_lib.booking.bookings import SlotUnavailableError
from campus_lib.booking.models import Action, Receipt, Slot
from campus_lib.campus import Campus
from campus_lib.records import access
from campus_lib.times import show_span
from core_lib.errors import UserError
from core_lib.markup import escape

MEMORY_KEY = "booking"
DECLINED = {
    "book": "All right, I have not booked it. Name another time if you would like one.",
    "move": "All right, your session stays where it is.",
    "cancel": "All right, your session stays booked.",
}

Update = dict[str, Any]


class BookingReport(Report):
    offered: list[Slot] = Field(default=[])
    receipt: Receipt | None = None


class BookingState(Task, BookingReport):
    pass


@dataclass(frozen=True)
class BookingDesk:
    """The graph's nodes."""

    campus: Campus

    def propose(self, state: BookingState) -> Update:
        access.require_member(state.caller)
        intents = [state.intent, *state.also]
        outcomes = [self._set_zone(state, each) for each in intents if isinstance(each, SetZone)]
        clerk, errand = self._clerk(state), _errand(state)
        wishes = [each for each in intents if isinstance(each, Book)]
        if not wishes and errand:  # What was on show is shown again, on the new clock.
            wishes = [Book(action="choose" if state.decision else "browse")]
        for wish in wishes:
            freed = next(
                (a.give_up.id for o in outcomes for a in o.actions if a.give_up and not a.take), None
            )
            if (
                state.decision
                and _action(state).kind == "book"
                and wish.action == "cancel"
                and not wish.target
            ):
                return self.let_be(state)  # "Cancel that."
            try:
                outcomes.append(clerk.serve(*_in_context(wish, errand, state), freed))
            except UserError as refusal:  # One wish that cannot be met does not lose the others.
                outcomes.append(Outcome(escape(str(refusal))))
        return self._report(state, outcomes)

    def _set_zone(self, state: BookingState, intent: SetZone) -> Outcome:
        if not intent.zone:
            return Outcome(
                "I do not know that place. Name a large city near you, or a zone such as Asia/Beirut."
            )
        self.campus.registry.set_time_zone(state.caller, intent.zone)
        return Outcome(f"I will show your times in {escape(intent.zone)}.")

    def carry_out(self, state: BookingState) -> Update:
        try:
            receipt = self.campus.bookings.perform(state.caller, _action(state))
        except SlotUnavailableError as error:
            lead = f"That did not go through. {escape(str(error))}"
            return self._report(state, [self._clerk(state).offer(_errand(state) or Errand(), lead)])
        except UserError as error:
            return self._report(state, [Outcome(f"That did not go through. {escape(str(error))}")])
        # A list that is still open belongs to another wish of the same message.
        waiting = (
            Errand(**kept) if receipt.kind == "cancel" and (kept := state.memory.get(MEMORY_KEY)) else None
        )
        outcome = Outcome(
            _markdown(receipt.text), errand=waiting if waiting and waiting.intent == "book" else None
        )
        return self._report(state, [outcome], receipt)

    def let_be(self, state: BookingState) -> Update:
        kind = _action(state).kind
        kept = (
            _errand(state) if kind != "cancel" else Errand(**state.memory.get(MEMORY_KEY, {"intent": kind}))
        )
        return self._report(
            state, [Outcome(DECLINED[kind], errand=kept if kept and kept.intent != "cancel" else None)]
        )

    def _clerk(self, state: BookingState) -> Clerk:
        now = self.campus.clock().astimezone(self.campus.records.zone(state.caller))
        plan = state.memory.get("plan")
        approved = (plan["topic"], plan["markdown"]) if plan else None
        return Clerk(self.campus.bookings, state.caller, now, state.topic, approved)

    def _report(
        self,
        state: BookingState,
        outcomes: list[Outcome],
        receipt: Receipt | None = None,
    ) -> Update:
        errand = next((outcome.errand for outcome in reversed(outcomes) if outcome.errand), None)
        offered = [slot for outcome in outcomes for slot in outcome.slots]
        finding = Finding(
            route="booking",
            text="\n\n".join(outcome.text for outcome in outcomes if outcome.text),
            approvals=[self._approval(state, action) for outcome in outcomes for action in outcome.actions],
            awaits="booking" if errand else None,
            controls=[
                Control(
                    label=show_span(slot.start, slot.end, slot.start.tzinfo),
                    intent=Book(action="choose", target=Pointer(slot_id=slot.id)),
                )
                for slot in offered
            ],
            detail={
                "offered": [slot.model_dump(mode="json") for slot in offered],
                "receipt": receipt and receipt.model_dump(mode="json"),
            },
        )
        notes = {MEMORY_KEY: errand and errand.model_dump(mode="json")}
        return {"finding": finding, "notes": notes, "offered": offered, "receipt": receipt}

    def _approval(self, state: BookingState, action: Action) -> Approval:
        answers = ["**yes**", "**no**"]
        answers += ["another time"] * bool(action.take) + ['"no email"'] * action.mail
        answers += ['"tell my tutor ..." to add a note'] * bool(action.give_up and not action.note)
        described = _markdown(self.campus.bookings.describe(state.caller, action))
        question = f"{described}\n\nShall I go ahead? Say {', '.join(answers[:-1])} or {answers[-1]}."
        return Approval(
            id=action.id, route="booking", question=question, action=action.model_dump(mode="json")
        )


def by_decision(state: BookingState) -> Literal["propose", "carry_out", "let_be"]:
    if state.decision is None or state.decision.verdict == "edit":
        return "propose"
    return "carry_out" if state.decision.verdict == "approve" else "let_be"


def build_booking(campus: Campus) -> CompiledStateGraph[Any, Any, Any, Any]:
    desk = BookingDesk(campus)
    graph = StateGraph(BookingState, input_schema=Task, output_schema=BookingReport)
    for node in (desk.propose, desk.carry_out, desk.let_be):
        graph.add_node(node.__name__, node)
        graph.add_edge(node.__name__, END)
    graph.add_conditional_edges(START, by_decision)
    return graph.compile(checkpointer=False, name="booking")


def _action(state: BookingState) -> Action:
    assert state.decision
    return Action.model_validate(state.decision.approval.action)


def _errand(state: BookingState) -> Errand | None:
    """What is under way: the action being answered, if there is one, else what the thread remembers."""
    kept = Errand(**state.memory[MEMORY_KEY]) if state.memory.get(MEMORY_KEY) else None
    if not state.decision:
        return kept
    action = _action(state)
    return Errand(
        intent=action.kind,
        listed=kept.listed if kept and kept.intent == action.kind and not kept.lists_bookings else [],
        asked=kept.asked if kept else When(),
        proposed=action.take and action.take.start,
        giving_up=action.give_up and action.give_up.id,
        topic=action.topic,
        note=action.note,
        mail=action.mail,
    )


def _in_context(wish: Book, errand: Errand | None, state: BookingState) -> tuple[Book, Errand]:
    """A wish carries on the errand under way, unless it asks for something of another kind."""
    pending = _action(state) if state.decision else None
    if errand and errand.intent == "book" and wish.action == "move" and pending and not wish.source:
        wish = wish.model_copy(update={"action": "choose"})  # "Change it to Friday."
    carries_on = errand is not None and (
        wish.action in ("choose", errand.intent)
        or (wish.action in ("browse", "later") and errand.intent != "cancel")
    )
    if errand is None or not carries_on:
        asked = errand.asked if errand and wish.action == "move" else When()  # "Move mine to the 9am one."
        errand = Errand(intent=wish.action if wish.action in ("move", "cancel") else "book", asked=asked)
    changes: dict[str, Any] = {name: getattr(wish, name) for name in ("topic", "note") if getattr(wish, name)}
    if wish.mail is not None:
        changes["mail"] = wish.mail
    if wish.action == "move":
        changes["moving_to"] = wish.target
    if wish.source or (errand.intent == "cancel" and (wish.target or wish.every)):
        changes["giving_up"] = None
    if carries_on and pending and pending.take and wish.action not in ("later", "browse") and not wish.target:
        wish = wish.model_copy(update={"target": Pointer(slot_id=pending.take.id)})  # On other terms.
    return wish, errand.model_copy(update=changes)


def _markdown(text: str) -> str:
    """Each line escaped, but for the meeting link, which has been checked and should be followed."""
    lines = (re.fullmatch(r"(Meeting link: )(\S+)", line) or escape(line) for line in text.splitlines())
    return "  \n".join(line if isinstance(line, str) else f"{line[1]}<{line[2]}>" for line in lines)
