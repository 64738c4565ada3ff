"""A model as the judge of answers, and the trial that it must pass before its verdicts count."""

import re
import tomllib
from pathlib import Path

import pandas as pd
from langchain_core.language_models import BaseChatModel
from scipy.stats import binomtest

from agents_lib.thinking import after_thinking
from eval.metrics import Interval
from eval.questions import read_questions

PLANTED = Path(__file__).with_name("planted.toml")
PLANTED_FOR = "data/questions/sample.jsonl"
MAX_TOKENS = 3
TRUSTED_ABOVE = 0.7

_INSTRUCTION = (
    "You mark answers. Compare the student's answer with the reference answer. "
    "Reply Yes if it says the same. Reply No if it gets any fact wrong or misses the point."
)
_CASE = "Question: {}\nReference answer: {}\nStudent's answer: {}\nIs the student's answer correct? Reply Yes or No."


def accepts(chat: BaseChatModel, question: str, reference: str, answer: str) -> bool:
    reply = chat.invoke([("system", _INSTRUCTION), ("user", _CASE.format(question, reference, answer))])
    return bool(re.match(r"\W*yes\b", after_thinking(reply.text), re.IGNORECASE))


def planted_answers() -> pd.DataFrame:
    """Two rows for each question: one answer that `is_right`, and one that is not."""
    questions = {question.id: question for question in read_questions(PLANTED_FOR)}
    return pd.DataFrame(
        {
            "id": key,
            "question": questions[key].question,
            "reference": questions[key].answer,
            "answer": answer,
            "is_right": kind == "right",
        }
        for key, pair in tomllib.loads(PLANTED.read_text(encoding="utf-8")).items()
        for kind, answer in pair.items()
    )


def verdicts(chat: BaseChatModel, answers: pd.DataFrame) -> list[bool]:
    return [
        accepts(chat, *row) for row in zip(answers.question, answers.reference, answers.answer, strict=True)
    ]


def told_apart(planted: pd.DataFrame, score: str) -> pd.Series:
    """For each question, whether `score` puts the right answer above the wrong one. A tie does not."""
    wide = planted.pivot(index="id", columns="is_right", values=score).astype(float)
    return wide[True] > wide[False]


def share(outcomes: pd.Series) -> Interval:
    """With Wilson's interval. A bootstrap would claim certainty when every outcome is the same."""
    low, high = binomtest(int(outcomes.sum()), len(outcomes)).proportion_ci(method="wilson")
    return Interval(float(outcomes.mean()), float(low), float(high))


def is_trusted(planted: pd.DataFrame, score: str) -> bool:
    return share(told_apart(planted, score)).low > TRUSTED_ABOVE
