"""Fit the ranker's and the scope model's weights on tuning questions: `python -m eval.tune EVALSETS`.

It writes rag_lib/fitted.json, and nothing in that file sways what it writes.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from langchain_core.structured_query import FilterDirective
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from agents_lib.understanding.reader import Reader
from eval.fitting.exact_search import exactly_searched
from eval.outside import Book, read_books, read_everyday, sample_book, scope_messages
from eval.questions import Question
from eval.scope.messages import Message
from eval.scope.verdicts import rates
from rag_lib import fitted
from rag_lib.course import Course
from rag_lib.ranking import POOLED, SIGNALS, Ranker
from rag_lib.scope import TEACHING, Evidence, coverage
from rag_lib.searching.filters import matching
from rag_lib.word_scores import Floats

LONG_BOOK_FILES = 100
# Refusing a fair question costs a student more than a poor answer to a foreign one does.
COSTS = {"own": 3.0, "everyday": 0.7, "other subject": 1.0}
# The plain fit lets too much of other subjects through, so this much of its bias is kept for questions that ask why.
MOVED_TO_ASKS_WHY = 0.6
ROUGH = np.array([10 if name == "dense" else 1 for name in SIGNALS])  # Picks the chunks to fit on.


def candidates(course: Course, questions: Sequence[Question]) -> tuple[Floats, Floats]:
    """The signals of each question's likeliest chunks, and which of those are gold."""
    corpus, allowed = course._index.corpus, course._allowed(None)
    visible = np.flatnonzero(allowed[corpus.owner])
    signals, gold = [], []
    for question in questions:
        every = Ranker().signals(corpus, course.embedder, question.question, allowed).T
        best = visible[np.argsort(-every[visible] @ ROUGH, kind="stable")[:POOLED]]
        places = ((corpus.units[corpus.owner[i]].path, corpus.chunks[i].page) for i in best)
        if any(right := [question.is_answered_at(*place) for place in places]):
            signals.append(every[best])
            gold.append(right)
    return np.array(signals), np.array(gold, dtype=float)


def fit_ranker(sets: Sequence[tuple[float, Floats, Floats]]) -> dict[str, float]:
    """The weights under which a softmax over the candidates gives most to the gold ones.

    Each set is its share of the loss, then what `candidates` returns.
    """

    def loss(weights: Floats) -> float:
        return -sum(
            share * np.log((softmax(signals @ weights, axis=1) * gold).sum(axis=1)).mean()
            for share, signals, gold in sets
        )

    best = minimize(loss, np.ones(len(SIGNALS)), bounds=[(0, None)] * len(SIGNALS)).x
    return dict(zip(SIGNALS, best.round(2).tolist(), strict=True))


def evidence_table(
    course: Course, messages: Sequence[Message], where: FilterDirective | None
) -> pd.DataFrame:
    rows, reader = [], Reader()
    for message in messages:
        intent = reader.read_as(message.family, message.text)
        is_whole = intent.kind == "explain" and intent.purpose == "explain"
        question = intent.subject.topic if hasattr(intent, "subject") and not is_whole else message.text
        if question and (evidence := coverage(course, question, where).evidence):
            rows.append({"origin": message.origin, **evidence._asdict()})
    return pd.DataFrame(rows)


def scope_evidence(
    course: Course, book: Book, books: Sequence[Book], everyday: list[Question]
) -> pd.DataFrame:
    """A long book also serves as a short course, a fifth of its files, so that breadth has an effect to fit."""
    tables = {"whole": evidence_table(course, scope_messages(book, books, everyday, "tuning"), TEACHING)}
    paths = sorted(document.path for document in course.documents())
    if len(paths) >= LONG_BOOK_FILES:
        part = paths[len(paths) // 5 : 2 * len(paths) // 5]
        asked = scope_messages(book.within(part), books, everyday, "tuning", limit=150)
        tables["part"] = evidence_table(course, asked, matching(path=part))
    return pd.concat(table.assign(course=book.name, extent=extent) for extent, table in tables.items())


def fit_scope(table: pd.DataFrame) -> LogisticRegression:
    """Every course counts equally, however many questions it has."""
    weights = table["origin"].map(COSTS) / table.groupby(["course", "extent", "origin"])["origin"].transform(
        "size"
    )
    model = LogisticRegression(C=10_000, solver="newton-cholesky")
    return model.fit(table[list(Evidence._fields)], table["origin"] == "own", weights / weights.sum())


def left_out(table: pd.DataFrame) -> pd.DataFrame:
    """Each course as judged by weights that were fitted on the other courses."""
    verdicts = [
        rows.assign(kept=fit_scope(table.drop(rows.index)).predict(rows[list(Evidence._fields)]))
        for _, rows in table.groupby("course")
    ]
    return rates(pd.concat(verdicts), by=["course", "extent", "origin"])


def main(evalsets: Path) -> None:
    """Rewrite the ranker's and the scope model's weights. No test question is read."""
    threadpool_limits(1)  # A sum's rounding depends on how many threads share it.
    books: list[Book] = [*read_books(evalsets), sample_book()]
    courses = [exactly_searched(book.folder) for book in books]
    sets = []
    for book, course in zip(books, courses, strict=True):
        tuning = book.only("tuning")
        questions = [question for question in tuning.questions if not question.filters]
        sets.append((min(1, len(questions) / 200), *candidates(course, questions)))
        if tuning.glossary:
            sets.append((0.15, *candidates(course, tuning.glossary)))
    ranker, everyday, tables = fit_ranker(sets), read_everyday(evalsets), []
    for book, course in zip(books, courses, strict=True):
        course.ranker = course.yardstick = Ranker(**ranker)  # type: ignore[arg-type]
        tables.append(scope_evidence(course, book, books, everyday))
    table = pd.concat(tables, ignore_index=True)
    model = fit_scope(table)
    scope = dict(zip(Evidence._fields, model.coef_[0].tolist(), strict=True))
    scope["asks_why"] += MOVED_TO_ASKS_WHY
    weights = {
        "fitted on": f"The tuning halves of the questions on {', '.join(book.name for book in books)}, "
        f"and of the everyday requests: {sum(len(gold) for *_, gold in sets)} questions and terms for the "
        f"ranker, and {len(table)} messages for scope, with {courses[0].embedder.name}.",
        "ranker": ranker,
        "scope": {name: round(weight, 2) for name, weight in scope.items()},
        "scope bias": round(float(model.intercept_[0]) - MOVED_TO_ASKS_WHY, 2),
    }
    fitted.FILE.write_text(text := json.dumps(weights, indent=1) + "\n", "utf-8")
    print(text, left_out(table).round(3), sep="")


if __name__ == "__main__":
    typer.run(main)
