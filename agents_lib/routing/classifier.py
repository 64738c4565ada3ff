"""A linear classifier over a message's embedding and its words. `python -m eval.routing fit` refits it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from agents_lib.routing.cues import cues_in
from rag_lib.embeddings import Embedder, OnnxEmbedder, Vectors

WEIGHTS = Path(__file__).with_name("weights.npz")
PROBE = "A sentence whose vector tells which embedding model made it."
WORD_WEIGHT = 1.5
SPELLING_WEIGHT = 1.0
CUE_PAIR_WEIGHT = 0.3

Scores = dict[str, float]


def features(text: str) -> dict[str, float]:
    """Words and cues carry the act ("quiz me"), whatever the subject. Letter triples survive typos."""
    plain = re.sub(r"_{2,}", " _ ", re.sub(r"\d+", "0", re.sub(r"['’]", "", text.casefold())))
    words = re.findall(r"\w+|[=^$]", plain)
    phrases = {*words, *map(" ".join, pairwise(["<", *words, ">"])), f"#{len(words).bit_length()}"}
    triples = {
        f"~{padded[i : i + 3]}" for padded in map("<{}>".format, words) for i in range(len(padded) - 2)
    }
    cues = cues_in(text)
    return (
        dict.fromkeys(phrases, WORD_WEIGHT / len(phrases) ** 0.5)
        | dict.fromkeys(triples, SPELLING_WEIGHT / max(1, len(triples)) ** 0.5)
        | {f"@{cue}": 1.0 for cue in cues}
        | {f"@{one}+{other}": CUE_PAIR_WEIGHT for one, other in combinations(cues, 2)}
    )


@dataclass(frozen=True)
class Classifier:
    embedder: Embedder
    labels: list[str]
    vocabulary: list[str]
    word_weights: Vectors
    vector_weights: Vectors
    bias: Vectors

    @classmethod
    def load(cls, embedder: Embedder | None = None, path: Path = WEIGHTS) -> "Classifier":
        """Shares `embedder` if it is the model that the weights were fitted on, else loads that model."""
        with np.load(path) as saved:
            probe = embedder.encode([PROBE])[0] if isinstance(embedder, OnnxEmbedder) else np.zeros(0)
            same = probe.shape == saved["probe"].shape and probe @ saved["probe"] > 0.95
            return cls(
                embedder if embedder and same else OnnxEmbedder(),
                saved["labels"].tolist(),
                saved["vocabulary"].tolist(),
                *(saved[name].astype(np.float32) for name in ("word_weights", "vector_weights", "bias")),
            )

    def save(self, path: Path = WEIGHTS) -> None:
        np.savez_compressed(
            path,
            labels=self.labels,
            vocabulary=self.vocabulary,
            word_weights=self.word_weights.astype(np.float16),
            vector_weights=self.vector_weights.astype(np.float16),
            bias=self.bias,
            probe=self.embedder.encode([PROBE])[0],
        )

    def logits(self, text: str) -> Scores:
        known = {self._row[name]: value for name, value in features(text).items() if name in self._row}
        from_words = np.array(list(known.values())) @ self.word_weights[list(known)]
        total = self.bias + from_words + self.embedder.encode([text])[0] @ self.vector_weights
        return dict(zip(self.labels, total.tolist(), strict=True))

    @cached_property
    def _row(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.vocabulary)}


def ranked(logits: Scores) -> list[tuple[str, float]]:
    """Each label with its probability, likeliest first."""
    odds = np.exp(np.array(list(logits.values())) - max(logits.values()))
    return sorted(zip(logits, (odds / odds.sum()).tolist(), strict=True), key=lambda pair: -pair[1])
