"""Embedding models compared by dense search over the same chunks."""

from collections.abc import Sequence

import pandas as pd
from langchain_core.documents import Document

from eval.baselines.chunkers import dense_search
from eval.embedding_cache import CachedEmbedder
from eval.metrics import compare
from eval.questions import Question
from eval.retrieval import evaluate
from rag_lib.embeddings import Embedder, OnnxEmbedder
from tutor_app.embedder import local_embedder

DEFAULT = "default, 8-bit"


def compare_embedders(
    chunks: Sequence[Document], questions: Sequence[Question], others: Sequence[str] = ()
) -> pd.DataFrame:
    """`others` are values of TUTOR_EMBEDDING_MODEL. `ms` is the median time to embed a question and search."""
    embedders: dict[str, Embedder] = {
        DEFAULT: OnnxEmbedder(),
        "default, 32-bit": OnnxEmbedder(weights="onnx/model.onnx"),
        **{name: local_embedder(name) for name in others},
    }
    systems = {name: dense_search(chunks, CachedEmbedder(each)) for name, each in embedders.items()}
    scores = evaluate(systems, questions)
    more = scores.groupby("system").agg({"MRR": "mean", "ms": "median"})
    return compare(scores, "hit@1", DEFAULT).join(more)
