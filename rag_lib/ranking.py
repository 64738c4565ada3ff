"""Chroma's nearest chunks joined with the scores of their words."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rag_lib.documents import Hit
from rag_lib.embeddings import Embedder
from rag_lib.fitted import RANKER
from rag_lib.searching.abbreviations import abbreviations
from rag_lib.searching.corpus import Corpus
from rag_lib.searching.keywords import Mask
from rag_lib.searching.spelling import corrected
from rag_lib.word_scores import Floats, WordScores, word_scores

SIGNALS = ("dense", *WordScores._fields)
POOLED = 60  # Only so many of the best chunks add to their page, or a long file would win by its length.


class Ranking(Hashable, Protocol):
    def rank(self, corpus: Corpus, embedder: Embedder, query: str, allowed: Mask, k: int) -> list[Hit]:
        """The best `k` chunks of the allowed units."""


@dataclass(frozen=True)
class Ranker:
    """The weight of each signal in a chunk's log odds of being the answer.

    With `pooled`, a page's best chunk stands for the whole page, or for the whole file if it has no pages.
    """

    dense: float = RANKER["dense"]
    sentence: float = RANKER["sentence"]
    passage: float = RANKER["passage"]
    stressed: float = RANKER["stressed"]
    document: float = RANKER["document"]
    phrases: float = RANKER["phrases"]
    pooled: bool = True
    mends_typos: bool = True
    depth: int = 100

    @property
    def weights(self) -> Floats:
        return np.array([getattr(self, name) for name in SIGNALS])

    def rank(self, corpus: Corpus, embedder: Embedder, query: str, allowed: Mask, k: int) -> list[Hit]:
        """Scores run from 1, for the best chunk, down to 0 for the worst that is allowed."""
        candidates = np.flatnonzero(allowed[corpus.owner])
        if not len(candidates):
            return []
        signals = self.signals(corpus, embedder, query, allowed, k)[:, candidates]
        odds = self.weights @ signals
        if self.pooled:
            odds = _pooled(odds, corpus.place[candidates])
        best = np.argpartition(-odds, min(k, len(odds)) - 1)[:k]
        scores = 1 - (odds.max() - odds) / max(float(np.ptp(odds)), 1e-9)
        return [
            Hit(
                corpus.units[corpus.owner[candidates[i]]],
                corpus.chunks[candidates[i]],
                float(scores[i]),
                float(signals[0, i]),
                dict(zip(SIGNALS, signals[:, i].tolist(), strict=True)),
                int(candidates[i]),
            )
            for i in sorted(best, key=lambda i: (-odds[i], i))
        ]

    def signals(self, corpus: Corpus, embedder: Embedder, query: str, allowed: Mask, k: int = 0) -> Floats:
        """A row for each of `SIGNALS`, and a column for each chunk."""
        words = corpus.keywords.within(allowed)
        query = corrected(query, words) if self.mends_typos else query
        cosines = corpus.similarities(embedder.encode([query])[0], allowed, max(self.depth, k))
        both_ways = " ".join([query, *chain(*abbreviations(query, words).items())])
        return np.array([cosines, *word_scores(words, both_ways)])


def _pooled(odds: Floats, places: NDArray[np.intp]) -> Floats:
    """Three good chunks on a page outweigh one slightly better chunk elsewhere. `places` ascend."""
    starts = np.flatnonzero(np.diff(places, prepend=-1))
    sizes = np.diff(starts, append=len(odds))
    best = np.repeat(np.maximum.reduceat(odds, starts), sizes)
    counts = (odds >= np.sort(odds)[-POOLED:][0]) | (odds == best)
    together = np.repeat(np.add.reduceat(np.exp(odds - best) * counts, starts), sizes)
    return np.where(odds == best, odds + np.log(together), odds)
