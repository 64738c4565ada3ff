"""Verdicts on students' prose answers: the marker's and a model's, beside the annotators' labels."""

import json
from pathlib import Path
from random import Random

import pandas as pd
from tqdm import tqdm

from agents_lib.model import Model, ModelError
from agents_lib.practice.marking import mark
from agents_lib.practice.marking.verdict import best
from agents_lib.practice.problems.advising import compare
from eval.metrics import interval

MOST_KEYS = 3


def sample(file: Path, count: int, start: int = 0, seed: int = 0) -> pd.DataFrame:
    """One answer to each of `count` questions. Samples that do not overlap in `start` share no question."""
    random, questions = Random(seed), list(map(json.loads, file.read_text("utf-8").splitlines()))
    random.shuffle(questions)
    rows = [
        {"question": each["question"].strip(), "keys": each["keys"], **random.choice(each["answers"])}
        for each in questions
    ]
    return pd.DataFrame(rows[start : start + count])


def judged(answers: pd.DataFrame, model: Model) -> pd.DataFrame:
    def by_model(question: str, keys: list[str], text: str) -> dict[str, str]:
        try:
            found = compare(model, question, "\nOr: ".join(keys[:MOST_KEYS]), text)
        except ModelError:
            return {"model": "unsure", "feedback": ""}
        return {"model": found.verdict, "feedback": found.feedback}

    rows = list(zip(answers.question, answers["keys"], answers.text, strict=True))
    marker = [
        best(mark(key, text, question=question) for key in keys).verdict for question, keys, text in rows
    ]
    said = [by_model(*row) for row in tqdm(rows)]
    return answers.assign(marker=marker).join(pd.DataFrame(said))


def summary(verdicts: pd.DataFrame) -> pd.DataFrame:
    """The labels do not tell a partly right answer from a wrong one, so neither is taken for a pass."""
    is_right = verdicts.label == "correct"

    def row(said: pd.Series) -> dict[str, str]:
        passed, decided = said == "correct", said != "unsure"
        return {
            "decided": f"{decided.sum()} of {len(said)}",
            "agrees, of all": str(interval((decided & (passed == is_right)).tolist())),
            "passes a wrong one": f"{(passed & ~is_right).sum()} of {(~is_right).sum()}",
            "fails a right one": f"{(decided & ~passed & is_right).sum()} of {is_right.sum()}",
        }

    always = pd.Series("incorrect", verdicts.index)
    judges = {"marker": verdicts.marker, "model": verdicts.model, "always incorrect": always}
    return pd.DataFrame({name: row(said) for name, said in judges.items()}).T
