"""ChatOpenAI follows OpenAI's own API strictly. This adds what other servers do, on purpose or not."""

from collections.abc import Iterator
from typing import Any

from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI

from agents_lib.model import ModelError
from agents_lib.thinking import REASONING_FIELD

# What the client raises when a server answers 200 with something other than a completion.
_MALFORMED = (AttributeError, IndexError, KeyError, TypeError)


class CompatibleChat(ChatOpenAI):
    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        generation = super()._convert_chunk_to_generation_chunk(
            chunk, default_chunk_class, base_generation_info
        )
        if generation and chunk.get("choices"):
            delta = chunk["choices"][0]["delta"]
            if thought := delta.get("reasoning_content") or delta.get("reasoning"):
                generation.message.additional_kwargs[REASONING_FIELD] = str(thought)
        return generation

    def _stream(self, *arguments: Any, **options: Any) -> Iterator[ChatGenerationChunk]:
        finished = False
        try:
            for chunk in super()._stream(*arguments, **options):
                finished = finished or "finish_reason" in (chunk.generation_info or {})
                yield chunk
        except _MALFORMED as error:
            raise ModelError("the reply was not a chat completion") from error
        if not finished:  # A proxy can close a broken stream so tidily that the client sees no error.
            raise ModelError("the reply broke off")

    def _generate(self, *arguments: Any, **options: Any) -> ChatResult:
        try:
            result = super()._generate(*arguments, **options)
        except _MALFORMED as error:
            raise ModelError("the reply was not a chat completion") from error
        if not result.generations:
            raise ModelError("the reply was empty")
        return result
