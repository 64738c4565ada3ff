"""A chat model driven by the prompt files, whose every failure is one exception."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from langchain_core.exceptions import OutputParserException
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.prompts import ChatPromptTemplate
from pydantic import BaseModel, ValidationError

PROMPTS = Path(__file__).with_name("prompts")
MESSAGE_HEADING = "\n# Message\n"

Schema = TypeVar("Schema", bound=BaseModel)


class ModelError(Exception):
    """The endpoint failed, or its reply was unusable. The caller carries on in quoted mode."""


@dataclass(frozen=True)
class Model:
    chat: BaseChatModel
    prompts: Path = PROMPTS

    def messages(self, prompt: str, **inputs: object) -> list[BaseMessage]:
        """`<prompt>.md` filled in. What stands under its `# Message` heading is the user's turn."""
        own = self.prompts / f"{prompt}.md"
        text = (own if own.exists() else PROMPTS / own.name).read_text(encoding="utf-8")
        system, user = text.split(MESSAGE_HEADING)
        template = ChatPromptTemplate([("system", system.strip()), ("user", user.strip())])
        return template.format_messages(**inputs)

    def write(self, prompt: str, **inputs: object) -> str:
        with model_failures():
            return str(self.chat.invoke(self.messages(prompt, **inputs)).text)

    def stream(self, prompt: str, **inputs: object) -> Iterator[str]:
        with model_failures():
            for piece in self.chat.stream(self.messages(prompt, **inputs)):
                yield str(piece.text)

    def decide(self, prompt: str, schema: type[Schema], **inputs: object) -> Schema:
        with model_failures():
            reply = self.chat.with_structured_output(schema).invoke(self.messages(prompt, **inputs))
            return schema.model_validate(reply)


@contextmanager
def model_failures() -> Iterator[None]:
    import httpx
    import openai  # Slow to import, and quoted mode never gets here.

    try:
        yield
    except (openai.OpenAIError, httpx.HTTPError, OutputParserException, ValidationError) as error:
        raise ModelError(type(error).__name__) from error
