"""A chat model driven by the prompt files, whose every failure is one exception."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile
from operator import add
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, TypeVar, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, message_chunk_to_message
from langchain_core.prompts import ChatPromptTemplate
from pydantic import BaseModel

from agents_lib.thinking import REASONING_FIELD, after_thinking, without_thinking

PROMPTS = Path(__file__).with_name("prompts")
MESSAGE_HEADING = "\n# Message\n"
RESERVE = 2.0  # Seconds of the deadline that are kept for answering without the model.

Schema = TypeVar("Schema", bound=BaseModel)
Part = TypeVar("Part")

_TURN_BEGAN: ContextVar[float] = ContextVar("turn began")


class ModelError(Exception):
    """The endpoint failed, or its reply was unusable. The caller carries on in quoted mode."""


class DeadlineError(ModelError):
    """The model took longer than it may."""


@dataclass(frozen=True)
class Model:
    chat: BaseChatModel
    prompts: Path = PROMPTS
    shows_thinking: bool = True
    deadline: float = 3600  # Seconds.
    passage_tokens: int = 1200
    searches: int = 2  # Rounds of `probe_topic` for one explanation.
    sees_images: bool = False

    def messages(self, prompt: str, **inputs: object) -> list[BaseMessage]:
        """`<prompt>.md` filled in. What stands under its `# Message` heading is the user's turn."""
        own = self.prompts / f"{prompt}.md"
        text = (own if own.exists() else PROMPTS / own.name).read_text(encoding="utf-8")
        system, user = text.split(MESSAGE_HEADING)
        template = ChatPromptTemplate([("system", system.strip()), ("user", user.strip())])
        return template.format_messages(**inputs)

    def write(self, prompt: str, **inputs: object) -> str:
        return after_thinking(self.call(self.messages(prompt, **inputs)).text)

    def decide(self, prompt: str, schema: type[Schema], **inputs: object) -> Schema:
        messages, chat = self.messages(prompt, **inputs), self.chat.with_structured_output(schema)
        [decision] = self._in_time(lambda: [schema.model_validate(chat.invoke(messages))])
        return decision

    def call(self, messages: Sequence[BaseMessage], tools: Sequence[Any] = ()) -> AIMessage:
        chat = self.chat.bind_tools(tools) if tools else self.chat
        [reply] = self._in_time(lambda: [chat.invoke(messages)])
        return reply

    def stream(
        self,
        messages: Sequence[BaseMessage],
        on_text: Callable[[str], object],
        on_thinking: Callable[[str], object] = lambda _: None,
        tools: Sequence[Any] = (),
        is_enough: Callable[[], bool] = lambda: False,
    ) -> AIMessage:
        """`call`, with the text given as it comes. Thinking goes to `on_thinking` alone, however it is sent."""
        chat = self.chat.bind_tools(tools) if tools else self.chat
        chunks: list[AIMessage] = []

        def think(thought: str) -> None:
            if thought and self.shows_thinking:
                on_thinking(thought)

        def pieces() -> Iterator[str]:
            for chunk in self._in_time(lambda: takewhile(lambda _: not is_enough(), chat.stream(messages))):
                chunks.append(chunk)
                think(chunk.additional_kwargs.get(REASONING_FIELD, ""))
                yield str(chunk.text)

        for piece in without_thinking(pieces(), think):
            on_text(piece)
        return cast(AIMessage, message_chunk_to_message(reduce(add, chunks)))

    def _in_time(self, ask: Callable[[], Iterable[Part]]) -> Iterator[Part]:
        """A client's timeout is for each read, so a server that trickles never meets it. Hence the thread."""
        ends = _TURN_BEGAN.get(monotonic()) + self.deadline - min(RESERVE, self.deadline / 10)
        arrived: SimpleQueue[Part | Exception | None] = SimpleQueue()

        def receive() -> None:
            try:
                with model_failures():
                    for part in takewhile(lambda _: monotonic() < ends, ask()):
                        arrived.put(part)
            except Exception as error:  # It is raised again in the thread that waits.
                arrived.put(error)
            arrived.put(None)

        if monotonic() < ends:
            Thread(target=copy_context().run, args=[receive], name="model", daemon=True).start()
        while (left := ends - monotonic()) > 0:
            try:
                part = arrived.get(timeout=left)
            except Empty:
                break
            if isinstance(part, Exception):
                raise part
            if part is not None:
                yield part
            elif monotonic() < ends:
                return
        raise DeadlineError(f"it did not finish in {self.deadline:g} s")


@contextmanager
def one_deadline() -> Iterator[None]:
    """All the calls made inside share the time that each would have alone."""
    token = _TURN_BEGAN.set(monotonic())
    try:
        yield
    finally:
        _TURN_BEGAN.reset(token)


@contextmanager
def model_failures() -> Iterator[None]:
    import openai  # Slow to import, and quoted mode never gets here.

    try:
        yield
    except (openai.OpenAIError, ValueError) as error:  # A reply that cannot be parsed is a ValueError.
        raise ModelError(type(error).__name__) from error
