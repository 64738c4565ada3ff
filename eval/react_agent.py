"""The classic alternative to the supervisor: one agent that thinks, calls `probe_topic`, and looks again.

It asks for each step as JSON, so it runs on models that have no tool calling. It is here to be compared
with: it checks no citation, waits for no approval and remembers nothing.
"""

from operator import add
from typing import Annotated, Any, Literal

from langchain_core.tools import tool
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel, Field

from agents_lib.model import Model
from rag_lib import probe
from rag_lib.library import Library

MAX_PROBES = 3
PASSAGES = 3


class Step(BaseModel):
    """What to do next."""

    action: Literal["probe_topic", "answer"]
    topic: str = Field(description="What to look up, if the action is probe_topic.")


class ReactState(BaseModel):
    message: str
    course: str | None = None
    step: Step | None = None
    observations: Annotated[list[str], add] = Field(default_factory=list)
    answer: str = ""

    @property
    def scratchpad(self) -> str:
        return "\n\n".join(self.observations) or "Nothing yet."


def build_react_agent(library: Library, model: Model) -> CompiledStateGraph[Any, Any, Any, Any]:
    @tool
    def probe_topic(topic: str, course: str | None) -> str:
        """Whether the course teaches a topic, and the passages that do."""
        found = probe.probe_topic(library.course(course), topic, k=PASSAGES)
        passages = [f"[{each.path}, page {each.page}] {each.text}" for each in found.passages]
        return "\n".join([f"probe_topic({topic!r}):", *(passages or ["The course does not teach that."])])

    def reason(state: ReactState) -> dict[str, Any]:
        if len(state.observations) >= MAX_PROBES:
            return {"step": Step(action="answer", topic="")}
        return {
            "step": model.decide("react_step", Step, message=state.message, observations=state.scratchpad)
        }

    def act(state: ReactState) -> dict[str, Any]:
        assert state.step
        topic = state.step.topic.strip() or state.message
        return {"observations": [probe_topic.invoke({"topic": topic[:500], "course": state.course})]}

    def answer(state: ReactState) -> dict[str, Any]:
        return {"answer": model.write("react_answer", message=state.message, observations=state.scratchpad)}

    graph = StateGraph(ReactState)
    for node in (reason, act, answer):
        graph.add_node(node)
    graph.add_edge(START, "reason")
    graph.add_conditional_edges(
        "reason", lambda state: state.step.action, {"probe_topic": "act", "answer": "answer"}
    )
    graph.add_edge("act", "reason")
    graph.add_edge("answer", END)
    return graph.compile(name="react")
