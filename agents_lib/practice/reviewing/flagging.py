"""A student's word to the instructor that a question is at fault."""

from agents_lib.practice.exams import exam as exams
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.problem import Problem
from agents_lib.state import Finding, Task
from agents_lib.understanding.intents import Flag
from core_lib.errors import NotFoundError
from core_lib.identity import Caller
from core_lib.markup import escape
from rag_lib.library import Library

NOT_THE_COURSES = "Only a question that the course has open to you can be flagged. Ask staff about any other."
WHICH_FLAG = "To come back to it, say `skip`. If the question is at fault, say why: `flag: ...`."


def raise_flag(library: Library, course: str | None, caller: Caller, flag: Flag) -> Problem:
    catalogue = catalogue_of(library, course)
    if not (posed := catalogue.posed(flag.problem)):
        raise NotFoundError(NOT_THE_COURSES)
    catalogue.review.flag(posed.problem.item, caller.key, flag.reason.strip())
    return posed.problem


def flag_in_chat(library: Library, task: Task) -> Finding:
    assert isinstance(task.intent, Flag)
    exam = task.memory.get(exams.NOTE)
    if exam and not (exam["handed_in"] or task.intent.reason or task.pressed):
        return Finding(route="escalate", text=WHICH_FLAG)
    try:
        problem = raise_flag(library, task.course, task.caller, task.intent)
    except NotFoundError:
        return Finding(route="escalate", text=NOT_THE_COURSES)
    opening = escape(" ".join(problem.wording.split()[:10]))
    why = "" if task.intent.reason else " To say why, write `flag: ...`."
    return Finding(
        route="escalate", text=f"I have flagged “{opening}…” for your instructor, without your name.{why}"
    )
