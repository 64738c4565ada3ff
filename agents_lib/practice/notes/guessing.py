"""One who has not studied picks the option that sounds most like the question. The course's embedder stands in."""

from collections.abc import Iterable

from rag_lib.embeddings import Embedder, Vectors


class Guesser:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: dict[str, Vectors] = {}

    def read(self, texts: Iterable[str]) -> None:
        """All that it will be asked about, at once: the embedder may be a service."""
        if new := sorted(set(texts) - self._vectors.keys()):
            self._vectors.update(zip(new, self._embedder.encode(new), strict=True))

    def likeness(self, one: str, other: str) -> float:
        """From about 0 to 1, whatever the model."""
        floor = self._embedder.background
        return (float(self._vectors[one] @ self._vectors[other]) - floor) / (1 - floor)

    def lead(self, asked: str, key: str, wrong: Iterable[str]) -> float:
        """How much better the key sounds than the best of the rest."""
        return self.likeness(asked, key) - max(self.likeness(asked, each) for each in wrong)
