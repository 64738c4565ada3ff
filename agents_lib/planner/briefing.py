"""From a request, or a change to the last one, to the brief that a plan is drawn up from."""

import re

from agents_lib.course_info.syllabus import look_up
from agents_lib.planner.agenda import LEAST_A_LECTURE, STEP, length_of
from agents_lib.planner.plan import Brief, Unit
from agents_lib.planner.scope import lecture_units, units_for, whole_course
from agents_lib.planner.wishes import change_of_length, length_in
from agents_lib.practice.progress import TopicMastery
from agents_lib.state import Relevance
from core_lib.errors import UserError
from rag_lib.course import Course
from rag_lib.self_query import parse

MAX_MINUTES = 100 * 60
MOST_WEAK = 3
WIDE = re.compile(
    r"\b(exams?|mid-?term|finals?|test|everything|whole|all|course|weak\w*|revision)\b", re.IGNORECASE
)
_ADD = re.compile(r"\b(add|include|also|too|as well)\b", re.IGNORECASE)
_REMOVE = re.compile(
    r"\b(drop|remove|skip|without|except|(leave|take|cut) out|rid of|already (know|did|covered)|not)\b",
    re.IGNORECASE,
)
_STRESS = re.compile(r"\b(?:(more)|less)(?: time)? (?:on|for)\b", re.IGNORECASE)
_WITHOUT = r"\b(?:no|drop|remove|skip|without|less|out|rid of)(?: the| any)? "
_OPTIONS: dict[str, dict[str, object]] = {
    _WITHOUT + "breaks?": {"breaks": False},
    r"\b(?:add|with)(?: a| some)? breaks?": {"breaks": True},
    _WITHOUT + "(?:practi[cs]e|exercises|problems)": {"practice": "none"},
    r"\bmore (?:time (?:for|on) )?(?:practi[cs]e|exercises|problems)": {"practice": "more"},
}


def new_brief(course: Course, text: str, relevance: Relevance, mastery: list[TopicMastery]) -> Brief:
    if units := units_for(course, relevance):
        topic = relevance.topic or _named_after(units)
    elif relevance.topic or relevance.named_lectures:
        raise UserError("I have no lecture notes on that to plan from. Name another topic or lecture.")
    else:
        topic, units = _open_scope(course, text, mastery)
    if not units:
        raise UserError("This course has no lecture notes to plan from yet. Ask its staff to add them.")
    return _with_options(Brief(topic=topic, units=_marked(units, mastery)), text)


def changed(
    course: Course, brief: Brief, text: str, relevance: Relevance, mastery: list[TopicMastery]
) -> Brief:
    named = _marked(units_for(course, relevance), mastery)
    others = [
        unit for unit in brief.units if (unit.lecture, unit.path) not in {(u.lecture, u.path) for u in named}
    ]
    if named and (stress := _STRESS.search(text)):
        first, last = (named, others) if stress[1] else (others, named)
        units = [unit.model_copy(update={"stressed": unit in first}) for unit in first + last]
        # A subject is also touched on in other lectures, which are not to be brought in for it.
        planned = {(unit.lecture, unit.path) for unit in brief.units}
        kept = [unit for unit in units if (unit.lecture, unit.path) in planned]
        added = units[:1] if stress[1] and not any(unit.stressed for unit in kept) else []
        topic = _named_after(added + kept) if added else brief.topic
        brief = brief.model_copy(update={"units": added + kept, "topic": topic})
    elif named and _REMOVE.search(text) and not re.search(r"\b(only|just|instead)\b", text, re.IGNORECASE):
        if not others:
            raise UserError("That would leave the plan empty. Say what it should cover, or say no.")
        topic = _named_after(others) if brief.topic == _named_after(brief.units) else brief.topic
        brief = brief.model_copy(update={"units": others, "topic": topic})
    elif named and _ADD.search(text):
        brief = brief.model_copy(update={"units": others + named, "topic": _named_after(others + named)})
    elif named:
        brief = brief.model_copy(update={"units": named, "topic": relevance.topic or _named_after(named)})
    if change := change_of_length(text):
        return _lasting(_with_cues(brief, text), length_of(brief) + change)
    for cue, factor in (
        (r"shorter|too long|quicker", 2 / 3),
        (r"longer|too short|more time(?! for| on)", 3 / 2),
    ):
        if re.search(cue, text, re.IGNORECASE):
            minutes = max(LEAST_A_LECTURE, STEP * round(length_of(brief) * factor / STEP))
            brief = brief.model_copy(update={"minutes": min(minutes, MAX_MINUTES)})
    return _with_options(brief, text)


def _with_cues(brief: Brief, text: str) -> Brief:
    for cue, option in _OPTIONS.items():
        if re.search(cue, text, re.IGNORECASE):
            brief = brief.model_copy(update=option)
    return brief


def _with_options(brief: Brief, text: str) -> Brief:
    brief = _with_cues(brief, text)
    if not (length := length_in(text)):
        return brief
    return _lasting(brief, length.minutes * (len(brief.units) if length.for_each_lecture else 1))


def _lasting(brief: Brief, minutes: int) -> Brief:
    if not LEAST_A_LECTURE <= minutes <= MAX_MINUTES:
        raise UserError(
            f"I can plan from {LEAST_A_LECTURE} minutes to {MAX_MINUTES // 60} hours. Name such a length."
        )
    return brief.model_copy(update={"minutes": minutes})


def _open_scope(course: Course, text: str, mastery: list[TopicMastery]) -> tuple[str, list[Unit]]:
    """With no subject named: what the syllabus says the exam covers, the weak topics, or everything."""
    if re.search(r"mid-?term", text, re.IGNORECASE):
        for passage in look_up(course, "Which lectures does the midterm cover?"):
            covered = re.search(r"(?:cover|includ)\w* (.*)", passage.citation.quote)
            if (
                covered
                and (files := course.documents("lecture", where := parse(covered[1]).filter))
                and where
            ):
                return "the midterm", lecture_units(
                    course, sorted({n for file in files for n in file.lectures})
                )
    weak = lecture_units(course, [each.lecture for each in mastery if each.needs_revision and each.lecture])
    if weak and not re.search(r"exam|final|everything|whole|\ball\b", text, re.IGNORECASE):
        return "your weakest topics", weak[:MOST_WEAK]
    return "the whole course", whole_course(course)


def _marked(units: list[Unit], mastery: list[TopicMastery]) -> list[Unit]:
    """Weak lectures first, so that they are the last to be cut. Those already secure come last."""
    needs = {each.lecture or each.topic: each.needs_revision for each in reversed(mastery)}
    marked = [
        unit.model_copy(update={"weak": needs.get(unit.lecture or unit.title, False)}) for unit in units
    ]
    return sorted(marked, key=lambda unit: (not unit.weak, (unit.lecture or unit.title) in needs))


def _named_after(units: list[Unit]) -> str:
    titles = list(dict.fromkeys(unit.title for unit in sorted(units, key=lambda unit: unit.lecture or 0)))
    return "; ".join(titles) if len(titles) <= 3 else f"{titles[0]} to {titles[-1]}"
