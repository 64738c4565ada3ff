"""The exerciser: sets problems, and helps with the one that is open. Answers go to the marker."""

from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents_lib.model import Model
from agents_lib.practice.problems import picking
from agents_lib.practice.problems.bank import Written
from agents_lib.practice.problems.exercises import Exercises, Update, reported
from agents_lib.practice.problems.flashcards.dealing import deal, move_card
from agents_lib.practice.problems.hints import hints_for, readings
from agents_lib.practice.problems.presenting import (
    GONE,
    no_solution,
    present_current,
    present_part,
    set_before,
    show_solution,
)
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.setting import set_problems
from agents_lib.practice.problems.sitting import NOTE, Item, Sitting
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.practice.progress import ProgressStore
from agents_lib.state import Report, Task, new_id
from agents_lib.understanding.intents import OpenProblem, Step
from core_lib.markup import escape
from rag_lib.library import Library

PASTED_CHARACTERS = 2000
NOTHING_OPEN = "No problem is open. Ask for one on a topic, name one from a sheet, or paste yours."
STEPS = {"next": "skip", "finish": "stop", "show": "repeat", "back": "repeat"}
BY_KIND = {"practise": "set_problems", "flashcards": "deal", "card_move": "move_card"}


class ExerciserReport(Report):
    exercises: Exercises = Exercises()


class ExerciserState(Task, ExerciserReport):
    pass


def build_exerciser(
    library: Library, model: Model | None, progress: ProgressStore
) -> CompiledStateGraph[Any, Any, Any, Any]:
    practice = Practice(library, model, progress)
    steps = [set_problems, take_up, hint, solution, skip, next_part, repeat, stop, deal, move_card]
    graph = StateGraph(ExerciserState, input_schema=Task, output_schema=ExerciserReport)
    for step in steps:
        graph.add_node(step.__name__, partial(step, practice))
        graph.add_edge(step.__name__, END)
    graph.add_conditional_edges(START, choose_step, [step.__name__ for step in steps])
    return graph.compile(checkpointer=False)


def choose_step(task: Task) -> str:
    if isinstance(task.intent, Step):
        return STEPS.get(task.intent.to, task.intent.to)
    return BY_KIND.get(task.intent.kind, "take_up")


def take_up(practice: Practice, task: Task) -> Update:
    """A problem that the student names or pastes. It gets what any other gets: hints first."""
    turn, wish, before = practice.turn(task), task.intent, Sitting.recalled(task)
    assert isinstance(wish, OpenProblem)
    as_step = Step(to="show" if wish.wants == "problem" else wish.wants, part=wish.part)
    if before and not wish.sheet and wish.number.isdigit() and len(before.items) > 1:
        as_step.question = int(wish.number)
        return _take(practice, task, as_step)
    found = _meant(turn, wish, before)
    if not wish.pasted and len(found) != 1:
        turn.say(_which_sheet(found))
        return reported(turn, before)
    if found and before and before.is_open and before.item.problem == found[0].id:
        return _take(practice, task, as_step)

    own = None if found else Written(question=wish.pasted[:PASTED_CHARACTERS])
    item = Item(problem=found[0].id if found else f"pasted:{new_id()}", written=own)
    problem = turn.catalogue.problem(item)
    assert problem is not None
    item.part = wish.part if wish.part in problem.parts else ""
    sitting = Sitting(scope=Scope(lectures=[problem.lecture] if problem.lecture else []), items=[item])
    exercises = Exercises()
    if found:
        turn.progress.note_set(problem.id)
        exercises.cards = list(filter(None, [set_before(turn, item)]))
    scheme = turn.catalogue.scheme(item)
    if wish.wants != "problem":
        why = (
            "The solution comes after your attempt."
            if scheme.solutions
            else no_solution(scheme) * bool(found)
        )
        turn.say(f"{why} I will not work it for you, but I can get you started.".strip())
        exercises.hint = _give_hint(turn, sitting)
    return reported(turn, sitting, exercises)


def _meant(turn: Turn, wish: OpenProblem, before: Sitting | None) -> list[Problem]:
    """With no sheet named, "problem 3" is on the sheet that is being worked through."""
    if wish.pasted:
        return [*filter(None, [picking.pasted(turn.catalogue, wish.pasted[:PASTED_CHARACTERS])])]
    sheet = before.item.problem.rpartition("#")[0] if before and not wish.sheet else None
    same_sheet = [
        each
        for each in turn.catalogue.sheet_problems.values()
        if each.id.rpartition("#")[0] == sheet and each.id.endswith((f"#{wish.number}", f".{wish.number}"))
    ]
    return same_sheet or picking.named(turn.catalogue, wish)


def _take(practice: Practice, task: Task, step: Step) -> Update:
    return {"hint": hint, "solution": solution, "show": repeat}[step.to](
        practice, task.model_copy(update={"intent": step})
    )


def hint(practice: Practice, task: Task) -> Update:
    turn, sitting = _addressed(practice, task)
    if not sitting:
        return reported(turn, None)
    if not sitting.is_open:  # To be puzzled by a problem that is over is to want its solution.
        return solution(practice, task)
    return reported(turn, sitting, Exercises(hint=_give_hint(turn, sitting)))


def solution(practice: Practice, task: Task) -> Update:
    turn, sitting = _addressed(practice, task)
    if not sitting:
        return reported(turn, None)
    item = sitting.item
    if sitting.just_closed is not None and not item.attempted and not _step(task).question:
        item = sitting.items[sitting.just_closed]
        turn.say(f"**Question {sitting.just_closed + 1}**")
    problem, scheme = turn.catalogue.problem(item), turn.catalogue.scheme(item)
    part = item.part if item.part in scheme.labels else sitting.open_part(scheme.labels)
    done = [each for each in item.settled if each in scheme.solutions]
    if not problem:
        turn.say(GONE)
    elif done and (item.closed or part not in item.attempted) and not item.part:
        show_solution(turn, scheme.solutions[done[-1]])
        _give_reading(turn, problem, done[-1])
        return reported(turn, sitting, Exercises(solution=scheme.solutions[done[-1]]))
    elif part not in scheme.solutions:
        turn.say(f"{no_solution(scheme)} I can give you hints and readings, and staff can check your work.")
    elif part not in item.attempted:
        turn.say("The solution comes after an attempt. Tell me what you get, or how you would begin.")
    else:
        show_solution(turn, scheme.solutions[part])
        _give_reading(turn, problem, part)
        if part in item.wrong and part not in item.settled:
            sitting.settle(part, scheme.labels)
            sitting.move_on()
        elif part not in item.settled:
            sitting.comparing = part
        return reported(turn, sitting, Exercises(solution=scheme.solutions[part]))
    return reported(turn, sitting if problem else None)


def skip(practice: Practice, task: Task) -> Update:
    turn, sitting = practice.turn(task), Sitting.recalled(task)
    if sitting:
        sitting.item.closed, sitting.comparing, sitting.just_closed = True, None, None
    if not (sitting and sitting.is_open):
        return set_problems(practice, task)
    sitting.move_on()
    return reported(turn, sitting, Exercises(cards=list(filter(None, [present_current(turn, sitting)]))))


def next_part(practice: Practice, task: Task) -> Update:
    turn, sitting = practice.turn(task), Sitting.recalled(task)
    problem = sitting and turn.catalogue.problem(sitting.item)
    if not (sitting and problem and problem.parts):
        return skip(practice, task)
    parts = list(problem.parts)
    now = (
        sitting.comparing
        or sitting.item.part
        or sitting.open_part(turn.catalogue.scheme(sitting.item).labels)
        or parts[0]
    )
    following = _step(task).part or next(iter(parts[parts.index(now) + 1 :] if now in parts else []), "")
    if not following:
        sitting.comparing = None
        turn.say(f"Part ({now}) is the last. Say **skip** for another problem.")
        return reported(turn, sitting)
    return _take(practice, task, Step(to="show", part=following))


def repeat(practice: Practice, task: Task) -> Update:
    step, sitting = _step(task), Sitting.recalled(task)
    if step.question and step.question > 0 and (not sitting or len(sitting.items) == 1 < step.question):
        named = OpenProblem(number=str(step.question), part=step.part)
        return take_up(practice, task.model_copy(update={"intent": named}))
    turn, sitting = _addressed(practice, task)
    if not sitting:
        return reported(turn, None)
    if step.to == "back" and not (step.question or step.part):
        sitting.turn_to(max(1, sitting.current))
    sitting.item.closed &= bool(sitting.item.settled)  # One that was only skipped is open again.
    problem = turn.catalogue.problem(sitting.item)
    if problem and step.part in problem.parts:
        return reported(turn, sitting, Exercises(excerpt=present_part(turn, sitting.item, step.part)))
    return reported(turn, sitting, Exercises(cards=list(filter(None, [present_current(turn, sitting)]))))


def stop(practice: Practice, task: Task) -> Update:
    turn = practice.turn(task)
    turn.say("We will stop there. Ask **what should I revise?** to see how you stand.")
    return reported(turn, None) | {"notes": {NOTE: None}}


def _step(task: Task) -> Step:
    assert isinstance(task.intent, Step)
    return task.intent


def _addressed(practice: Practice, task: Task) -> tuple[Turn, Sitting | None]:
    """The sitting, turned to the question and the part that the step names."""
    turn, sitting, step = practice.turn(task), Sitting.recalled(task), _step(task)
    if not sitting:
        turn.say(NOTHING_OPEN)
        return turn, None
    if not sitting.turn_to(step.question) and len(sitting.items) > 1:
        turn.say(f"This set has {len(sitting.items)} questions.")
    problem = turn.catalogue.problem(sitting.item)
    if problem and step.part in problem.parts:
        sitting.turn_to(None, step.part)
    elif problem and step.part:
        turn.say(f"I see no part ({escape(step.part)}) in this problem.")
    if step.to != "solution":
        sitting.just_closed = None
    return turn, sitting


def _give_reading(turn: Turn, problem: Problem, part: str) -> None:
    if reading := next(readings(turn.catalogue, problem, part), None):
        turn.say(reading.text)
        turn.citations += filter(None, [reading.reading])


def _give_hint(turn: Turn, sitting: Sitting) -> int | None:
    item = sitting.item
    if (problem := turn.catalogue.problem(item)) is None:
        turn.say(GONE)
        return None
    scheme = turn.catalogue.scheme(item)
    part = item.part = item.part or sitting.open_part(scheme.labels)
    steps = hints_for(turn.catalogue, problem, scheme, part)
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
    turn.say(
        f"**Hint {item.hints} of {len(steps)}{f', on part ({part})' * bool(part)}.** {step.text}",
    )
    return item.hints


def _which_sheet(found: list[Problem]) -> str:
    if found:
        return f"Several sheets have a problem with that number. Name one, as in: {escape(found[0].title)}."
    return "No sheet that is open to you has that problem. Check the numbers, or paste the problem."
