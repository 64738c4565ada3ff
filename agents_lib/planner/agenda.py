"""A length of time, shared out into blocks that leave no gap."""

from itertools import accumulate, pairwise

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
    return brief.minutes or MINUTES_A_LECTURE * len(brief.units)


def units_that_fit(brief: Brief) -> list[Unit]:
    """As many as the time allows, taken in the brief's order of importance, then put in the course's."""
    kept = brief.units[: max(1, length_of(brief) // (LEAST_A_LECTURE + STEP))]
    return sorted(kept, key=lambda unit: (unit.lecture or 0, unit.path))


def build_agenda(brief: Brief) -> list[AgendaBlock]:
    units, total = units_that_fit(brief), length_of(brief)
    recap = 0 if total < 30 else STEP if total < 90 else 2 * STEP
    breaks = max(0, total - 30) // (WORK_BEFORE_A_BREAK + BREAK_MINUTES) if brief.breaks else 0
    breaks = min(breaks, len(units) * (2 if len(units) <= MOST_IN_DETAIL else 1) - 1)
    weights = [WEAK_WEIGHT ** (unit.weak + unit.stressed) for unit in units]
    work: list[tuple[int, Activity, Unit | None]] = []
    for unit, minutes in zip(units, apportion(total - recap - breaks * BREAK_MINUTES, weights), strict=True):
        in_detail = minutes >= SPLIT_FROM and len(units) <= MOST_IN_DETAIL
        shares: dict[Activity, float] = SHARES[brief.practice] if in_detail else {"study": 1}
        work += zip(apportion(minutes, list(shares.values())), shares, [unit] * len(shares), strict=True)
    for position in [number * len(work) // (breaks + 1) for number in range(breaks, 0, -1)]:
        work.insert(position, (BREAK_MINUTES, "break", None))
    blocks = [block for block in [*work, (recap, "recap", None)] if block[0]]
    starts = accumulate((minutes for minutes, _, _ in blocks), initial=0)
    return [
        AgendaBlock(start=start, minutes=minutes, activity=activity, unit=unit)
        for start, (minutes, activity, unit) in zip(starts, blocks, strict=False)
    ]


def apportion(total: int, weights: list[float]) -> list[int]:
    """Whole steps in proportion to the weights. Rounding the boundaries, not the parts, keeps the sum."""
    inner = [STEP * round(total * reached / sum(weights) / STEP) for reached in accumulate(weights[:-1])]
    return [end - start for start, end in pairwise([0, *(min(total, at) for at in inner), total])]
