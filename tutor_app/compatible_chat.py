"""ChatOpenAI follows OpenAI's own API strictly. This adds what other servers do, on purpose or not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

import openai
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI

from agents_lib.model import ModelError
from agents_lib.thinking import REASONING_FIELD
from tutor_app.dialect import Dialect

# Gemini signs a tool call in this field, and refuses a later request that has the call without it.
# A message keeps the signatures in `additional_kwargs`, under the same name and by the id of the call.
SIGNATURES = "extra_content"
FINISH_REASONS = {"completed": "stop", "incomplete": "length"}  # By the status of a Responses API reply.
_REFUSALS = (openai.BadRequestError, openai.NotFoundError, openai.UnprocessableEntityError)

Result = TypeVar("Result")


class CompatibleChat(ChatOpenAI):
    wishes: dict[str, Any]  # Fields that are sent until the server refuses them.
    dialect: Dialect = Dialect()

    # LangChain's plainest forms of these run the two below in a thread.
    _agenerate = BaseChatModel._agenerate
    _astream = BaseChatModel._astream

    def _generate(self, *arguments: Any, **options: Any) -> ChatResult:
        generate = super()._generate
        with _malformed_replies():
            result = self._negotiated(lambda: generate(*arguments, **options))
        if not result.generations:
            raise ModelError("the reply was empty")
        return result

    def _stream(self, *arguments: Any, **options: Any) -> Iterator[ChatGenerationChunk]:
        stream = super()._stream

        def begun() -> Iterator[ChatGenerationChunk]:
            chunks = stream(*arguments, **options)
            return chain(list(islice(chunks, 1)), chunks)

        finished, usage = False, None
        with _malformed_replies():
            for chunk in self._negotiated(begun):
                if status := FINISH_REASONS.get(chunk.message.response_metadata.get("status", "")):
                    chunk.generation_info = {"finish_reason": status}
                finished = finished or "finish_reason" in (chunk.generation_info or {})
                # Gemini gives the running total in every chunk, and LangChain would add them up.
                if isinstance(chunk.message, AIMessageChunk) and chunk.message.usage_metadata:
                    usage, chunk.message.usage_metadata = chunk.message.usage_metadata, None
                yield chunk
        if not finished:  # A proxy can close a broken stream so tidily that the client sees no error.
            raise ModelError("the reply broke off")
        yield ChatGenerationChunk(message=AIMessageChunk(content="", usage_metadata=usage))

    def _negotiated(self, send: Callable[[], Result]) -> Result:
        """It ends, because a dialect only ever loses fields and never changes back."""
        while True:
            spoken = self.dialect
            try:
                return send()
            except _REFUSALS as refusal:
                self.dialect = self.dialect.after(str(refusal))
                if self.dialect == spoken:
                    raise

    def _use_responses_api(self, payload: dict[str, Any]) -> bool:
        return self.dialect.uses_responses

    def _get_request_payload(self, input_: LanguageModelInput, **options: Any) -> dict[str, Any]:
        if self.dialect.uses_responses:  # By default OpenAI would keep each student's message.
            options |= {"store": False, "include": ["reasoning.encrypted_content"]}
        payload = super()._get_request_payload(input_, **options)
        for message, sent in zip(
            self._convert_input(input_).to_messages(), payload.get("messages", ()), strict=False
        ):
            for call in sent.get("tool_calls", ()):
                if signature := message.additional_kwargs.get(SIGNATURES, {}).get(call["id"]):
                    call[SIGNATURES] = signature
        return self.dialect.request(payload, self.wishes)

    def _create_chat_result(self, response: Any, generation_info: dict[str, Any] | None = None) -> ChatResult:
        result = super()._create_chat_result(response, generation_info)
        for generation, choice in zip(result.generations, response.choices, strict=True):
            generation.message.additional_kwargs |= _extras(choice.message.model_dump(exclude={"parsed"}))
        return result

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        generation = super()._convert_chunk_to_generation_chunk(
            chunk, default_chunk_class, base_generation_info
        )
        if generation and chunk.get("choices"):
            generation.message.additional_kwargs |= _extras(chunk["choices"][0]["delta"])
        return generation


def _extras(message: dict[str, Any]) -> dict[str, Any]:
    """What LangChain drops from a message, or from a piece of one."""
    calls = message.get("tool_calls") or ()
    extras = {
        REASONING_FIELD: str(message.get("reasoning_content") or message.get("reasoning") or ""),
        SIGNATURES: {call["id"]: call[SIGNATURES] for call in calls if call.get(SIGNATURES)},
    }
    return {name: extra for name, extra in extras.items() if extra}


@contextmanager
def _malformed_replies() -> Iterator[None]:
    """What the client raises when a server answers 200 with something other than a completion."""
    try:
        yield
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        raise ModelError("the reply was not a chat completion") from error
