"""The exerciser: sets problems, and helps with the one that is open. Answers go to the marker."""

import re
from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents_lib.model import Model
from agents_lib.patterns import any_of
from agents_lib.practice.problems import picking
from agents_lib.practice.problems.bank import Written
from agents_lib.practice.problems.hints import hints_for, nudge
from agents_lib.practice.problems.outcome import Exercises, Update, reported
from agents_lib.practice.problems.presenting import (
    GONE,
    no_solution,
    present,
    present_current,
    show_solution,
)
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.scope import Scope
from agents_lib.practice.problems.setting import set_problems
from agents_lib.practice.problems.sitting import NOTE, Item, Sitting
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.practice.problems.wishes import COMMAND_WORDS, Wish, read_wish
from agents_lib.practice.progress import ProgressStore
from agents_lib.routing.cues import cues_in
from agents_lib.routing.wording import is_continuation
from agents_lib.state import Report, Task, new_id
from core_lib.markup import escape
from rag_lib.library import Library

PASTED_CHARACTERS = 2000
NOTHING_OPEN = "No problem is open. Ask for one on a topic, name one from a sheet, or paste yours."
_SETS_A_TASK = any_of(
    r"(^|[.:?] )(solve|find|compute|calculate|determine|evaluate|prove|show that|derive|sketch|consider"
    r"|suppose) (?!me |us |some |an? (\w+ )?(problem|question|exercise))"
)


class ExerciserReport(Report):
    exercises: Exercises = Exercises()


class ExerciserState(Task, ExerciserReport):
    pass


def build_exerciser(
    library: Library, model: Model | None, progress: ProgressStore
) -> CompiledStateGraph[Any, Any, Any, Any]:
    practice = Practice(library, model, progress)
    steps = [set_problems, take_up, hint, solution, skip, repeat, stop]
    graph = StateGraph(ExerciserState, input_schema=Task, output_schema=ExerciserReport)
    for step in steps:
        graph.add_node(step.__name__, partial(step, practice))
        graph.add_edge(step.__name__, END)
    graph.add_conditional_edges(START, partial(choose_step, practice), [step.__name__ for step in steps])
    return graph.compile(checkpointer=False)


def choose_step(practice: Practice, task: Task) -> str:
    text, sitting = task.request.text, Sitting.recalled(task)
    wish = read_wish(text)
    on_a_sheet = wish.names_a_sheet_problem or (wish.number and not (sitting and wish.action != "new"))
    own_problem = (
        len(text.split()) > COMMAND_WORDS // 2 and _SETS_A_TASK.search(text) and wish.action == "new"
    )
    if on_a_sheet or own_problem or picking.pasted(practice.turn(task).catalogue, text):
        return "take_up"
    if sitting and sitting.is_open and wish.action == "new" and not _asks_for_new(task, wish):
        return "repeat"
    return "set_problems" if wish.action == "new" or (wish.action == "skip" and not sitting) else wish.action


def _asks_for_new(task: Task, wish: Wish) -> bool:
    """New problems replace those that are open, so a remark that was not understood must not bring them."""
    text, about = task.request.text, task.relevance
    names_a_subject = about and not about.follow_up and (about.topic or about.named_lectures)
    in_so_many_words = {"practise", "examine me", "problem", "level", "exam"} & set(cues_in(text))
    # "Let's start", after a plan on another topic, does not mean the problem that was left open.
    sitting = Sitting.recalled(task)
    starts_afresh = sitting and task.topic != sitting.topic_then and re.search(r"\b(start|begin)\b", text)
    return bool(
        names_a_subject
        or in_so_many_words
        or starts_afresh
        or wish.follows_up
        or wish.fresh
        or is_continuation(text)
    )


def take_up(practice: Practice, task: Task) -> Update:
    """A problem that the student names or pastes. It gets what any other gets: hints first."""
    turn, text, before = practice.turn(task), task.request.text, Sitting.recalled(task)
    wish, copied = read_wish(text), picking.pasted(turn.catalogue, text)
    by_number = not copied and wish.number and len(text.split()) <= COMMAND_WORDS
    found = picking.named(turn.catalogue, wish) if by_number else [*filter(None, [copied])]
    if by_number and len(found) != 1:
        turn.say(_which_sheet(found))
        return reported(turn, before)
    if found and before and before.item.problem == found[0].id and wish.action in ("hint", "solution"):
        return (hint if wish.action == "hint" else solution)(practice, task)

    own = Item(problem=f"pasted:{new_id()}", written=Written(question=text[:PASTED_CHARACTERS]))
    item = Item(problem=found[0].id) if found else own
    problem = turn.catalogue.problem(item)
    assert problem is not None
    sitting = Sitting(
        scope=Scope(lectures=[problem.lecture] if problem.lecture else []),
        items=[item],
        topic_then=task.topic,
    )
    exercises = Exercises()
    if found:
        turn.progress.note_set(problem.id)
        exercises.cards = list(filter(None, [present(turn, item)]))
    scheme = turn.catalogue.scheme(item)
    if not by_number or wish.action != "new" or re.search(r"\b(help|solve|how)\b", text, re.IGNORECASE):
        why = (
            "The solution comes after your attempt."
            if scheme.solutions
            else no_solution(scheme) * bool(found)
        )
        turn.say(f"{why} I will not work it for you, but I can get you started.".strip())
        exercises.hint = _give_hint(turn, sitting)
    return reported(turn, sitting, exercises)


def hint(practice: Practice, task: Task) -> Update:
    turn, sitting = practice.turn(task), _addressed(task)
    if not (sitting and sitting.is_open):
        turn.say(NOTHING_OPEN)
        return reported(turn, None)
    return reported(turn, sitting, Exercises(hint=_give_hint(turn, sitting)))


def solution(practice: Practice, task: Task) -> Update:
    turn, sitting = practice.turn(task), _addressed(task)
    if not (sitting and turn.catalogue.problem(sitting.item)):
        turn.say(GONE if sitting else NOTHING_OPEN)
        return reported(turn, None)
    item, scheme = sitting.item, turn.catalogue.scheme(sitting.item)
    part = sitting.open_part(scheme.labels)
    if part not in scheme.solutions:
        turn.say(f"{no_solution(scheme)} I can give you hints and readings, and staff can check your work.")
    elif part not in item.attempted:
        turn.say("The solution comes after an attempt. Tell me what you get, or how you would begin.")
    else:
        show_solution(turn, scheme.solutions[part])
        if part in item.wrong:
            sitting.settle(part, scheme.labels)
            sitting.move_on()
        elif part not in item.settled:
            sitting.comparing = part
        return reported(turn, sitting, Exercises(solution=scheme.solutions[part]))
    return reported(turn, sitting)


def skip(practice: Practice, task: Task) -> Update:
    turn, sitting = practice.turn(task), Sitting.recalled(task)
    assert sitting is not None, "With nothing to skip, `choose_step` sets a problem."
    if re.search(r"\bpart\b", task.request.text) and turn.catalogue.problem(sitting.item):
        labels = turn.catalogue.scheme(sitting.item).labels
        sitting.settle(sitting.open_part(labels), labels)
    else:
        sitting.item.closed, sitting.comparing = True, None
    if not sitting.is_open:
        return set_problems(practice, task)
    sitting.move_on()
    return reported(turn, sitting, Exercises(cards=list(filter(None, [present_current(turn, sitting)]))))


def repeat(practice: Practice, task: Task) -> Update:
    turn, sitting = practice.turn(task), _addressed(task)
    if not sitting:
        turn.say(NOTHING_OPEN)
        return reported(turn, None)
    return reported(turn, sitting, Exercises(cards=list(filter(None, [present_current(turn, sitting)]))))


def stop(practice: Practice, task: Task) -> Update:
    turn = practice.turn(task)
    turn.say("We will stop there. Ask **what should I revise?** to see how you stand.")
    return reported(turn, None) | {"notes": {NOTE: None}}


def _addressed(task: Task) -> Sitting | None:
    """The sitting, turned to the question that "a hint for question 3" names."""
    sitting, number = Sitting.recalled(task), read_wish(task.request.text).number or ""
    if (
        sitting
        and number.isdigit()
        and 0 < int(number) <= len(sitting.items)
        and int(number) != sitting.current + 1
    ):
        sitting.current, sitting.comparing = int(number) - 1, None
    return sitting


def _give_hint(turn: Turn, sitting: Sitting) -> int | None:
    item = sitting.item
    if (problem := turn.catalogue.problem(item)) is None:
        turn.say(GONE)
        return None
    scheme = turn.catalogue.scheme(item)
    steps = hints_for(turn.catalogue, problem, scheme, sitting.open_part(scheme.labels))
    sitting.comparing = None
    if item.hints >= len(steps):
        after = (
            "and then I can show you the solution"
            if scheme.solutions
            else "or ask me to pass your question to staff"
        )
        turn.say(f"I have no more hints. Give it your best try, {after}.")
        return None
    step = steps[item.hints]
    item.hints += 1
    turn.citations += filter(None, [step.reading])
    turn.say(f"**Hint {item.hints} of {len(steps)}.** {step.text}", nudge(turn, problem, step))
    return item.hints


def _which_sheet(found: list[Problem]) -> str:
    if found:
        return f"Several sheets have a problem with that number. Name one, as in: {escape(found[0].title)}."
    return "No sheet that is open to you has that problem. Check the numbers, or paste the problem."
