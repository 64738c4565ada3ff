"""Answers scored by ragas: against the reference without a language model, and against the passages with one."""

import os
from typing import Any

import pandas as pd
from langchain_core.embeddings import Embeddings
from langchain_core.exceptions import OutputParserException
from langchain_core.language_models import BaseChatModel

os.environ["RAGAS_DO_NOT_TRACK"] = "true"  # It reports its use otherwise, and "1" does not stop it.

from ragas.embeddings.base import BaseRagasEmbedding
from ragas.llms.base import InstructorBaseRagasLLM
from ragas.metrics.collections import CHRFScore, Faithfulness, RougeScore, SemanticSimilarity


class _Embedding(BaseRagasEmbedding):
    def __init__(self, embedder: Embeddings) -> None:
        super().__init__()
        self._embedder = embedder

    def embed_text(self, text: str, **options: Any) -> list[float]:
        return self._embedder.embed_query(text)

    async def aembed_text(self, text: str, **options: Any) -> list[float]:
        return self.embed_text(text)


class _Chat(InstructorBaseRagasLLM):
    """So that ragas calls the configured endpoint, and no client of its own."""

    def __init__(self, chat: BaseChatModel) -> None:
        self._chat = chat

    def generate(self, prompt: str, response_model: Any) -> Any:
        return self._chat.with_structured_output(response_model).invoke(prompt)

    async def agenerate(self, prompt: str, response_model: Any) -> Any:
        return self.generate(prompt, response_model)


async def reference_scores(answers: pd.DataFrame, embedder: Embeddings) -> pd.DataFrame:
    """`answers` with a column for each metric, from its `answer` and `reference`."""
    metrics = {
        "recall": RougeScore(rouge_type="rouge1", mode="recall"),
        "ROUGE-L": RougeScore(),
        "chrF": CHRFScore(),
        "similarity": SemanticSimilarity(embeddings=_Embedding(embedder)),
    }
    scored = answers.copy()
    for name, metric in metrics.items():
        pairs = zip(answers.reference, answers.answer, strict=True)
        scored[name] = [(await metric.ascore(reference=one, response=other)).value for one, other in pairs]
    return scored


async def faithfulness(answers: pd.DataFrame, chat: BaseChatModel) -> list[float]:
    """The share of each answer's statements that its `passages` bear out. NaN where the model gave no verdict."""
    metric, scores = Faithfulness(llm=_Chat(chat)), []
    for question, answer, passages in zip(answers.question, answers.answer, answers.passages, strict=True):
        try:
            scores.append((await metric.ascore(question, answer, passages)).value if answer else float("nan"))
        except OutputParserException:
            scores.append(float("nan"))
    return scores
