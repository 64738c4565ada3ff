"""Sets new problems, and says why if they are not all that was asked for."""

from agents_lib.practice.problems import picking
from agents_lib.practice.problems.exercises import Exercises, Update, reported
from agents_lib.practice.problems.generating import generated
from agents_lib.practice.problems.presenting import set_before
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.sitting import Item, Sitting
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.state import Task
from agents_lib.understanding.intents import Practise
from core_lib.markup import escape

MAX_SET = 15


def set_problems(practice: Practice, task: Task) -> Update:
    turn, before = practice.turn(task), Sitting.recalled(task)
    wish = task.intent if isinstance(task.intent, Practise) else Practise()
    scope = _scope(turn, task, wish, before)
    last = turn.catalogue.problem(before.item) if before else None
    new, again = picking.ranked(turn, scope, wish, last)
    wanted = min(wish.count or 1, MAX_SET)
    items = [Item(problem=problem.id) for problem in new[:wanted]]
    if (wish.fresh or not items) and (made := generated(turn, scope, [*filter(None, [last]), *new, *again])):
        items = [made, *items][:wanted]
    elif wish.fresh and not turn.model and items:
        turn.say("I write new problems only when a language model is set. This is the course's own.")
    if not (items or again):
        turn.say(_nothing_on(turn, scope, wish))
        return reported(turn, before, answered=False)
    turn.say(_shortfall(scope, wish, len(items), last, new))
    items = items or [Item(problem=again[0].id)]

    sitting = Sitting(scope=scope, items=items)
    turn.progress.note_set(*(item.problem for item in items))
    cards = [
        set_before(turn, item, number if len(items) > 1 else None) for number, item in enumerate(items, 1)
    ]
    if turn.catalogue.has_faulty_bank:
        turn.say("*Part of the problem bank is faulty and left out. Tell your instructor.*")
    if len(items) > 1:
        turn.say("Answer in order, or number your answers, as in `2. B`.")
    return reported(turn, sitting, Exercises(cards=list(filter(None, cards))))


def _scope(turn: Turn, task: Task, wish: Practise, before: Sitting | None) -> Scope:
    # "Another one" stays with the last problem, unless the conversation has since turned elsewhere.
    if before and not (wish.subject or wish.sheet) and (not task.focus or task.focus.purpose == "practise"):
        return before.scope
    asked = Scope.asked_for(turn.catalogue.course, task.relevance if wish.subject or not wish.sheet else None)
    if asked or wish.sheet:
        return asked
    scope, why = picking.suggested_scope(turn)
    if why:
        turn.say(f"This is on **{escape(turn.catalogue.course.lectures[scope.lectures[0]])}**, {why}.")
    return scope


def _shortfall(scope: Scope, wish: Practise, found: int, last: Problem | None, new: list[Problem]) -> str:
    """Why the problems are not all that was asked for, if they are not."""
    subject = escape(scope.in_words())
    if not found:
        return f"You have seen every problem I have on {subject}, so here is the oldest again."
    if wish.count and found < wish.count:
        why = (
            "that is the most I set at once"
            if found == MAX_SET
            else "the course has no more that are new to you"
        )
        return f"I have {found} on {subject}, not {wish.count}: {why}."
    if wish.quick and new and new[0].origin in ("assignment", "exam"):
        return f"I have no short questions on {subject} that are new to you, so this is from a sheet."
    if wish.level and last and new and (new[0].difficulty - last.difficulty) * wish.level <= 0:
        return (
            f"I have nothing {'harder' if wish.level > 0 else 'easier'} on {subject}, so this is the nearest."
        )
    return ""


def _nothing_on(turn: Turn, scope: Scope, wish: Practise) -> str:
    if wish.sheet:
        return "I have no problems from that paper that are open to you. Ask for some on a topic instead."
    covered = dict.fromkeys(problem.topic for problem in turn.catalogue.offered(Scope(), (), ""))
    others = f" I have some on: {escape('; '.join(list(covered)[:5]))}." if covered else ""
    return f"The course has no problems to practise on {escape(scope.in_words())}.{others}"
