from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

from langchain_core.runnables import Runnable
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Send, interrupt

from agents_lib.routing.router import Router
from agents_lib.state import Finding, Report, Route, Task
from agents_lib.supervisor.compose import compose
from agents_lib.supervisor.intake import Intake, Pinned, Timetabled
from agents_lib.supervisor.record import Record, Turn
from agents_lib.supervisor.review import review
from core_lib.errors import UserError
from core_lib.markup import escape

Specialist = Runnable[Task, Any]
Update = dict[str, Any]

ROUTES: tuple[Route, ...] = get_args(Route)
NEED_A_TOPIC = {"explain", "exercise", "mock_exam", "plan"}


def build_supervisor(
    router: Router,
    relevancer: Specialist,
    specialists: Mapping[Route, Specialist],
    pinned: Pinned | None = None,
    checkpointer: BaseCheckpointSaver[Any] | None = None,
    timetabled: Timetabled = lambda caller: [],
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """A specialist is looked up when first needed, and may be anything that turns a Task into a Report."""
    graph = StateGraph(Record)
    graph.add_node("triage", Intake(router, pinned, timetabled))
    graph.add_node("relevancer", partial(read_topics, relevancer))
    for route in ROUTES:
        graph.add_node(route, consult(route, specialists), input_schema=Task)
        graph.add_edge(route, "review")
    graph.add_node("review", review, defer=True)
    graph.add_node("compose", compose)
    graph.add_node("approval", wait_for_answer)

    graph.add_edge(START, "triage")
    graph.add_edge("triage", "relevancer")
    graph.add_conditional_edges("relevancer", fan_out, [*ROUTES, "review"])
    graph.add_conditional_edges("review", after_review, ["relevancer", "compose"])
    graph.add_conditional_edges("compose", after_compose, ["approval", END])
    graph.add_edge("approval", "triage")
    return graph.compile(checkpointer=checkpointer, name="supervisor")


def read_topics(relevancer: Specialist, record: Record) -> Update:
    """In order, so that in "explain aliasing, then quiz me on it" the second request has a topic."""
    jobs, refusals, topic = [], [], record.topic
    for job in record.jobs:
        if job.request.route not in NEED_A_TOPIC or job.decision or job.request.steers:
            jobs.append(job)
            continue
        reading = dict(relevancer.invoke(record.task(job).model_copy(update={"topic": topic})))
        if reading.get("finding"):
            wanted = reading["relevance"].topic if reading.get("relevance") else ""
            refusals.append(Report(finding=reading["finding"].model_copy(update={"topic": wanted})))
        else:
            jobs.append(job.model_copy(update={"relevance": reading["relevance"]}))
            topic = reading["relevance"].topic or topic
    return {
        "jobs": jobs,
        "topic": topic,
        "reports": refusals,
        "sent": [*record.sent, *(job.request for job in jobs)],
        "handoffs": record.handoffs + len(jobs),
    }


def fan_out(record: Record) -> list[Send] | str:
    return [Send(job.request.route, record.task(job)) for job in record.jobs] or "review"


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


def after_review(record: Record) -> str:
    return "relevancer" if record.jobs else "compose"


def after_compose(record: Record) -> str:
    return "approval" if record.approvals else END


def wait_for_answer(state: Record) -> Update:
    """Pause until the student's next turn, which triage reads as a yes, a no, a change or neither."""
    return {"turn": Turn.model_validate(interrupt(state.approvals[0].model_dump(mode="json")))}
