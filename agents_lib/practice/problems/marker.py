"""The marker: it reads an answer, or the student's own verdict where it could give none."""

import re
from functools import partial
from hashlib import sha256
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel, Field

from agents_lib.model import Model
from agents_lib.practice.marking import Verdict
from agents_lib.practice.marking.working import check_working
from agents_lib.practice.problems import picking
from agents_lib.practice.problems.advising import Advice, advise
from agents_lib.practice.problems.checking import account_of
from agents_lib.practice.problems.hints import readings
from agents_lib.practice.problems.judging import attempt, by_line, judge, labelled
from agents_lib.practice.problems.presenting import (
    GONE,
    Card,
    focus_on,
    invite,
    no_solution,
    present_current,
    present_part,
    show_solution,
)
from agents_lib.practice.problems.problem import Excerpt, Problem, Scheme, Solution
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.sitting import Item, Sitting
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.practice.progress import Attempt, ProgressStore
from agents_lib.state import Report, Task
from agents_lib.understanding.intents import Answer, CheckWorking, Given, OwnVerdict
from rag_lib.library import Library

Update = dict[str, Any]

NOTHING_OPEN = (
    "No problem is open, so I have no key to mark that by. Ask me for a problem, or say which one "
    "it answers, as in “problem 2 of assignment 1: 42”."
)
WITHOUT_A_MARK = (
    "Say **hint** for more to check it against, **ask staff to check my answer**, or **skip** to go on."
)
_HEADLINES = {"correct": "Correct.", "incorrect": "Not yet.", "unsure": "I am unsure."}


class Marked(BaseModel):
    problem: str
    part: str
    answer: str = ""
    verdict: Verdict
    why: str


class Marks(BaseModel):
    marked: list[Marked] = []
    solutions: list[Solution] = []
    cards: list[Card] = []
    part: str = Field(default="", description="The one that the next answer would be to.")
    excerpt: Excerpt | None = Field(default=None, description="That part, if it has just come up.")
    asks_own_verdict: bool = False
    cannot_mark: bool = False  # There is neither a key nor a solution to compare with.


class MarkerReport(Report):
    marks: Marks = Marks()


class MarkerState(Task, MarkerReport):
    pass


def build_marker(
    library: Library, model: Model | None, progress: ProgressStore
) -> CompiledStateGraph[Any, Any, Any, Any]:
    practice = Practice(library, model, progress)
    graph = StateGraph(MarkerState, input_schema=Task, output_schema=MarkerReport)
    graph.add_node("mark", partial(mark_answers, practice))
    graph.add_node("take_own_verdict", partial(take_own_verdict, practice))
    graph.add_node("check_working", partial(check_steps, practice))
    steps = ["mark", "take_own_verdict", "check_working"]
    graph.add_conditional_edges(START, choose_step, steps)
    for step in steps:
        graph.add_edge(step, END)
    return graph.compile(checkpointer=False)


def choose_step(task: Task) -> str:
    if isinstance(task.intent, CheckWorking):
        return "check_working"
    sitting = Sitting.recalled(task)
    compares = sitting and sitting.comparing is not None
    return "take_own_verdict" if compares and isinstance(task.intent, OwnVerdict) else "mark"


def mark_answers(practice: Practice, task: Task) -> Update:
    turn, marks = practice.turn(task), Marks()
    given = task.intent if isinstance(task.intent, Answer) else Answer()
    sitting = _sitting_for(turn, task, given)
    if not (sitting and sitting.is_open):
        turn.say(NOTHING_OPEN)
        return {"finding": turn.finding("mark", marks), "marks": marks}
    if not given.answers:
        _say_what_can_be_checked(turn, sitting, marks)
    attempts = [made for answer in given.answers for made in _mark_given(turn, sitting, answer, marks)]
    turn.progress.record(*attempts)
    return _report(turn, sitting, marks)


def _mark_given(turn: Turn, sitting: Sitting, given: Given, marks: Marks) -> list[Attempt]:
    if not sitting.turn_to(given.question):
        turn.say(f"There is no question {given.question} in this set.")
    elif (problem := turn.catalogue.problem(sitting.item)) is None:
        turn.say(GONE)
        sitting.item.closed, sitting.comparing = True, None
    elif sitting.comparing is not None and not marks.marked:
        turn.say("This one is now yours to judge. To leave it, say **skip**.")
    else:
        scheme = turn.catalogue.scheme(sitting.item)
        return [
            made
            for part, answer in (labelled(each, problem, scheme) for each in by_line(given, scheme))
            for made in _mark_part(
                turn, sitting, problem, scheme, part or sitting.open_part(scheme.labels), answer, marks
            )
        ]
    return []


def check_steps(practice: Practice, task: Task) -> Update:
    """It uses no key and counts as no attempt, so an open problem stays as it was."""
    assert isinstance(task.intent, CheckWorking)
    turn, sitting, marks = practice.turn(task), Sitting.recalled(task), Marks()
    checked = check_working(task.intent.working)
    turn.say(*account_of(checked))
    is_open = bool(sitting and sitting.is_open and turn.catalogue.problem(sitting.item))
    if sitting and is_open:
        marks.part = invite(turn, sitting)
        marks.asks_own_verdict = sitting.comparing is not None
    finding = turn.finding("mark", marks, awaits="mark" if is_open else None, verdict=checked.verdict)
    return {"finding": finding, "marks": marks}


def take_own_verdict(practice: Practice, task: Task) -> Update:
    turn, sitting = practice.turn(task), Sitting.recalled(task)
    assert sitting and sitting.comparing is not None and isinstance(task.intent, OwnVerdict)
    score, marks = task.intent.score, Marks()
    if problem := turn.catalogue.problem(sitting.item):
        occasion = _occasion(sitting, sitting.comparing)
        turn.progress.record(attempt(turn, occasion, problem, score, sitting.item.hints, self_marked=True))
        scheme, waiting = turn.catalogue.scheme(sitting.item), sitting.item.waiting
        sitting.settle(sitting.comparing, scheme.labels)
        turn.say("Noted." if score == 1 else "Noted. I will bring this topic up again when you revise.")
        sitting.item.waiting = {}
        for part, answer in waiting.items():
            turn.progress.record(*_mark_part(turn, sitting, problem, scheme, part, answer, marks))
    else:
        turn.say(GONE)
        sitting.item.closed, sitting.comparing = True, None
    return _report(turn, sitting, marks)


def _sitting_for(turn: Turn, task: Task, given: Answer) -> Sitting | None:
    """The open sitting or, if the answer names a sheet's problem, one for that."""
    sitting = Sitting.recalled(task)
    if not given.to:
        return sitting
    if len(found := picking.named(turn.catalogue, given.to)) != 1:
        return None
    if not (sitting and sitting.item.problem == found[0].id):
        scope = Scope(lectures=[found[0].lecture] if found[0].lecture else [])
        # The same if this turn is retried, so that its attempt is not counted twice.
        occasion = sha256(f"{task.thread_id}{task.history}{found[0].id}".encode()).hexdigest()[:32]
        sitting = Sitting(id=occasion, scope=scope, items=[Item(problem=found[0].id)])
    sitting.turn_to(None, given.to.part)
    return sitting


def _mark_part(
    turn: Turn, sitting: Sitting, problem: Problem, scheme: Scheme, part: str, answer: str, marks: Marks
) -> list[Attempt]:
    item = sitting.item
    where = f"{sitting.current + 1}. " * (len(sitting.items) > 1) + f"({part}) " * bool(part)
    if part in item.settled:
        turn.say(f"**{where}Already done.**")
        return []
    if sitting.comparing is not None:  # One solution is on show at a time.
        item.waiting |= {part: answer} if part != sitting.comparing else {}
        return []
    item.waiting.pop(part, None)
    result = judge(problem, scheme, part, answer)
    marks.marked.append(
        Marked(problem=problem.id, part=part, answer=answer, verdict=result.verdict, why=result.why)
    )
    item.attempted = sorted({*item.attempted, part})
    advised = advise(turn, problem, scheme, part, answer) if result.verdict == "unsure" else None
    if advised and advised.score is not None:
        return [_take_models_mark(turn, sitting, problem, scheme, part, advised, marks)]
    if result.verdict == "unsure" and (advised or part not in scheme.keys or problem.origin == "generated"):
        if solution := scheme.solutions.get(part):
            _let_compare(turn, solution, where, advised, marks)
            sitting.comparing = part
        else:
            _leave_unmarked(turn, problem, scheme, part, where, hinted=item.hints > 0 or marks.cannot_mark)
            marks.cannot_mark = True
            _check_its_working(turn, marks.marked[-1])
        return []
    advice = " Say **solution** to compare with it." * (part in scheme.solutions and not result.is_correct)
    advice += " If the key is at fault, say **flag**." * (result.is_incorrect and part in item.wrong)
    turn.say(f"**{where}{_HEADLINES[result.verdict]}** {result.why}{advice}")
    if result.verdict == "unsure":
        return []
    helps = item.hints + item.wrong.get(part, 0)  # Knowing that an answer is wrong is a hint too.
    made = attempt(turn, _occasion(sitting, part), problem, float(result.is_correct), helps)
    if result.is_incorrect:
        item.wrong[part] = item.wrong.get(part, 0) + 1
    else:
        sitting.settle(part, scheme.labels)
        if solution := scheme.solutions.get(part):
            show_solution(turn, solution)
            marks.solutions.append(solution)
    return [made]


def _check_its_working(turn: Turn, marked: Marked) -> None:
    """With no key, a step that does not follow can still be found. Sound steps prove no answer right."""
    if marked.answer.count("=") < 2 and re.search(r"[^\W\d]", marked.answer):
        return  # One equation in some unknown is how a solution starts, and no step.
    checked = check_working(marked.answer)
    if wrong := checked.marked("incorrect"):
        marked.verdict, marked.why = "incorrect", "A step of its working does not follow."
    if wrong or checked.marked("correct"):
        turn.say(*account_of(checked))


def _take_models_mark(
    turn: Turn, sitting: Sitting, problem: Problem, scheme: Scheme, part: str, advice: Advice, marks: Marks
) -> Attempt:
    assert advice.score is not None
    made = attempt(turn, _occasion(sitting, part), problem, advice.score, sitting.item.hints)
    marks.marked[-1].verdict = "correct" if advice.score == 1 else "incorrect"
    marks.marked[-1].why = "A language model compared it with the solution."
    turn.say(advice.markdown)
    show_solution(turn, scheme.solutions[part])
    marks.solutions.append(scheme.solutions[part])
    sitting.settle(part, scheme.labels)
    return made


def _let_compare(turn: Turn, solution: Solution, where: str, advice: Advice | None, marks: Marks) -> None:
    turn.say(f"**{where}Compare yours with the solution**, as I have no key for it that I can rely on.")
    show_solution(turn, solution)
    turn.say(advice.markdown if advice else "")
    marks.solutions.append(solution)


def _leave_unmarked(
    turn: Turn, problem: Problem, scheme: Scheme, part: str, where: str, hinted: bool
) -> None:
    """The reading is also the first hint, so it is not given twice."""
    turn.say(
        f"**{where}I cannot mark this one**, so it does not count for or against you. {no_solution(scheme)}"
    )
    if not hinted and (reading := next(readings(turn.catalogue, problem, part), None)):
        turn.say(reading.text)
        turn.citations += filter(None, [reading.reading])


def _say_what_can_be_checked(turn: Turn, sitting: Sitting, marks: Marks) -> None:
    scheme = turn.catalogue.scheme(sitting.item)
    if not turn.catalogue.problem(sitting.item):
        turn.say(GONE)
    elif sitting.comparing is not None:
        turn.say("I cannot tell, so compare it with the solution above.")
    elif scheme.keys or scheme.solutions:
        turn.say("I check each answer as you send it.")
    else:
        turn.say(f"I cannot check this one. {no_solution(scheme)}")
        marks.cannot_mark = True


def _occasion(sitting: Sitting, part: str) -> str:
    return f"{sitting.id}/{sitting.current}/{part}/{sitting.item.wrong.get(part, 0)}"


def _turn_to_a_part(turn: Turn, sitting: Sitting, marks: Marks) -> None:
    """Back to one that was just answered and is not settled, or else on to the next."""
    if unsettled := [each.part for each in marks.marked if each.part not in sitting.item.settled]:
        sitting.turn_to(None, unsettled[0])
    elif sitting.item.settled and not sitting.item.part:
        part = sitting.open_part(turn.catalogue.scheme(sitting.item).labels)
        marks.excerpt = present_part(turn, sitting.item, part)


def _report(turn: Turn, sitting: Sitting, marks: Marks) -> Update:
    sitting.just_closed = sitting.current if sitting.item.closed and sitting.is_open else None
    if sitting.item.closed and sitting.is_open:
        sitting.move_on()
        marks.cards = list(filter(None, [present_current(turn, sitting)]))
    elif not sitting.is_open and len(sitting.items) > 1:
        turn.say("That is the end of the set.")
    elif sitting.is_open and sitting.comparing is None:
        _turn_to_a_part(turn, sitting, marks)
    if marks.cannot_mark and sitting.is_open and sitting.comparing is None and not marks.cards:
        marks.part = invite(turn, sitting, WITHOUT_A_MARK)
    elif not sitting.is_open or turn.catalogue.problem(sitting.item):
        marks.part = invite(turn, sitting)
    marks.asks_own_verdict = sitting.comparing is not None
    verdicts = {each.verdict for each in marks.marked}
    verdict = next((each for each in ("incorrect", "unsure", "correct") if each in verdicts), None)
    finding = turn.finding("mark", marks, awaits="mark" if sitting.is_open else None, verdict=verdict)
    return {
        "finding": finding,
        "marks": marks,
        "notes": sitting.notes(),
        "focus": focus_on(turn, sitting.item),
    }
