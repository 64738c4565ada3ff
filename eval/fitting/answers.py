"""Fit the weights by which lines are scored and `found` is told: `python -m eval.fitting.answers MATERIAL`.

It reads tuning questions only, and writes rag_lib/answers/weights.json.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from rapidfuzz import fuzz
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from agents_lib.course_info import syllabus
from eval.answers import COURSES, QUESTIONS, SPAN_LIKENESS, SYLLABI, bare, syllabus_questions
from eval.fitting.exact_search import exactly_searched
from eval.questions import Question, read_questions
from rag_lib.answers import weights as stored
from rag_lib.answers.answering import ROOM, look_for
from rag_lib.answers.certainty import evidence
from rag_lib.answers.joining import join
from rag_lib.answers.scoring import Scored
from rag_lib.searching.keywords import Mask

Weights = dict[str, float]

SHRINKAGE = 20.0
# Of the tuning questions that have no answer, the share that may be marked as answered.
FALSE_ANSWERS = {"subject": 0.07, "syllabus": 0.3}


@dataclass(frozen=True)
class Case:
    """`facts` has, for each fact of the answer, the candidate lines in which one of its wordings ends."""

    course: str
    question: Question
    scored: Scored
    facts: list[Mask]

    def under(self, weights: Weights) -> "Case":
        odds = sum(weight * self.scored.signals[name] for name, weight in weights.items())
        chances = np.exp(odds - np.max(odds))
        return replace(self, scored=replace(self.scored, chances=chances / chances.sum()))

    def without_codes(self) -> "Case":
        kept = {name: values for name, values in self.scored.signals.items() if "meaning" not in name}
        return replace(self, scored=replace(self.scored, signals=kept))


def as_case(course: str, question: Question, scored: Scored) -> Case:
    texts = [bare(scored.candidates.corpus.text(line)) for line in scored.candidates.lines]
    stream, ends = "".join(texts), list(accumulate(map(len, texts)))

    def lines_with(wordings: Sequence[str]) -> Mask:
        found = np.zeros(len(texts), dtype=bool)
        found[np.searchsorted(ends, [end for key in wordings for end in _ends(bare(key), stream)])] = True
        return found

    keys = question.keys
    if question.answer and not keys:
        near = fuzz.partial_ratio_alignment(bare(question.answer), stream, score_cutoff=SPAN_LIKENESS)
        keys = ((stream[near.dest_start : (near.dest_start + 3 * near.dest_end) // 4],) if near else (),)
    return Case(course, question, scored, list(map(lines_with, keys)))


def _ends(key: str, stream: str) -> Iterator[int]:
    start = -1
    while key and (start := stream.find(key, start + 1)) >= 0:
        yield start + len(key)


def fit_lines(cases: Sequence[Case], prior: Weights | None = None) -> Weights:
    """The weights under which a softmax over the candidates gives most to each fact's lines."""
    names = list(cases[0].scored.signals)
    pairs = [(case.scored.signals, fact) for case in cases for fact in case.facts if fact.any()]
    tables = [np.array([signals[name] for name in names]).T for signals, _ in pairs]
    table, right = (
        np.concatenate([each - each.mean(axis=0) for each in tables]),
        np.concatenate([f for _, f in pairs]),
    )
    sizes = np.array(list(map(len, tables)))
    starts, spread = np.cumsum(sizes) - sizes, table.std(axis=0) + 0.02
    table, centre = table / spread, np.array([(prior or {}).get(name, 0) for name in names]) * spread

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(table @ weights)
        every, held = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = (odds / np.repeat(every, sizes) - odds * right / np.repeat(held, sizes)) @ table
        off = weights - centre
        return -np.log(held / every).sum() + SHRINKAGE * off @ off, slope + 2 * SHRINKAGE * off

    fitted = minimize(loss, centre, jac=True, method="L-BFGS-B").x / spread
    return dict(zip(names, fitted.round(2).tolist(), strict=True))


def outcomes(cases: Sequence[Case], room: int) -> pd.DataFrame:
    rows = []
    for case in cases:
        scored = case.scored.without_repeats()
        runs = join(scored.candidates, scored.chances, room)
        holds = bool(case.facts) and all(fact[np.concatenate(runs)].any() for fact in case.facts)
        rows.append(
            {"course": case.course, "taught": bool(case.facts), "holds": holds, **evidence(scored, runs)}
        )
    return pd.DataFrame(rows)


def fit_found(table: pd.DataFrame, false_answers: float) -> Weights:
    """A logistic model, whose bias lets through just that share of the questions with no answer."""
    signals = table.drop(columns=["course", "taught", "holds", "bias"])
    spread = signals.std() + 0.1
    model = LogisticRegression(C=0.05).fit(signals / spread, table["holds"], np.where(table["taught"], 1, 2))
    weights = (model.coef_[0] / spread).round(2)
    bar = (signals @ weights)[~table["taught"]].quantile(1 - false_answers)
    return {**weights.to_dict(), "bias": round(-bar, 2)}


def subject_cases(material: Path) -> list[Case]:
    cases = []
    for name, folder in COURSES.items():
        course = exactly_searched(material / folder)
        for question in read_questions(QUESTIONS / f"{name}.jsonl", "tuning"):
            if scored := look_for(course, question.question)[0]:
                cases.append(as_case(name, question, scored))
    return cases


def syllabus_cases(material: Path) -> list[Case]:
    own = read_questions(QUESTIONS / "syllabi.jsonl", "tuning")
    cases = []
    for name, questions in sorted(syllabus_questions(material / SYLLABI, "tuning").items()):
        course = exactly_searched(material / SYLLABI / name)
        for question in [*questions, *(each for each in own if each.id.startswith(f"syllabus-{name}-"))]:
            if scored := syllabus.score_syllabus(course, question.question):
                cases.append(as_case(name, question, scored))
    return cases


def main(material: Path) -> None:
    threadpool_limits(1)  # A sum's rounding depends on how many threads share it.
    cases = {"subject": subject_cases(material.resolve()), "syllabus": syllabus_cases(material.resolve())}
    fitted: dict = {
        "fitted on": f"The tuning halves of data/questions/answers and of SyllabusQA: {len(cases['subject'])} "
        f"questions on {', '.join(COURSES)}, and {len(cases['syllabus'])} on syllabi."
    }
    for variant in ("with codes", "without codes"):
        lines = None  # A syllabus has few questions, so its weights start from the subject's.
        for (kind, own), room in zip(cases.items(), (ROOM, syllabus.ROOM), strict=True):
            own = own if variant == "with codes" else [case.without_codes() for case in own]
            lines = fit_lines(own, lines)
            table = outcomes([case.under(lines) for case in own], room)
            tasks = fitted.setdefault(kind, {"lines": {}, "found": {}})
            tasks["lines"][variant], tasks["found"][variant] = lines, fit_found(table, FALSE_ANSWERS[kind])
            print(f"{kind}, {variant}: {table[table['taught']]['holds'].mean():.3f} hold the fact")
    stored.FILE.write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    typer.run(main)
