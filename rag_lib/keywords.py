"""BM25 over stemmed words."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import log

import bm25s
import numpy as np
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS, STOPWORDS_RUSSIAN
from numpy.typing import NDArray

from rag_lib.text import tokens

Scores = NDArray[np.float32]

# Single letters stay, since they name things: the z-transform, a t-test, vitamin D.
STOPWORDS = frozenset(
    word for word in (*STOPWORDS_EN_PLUS, *STOPWORDS_RUSSIAN) if len(word) > 1 or word in "aisвикосуя"
)


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    cyrillic = "а" <= word[0] <= "ё"
    return Stemmer.Stemmer("russian" if cyrillic else "english").stemWord(word)  # One each: they hold state.


def terms(text: str) -> list[str]:
    return [stem(word) for word in tokens(text) if word not in STOPWORDS]


class KeywordIndex:
    def __init__(self, texts: Sequence[list[str]]) -> None:
        """`texts` are lists of terms."""
        self.size = len(texts)
        self.frequency = Counter(term for text in texts for term in set(text))
        self._bm25 = bm25s.BM25()
        if self.frequency:
            self._bm25.index(list(texts), show_progress=False)

    def scores(self, query: Sequence[str]) -> Scores:
        known = [term for term in dict.fromkeys(query) if term in self.frequency]
        return self._bm25.get_scores(known) if known else np.zeros(self.size, dtype=np.float32)

    def rarity(self, term: str) -> float:
        """Inverse document frequency, highest for a term that is not there at all."""
        return log(1 + self.size / (self.frequency[term] + 0.5))
