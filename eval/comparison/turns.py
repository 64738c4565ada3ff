"""A system's reply to one question, and its scores."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import nan
from pathlib import Path
from sys import maxsize
from time import perf_counter
from typing import Any

from langchain_core.messages import BaseMessage

from agents_lib.explainer.writing import MARK
from agents_lib.model import Model
from eval.answers import CHARACTERS, holds
from eval.embedding_cache import CachedEmbedder
from eval.metrics import Found, citation_accuracy, hit_at
from eval.plain_recipe import plain_recipe
from eval.questions import Question
from eval.reply_cache import ReplyCache, cached_model
from eval.retrieval import as_found, open_paths, tutor_search
from rag_lib.searching.keywords import terms
from tutor_app.home import Home

# 1 where more is better, and -1 where less is. Those first in order decide whether a question got better.
QUALITY = {
    "judged right": 1,
    "holds the fact": 1,
    "refused": -1,
    "untaught, answered": -1,
    "answer words in prose": 1,
    "first citation right": 1,
    "answer words": 1,
    "citation accuracy": 1,
    "faithfulness": 1,
    "search: first hit right": 1,
    "search: holds the fact": 1,
}
COST = {"model failed": -1, "model calls": -1, "tokens": -1, "seconds": -1, "characters": 0}


@dataclass(frozen=True)
class Turn:
    """`hits` are what a search for the question finds. `prose` is what a model wrote, from `passages`."""

    text: str
    citations: list[Found]
    hits: list[Found]
    seconds: float
    found: str | None = "answer"
    prose: str = ""
    passages: list[str] = field(default_factory=list)
    calls: int = 0
    tokens: int = 0
    failed: bool = False
    prompts: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Watched(Model):
    """It notes each prompt that it fills in."""

    used: set[str] = field(default_factory=set)

    def messages(self, prompt: str, **inputs: object) -> list[BaseMessage]:
        self.used.add(prompt)
        return super().messages(prompt, **inputs)


System = Callable[[str], Turn]


def tutor_turns(home: Home) -> System:
    """A reply from the cache counts the calls, tokens and seconds that it first took."""
    model, used = cached_model(home.settings), set[str]()
    home.model = _Watched(**vars(model), used=used) if model else None
    home.settings.daily_tokens = maxsize
    cache: ReplyCache | None = getattr(model and model.chat, "source", None)
    search = tutor_search(home.library.course())
    home.tutor.ask(f"explain {home.library.course().documents()[0].title}", quoted=True)  # Loads its parts.

    def ask(text: str) -> Turn:
        saved = cache.seconds_saved if cache else 0
        used.clear()
        reply = home.tutor.ask(text)
        written = next((each.detail for each in reply.findings if "prose" in each.detail), {})
        return Turn(
            text=reply.answer,
            citations=[Found(each.path, each.page, each.quote) for each in reply.citations],
            hits=search(text),
            seconds=reply.seconds + (cache.seconds_saved - saved if cache else 0),
            found="nothing" if "out_of_scope" in reply.routes else reply.found,
            prose=MARK.sub("", written.get("prose", "")),
            passages=written.get("passages", []),
            calls=reply.model_calls,
            tokens=reply.tokens,
            failed=any(each.model_failed for each in reply.findings),
            prompts=frozenset(used if reply.model_calls else ()),  # One may be filled in and not sent.
        )

    return ask


def plain_turns(home: Home, folder: Path) -> System:
    """The plain recipe's first chunks, joined. It refuses nothing, and cites the chunks that it shows."""
    store = plain_recipe(folder, CachedEmbedder(home.embedder), open_paths(home.library.course()))

    def ask(text: str) -> Turn:
        began, shown = perf_counter(), ""
        cited: list[Any] = []
        for chunk in as_found(store.similarity_search(text, 10)):
            if len(shown) < CHARACTERS:
                shown, cited = f"{shown}{chunk.text}\n\n", [*cited, chunk]
        return Turn(shown[:CHARACTERS], cited, cited, perf_counter() - began)

    return ask


def scores(question: Question, turn: Turn) -> dict[str, float]:
    """Only those that the question's labels allow."""
    found = {
        "model failed": turn.failed,
        "model calls": turn.calls,
        "tokens": turn.tokens,
        "seconds": turn.seconds,
        "characters": len(turn.text),
    }
    if question.keys:
        found["holds the fact"] = holds(question, turn.text)
        found["search: holds the fact"] = holds(question, "\n\n".join(hit.text for hit in turn.hits))
    elif question.answer:
        found["answer words"] = _answer_words(question, turn.text[:CHARACTERS])
    if turn.prose:
        found["answer words in prose"] = _answer_words(question, turn.prose)
    if question.gold:
        found["first citation right"] = hit_at(1, question, turn.citations)
        found["search: first hit right"] = hit_at(1, question, turn.hits)
        found["citation accuracy"] = citation_accuracy(question, turn.citations)
    if question.gold or question.keys:
        found["refused"] = turn.found == "nothing"
    else:
        found["untaught, answered"] = turn.found == "answer"
    return {name: float(value) for name, value in found.items()}


def _answer_words(question: Question, text: str) -> float:
    """The share of the keys' terms that the text has in any order, since a model puts a fact in its own way."""
    said, asked = set(terms(text)), set(terms(question.question))
    shares = [
        max(len(wanted & said) / len(wanted) for wanted in wordings)
        for fact in question.keys or [[question.answer]]
        if (wordings := list(filter(None, (set(terms(key)) - asked or set(terms(key)) for key in fact))))
    ]
    return sum(shares) / len(shares) if shares else nan
