"""The coach stands round a specialist, whose own reply comes first and is all there is if the model fails."""

from functools import partial
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents_lib.model import ModelError
from agents_lib.practice.coaching.guiding import Case, doubts, guidance, shows_working
from agents_lib.practice.coaching.homework import copied, data_in, homework
from agents_lib.practice.exams.exam import Exam
from agents_lib.practice.problems.catalogue import Catalogue, catalogue_of
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.sitting import NOTE as SITTING
from agents_lib.practice.problems.sitting import Sitting
from agents_lib.practice.problems.turn import Practice
from agents_lib.state import Finding, Report, Task
from agents_lib.understanding.intents import Answer, CheckWorking, Explain, OpenProblem, Step
from rag_lib.searching.keywords import terms

Update = dict[str, Any]

NOTE = "coach"
GUIDED = "That may be work for you to do yourself, so I will guide you and not work it out."
REMEMBERED = 3  # Questions, so that the model asks a new one.


class CoachState(Task, Report):
    at_stake: Problem | None = None  # What an explanation would have solved.


def build_coach(
    practice: Practice, specialist: Runnable[Task, Any]
) -> CompiledStateGraph[Any, Any, Any, Any]:
    graph = StateGraph(CoachState, input_schema=Task, output_schema=Report)
    graph.add_node("screen", partial(screen, practice))
    graph.add_node("reply", partial(reply, specialist))
    graph.add_node("guide", partial(guide, practice))
    graph.add_edge(START, "screen")
    graph.add_edge("screen", "reply")
    graph.add_conditional_edges("reply", wants_guidance, {True: "guide", False: END})
    graph.add_edge("guide", END)
    return graph.compile(checkpointer=False)


def screen(practice: Practice, state: CoachState) -> Update:
    """A model that explains freely would solve any problem that it saw. So it sees none that is the student's."""
    if state.quoted or not isinstance(state.intent, Explain):
        return {}
    if (exam := Exam.recalled(state)) and not exam.handed_in:
        return {"quoted": True}
    catalogue, relevance = catalogue_of(practice.library, state.course), state.relevance
    opened = _open_problem(catalogue, Sitting.recalled(state))
    leans = (state.intent.follow_up or bool(relevance and relevance.follow_up)) and not state.intent.subject
    # A model that read the message may have made the question whole, with the problem's data.
    asked = list(dict.fromkeys([state.message, state.intent.question]))
    follows = terms(relevance.topic) if leans and relevance else None
    if opened and (any(map(data_in, asked)) or follows == terms(opened.topic)):
        return {"at_stake": opened}
    if problem := next(filter(None, (homework(catalogue, each) for each in asked)), None):
        return {"at_stake": opened or problem}
    if opened:
        return {"history": []}
    for place, said in reversed(list(enumerate(state.history))):
        if said.role == "tutor" and copied(catalogue, said.text):
            return {"history": state.history[place + 1 :]}
        if said.role == "student" and (problem := homework(catalogue, said.text)):
            follows_it = leans and (place + 2 == len(state.history) or _was_guided(state))
            return {"at_stake": problem} if follows_it else {"history": state.history[place + 2 :]}
    return {}


def _was_guided(state: CoachState) -> bool:
    return state.history[-1].text.startswith(GUIDED)


def reply(specialist: Runnable[Task, Any], state: CoachState) -> Update:
    task = Task(**{name: getattr(state, name) for name in Task.model_fields})
    task.quoted |= state.at_stake is not None
    report = specialist.invoke(task)
    return {name: report[name] for name in Report.model_fields if name in report}


def wants_guidance(state: CoachState) -> bool:
    if state.quoted or not state.finding or state.finding.model_failed:
        return False
    match state.intent:
        case Step(to="hint") | OpenProblem(wants="hint" | "solution"):
            return state.finding.awaits == "mark"
        case Answer():
            asks = shows_working(state.message) or "?" in state.message
            is_done = state.finding.verdict == "correct" or state.finding.detail.get("solutions")
            return asks and state.finding.awaits == "mark" and not is_done
        case CheckWorking():
            return state.finding.verdict != "correct" or state.finding.awaits == "mark"
    return state.at_stake is not None


def guide(practice: Practice, state: CoachState) -> Update:
    assert practice.model and state.finding
    if not (case := case_of(catalogue_of(practice.library, state.course), state)):
        return {}
    try:
        given = guidance(practice.model, case)
    except ModelError:
        return {"finding": state.finding.model_copy(update={"model_failed": True})}
    asked = [*case.asked, *filter(None, [given.question])][-REMEMBERED:]
    return {
        "finding": _with(state.finding, given.markdown, state.at_stake),
        "notes": state.notes | {NOTE: {"problem": case.id, "asked": asked}},
    }


def case_of(catalogue: Catalogue, state: CoachState) -> Case | None:
    """All that the model will know. None if the solution is on show, so that there is nothing to lead to."""
    assert state.finding
    note = (state.memory | state.notes).get(SITTING)
    sitting = Sitting.model_validate(note) if note else None
    opened = _open_problem(catalogue, sitting)
    problem = state.at_stake or opened
    if not (problem or isinstance(state.intent, CheckWorking)):
        return None
    part, keys = "", []
    if sitting and opened and opened == problem:
        scheme = catalogue.scheme(sitting.item)
        part = sitting.item.part or sitting.open_part(scheme.labels)
        keys = [key for accepted in scheme.keys.values() for key in accepted]
    own_page = problem and problem.source and problem.source.path
    is_the_message = problem is not None and problem.wording.split() == state.message.split()
    wording = problem.wording if problem and not is_the_message else ""
    before = [] if isinstance(state.intent, OpenProblem) else state.history[-4:]
    said = [*(each.text for each in before if each.role == "student"), state.message]
    if is_the_message and not doubts(state.message):  # Its equations are the problem's, and have no mistake.
        said = []
    earlier = state.memory.get(NOTE, {})
    return Case(
        id=problem.id if problem else "",
        problem=wording,
        part=part,
        passage="\n".join(each.quote for each in state.finding.citations if each.path != own_page),
        message=state.message,
        working=next(filter(shows_working, (each.replace(wording, "") for each in reversed(said))), ""),
        asked=earlier["asked"] if problem and earlier.get("problem") == problem.id else [],
        unsaid=[*keys, *(problem.options if problem else [])],
    )


def _open_problem(catalogue: Catalogue, sitting: Sitting | None) -> Problem | None:
    is_unsolved = sitting and sitting.is_open and sitting.comparing is None
    return catalogue.problem(sitting.item) if sitting and is_unsolved else None


def _with(finding: Finding, guidance: str, at_stake: Problem | None) -> Finding:
    """A reply that waits for an answer ends by saying what to type, and an explanation with further reading."""
    paragraphs = finding.text.split("\n\n")
    if at_stake:
        paragraphs[:0] = [GUIDED, guidance]
    else:
        paragraphs.insert(len(paragraphs) - bool(finding.awaits), guidance)
    return finding.model_copy(update={"text": "\n\n".join(filter(None, paragraphs))})
