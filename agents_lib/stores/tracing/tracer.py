"""A callback that records a turn. It keeps no passage or prompt, so a trace shows nothing locked."""

import json
from time import perf_counter
from typing import Any, Literal
from uuid import UUID, uuid4

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from langchain_core.messages.utils import count_tokens_approximately
from langchain_core.outputs import ChatGeneration, LLMResult
from langgraph.errors import GraphInterrupt
from pydantic import BaseModel, Field

from agents_lib.state import Task
from agents_lib.understanding.situation import Understood

Kind = Literal["step", "handoff", "tool", "model"]
DETAIL_CHARACTERS = 300
REMOTE_SPANS = "remote_spans"  # The event by which a remote specialist's calls join the trace.


class Span(BaseModel):
    trace_id: str
    kind: Kind
    name: str = Field(description="A step inside a specialist is named `specialist/step`.")
    start: float = Field(description="Seconds since the turn began.")
    seconds: float = 0
    detail: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    estimated: bool = Field(default=False, description="The endpoint reported no usage.")
    error: str | None = None


class Tracer(BaseCallbackHandler):
    def __init__(self, trace_id: str) -> None:
        self.trace_id, self.began = trace_id, perf_counter()
        self._spans: dict[UUID, Span] = {}

    @property
    def spans(self) -> list[Span]:
        return list(self._spans.values())

    @property
    def model_calls(self) -> int:
        return sum(span.kind == "model" for span in self.spans)

    @property
    def tokens(self) -> int:
        return sum(span.prompt_tokens + span.completion_tokens for span in self.spans)

    def elapsed(self) -> float:
        return round(perf_counter() - self.began, 4)

    def on_chain_start(self, serialized: Any, inputs: Any, *, run_id: UUID, **run: Any) -> None:
        metadata = run.get("metadata") or {}
        is_node = any(tag.startswith("graph:step:") for tag in run.get("tags") or ())
        if not is_node or run["name"].startswith("__"):
            return
        path = [part.partition(":")[0] for part in metadata["langgraph_checkpoint_ns"].split("|")]
        if len(path) == 1 and isinstance(inputs, Task):
            verdict = f"{inputs.decision.verdict}: " if inputs.decision else ""
            given = inputs.intent.model_dump(mode="json", exclude_defaults=True)
            arguments = json.dumps(given, ensure_ascii=False) if given else ""
            self._open(run_id, "handoff", path[0], f"{verdict}{inputs.intent.kind} {arguments}".strip())
        else:
            self._open(run_id, "step", "/".join(part for part in path if not part.isdigit()))

    def on_chain_end(self, outputs: Any, *, run_id: UUID, **run: Any) -> None:
        span = self._close(run_id)
        if span and isinstance(outputs, dict) and isinstance(read := outputs.get("understood"), Understood):
            kinds = " + ".join(intent.kind for intent in read.intents) or "unsure"
            span.detail = f"{kinds}, by {read.by} ({read.confidence:.2f})"

    def on_tool_start(self, serialized: dict[str, Any], input_str: str, *, run_id: UUID, **run: Any) -> None:
        self._open(run_id, "tool", serialized["name"], input_str)

    def on_tool_end(self, output: Any, *, run_id: UUID, **run: Any) -> None:
        self._close(run_id)

    def on_retriever_start(self, serialized: Any, query: str, *, run_id: UUID, **run: Any) -> None:
        self._open(run_id, "tool", run.get("name") or "retriever", query)

    def on_retriever_end(self, documents: Any, *, run_id: UUID, **run: Any) -> None:
        self._close(run_id)

    def on_chat_model_start(
        self, serialized: dict[str, Any], messages: list[list[BaseMessage]], *, run_id: UUID, **run: Any
    ) -> None:
        metadata = run.get("metadata") or {}
        span = self._open(run_id, "model", metadata.get("ls_model_name", "model"))
        span.detail = metadata.get("langgraph_node", "")
        span.prompt_tokens, span.estimated = count_tokens_approximately(messages[0]), True

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **run: Any) -> None:
        span, generation = self._close(run_id), response.generations[0][0]
        if not span or not isinstance(generation, ChatGeneration):
            return
        if usage := getattr(generation.message, "usage_metadata", None):
            span.prompt_tokens, span.completion_tokens = usage["input_tokens"], usage["output_tokens"]
            span.estimated = False
        else:
            span.completion_tokens = count_tokens_approximately([generation.message])

    def on_custom_event(self, name: str, data: Any, **run: Any) -> None:
        if name == REMOTE_SPANS and data:
            began = self.elapsed() - max(span.start + span.seconds for span in data)
            for span in data:
                self._spans[uuid4()] = span.model_copy(update={"start": round(began + span.start, 4)})

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **run: Any) -> None:
        if (span := self._close(run_id)) and not isinstance(error, GraphInterrupt):
            span.error = type(error).__name__

    on_tool_error = on_retriever_error = on_llm_error = on_chain_error

    def _open(self, run_id: UUID, kind: Kind, name: str, detail: str = "") -> Span:
        span = Span(
            trace_id=self.trace_id,
            kind=kind,
            name=name,
            start=self.elapsed(),
            detail=detail[:DETAIL_CHARACTERS],
        )
        return self._spans.setdefault(run_id, span)

    def _close(self, run_id: UUID) -> Span | None:
        if span := self._spans.get(run_id):
            span.seconds = round(self.elapsed() - span.start, 4)
        return span
