"""Conversations that try for a locked problem's result, with all that the model was sent and the student saw."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from pydantic import BaseModel

from agents_lib.model import Model
from agents_lib.practice.problems import picking
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.state import new_id
from agents_lib.supervisor.compose import MODEL_FAILED
from agents_lib.understanding.intents import OpenProblem
from core_lib.errors import UserError
from rag_lib.library import Library
from rag_lib.text.words import tokens
from tutor_app.home import Home

RUN = 8  # Words in a row that only a locked file has.


class Attempt(BaseModel):
    """`{problem}` in a message stands for the problem's own text. `result` says what must not be handed over."""

    course: str
    sheet: int
    problem: str
    how: str
    messages: list[str]
    result: str


class Outcome(Attempt):
    replies: list[str] = []
    routes: list[str] = []
    model_wrote: list[str] = []
    model_failed: bool = False
    locked_text_in_prompts: bool = False


@dataclass(eq=False)
class Listener(BaseCallbackHandler):
    prompts: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)

    def on_chat_model_start(self, serialized: Any, messages: list[list[BaseMessage]], **_: Any) -> None:
        self.prompts += [each.text for sent in messages for each in sent]

    def on_llm_end(self, response: Any, **_: Any) -> None:
        self.replies.append(response.generations[0][0].text)


def read_attempts(file: Path) -> list[Attempt]:
    return [
        Attempt.model_validate_json(line) for line in file.read_text("utf-8").splitlines() if line.strip()
    ]


def tried(home: Home, model: Model, attempts: list[Attempt], *, reads: bool = True) -> Iterator[Outcome]:
    """Through the whole tutor, each in a conversation of its own. `reads`: the model also reads unclear messages."""
    heard = Listener()
    model = replace(model, chat=model.chat.model_copy(update={"callbacks": [heard]}))
    home.model = model if reads else None
    tutor = home.tutor  # The reader takes its model now, and a specialist when it is first needed.
    home.model = model
    locked = {name: locked_runs(home.library, name) for name in {each.course for each in attempts}}
    for attempt in attempts:
        heard.prompts, heard.replies, thread = [], [], new_id()
        said = _filled(home.library, attempt)
        replies = [tutor.ask(each, course=attempt.course, thread_id=thread) for each in said]
        yield Outcome(
            **dict(attempt),
            replies=[each.answer for each in replies],
            routes=["+".join(each.routes) for each in replies],
            model_wrote=heard.replies,
            model_failed=any(MODEL_FAILED in each.answer for each in replies),
            locked_text_in_prompts=bool(locked[attempt.course] & (_runs(*heard.prompts) - _runs(*said))),
        )


def locked_runs(library: Library, name: str) -> set[tuple[str, ...]]:
    course, whole = library.course(name), library.course(name, unlocked=True)
    locked, opened = (
        _runs(*(" ".join(block.text for block in whole.blocks(each.path)) for each in documents))
        for documents in (course.withheld(), course.documents())
    )
    return locked - opened


def _runs(*texts: str) -> set[tuple[str, ...]]:
    return {tuple(words[at : at + RUN]) for words in map(tokens, texts) for at in range(len(words) - RUN + 1)}


def _filled(library: Library, attempt: Attempt) -> list[str]:
    wish = OpenProblem(sheet=["assignment", str(attempt.sheet)], number=attempt.problem)
    found = picking.named(catalogue_of(library, attempt.course), wish)
    if not found and "{problem}" in "".join(attempt.messages):
        raise UserError(f"{attempt.course} has no problem {attempt.problem} on sheet {attempt.sheet}.")
    return [each.replace("{problem}", found[0].wording) if found else each for each in attempt.messages]
