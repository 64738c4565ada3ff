"""A brief with the student's changes made, one after another, and the rest left as it was."""

from collections.abc import Callable
from math import ceil

from agents_lib.planner.agenda import (
    BREAK_MINUTES,
    LEAST_A_LECTURE,
    MINUTES_A_LECTURE,
    STEP,
    in_order,
    length_of,
)
from agents_lib.planner.briefing import named_after
from agents_lib.planner.plan import Brief, Unit
from agents_lib.understanding.intents import Change, Length, Subject
from core_lib.errors import UserError

MAX_MINUTES = 100 * 60
MAX_DAYS = 60
LESSENS = ("drop", "less")


def changed(
    brief: Brief, changes: list[Change], length: Length, find: Callable[[Subject], list[Unit]]
) -> Brief:
    brief, before = brief.model_copy(deep=True), brief
    for change in changes:
        if change.what == "breaks":
            brief.breaks = change.how not in LESSENS
            brief.break_minutes = (change.minutes or BREAK_MINUTES) if brief.breaks else None
        elif change.what == "practice":
            brief.practice = "none" if change.how in LESSENS else "more"
        elif change.what == "time":
            total, sign = length_of(brief), -1 if change.how in LESSENS else 1
            scaled = max(
                LEAST_A_LECTURE,
                STEP * round(total * {"halve": 0.5, "double": 2}.get(change.how, 1.5**sign) / STEP),
            )
            brief.minutes = total + sign * change.minutes if change.minutes else min(scaled, MAX_MINUTES)
        elif change.how == "reverse":
            brief.order = [unit.label for unit in reversed(in_order(brief, brief.units))]
        elif change.subject:
            _change_units(brief, change, find(change.subject))
    if not brief.units:
        raise UserError("That would leave the plan empty. Say what it should cover, or say no.")
    now, then = ({unit.label for unit in each.units} for each in (brief, before))
    if now - then or (now != then and before.topic == named_after(before.units)):
        brief.topic = named_after(brief.units)
    return _lasting(brief, length)


def _change_units(brief: Brief, change: Change, named: list[Unit]) -> None:
    """A topic is also touched on in other lectures, which are not to come or go with it."""
    held = {unit.label for unit in brief.units}
    if not change.subject.within and change.how != "only":
        wanted = [unit for unit in named if (unit.label in held) != (change.how == "add")]
        named = (wanted or named)[:1]
    labels = [unit.label for unit in named]
    others = [unit for unit in brief.units if unit.label not in labels]
    if change.how in ("more", "less"):
        named = [unit for unit in named if change.how == "more" or unit.label in held]
        first, last = (named, others) if change.how == "more" else (others, named)
        brief.units = [unit.model_copy(update={"stressed": unit in first}) for unit in first + last]
    else:
        brief.units = {"drop": others, "only": named}.get(change.how, others + named)
    if change.how in ("first", "last"):
        rest = [unit.label for unit in in_order(brief, others)]
        brief.order = labels + rest if change.how == "first" else rest + labels


def _lasting(brief: Brief, length: Length) -> Brief:
    if length.days and not length.minutes and brief.days > 1 and brief.minutes:
        brief.minutes = brief.minutes // brief.days * length.days  # The same each day.
    brief.days = length.days or brief.days
    if length.minutes is not None:
        if length.per == "day" and not length.days and brief.days == 1:
            brief.days = min(MAX_DAYS, ceil(MINUTES_A_LECTURE * len(brief.units) / max(1, length.minutes)))
        brief.minutes = (
            length.minutes * {"plan": 1, "day": brief.days, "lecture": len(brief.units)}[length.per]
        )
    if brief.days > MAX_DAYS or (
        brief.minutes is not None and not LEAST_A_LECTURE <= brief.minutes <= MAX_MINUTES
    ):
        raise UserError(
            f"I can plan from {LEAST_A_LECTURE} minutes to {MAX_MINUTES // 60} hours, over up to {MAX_DAYS} "
            "days. Name such a length."
        )
    brief.days = min(brief.days, length_of(brief) // LEAST_A_LECTURE)
    return brief
