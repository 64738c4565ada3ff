"""LangChain's four ways to answer from passages, against the tutor's quoted and written answers.

Every method gets the same passages, so that they differ only in what they do with them.
"""

import random
import tomllib
import warnings
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from langchain_classic.chains.question_answering import load_qa_chain, map_rerank_prompt
from langchain_classic.output_parsers import RegexParser
from langchain_core._api import LangChainDeprecationWarning
from langchain_core.documents import Document
from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel

from agents_lib.explainer import build_explainer
from agents_lib.explainer.briefing import briefing
from agents_lib.explainer.writing import MARK, write_answer
from agents_lib.model import Model, ModelError
from agents_lib.relevancer import build_relevancer
from agents_lib.state import Task
from agents_lib.understanding.reader import Reader
from eval.questions import Question
from eval.replay import Recording
from rag_lib.answers.excerpts import Excerpt
from rag_lib.library import Library

CHAIN_TYPES = ("stuff", "map_reduce", "refine", "map_rerank")
SYSTEMS = ("quoted", "written", *CHAIN_TYPES)
LABELS = Path(__file__).with_name("labels.toml")
PASSAGES = 2


class Case(BaseModel):
    """A question with its reference answer, what the explainer found for it, and which of that it quoted."""

    id: str
    question: str
    reference: str
    passages: list[Excerpt]
    quoted: str
    on_gold_page: bool


def choose_cases(
    recording: Recording, library: Library, questions: Sequence[Question], count: int
) -> list[Case]:
    """A seeded sample of the questions that the explainer has enough passages for, right ones or not."""
    shuffled = random.Random(0).sample(list(questions), len(questions))
    return recording.frozen(
        f"{count} cases", list[Case], lambda: list(islice(_cases(library, shuffled), count))
    )


def _cases(library: Library, questions: Sequence[Question]) -> Iterator[Case]:
    relevancer, explainer = build_relevancer(library), build_explainer(library)
    reader = Reader(library)
    for question in questions:
        task = Task(intent=reader.read_as("subject", question.question))
        task.relevance = relevancer.invoke(task)["relevance"]
        if not (task.relevance and task.relevance.in_scope):
            continue
        explanation = explainer.invoke(task)["explanation"]
        passages = explanation.excerpts[:PASSAGES]
        if len(passages) == PASSAGES:
            yield Case(
                id=question.id,
                question=question.question,
                reference=question.answer,
                passages=passages,
                quoted=" ".join(each.plain for each in passages),
                on_gold_page=any(
                    question.is_answered_at(each.document.path, spot.page)
                    for each in passages
                    for spot in each.spots
                ),
            )


class _ScoreOrZero(RegexParser):
    """The stock parser raises when a model leaves out its score, and so loses the whole answer."""

    def parse(self, text: str) -> dict[str, str]:
        parsed = super().parse(text)
        return parsed | {"score": parsed["score"] or "0"}


def run_chain(chain_type: str, chat: BaseChatModel, question: str, passages: Sequence[str]) -> str:
    """With LangChain's own prompts."""
    options: dict[str, Any] = {}
    if chain_type == "map_rerank":
        parser = _ScoreOrZero(
            regex=r"(?s)(.*?)\s*Score: *(\d+)", output_keys=["answer", "score"], default_output_key="answer"
        )
        options["prompt"] = map_rerank_prompt.PROMPT.model_copy(update={"output_parser": parser})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", LangChainDeprecationWarning)
        warnings.filterwarnings("ignore", "The apply_and_parse method is deprecated")
        chain = load_qa_chain(chat, chain_type, **options)
        reply = chain.invoke({"input_documents": list(map(Document, passages)), "question": question})
    return reply["output_text"].strip()


def run_written(model: Model, case: Case) -> str:
    """The checked prose or, if the model fails, the quoted answer."""
    try:
        draft = write_answer(model, briefing(model, case.question, case.passages), case.passages)
    except ModelError:
        return case.quoted
    return MARK.sub("", draft.prose)


def answer_all(
    recording: Recording, cases: Sequence[Case], max_tokens: int, systems: Sequence[str] = SYSTEMS
) -> pd.DataFrame:
    """A row for each case and system, with the answer and what it cost."""
    model, rows = recording.model(max_tokens), []
    for case in cases:
        passages = [each.markdown for each in case.passages]
        for system in systems:
            before = len(recording.calls)
            if system in CHAIN_TYPES:
                answer = run_chain(system, model.chat, case.question, passages)
            else:
                answer = run_written(model, case) if system == "written" else case.quoted
            calls = recording.calls[before:]
            rows.append(
                {
                    "id": case.id,
                    "system": system,
                    "question": case.question,
                    "reference": case.reference,
                    "passages": passages,
                    "answer": answer,
                    "words": len(answer.split()),
                    "calls": len(calls),
                    "prompt tokens": sum(call.prompt_tokens for call in calls),
                    "reply tokens": sum(call.completion_tokens for call in calls),
                    "seconds": sum(call.seconds for call in calls),
                    "cut short": any(call.finish_reason == "length" for call in calls),
                }
            )
    return pd.DataFrame(rows)


def answer_keys(answers: pd.DataFrame) -> list[str]:
    """A label is for this very text, whichever system wrote it."""
    pairs = zip(answers.id, answers.answer, strict=True)
    return [sha256(" ".join(pair).encode()).hexdigest()[:8] for pair in pairs]


def labels(answers: pd.DataFrame) -> pd.Series:
    """Whether each recorded answer is right, incomplete or wrong, model-labelled. Missing for any other."""
    labelled = tomllib.loads(LABELS.read_text(encoding="utf-8"))
    known = {key: label for label, keys in labelled.items() for key in keys}
    return pd.Series(map(known.get, answer_keys(answers)), answers.index)
