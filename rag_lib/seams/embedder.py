"""Any LangChain embedding model in the embedder's place."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from langchain_core.embeddings import Embeddings

from rag_lib.embeddings import Codes, Embedder, Spans, Vectors, unit
from rag_lib.seams.naming import name_of


class OwnEmbedder(Embedder):
    """Some models embed a question otherwise than a passage. A text that comes alone to `encode` is a question."""

    def __init__(self, embeddings: Embeddings) -> None:
        self.name, self._embeddings = name_of(embeddings), embeddings
        self._question = lru_cache(maxsize=4096)(lambda text: _as_units([embeddings.embed_query(text)]))

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self._question(texts[0]) if len(texts) == 1 else self._passages(texts)

    def encode_with_codes(self, texts: Sequence[str], spans: Sequence[Spans]) -> tuple[Vectors, list[Codes]]:
        return self._passages(texts), [np.zeros((len(each), 0), np.uint8) for each in spans]

    def _passages(self, texts: Sequence[str]) -> Vectors:
        return _as_units(self._embeddings.embed_documents(list(texts)))


def _as_units(rows: list[list[float]]) -> Vectors:
    return unit(np.array(rows, dtype=np.float32))
