"""The classic alternative to the supervisor: one agent that calls `probe_topic` until it can answer.

It is here to be compared with: it checks no citation, waits for no approval and remembers nothing.
"""

from typing import Any

from langchain_core.messages import SystemMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from agents_lib.model import Model
from rag_lib import probe
from rag_lib.course import Course

MAX_PROBES = 3  # With so many results it is offered no tool, but one reply may make any number of calls.
PASSAGES = 3
ROLE = SystemMessage(
    "You are a course tutor. Call probe_topic before you answer anything about the course. "
    "Answer from its passages alone, in a few sentences, and name the file and page of each that you use."
)


def build_react_agent(course: Course, model: Model) -> CompiledStateGraph[Any, Any, Any, Any]:
    @tool
    def probe_topic(topic: str) -> str:
        """The course's passages on a topic."""
        found = probe.probe_topic(course, topic[: probe.LONGEST_TOPIC], k=PASSAGES)
        passages = [f"[{each.path}, page {each.page}] {each.text}" for each in found.passages]
        return "\n".join(passages) or "The course does not teach that."

    def reason(state: MessagesState) -> dict[str, Any]:
        may_probe = sum(isinstance(each, ToolMessage) for each in state["messages"]) < MAX_PROBES
        return {"messages": model.call([ROLE, *state["messages"]], [probe_topic] if may_probe else [])}

    graph = StateGraph(MessagesState).add_node(reason).add_node(ToolNode([probe_topic]))
    graph.add_edge(START, "reason").add_conditional_edges("reason", tools_condition)
    return graph.add_edge("tools", "reason").compile(name="react")
