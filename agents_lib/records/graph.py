"""The records specialist: rules choose the tools and, for a question of several steps, a model carries on."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langchain_core.tools import StructuredTool
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import Field, ValidationError

from agents_lib.model import Model, ModelError
from agents_lib.records.calls import Call, Reading, calls_for
from agents_lib.records.grounding import is_grounded
from agents_lib.records.tabulating import Lookup, show
from agents_lib.records.tools import RECORD_TOOLS, TOOL_NAMES, Tools
from agents_lib.state import Finding, Report, Task
from agents_lib.thinking import after_thinking
from agents_lib.understanding.intents import LookUp
from campus_lib.campus import Campus
from core_lib.errors import UserError
from core_lib.identity import Caller
from core_lib.markup import escape
from rag_lib.library import Library

MAX_MODEL_CALLS = 4
MAX_CALLS_A_STEP = 4
MAX_RESULT_CHARACTERS = 4000
HELP = (
    "I can look up your timetable, grades, disciplines, teachers and course files. "
    'Try "What do I have on Monday?" or "my grades".'
)

Update = dict[str, Any]


class RecordsReport(Report):
    lookups: list[Lookup] = Field(default=[])


class RecordsState(Task, RecordsReport):
    reading: Reading = Reading()
    refusal: str | None = None
    calls: list[Call] = Field(default=[])
    dialogue: list[AnyMessage] = Field(default=[], description="With the model; empty if rules choose.")
    written: str = ""
    model_failed: bool = False


@dataclass(frozen=True)
class RecordsDesk:
    """The graph's nodes."""

    campus: Campus
    library: Library
    model: Model | None = None
    tools_for: Callable[[Caller], Tools] | None = None  # In place of the local ones.

    def read(self, state: RecordsState) -> Update:
        asked = state.intent
        assert isinstance(asked, LookUp)
        try:
            reading = calls_for(asked, self._tools(state))
        except UserError as refusal:
            return {"refusal": str(refusal)}
        lookups = [_call(self._tools(state), call) for call in reading.calls]
        if not (self.model and asked.several_steps) or state.quoted:
            return {"reading": reading, "lookups": lookups}
        # Given nothing, a small model answers with no lookup, or after too narrow a one.
        known = (
            f"\n\n{each.call.name} {json.dumps(each.call.args)} gave: {_as_json(each)}" for each in lookups
        )
        dialogue = self.model.messages(
            "records",
            today=f"{self.campus.clock().astimezone(self.campus.policy.zone):%A %Y-%m-%d %H:%M}",
            role=state.caller.role,
            question=asked.question + "".join(known),
        )
        return {"reading": reading, "lookups": lookups, "dialogue": dialogue}

    def think(self, state: RecordsState) -> Update:
        assert self.model and isinstance(state.intent, LookUp)
        names = TOOL_NAMES if state.intent.what == "files" else RECORD_TOOLS
        tools = [StructuredTool.from_function(getattr(self._tools(state), name)) for name in names]
        try:
            reply = self.model.call(state.dialogue, tools)
        except ModelError:
            return {"model_failed": True}
        wanted = reply.tool_calls
        return {
            "dialogue": [*state.dialogue, reply.model_copy(update={"invalid_tool_calls": []})],
            "calls": [Call(name=call["name"], args=call["args"], id=call["id"] or "") for call in wanted],
            "written": "" if wanted else after_thinking(reply.text),
        }

    def look_up(self, state: RecordsState) -> Update:
        allowed, surplus = state.calls[:MAX_CALLS_A_STEP], state.calls[MAX_CALLS_A_STEP:]
        done = [_call(self._tools(state), call) for call in allowed]
        # A server refuses a dialogue in which a call has no result.
        done += [Lookup(call=call, error="That is too many lookups at once.") for call in surplus]
        replies = [ToolMessage(_as_json(each), tool_call_id=each.call.id) for each in done]
        return {"lookups": [*state.lookups, *done], "dialogue": [*state.dialogue, *replies], "calls": []}

    def answer(self, state: RecordsState) -> Update:
        """A model's sentence is shown only if it passes the check, and never without the records."""
        now = self.campus.clock().astimezone(self.campus.policy.zone)
        found = [lookup for lookup in state.lookups if lookup.error is None]
        reading = Reading() if len(state.lookups) > len(state.reading.calls) else state.reading
        parts = [show(lookup, reading, now) for lookup in (found if state.dialogue else []) or state.lookups]
        if state.written and is_grounded(state.written, " ".join(map(_as_json, found))):
            parts.insert(0, escape(state.written))
        finding = Finding(
            route="records",
            text="\n\n".join(dict.fromkeys(parts)) or escape(state.refusal or HELP),
            answered=bool(found or state.refusal),
            model_failed=state.model_failed,
            detail={"lookups": [lookup.model_dump(mode="json") for lookup in state.lookups]},
        )
        return {"finding": finding}

    def _tools(self, state: RecordsState) -> Tools:
        if self.tools_for:
            return self.tools_for(state.caller)
        return Tools(self.campus, self.library, state.caller)


def after_read(state: RecordsState) -> Literal["think", "answer"]:
    return "think" if state.dialogue else "answer"


def after_think(state: RecordsState) -> Literal["look_up", "answer"]:
    return "look_up" if state.calls else "answer"


def after_look_up(state: RecordsState) -> Literal["think", "answer"]:
    model_calls = sum(isinstance(message, AIMessage) for message in state.dialogue)
    return "think" if model_calls < MAX_MODEL_CALLS else "answer"


def build_records(
    campus: Campus,
    library: Library,
    model: Model | None = None,
    tools_for: Callable[[Caller], Tools] | None = None,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    desk = RecordsDesk(campus, library, model, tools_for)
    graph = StateGraph(RecordsState, input_schema=Task, output_schema=RecordsReport)
    for node in (desk.read, desk.think, desk.look_up, desk.answer):
        graph.add_node(node.__name__, node)
    graph.add_edge(START, "read")
    graph.add_conditional_edges("read", after_read)
    graph.add_conditional_edges("think", after_think)
    graph.add_conditional_edges("look_up", after_look_up)
    graph.add_edge("answer", END)
    return graph.compile(checkpointer=False, name="records")


def _call(tools: Tools, call: Call) -> Lookup:
    if call.name not in TOOL_NAMES:
        return Lookup(call=call, error="There is no such tool.")
    try:
        return Lookup.of(call, StructuredTool.from_function(getattr(tools, call.name)).invoke(call.args))
    except UserError as refusal:
        return Lookup(call=call, error=str(refusal))
    except ValidationError as error:
        return Lookup(call=call, error=f"The lookup was not understood: {error.errors()[0]['msg']}.")


def _as_json(lookup: Lookup) -> str:
    rows = [row.model_dump(mode="json", exclude_none=True) for row in lookup.rows]
    text = json.dumps({"error": lookup.error} if lookup.error else rows, ensure_ascii=False)
    return text if len(text) <= MAX_RESULT_CHARACTERS else text[:MAX_RESULT_CHARACTERS] + " (cut short)"
