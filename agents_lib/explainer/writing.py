"""A model's explanation as the student sees it: word by word, with each sentence checked as it ends."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage

from agents_lib.explainer.pretences import as_its_own, without_pretences
from agents_lib.explainer.prose import safe, sentences, settled
from agents_lib.explainer.support import Verdict, check
from agents_lib.model import Model, ModelError
from agents_lib.sources import quotation
from rag_lib.answers.excerpts import Excerpt

LABEL = "*The model's explanation. A number marks what that passage says. The rest is the model's own.*"
CUT_SHORT = "*The model reached its limit of length here.*"
PASSAGES = "**From the course**"
CORRECTION = "The course says:"
MARK = re.compile(r" \[(\d+)\](?!\S)")
_NOT_PROSE = ('{"', "{\n", "{ ", "```json", "<tool_call", "[TOOL_CALLS")  # As a server may leave a tool call.
_NO_STATEMENT = re.compile(r"^(#|\||```|\$\$|\\\[)|[:?]\**$")
_ITEM = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]) +)?")

LONG_SENTENCE, MOST_REPEATS = 40, 3  # Characters; and sentences in a row, after which the model is stopped.

Emit = Callable[[dict[str, str]], object]


class Checked(NamedTuple):
    sentence: str
    verdict: Verdict


class Draft:
    """The model wrote from `read`. Under its text stand the `quoted` passages, and any other that is marked."""

    def __init__(self, read: Sequence[Excerpt], quoted: Sequence[Excerpt] = ()) -> None:
        self.read, self.excerpts = list(read), list(quoted)
        self.checked: list[Checked] = []
        self.reply = AIMessage("")
        self._passages = [each.markdown for each in read]
        self._known = "\n".join(self._passages)
        self._above = self._line = self._unchecked = ""  # Only the first has been made safe.
        self._said: set[str] = set()
        self._repeats = 0

    def is_looping(self) -> bool:
        """A small model may say the same until its tokens or its time run out."""
        return self._repeats >= MOST_REPEATS

    @property
    def prose(self) -> str:
        return (self._above + safe(self._line + self._tidied(settled(self._waiting)))).strip()

    @property
    def _waiting(self) -> str:
        is_prose = self._above or self._line or not self._unchecked.lstrip().startswith(_NOT_PROSE)
        return self._unchecked if is_prose and not self.is_looping() else ""

    @property
    def markdown(self) -> str:
        passages = [quotation(each, number=number) for number, each in enumerate(self.excerpts, 1)]
        note = CUT_SHORT * (_is_cut_short(self.reply) and not self.is_looping())
        return "\n\n".join(filter(None, [LABEL, self.prose, note, PASSAGES * bool(passages), *passages]))

    def add(self, piece: str) -> None:
        self._unchecked += piece
        self._take(sentences(settled(self._waiting))[:-1])

    def finish(self, reply: AIMessage) -> None:
        self.reply, rest = reply, sentences(self._waiting)
        self._take(rest[:-1] if _is_cut_short(reply) else rest)
        self._unchecked = ""

    def _take(self, whole: list[str]) -> None:
        for each in whole:
            self._unchecked = self._unchecked.removeprefix(each)
            if self.is_looping() or self._is_a_repeat(each):
                continue
            if each.lstrip(" \t").startswith("\n"):
                self._above, self._line = self._above + safe(self._line), ""
            self._line += self._marked(self._tidied(each))

    def _is_a_repeat(self, text: str) -> bool:
        sentence = text[len(_opening(text)) :]
        if len(sentence) < LONG_SENTENCE or _NO_STATEMENT.search(sentence):
            return False
        self._repeats = self._repeats + 1 if sentence in self._said else 0
        self._said.add(sentence)
        return self._repeats > 0

    def _tidied(self, text: str) -> str:
        start = _opening(text)
        sentence = without_pretences(text[len(start) :], self._known)
        return start + sentence if sentence else ""

    def _marked(self, text: str) -> str:
        start = _opening(text)
        if not (sentence := text[len(start) :]) or _NO_STATEMENT.search(sentence):
            return text
        verdict = check(sentence, self._passages)
        self.checked.append(Checked(sentence, verdict))
        if verdict.standing == "own":
            return start + as_its_own(sentence)
        if (excerpt := self.read[verdict.passage]) not in self.excerpts:
            self.excerpts.append(excerpt)
        said = f"{CORRECTION} “{verdict.source}”" if verdict.standing == "contradicted" else sentence
        return f"{start}{said} [{self.excerpts.index(excerpt) + 1}]"


def _opening(text: str) -> str:
    """The space and any bullet before a sentence."""
    return text[: len(text) - len(_ITEM.sub("", text, count=1))]


def _is_cut_short(reply: AIMessage) -> bool:
    return reply.response_metadata.get("finish_reason") == "length"


def write_answer(
    model: Model,
    messages: Sequence[BaseMessage],
    read: Sequence[Excerpt],
    quoted: Sequence[Excerpt] = (),
    *,
    tools: Sequence[Any] = (),
    emit: Emit = lambda _: None,
) -> Draft:
    """One call. `emit` gets `thinking`, more `text`, or a `redraft` of all the text if some is taken back."""
    draft, shown = Draft(read, quoted), ""

    def show(text: str) -> None:
        nonlocal shown
        if text != shown:
            emit({"text": text[len(shown) :]} if text.startswith(shown) else {"redraft": text})
        shown = text

    def add(piece: str) -> None:
        draft.add(piece)
        show(f"{LABEL}\n\n{prose}" if (prose := draft.prose) else shown and LABEL)

    try:
        draft.finish(
            model.stream(messages, add, lambda thought: emit({"thinking": thought}), tools, draft.is_looping)
        )
        if not (draft.prose or (tools and draft.reply.tool_calls)):  # As when thinking takes every token.
            raise ModelError("the reply had no prose")
    except ModelError:
        show("")
        raise
    show("" if tools and draft.reply.tool_calls else f"{draft.markdown}\n\n")
    return draft


def own_words(reply: str) -> str:
    """A past reply without what was added to the model's text, which it would otherwise imitate."""
    return MARK.sub("", reply.replace(LABEL, "").partition(PASSAGES)[0]).strip()
