"""What a new plan covers."""

from agents_lib.course_info.exams import covered_by
from agents_lib.planner.plan import Brief, Unit
from agents_lib.planner.units import lecture_units, units_for, whole_course
from agents_lib.practice.progress import TopicMastery
from agents_lib.state import Relevance
from agents_lib.understanding.intents import Covers
from core_lib.errors import UserError
from rag_lib.course import Course

MOST_WEAK = 3


def new_brief(course: Course, covers: Covers, relevance: Relevance, mastery: list[TopicMastery]) -> Brief:
    if units := units_for(course, relevance):
        topic = relevance.topic or named_after(units)
    elif relevance.topic or relevance.named_lectures:
        raise UserError("I have no lecture notes on that to plan from. Name another topic or lecture.")
    else:
        topic, units = _open_scope(course, covers, mastery)
    if not units:
        raise UserError("This course has no lecture notes to plan from yet. Ask its staff to add them.")
    return Brief(topic=topic, units=by_need(units, mastery))


def _open_scope(course: Course, covers: Covers, mastery: list[TopicMastery]) -> tuple[str, list[Unit]]:
    """With no subject named: what the syllabus says the exam covers, the weak topics, or everything."""
    if covers == "midterm" and (covered := covered_by(course, "midterm")):
        return "the midterm", lecture_units(course, covered)
    weak = lecture_units(course, [each.lecture for each in mastery if each.needs_revision and each.lecture])
    if weak and covers != "course":
        return "your weakest topics", weak[:MOST_WEAK]
    return "the whole course", whole_course(course)


def by_need(units: list[Unit], mastery: list[TopicMastery]) -> list[Unit]:
    """Weak lectures first, so that they are the last to be cut. Those already secure come last."""
    needs = {each.lecture or each.topic: each.needs_revision for each in reversed(mastery)}
    marked = [
        unit.model_copy(update={"weak": needs.get(unit.lecture or unit.title, False)}) for unit in units
    ]
    return sorted(marked, key=lambda unit: (not unit.weak, (unit.lecture or unit.title) in needs))


def named_after(units: list[Unit]) -> str:
    titles = list(dict.fromkeys(unit.title for unit in sorted(units, key=lambda unit: unit.lecture or 0)))
    return "; ".join(titles) if len(titles) <= 3 else f"{titles[0]} to {titles[-1]}"
