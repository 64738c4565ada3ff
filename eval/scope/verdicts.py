"""The scope experiment: messages go through the relevancer, and each is kept or refused."""

from collections.abc import Sequence

import pandas as pd

from agents_lib.relevancer import build_relevancer
from agents_lib.relevancer.graph import has_a_subject
from agents_lib.state import Task
from agents_lib.understanding.reader import Reader
from agents_lib.understanding.situation import Situation
from eval.metrics import interval
from eval.scope.messages import Message
from rag_lib.library import Library
from rag_lib.scope import coverage
from rag_lib.searching.filters import from_json

BASELINE_COSINE = 0.45


def judge(library: Library, messages: Sequence[Message]) -> pd.DataFrame:
    """`kept` is the relevancer's verdict, and `confidence` what it rests on. `cosine`, the nearest
    chunk's, is what the baseline rests on. A message that names no topic is kept, and has neither."""
    relevancer, course = build_relevancer(library), library.course()
    rows, reader = [], Reader(library)
    for message in messages:
        intent = reader.read_as(message.family, message.text)
        if not has_a_subject(intent):
            rows.append({**message._asdict(), "kept": True})
            continue
        relevance = relevancer.invoke(Task(intent=intent))["relevance"]
        row = {**message._asdict(), "kept": relevance.in_scope}
        if relevance.topic:
            found = coverage(course, relevance.question, from_json(relevance.filter))
            row["confidence"] = found.confidence
            row["cosine"] = max((hit.similarity for hit in found.hits), default=0)
        rows.append(row)
    return pd.DataFrame(rows)


def after_routing(library: Library, verdicts: pd.DataFrame) -> pd.DataFrame:
    """The verdicts as a student meets them, with the reader first. Any wrong turn counts as a mistake:
    an own message that misses the relevancer, or a foreign one that gets more than a refusal or a greeting."""
    reader, relevancer = Reader(library), build_relevancer(library)

    def is_kept(text: str, origin: str) -> bool:
        intents = reader.read(text, Situation(course=library.resolve(None))).intents
        if intents and has_a_subject(intents[0]):
            return relevancer.invoke(Task(intent=intents[0]))["relevance"].in_scope
        return origin != "own" and not (intents and intents[0].kind in ("off_topic", "remark"))

    return verdicts.assign(kept=list(map(is_kept, verdicts["text"], verdicts["origin"])))


def kept_above(verdicts: pd.DataFrame, column: str, threshold: float) -> pd.DataFrame:
    """The verdicts as they would be with this threshold on `confidence` or `cosine`."""
    return verdicts.assign(
        kept=(verdicts[column] >= threshold).where(verdicts[column].notna(), verdicts["kept"])
    )


def rates(verdicts: pd.DataFrame, by: Sequence[str] = ("origin",)) -> pd.DataFrame:
    """The share that is handled rightly: kept if it is the course's own, and otherwise refused."""
    right = verdicts["kept"] == (verdicts["origin"] == "own")
    groups = right.groupby([verdicts[column] for column in by], sort=False)
    table = pd.DataFrame([(len(each), *interval(each)) for _, each in groups], index=groups.size().index)
    return table.set_axis(["messages", "right", "low", "high"], axis=1)


def trade_off(verdicts: pd.DataFrame, column: str) -> pd.DataFrame:
    """For each threshold, the share of each origin's messages that it handles rightly."""
    rows = {}
    for threshold in verdicts[column].quantile([step / 200 for step in range(201)]):
        kept = kept_above(verdicts, column, threshold).groupby("origin")["kept"].mean()
        rows[threshold] = (1 - kept).mask(kept.index == "own", kept)
    return pd.DataFrame(rows).T
