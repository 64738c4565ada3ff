"""A chat model driven by the prompt files, whose every failure is one exception."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.prompts import ChatPromptTemplate
from pydantic import BaseModel

from agents_lib.thinking import REASONING_FIELD, after_thinking, without_thinking

PROMPTS = Path(__file__).with_name("prompts")
MESSAGE_HEADING = "\n# Message\n"

Schema = TypeVar("Schema", bound=BaseModel)


class ModelError(Exception):
    """The endpoint failed, or its reply was unusable. The caller carries on in quoted mode."""


@dataclass(frozen=True)
class Model:
    chat: BaseChatModel
    prompts: Path = PROMPTS
    shows_thinking: bool = True

    def messages(self, prompt: str, **inputs: object) -> list[BaseMessage]:
        """`<prompt>.md` filled in. What stands under its `# Message` heading is the user's turn."""
        own = self.prompts / f"{prompt}.md"
        text = (own if own.exists() else PROMPTS / own.name).read_text(encoding="utf-8")
        system, user = text.split(MESSAGE_HEADING)
        template = ChatPromptTemplate([("system", system.strip()), ("user", user.strip())])
        return template.format_messages(**inputs)

    def write(self, prompt: str, **inputs: object) -> str:
        messages = self.messages(prompt, **inputs)
        with model_failures():
            return after_thinking(self.chat.invoke(messages).text)

    def stream(
        self, prompt: str, on_thinking: Callable[[str], object] = lambda _: None, **inputs: object
    ) -> Iterator[str]:
        """The reply in pieces. Thinking goes to `on_thinking` alone, however the server sends it."""
        messages = self.messages(prompt, **inputs)

        def think(thought: str) -> None:
            if thought and self.shows_thinking:
                on_thinking(thought)

        def pieces() -> Iterator[str]:
            with model_failures():
                for piece in self.chat.stream(messages):
                    think(piece.additional_kwargs.get(REASONING_FIELD, ""))
                    yield str(piece.text)

        return without_thinking(pieces(), think)

    def decide(self, prompt: str, schema: type[Schema], **inputs: object) -> Schema:
        messages = self.messages(prompt, **inputs)
        with model_failures():
            return schema.model_validate(self.chat.with_structured_output(schema).invoke(messages))


@contextmanager
def model_failures() -> Iterator[None]:
    import openai  # Slow to import, and quoted mode never gets here.

    try:
        yield
    except (openai.OpenAIError, ValueError) as error:  # A reply that cannot be parsed is a ValueError.
        raise ModelError(type(error).__name__) from error
