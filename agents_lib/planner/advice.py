"""What to revise next, from the student's attempts and the date of their exam."""

from datetime import date

from agents_lib.practice.progress import TopicMastery
from core_lib.markup import escape

MOST_ROWS = 10


def countdown(exam: date | None, today: date) -> str:
    if not exam:
        return ""
    days = (exam - today).days
    when = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
    return f"Your exam is {when}, on {exam:%A} {exam.day} {exam:%B %Y}."


def advice(topics: list[TopicMastery], untried: list[str], today: date, current: str) -> str:
    """`topics` come most urgent first. `untried` are the lectures with no attempt yet."""
    if not topics:
        first = current or next(iter(untried), "")
        start = f"Start with “quiz me on {escape(first)}”" if first else "Say “quiz me”"
        return (
            "None of your answers has been marked yet, so I cannot tell where you are weak. "
            f"{start}, take a mock exam to find out fast, or ask for a study plan."
        )
    if topics[0].needs_revision:
        first = escape(topics[0].topic)
        lead = f"Revise **{first}** first. Say “quiz me on {first}”, or “plan my revision”."
    else:
        lead = "Nothing that you have practised is due for review."
    rows = [
        f"| {escape(each.topic)} | {each.right} of {each.attempts} | "
        f"{each.mastery:.0%} | {_review(each, today)} |"
        for each in topics[:MOST_ROWS]
    ]
    table = "\n".join(["| Topic | Right | Mastery | Review |", "|---|--:|--:|---|", *rows])
    more = f" and {len(untried) - 4} more" if len(untried) > 4 else ""
    rest = [f"Not practised yet: {escape('; '.join(untried[:4]))}{more}."] if untried else []
    return "\n\n".join([lead, table, *rest])


def _review(topic: TopicMastery, today: date) -> str:
    day = topic.review_on.date()
    return "now" if topic.needs_revision or day <= today else f"{day.day} {day:%b}"
