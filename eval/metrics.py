"""Scores for one question, and intervals for their means."""

from collections.abc import Iterable, Sequence
from math import log2
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from eval.questions import Place, Question
from rag_lib.searching.keywords import terms

RESAMPLES = 2000


class Located(Protocol):
    @property
    def path(self) -> str: ...

    @property
    def page(self) -> int | None: ...


class Found(NamedTuple):
    """A passage that a retriever returned."""

    path: str
    page: int | None
    text: str


class Interval(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.3f} ({self.low:.3f} to {self.high:.3f})"


def hit_at(k: int, question: Question, found: Sequence[Located]) -> float:
    return float(any(question.is_answered_at(each.path, each.page) for each in found[:k]))


def reciprocal_rank(question: Question, found: Sequence[Located], k: int = 10) -> float:
    return 1 / min(_first_ranks(question, found[:k]).values(), default=float("inf"))


def ndcg(question: Question, found: Sequence[Located], k: int = 10) -> float:
    """A gold place gains once, at its first passage, so that small chunks earn nothing by repeating it."""
    gain = sum(1 / log2(rank + 1) for rank in set(_first_ranks(question, found[:k]).values()))
    return gain / sum(1 / log2(rank + 1) for rank in range(1, min(k, len(set(question.gold))) + 1))


def recall_within(characters: int, question: Question, found: Sequence[Found]) -> float:
    """The share of gold places reached by the passages that fit whole in a context of this size."""
    return len(_first_ranks(question, _fitting(characters, found))) / len(set(question.gold))


def answer_words_within(characters: int, question: Question, found: Sequence[Found]) -> float:
    """The share of the reference answer's terms in those passages. A scrap of the right page earns little."""
    wanted = set(terms(question.answer))
    context = terms(" ".join(each.text for each in _fitting(characters, found))) if wanted else []
    return len(wanted.intersection(context)) / len(wanted) if wanted else float("nan")


def citation_accuracy(question: Question, citations: Sequence[Located]) -> float:
    """The share of an answer's citations that name a gold place. An answer without any scores 0."""
    return sum(question.is_answered_at(each.path, each.page) for each in citations) / max(1, len(citations))


def scope_precision_recall(own: ArrayLike, kept: ArrayLike) -> tuple[float, float]:
    """Of the messages kept, the share that are the course's own; of its own, the share that are kept."""
    is_own, is_kept = np.asarray(own, dtype=bool), np.asarray(kept, dtype=bool)
    both = int((is_own & is_kept).sum())
    return both / max(1, int(is_kept.sum())), both / max(1, int(is_own.sum()))


def interval(values: Iterable[float]) -> Interval:
    """A seeded percentile bootstrap over questions."""
    scores = np.fromiter(values, dtype=float)
    draws = np.random.default_rng(0).choice(scores, (RESAMPLES, len(scores)))
    low, high = np.percentile(draws.mean(axis=1), [2.5, 97.5])
    return Interval(float(scores.mean()), float(low), float(high))


def paired_interval(ours: Iterable[float], theirs: Iterable[float]) -> Interval:
    """Of `ours` minus `theirs`, which score the same questions in the same order."""
    return interval(float(a) - float(b) for a, b in zip(ours, theirs, strict=True))


def compare(scores: pd.DataFrame, metric: str, baseline: str) -> pd.DataFrame:
    """From a row for each `system` and question `id`: each system's mean, and its paired gain."""
    wide = scores.pivot(index="id", columns="system", values=metric)
    rows = {
        system: (*interval(wide[system]), *paired_interval(wide[system], wide[baseline]))
        for system in scores["system"].unique()
    }
    columns = [metric, "low", "high", "gain", "gain low", "gain high"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def gains(
    scores: pd.DataFrame, baseline: str, metrics: Iterable[str], course: str = "this course"
) -> pd.DataFrame:
    """`compare` for several metrics, each on the rows that have it, in the shape of the files in eval/results."""
    tables = {
        (course, metric): compare(own, metric, baseline)
        .rename(columns={metric: "mean"})
        .assign(questions=own["id"].nunique())
        for metric in metrics
        for own in [scores.dropna(subset=metric)]
    }
    return pd.concat(tables, names=["course", "metric", "system"])


def _fitting(characters: int, found: Sequence[Found]) -> Sequence[Found]:
    ends = np.cumsum([len(each.text) for each in found])
    return found[: int(np.searchsorted(ends, characters, side="right"))]


def _first_ranks(question: Question, found: Sequence[Located]) -> dict[Place, int]:
    ranks: dict[Place, int] = {}
    for rank, each in enumerate(found, start=1):
        for place in question.gold:
            if place.contains(each.path, each.page):
                ranks.setdefault(place, rank)
    return ranks
