"""Chroma's nearest chunks joined with BM25, of each chunk and of its whole document."""

from dataclasses import dataclass

import numpy as np

from rag_lib.documents import Hit
from rag_lib.embeddings import Embedder
from rag_lib.index import Mask, Passages
from rag_lib.keywords import Scores, terms


@dataclass(frozen=True)
class Ranker:
    """The weight of each signal, once it is scaled to run from 0 to 1."""

    dense: float = 1.0
    keywords: float = 0.7
    document_keywords: float = 0.5
    depth: int = 100

    def rank(self, passages: Passages, embedder: Embedder, query: str, allowed: Mask, k: int) -> list[Hit]:
        candidates = np.flatnonzero(allowed[passages.owner])
        if not len(candidates):
            return []
        owners, words = passages.owner[candidates], terms(query)
        cosines = passages.similarities(embedder.encode([query])[0], allowed, max(self.depth, k))[candidates]
        scores = (
            self.dense * _scaled(cosines)
            + self.keywords * _scaled(passages.keywords.scores(words)[candidates])
            + self.document_keywords * _scaled(passages.document_keywords.scores(words)[owners])
        )
        return [
            Hit(
                passages.documents[owners[i]],
                passages.chunks[candidates[i]],
                float(scores[i]),
                float(cosines[i]),
            )
            for i in np.argsort(-scores, kind="stable")[:k]
        ]


def _scaled(scores: Scores) -> Scores:
    return (scores - scores.min()) / max(float(np.ptp(scores)), 1e-9)
