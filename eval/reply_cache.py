"""A chat model whose replies are kept on disk, so that an experiment pays only for new prompts."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from time import perf_counter
from typing import Any, Protocol, runtime_checkable
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolCall
from langchain_core.output_parsers import JsonOutputParser, PydanticOutputParser
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_json_schema, convert_to_openai_tool
from pydantic import BaseModel, InstanceOf

from agents_lib.model import Model
from core_lib.errors import UserError
from eval.embedding_cache import CACHE
from tutor_app.chat_model import build_model
from tutor_app.settings import Settings

ASKED_CHARACTERS = 100


class Reply(BaseModel):
    """`asked` is the end of the prompt, for whoever reads the file."""

    asked: str
    text: str
    tool_calls: list[ToolCall] = []
    finish_reason: str | None = None
    prompt_tokens: int
    completion_tokens: int
    seconds: float


@runtime_checkable
class Source(Protocol):
    """`calls` holds every reply given so far, with what it cost when the model was asked."""

    calls: list[Reply]

    @property
    def model_name(self) -> str: ...

    def reply(self, messages: list[BaseMessage], options: dict[str, Any]) -> Reply: ...


class ReplyCache:
    """A file for each reply. They quote their course, so they stay in the user's cache folder."""

    def __init__(self, settings: Settings) -> None:
        if (model := build_model(settings)) is None:
            raise UserError("This needs a chat model. Set TUTOR_MODEL.")
        self.model_name, self._chat = str(settings.model), model.chat
        self.calls: list[Reply] = []
        self.seconds_saved = 0.0
        served_as = [settings.model, settings.model_url, settings.model_thinking, settings.model_options]
        self._folder = Path(os.environ.get("TUTOR_MODEL_CACHE") or CACHE / "replies", _digest(served_as))
        self._folder.mkdir(parents=True, exist_ok=True)

    def reply(self, messages: list[BaseMessage], options: dict[str, Any]) -> Reply:
        file = self._folder / f"{request_key(messages, options)}.json"
        if file.exists():
            reply = Reply.model_validate_json(file.read_bytes())
            self.seconds_saved += reply.seconds
        else:
            reply, partial = _ask(self._chat, messages, options), self._folder / uuid4().hex
            partial.write_text(reply.model_dump_json(), "utf-8")
            partial.replace(file)
        self.calls.append(reply)
        return reply


class KeptChat(BaseChatModel):
    """A reply is keyed by its messages and options, so a changed prompt, schema or limit is a miss."""

    source: InstanceOf[Source]
    max_tokens: int

    @property
    def _llm_type(self) -> str:
        return "kept"

    @property
    def model_name(self) -> str:
        return self.source.model_name

    @property
    def calls(self) -> list[Reply]:
        return self.source.calls

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **more: Any
    ) -> ChatResult:
        options = {"max_completion_tokens": self.max_tokens, "temperature": 0, "stop": stop, **more}
        reply = self.source.reply(messages, options)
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


def cached_model(settings: Settings) -> Model | None:
    """The model that these settings name, which is asked nothing twice."""
    if (model := build_model(settings)) is None:
        return None
    return replace(model, chat=KeptChat(source=ReplyCache(settings), max_tokens=settings.model_max_tokens))


def request_key(messages: list[BaseMessage], options: dict[str, Any]) -> str:
    said = [(each.type, each.content, getattr(each, "tool_calls", [])) for each in messages]
    return _digest([said, options])


def _digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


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
        asked=ending(messages),
        text=message.text,
        tool_calls=message.tool_calls,
        finish_reason=(generation.generation_info or {}).get("finish_reason"),
        prompt_tokens=usage["input_tokens"] if usage else 0,
        completion_tokens=usage["output_tokens"] if usage else 0,
        seconds=round(perf_counter() - began, 2),
    )


def ending(messages: list[BaseMessage]) -> str:
    return " ".join(messages[-1].text.split())[-ASKED_CHARACTERS:]
