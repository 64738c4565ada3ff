"""The experiments on other people's books: `python -m eval.outside_figures EVALSETS`.

Only figures are saved, in eval/results/. No question or passage is.
"""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from core_lib.errors import UserError
from eval.embedding_cache import CachedEmbedder
from eval.homes import ROOT, open_home
from eval.metrics import compare
from eval.outside import Book, read_books, read_everyday, sample_book, scope_messages
from eval.plain_recipe import plain_search
from eval.questions import Question
from eval.retrieval import ABLATIONS, PLAIN, TUTOR, evaluate, tutor_search
from eval.scope.verdicts import BASELINE_COSINE, after_routing, judge, kept_above, rates

RESULTS = ROOT / "eval" / "results"


class Experiment(StrEnum):
    RETRIEVAL = "retrieval"
    ABLATIONS = "ablations"
    SCOPE = "scope"


def retrieval(book: Book) -> pd.DataFrame:
    home = open_home(book.folder)
    plain = plain_search(book.folder, CachedEmbedder(home.embedder))
    scores = evaluate({TUTOR: tutor_search(home.library.course()), PLAIN: plain}, book.questions)
    parts = {"all": scores, "test": scores[scores["split"] == "test"]}
    return pd.concat({part: _summary(rows, PLAIN) for part, rows in parts.items()}, names=["questions"])


def ablations(book: Book) -> pd.DataFrame:
    course = open_home(book.folder).library.course()
    systems = {name: tutor_search(course, ranker) for name, ranker in {TUTOR: None, **ABLATIONS}.items()}
    return _summary(evaluate(systems, book.only("test").questions), TUTOR)


def scope(book: Book, books: Sequence[Book], everyday: list[Question]) -> pd.DataFrame:
    library = open_home(book.folder).library
    verdicts = judge(library, scope_messages(book, books, everyday, "test"))
    systems = {
        "reader and relevancer": after_routing(library, verdicts),
        "relevancer": verdicts,
        "one cosine threshold": kept_above(verdicts, "cosine", BASELINE_COSINE),
    }
    return pd.concat({name: _by_form(rows) for name, rows in systems.items()}, names=["system"])


def _by_form(verdicts: pd.DataFrame) -> pd.DataFrame:
    rows = pd.concat([verdicts.assign(form="all"), verdicts[verdicts["origin"] != "everyday"]])
    return rates(rows.reset_index(drop=True), ["origin", "form"])


def _summary(scores: pd.DataFrame, baseline: str) -> pd.DataFrame:
    means = scores.groupby("system")[["hit@5", "MRR", "nDCG", "recall"]].mean()
    table = compare(scores, "hit@1", baseline).join(means).rename_axis("system")
    return table.assign(count=scores["id"].nunique())


def main(
    evalsets: Annotated[Path, typer.Argument(help="A folder of books, as docs/researchers.md describes.")],
    only: Annotated[list[Experiment] | None, typer.Option(help="By default, all three.")] = None,
    out: Annotated[Path, typer.Option(help="Where the CSV files go.")] = RESULTS,
) -> None:
    """Measure retrieval and scope on every book in a folder."""
    try:
        books, everyday = read_books(evalsets), read_everyday(evalsets)
    except (UserError, OSError) as error:
        raise typer.BadParameter(str(error)) from error
    subjects = [*books, sample_book()]
    experiments = {
        Experiment.RETRIEVAL: retrieval,
        Experiment.ABLATIONS: ablations,
        Experiment.SCOPE: lambda book: scope(book, subjects, everyday),
    }
    out.mkdir(parents=True, exist_ok=True)
    for name in only or list(Experiment):
        table = pd.concat({book.name: experiments[name](book) for book in books}, names=["book"]).round(3)
        table.to_csv(out / f"outside_{name}.csv")
        print(table.to_string(), flush=True)


if __name__ == "__main__":
    typer.run(main)
