"""Retrievers, chunks and drafted questions on the real courses: `python -m eval.real_courses MATERIAL`.

Only figures are saved, in eval/results/. No question or passage is.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from enum import StrEnum
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import pandas as pd
import typer
from langchain_text_splitters import RecursiveCharacterTextSplitter
from tqdm import tqdm

from agents_lib.sources import quotation
from core_lib.errors import UserError
from eval.answers import CHARACTERS, COURSES, QUESTIONS, RESULTS, holds
from eval.baselines.retrievers import STOCK
from eval.drafting import draft_questions
from eval.drafting.drafts import COUNT
from eval.homes import open_home
from eval.metrics import Found, gains, hit_at, paired_interval
from eval.questions import Question, Split, check_places, read_questions
from eval.retrieval import TUTOR, Search
from rag_lib.answers.answering import answer
from rag_lib.course import Course
from rag_lib.scope import coverage
from rag_lib.seams.search import OwnSearch

System = Callable[[str], tuple[list[Found], str]]  # Its hits, and the reply that it makes of them.

METRICS = ("hit@1", "hits hold", "answer holds")
SMALL_COURSES = ("game_theory", "dsp")  # Each chunker embeds a course again.
CHUNKERS = {
    TUTOR: None,
    "tutor 400": 400,
    "tutor 1500": 1500,
    "recursive 1000": RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=0),
}


class Experiment(StrEnum):
    RETRIEVERS = "retrievers"
    CHUNKS = "chunks"
    DRAFTS = "drafts"


def served(course: Course, text: str) -> tuple[list[Found], str]:
    """Without the reader and without refusing, which no retriever changes."""
    found = answer(course, text)
    hits = [Found(hit.document.path, hit.chunk.page, hit.chunk.text) for hit in coverage(course, text).hits]
    return hits, "\n\n".join(map(quotation, found.excerpts))


def as_they_come(search: Search, text: str) -> tuple[list[Found], str]:
    return (hits := search(text)), _joined(hits)


def score(systems: Mapping[str, System], questions: Sequence[Question]) -> pd.DataFrame:
    rows = [
        (name, each.id, hit_at(1, each, hits), holds(each, _joined(hits)), holds(each, reply))
        for each in tqdm(questions, unit="question", leave=False)
        for name, system in systems.items()
        for hits, reply in [system(each.question)]
    ]
    return pd.DataFrame(rows, columns=["system", "id", *METRICS]).astype(dict.fromkeys(METRICS, float))


class RealCourse:
    def __init__(self, material: Path, name: str) -> None:
        self.name, self.folder = name, material / COURSES[name]
        self.course = open_home(self.folder).library.course()
        self.systems, self.written = cache(self._systems), cache(self._written)

    def questions(self, split: Split) -> list[Question]:
        asked = [each for each in read_questions(QUESTIONS / f"{self.name}.jsonl", split) if each.keys]
        check_places(asked, self.course)
        return asked

    def chunks(self) -> pd.DataFrame:
        courses = {
            name: open_home(self.folder, chunker=each).library.course() for name, each in CHUNKERS.items()
        }
        return score({name: partial(served, each) for name, each in courses.items()}, self.questions("test"))

    def drafted(self) -> pd.DataFrame:
        """The default set, and each of its sources alone."""
        sets = {"drafted": (), "definition": ["definition"], "heading": ["heading"]}
        rows = pd.concat(
            score(self.systems(), draft_questions(self.course, only=only)).assign(set=name)
            for name, only in sets.items()
        )
        return rows.assign(id=self.name + rows["id"])

    def _written(self, split: Split) -> pd.DataFrame:
        """Of the tuning half, as many as are drafted."""
        asked = self.questions(split)
        return score(self.systems(), asked if split == "test" else Random(0).sample(asked, COUNT))

    def _systems(self) -> dict[str, System]:
        systems: dict[str, System] = {TUTOR: partial(served, self.course)}
        for name in (name for name in STOCK if name != "SVM"):  # It fits a model for each question.
            course = copy(self.course)
            course.ranker = OwnSearch(STOCK[name])
            systems[name] = partial(served, course)
        return systems


def over_the_tutor(scores: pd.DataFrame) -> pd.DataFrame:
    return gains(scores, TUTOR, METRICS).droplevel("course")


def agreement(written: pd.DataFrame, other: pd.DataFrame, metric: str) -> dict[str, float]:
    """A set separates two systems if their paired interval excludes 0."""
    ours, theirs = (each.pivot(index="id", columns="system", values=metric) for each in (written, other))
    pairs = list(combinations(ours.columns, 2))
    (gain, low, high), (other_gain, other_low, other_high) = (
        np.array([paired_interval(each[a], each[b]) for a, b in pairs]).T for each in (ours, theirs)
    )
    clear, other_clear = low * high > 0, other_low * other_high > 0
    return {
        "questions": len(theirs),
        "rank correlation": ours.mean().corr(theirs.mean(), method="spearman"),
        "pairs separated": clear.sum(),
        "ordered alike": (clear & (gain * other_gain > 0)).sum(),
        "also separated": (clear & other_clear & (gain * other_gain > 0)).sum(),
        "separated the other way": (clear & other_clear & (gain * other_gain < 0)).sum(),
    }


def agreements(tuning: pd.DataFrame, test: pd.DataFrame, drafted: pd.DataFrame) -> pd.DataFrame:
    """Of each set with the written tuning half. The written test half shows how much is chance."""
    sets = {"written, test half": test, **dict(list(drafted.groupby("set", sort=False)))}
    rows = {
        (metric, name): agreement(tuning, own, metric) for metric in METRICS for name, own in sets.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["metric", "set"])


def figures(experiment: Experiment, courses: Sequence[RealCourse]) -> pd.DataFrame:
    match experiment:
        case Experiment.RETRIEVERS:
            return _by_course(over_the_tutor, {each.name: [each.written("test")] for each in courses})
        case Experiment.CHUNKS:
            return _by_course(
                over_the_tutor, {each.name: [each.chunks()] for each in courses if each.name in SMALL_COURSES}
            )
    sets = {each.name: [each.written("tuning"), each.written("test"), each.drafted()] for each in courses}
    return _by_course(agreements, sets)


def _by_course(summary: Callable[..., pd.DataFrame], scores: dict[str, list[pd.DataFrame]]) -> pd.DataFrame:
    scores = scores | {"all": [pd.concat(each) for each in zip(*scores.values(), strict=True)]}
    return pd.concat({name: summary(*own) for name, own in scores.items()}, names=["course"]).round(3)


def _joined(hits: Sequence[Found]) -> str:
    return "\n\n".join(each.text for each in hits)[:CHARACTERS]


def main(
    material: Annotated[
        Path, typer.Argument(help="The outside courses, as docs/researchers.md lays them out.")
    ],
    only: Annotated[list[Experiment] | None, typer.Option(help="By default, all three.")] = None,
) -> None:
    """Judge retrievers and chunks on the page and on the answer, and drafted questions by the written ones."""
    try:
        courses = [RealCourse(material.resolve(), name) for name in COURSES]
        for experiment in only or list(Experiment):
            table = figures(experiment, courses)
            table.to_csv(RESULTS / f"real_{experiment}.csv")
            print(table.loc["all"].to_string(), flush=True)
    except UserError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    typer.run(main)
