"""A real model's replies, recorded once, so that experiments run anywhere without a model.

With `TUTOR_MODEL` set, a `Recording` runs live and writes nothing. With `TUTOR_RECORD=1` as well, it asks
the model for what the recording lacks, and saves it. With neither, it replays.
"""

import json
import os
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from threading import Lock
from time import perf_counter
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall
from langchain_core.output_parsers import JsonOutputParser, PydanticOutputParser
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_json_schema, convert_to_openai_tool
from pydantic import BaseModel, InstanceOf, TypeAdapter

from agents_lib.model import PROMPTS, Model
from core_lib.errors import UserError
from tutor_app.chat_model import build_model
from tutor_app.sample import SAMPLE_COURSE
from tutor_app.settings import Settings

RECORDINGS = Path(__file__).with_name("recordings")
ASKED_CHARACTERS = 100

Value = TypeVar("Value")


class NotRecordedError(UserError):
    """Not a `ModelError`, so that no graph takes it for an outage and carries on in quoted mode."""


class Reply(BaseModel):
    """`asked` is the end of the prompt, for whoever reads the file."""

    asked: str
    text: str
    tool_calls: list[ToolCall] = []
    finish_reason: str | None = None
    prompt_tokens: int
    completion_tokens: int
    seconds: float


class Tape(BaseModel):
    model: str = ""
    frozen: dict[str, Any] = {}
    replies: dict[str, Reply] = {}


class Recording:
    """`<folder>/<name>.json`, which `command` makes. `calls` holds every reply given so far, with its cost."""

    def __init__(
        self, name: str, command: str, *, course: str | Path = SAMPLE_COURSE, folder: Path = RECORDINGS
    ) -> None:
        self.path, self.command = folder / f"{name}.json", command
        self.calls: list[Reply] = []
        self._settings = Settings()
        self._live = build_model(self._settings)
        self.is_recording = bool(self._live) and os.environ.get("TUTOR_RECORD") == "1"
        # A reply quotes its course, and only the sample course is ours to publish.
        if Path(course).resolve() != SAMPLE_COURSE.resolve() and (self.is_recording or not self._live):
            raise NotRecordedError(
                "Only the sample course is recorded. For another, set TUTOR_MODEL and leave TUTOR_RECORD unset."
            )
        self._tape = Tape()
        if self.path.exists() and (self.is_recording or not self._live):
            self._tape = Tape.model_validate_json(self.path.read_bytes())
        if self._settings.model and self._settings.model != self._tape.model:
            self._tape = Tape(model=self._settings.model, frozen=self._tape.frozen)
        self._used: set[str] = set()
        self._lock = Lock()

    @property
    def is_live(self) -> bool:
        return self._live is not None

    @property
    def model_name(self) -> str:
        return self._tape.model

    def __str__(self) -> str:
        if self.is_live and not self.is_recording:
            return f"Running live against {self.model_name}."
        return f"Replaying replies recorded from {self.model_name}. Set TUTOR_MODEL to run live."

    def chat(self, max_tokens: int = 200) -> "RecordedChat":
        return RecordedChat(recording=self, max_tokens=max_tokens)

    def model(self, max_tokens: int = 200) -> Model:
        """For the tutor's own graphs."""
        return Model(self.chat(max_tokens), self._settings.prompts or PROMPTS)

    def frozen(self, key: str, kind: type[Value], compute: Callable[[], Value]) -> Value:
        """What `compute` gave when the replies were recorded. Freeze whatever a prompt is built from that
        could differ on another CPU or after a change elsewhere, such as retrieved passages."""
        adapter = TypeAdapter(kind)
        if key not in self._tape.frozen:
            if not self.is_live:
                raise self._miss(repr(key))
            self._tape.frozen[key] = adapter.dump_python(compute(), mode="json")
            self._save()
        self._used.add(key)
        return adapter.validate_python(self._tape.frozen[key])

    def reply(self, messages: list[BaseMessage], options: dict[str, Any]) -> Reply:
        said = [(each.type, each.content, getattr(each, "tool_calls", [])) for each in messages]
        key = sha256(json.dumps([said, options], sort_keys=True).encode()).hexdigest()[:20]
        reply = self._tape.replies.get(key)
        if reply is None:
            if self._live is None:
                raise self._miss(f"reply to the prompt that ends {_ending(messages)!r}")
            reply = _ask(self._live.chat, messages, options)
            with self._lock:
                self._tape.replies[key] = reply
                self._save()
        self._used.add(key)
        self.calls.append(reply)
        return reply

    def drop_unused(self) -> None:
        """Call it after a whole run. When recording, it removes what earlier prompts left behind."""
        if self.is_recording:
            self._tape.frozen = {key: kept for key, kept in self._tape.frozen.items() if key in self._used}
            self._tape.replies = {key: kept for key, kept in self._tape.replies.items() if key in self._used}
            self._save()

    def _save(self) -> None:
        if self.is_recording:
            partial = self.path.with_suffix(".partial")
            partial.write_text(self._tape.model_dump_json(indent=1, exclude_defaults=True) + "\n", "utf-8")
            partial.replace(self.path)

    def _miss(self, what: str) -> NotRecordedError:
        return NotRecordedError(
            f"{self.path.name} has no {what}. Record it with: "
            f"TUTOR_RECORD=1 TUTOR_MODEL={self.model_name or 'NAME'} TUTOR_MODEL_URL=URL {self.command}"
        )


class RecordedChat(BaseChatModel):
    """A reply is keyed by its messages and options, so a changed prompt, schema or limit is a miss."""

    recording: InstanceOf[Recording]
    max_tokens: int

    @property
    def _llm_type(self) -> str:
        return "recorded"

    @property
    def model_name(self) -> str:
        return self.recording.model_name

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **more: Any
    ) -> ChatResult:
        options = {"max_completion_tokens": self.max_tokens, "temperature": 0, "stop": stop, **more}
        reply = self.recording.reply(messages, options)
        message = AIMessage(
            reply.text,
            tool_calls=reply.tool_calls,
            response_metadata={
                "model_name": self.model_name,
                "finish_reason": reply.finish_reason,
                "seconds": reply.seconds,
            },
            usage_metadata={
                "input_tokens": reply.prompt_tokens,
                "output_tokens": reply.completion_tokens,
                "total_tokens": reply.prompt_tokens + reply.completion_tokens,
            },
        )
        return ChatResult(generations=[ChatGeneration(message=message)])

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=list(map(convert_to_openai_tool, tools)), **options)

    def with_structured_output(self, schema: Any, **options: Any) -> Runnable[Any, Any]:
        described = convert_to_json_schema(schema)
        form = {"type": "json_schema", "json_schema": {"name": described["title"], "schema": described}}
        parser = (
            JsonOutputParser() if isinstance(schema, dict) else PydanticOutputParser(pydantic_object=schema)
        )
        return self.bind(response_format=form) | parser

    def get_num_tokens(self, text: str) -> int:
        """An estimate, for chains that check a prompt's size. LangChain's own count downloads a tokenizer."""
        return len(text) // 4


def _ask(chat: BaseChatModel, messages: list[BaseMessage], options: dict[str, Any]) -> Reply:
    sent = dict(options)
    if form := sent.pop("response_format", None):
        # Passed as it is, since the client would raise on a reply cut short, and that is a reply to record too.
        sent["extra_body"] = {**(getattr(chat, "extra_body", None) or {}), "response_format": form}
    began = perf_counter()
    generation = chat._generate(messages, **sent).generations[0]  # `invoke` would report the call twice.
    message = generation.message
    assert isinstance(message, AIMessage)
    usage = message.usage_metadata
    return Reply(
        asked=_ending(messages),
        text=message.text,
        tool_calls=message.tool_calls,
        finish_reason=(generation.generation_info or {}).get("finish_reason"),
        prompt_tokens=usage["input_tokens"] if usage else 0,
        completion_tokens=usage["output_tokens"] if usage else 0,
        seconds=round(perf_counter() - began, 2),
    )


def _ending(messages: list[BaseMessage]) -> str:
    return " ".join(messages[-1].text.split())[-ASKED_CHARACTERS:]
