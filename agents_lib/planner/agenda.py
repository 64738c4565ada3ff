"""A length of time, shared out into blocks that leave no gap."""

from itertools import accumulate, pairwise
from math import ceil

from agents_lib.planner.plan import Activity, AgendaBlock, Brief, Unit

MINUTES_A_LECTURE = 45
LEAST_A_LECTURE = 10
STEP = 5
WEAK_WEIGHT = 1.5
BREAK_MINUTES = 10
WORK_BEFORE_A_BREAK = 75
SPLIT_FROM = 25
MOST_IN_DETAIL = 5  # With more lectures than this, each is one row.
SHARES: dict[str, dict[Activity, float]] = {
    "none": {"read": 3, "examples": 2},
    "usual": {"read": 2, "examples": 1, "practise": 1.5},
    "more": {"read": 1, "examples": 1, "practise": 3},
}


def length_of(brief: Brief) -> int:
    a_day = STEP * ceil(MINUTES_A_LECTURE * max(1, len(brief.units) / brief.days) / STEP)
    return brief.minutes or brief.days * a_day


def units_that_fit(brief: Brief) -> list[Unit]:
    """As many as the time allows, taken in the brief's order of importance, then in the student's or the course's."""
    kept = brief.units[: max(1, length_of(brief) // (LEAST_A_LECTURE + STEP))]
    return in_order(brief, kept)


def in_order(brief: Brief, units: list[Unit]) -> list[Unit]:
    places = {label: place for place, label in enumerate(brief.order)}
    return sorted(units, key=lambda unit: (places.get(unit.label, len(places)), unit.lecture or 0, unit.path))


def build_agenda(brief: Brief) -> list[AgendaBlock]:
    """The units are dealt out over the days. One that has several days is read first, and then practised."""
    units, blocks = units_that_fit(brief), []
    before: list[Unit] = []
    for day, minutes in enumerate(apportion(length_of(brief), [1] * brief.days)):
        first, end = (each * len(units) // brief.days for each in (day, day + 1))
        todays = units[first : max(end, first + 1)]
        practice = "more" if todays == before and brief.practice != "none" else brief.practice
        blocks += [(day + 1, *block) for block in _one_day(brief, todays, minutes, SHARES[practice])]
        before = todays
    starts = accumulate((minutes for _, minutes, _, _ in blocks), initial=0)
    return [
        AgendaBlock(start=start, day=day, minutes=minutes, activity=activity, unit=unit)
        for start, (day, minutes, activity, unit) in zip(starts, blocks, strict=False)
    ]


def _one_day(
    brief: Brief, units: list[Unit], total: int, detailed: dict[Activity, float]
) -> list[tuple[int, Activity, Unit | None]]:
    recap, pause = 0 if total < 30 else STEP if total < 90 else 2 * STEP, brief.break_minutes or BREAK_MINUTES
    breaks = max(0, total - 30) // (WORK_BEFORE_A_BREAK + pause) if brief.breaks else 0
    breaks = min(breaks, len(units) * (2 if len(units) <= MOST_IN_DETAIL else 1) - 1)
    breaks = max(breaks, bool(brief.break_minutes) and total >= max(30, 2 * (pause + recap)))
    weights = [WEAK_WEIGHT ** (unit.weak + unit.stressed) for unit in units]
    work: list[tuple[int, Activity, Unit | None]] = []
    for unit, minutes in zip(units, apportion(total - recap - breaks * pause, weights), strict=True):
        in_detail = minutes >= SPLIT_FROM and len(units) <= MOST_IN_DETAIL
        shares: dict[Activity, float] = detailed if in_detail else {"study": 1}
        work += zip(apportion(minutes, list(shares.values())), shares, [unit] * len(shares), strict=True)
    for position in [number * len(work) // (breaks + 1) for number in range(breaks, 0, -1)]:
        work.insert(max(1, position), (pause, "break", None))
    return [block for block in [*work, (recap, "recap", None)] if block[0]]


def apportion(total: int, weights: list[float]) -> list[int]:
    """Whole steps in proportion to the weights. Rounding the boundaries, not the parts, keeps the sum."""
    inner = [STEP * round(total * reached / sum(weights) / STEP) for reached in accumulate(weights[:-1])]
    return [end - start for start, end in pairwise([0, *(min(total, at) for at in inner), total])]
