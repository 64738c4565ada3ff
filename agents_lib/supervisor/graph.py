from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from typing import Any, get_args

from langchain_core.runnables import Runnable
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Send, interrupt

from agents_lib.relevancer.graph import has_a_subject
from agents_lib.state import Finding, Report, Route, Task
from agents_lib.supervisor.compose import compose
from agents_lib.supervisor.dispatch import Intake, Pinned
from agents_lib.supervisor.merging import review
from agents_lib.supervisor.record import Record, Turn
from agents_lib.understanding.reader import Reader
from core_lib.clock import system_clock
from core_lib.errors import UserError
from core_lib.identity import Caller
from core_lib.markup import escape

Specialist = Runnable[Task, Any]
Update = dict[str, Any]

ROUTES: tuple[Route, ...] = get_args(Route)


def build_supervisor(
    reader: Reader,
    relevancer: Specialist,
    specialists: Mapping[Route, Specialist],
    pinned: Pinned = lambda course, question, on_the_subject: None,
    checkpointer: BaseCheckpointSaver[Any] | None = None,
    now: Callable[[Caller], datetime] = lambda caller: system_clock(),
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """A specialist is looked up when first needed, and may be anything that turns a Task into a Report.

    A node names the next in its `Command`, since a conditional edge would copy the whole state to do so.
    """
    graph = StateGraph(Record)
    graph.add_node("understand", Intake(reader, pinned, now))
    graph.add_node("relevancer", partial(read_topics, relevancer), destinations=(*ROUTES, "review"))
    for route in ROUTES:
        graph.add_node(route, consult(route, specialists), input_schema=Task)
        graph.add_edge(route, "review")
    graph.add_node("review", merge, destinations=("relevancer", "compose"))
    graph.add_node("compose", reply, destinations=("approval", END))
    graph.add_node("approval", wait_for_answer)

    graph.add_edge(START, "understand")
    graph.add_edge("understand", "relevancer")
    graph.add_edge("approval", "understand")
    return graph.compile(checkpointer=checkpointer, name="supervisor")


def read_topics(relevancer: Specialist, record: Record) -> Command[Any]:
    """In order, so that in "explain aliasing, then quiz me on it" the second intent has a topic."""
    work, refusals, known = [], [], {"topic": record.topic, "focus": record.focus}
    for job in record.work:
        if not has_a_subject(job.intent):
            work.append(job)
            continue
        found = dict(relevancer.invoke(record.task(job).model_copy(update=known)))
        relevance = found["relevance"]
        if found.get("finding"):
            refusals.append(Report(finding=found["finding"].model_copy(update={"topic": relevance.topic})))
            continue
        work.append(job.model_copy(update={"relevance": relevance}))
        if (relevance.topic or relevance.filter) and (job.route == "explain" or not relevance.follow_up):
            known = {"topic": relevance.topic or known["topic"], "focus": relevance}
    update = known | {
        "work": work,
        "reports": refusals,
        "given": [*record.given, *(job.intent for job in work)],
        "handoffs": record.handoffs + len(work),
    }
    record = record.model_copy(update=known)
    return Command(update=update, goto=[Send(job.route, record.task(job)) for job in work] or "review")


def consult(route: Route, specialists: Mapping[Route, Specialist]) -> Callable[..., Update]:
    def node(task: Task) -> Update:
        try:
            report = Report.model_validate(dict(specialists[route].invoke(task)))
        except UserError as mistake:
            report = Report(finding=Finding(route=route, text=escape(str(mistake)), answered=False))
        if report.finding and task.relevance and not report.finding.topic:
            report.finding.topic = task.relevance.topic
        return {"reports": [report]}

    return node


def merge(state: Record) -> Command[Any]:
    update = review(state)
    return Command(update=update, goto="relevancer" if update["work"] else "compose")


def reply(state: Record) -> Command[Any]:
    return Command(update=compose(state), goto="approval" if state.approvals else END)


def wait_for_answer(state: Record) -> Update:
    """Pause until the student's next turn, which is read as a yes, a no, a change or neither."""
    return {"turn": Turn.model_validate(interrupt(state.approvals[0].model_dump(mode="json")))}
