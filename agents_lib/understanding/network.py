"""The small network behind the classifier and the tagger. `python -m eval.fitting.reader` refits both."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from rag_lib.embeddings import Vectors

MATRICES = ("from_features", "from_vector", "hidden_bias", "to_labels", "label_bias")


@dataclass(frozen=True)
class Network:
    """Named features and an embedding go into one hidden layer, so that the state can change what a word means."""

    labels: list[str]
    vocabulary: list[str]
    from_features: Vectors
    from_vector: Vectors
    hidden_bias: Vectors
    to_labels: Vectors
    label_bias: Vectors

    @classmethod
    @cache
    def load(cls, path: Path) -> "Network":
        with np.load(path) as saved:
            matrices = (saved[name] * saved[f"{name}_step"] for name in MATRICES)
            return cls(
                saved["labels"].tolist(), saved["vocabulary"].tobytes().decode().split("\n"), *matrices
            )

    def save(self, path: Path) -> None:
        """Each weight is rounded to a byte."""
        steps = {f"{name}_step": np.abs(getattr(self, name)).max() / 127 for name in MATRICES}
        rounded = {
            name: np.round(getattr(self, name) / steps[f"{name}_step"]).astype(np.int8) for name in MATRICES
        }
        vocabulary = np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8)
        np.savez_compressed(path, labels=self.labels, vocabulary=vocabulary, **steps, **rounded)

    def logits(self, features: dict[str, float], vector: Vectors) -> Vectors:
        known = {self._row[name]: value for name, value in features.items() if name in self._row}
        hidden = np.array(list(known.values()), np.float32) @ self.from_features[list(known)]
        return (
            np.maximum(hidden + vector @ self.from_vector + self.hidden_bias, 0) @ self.to_labels
            + self.label_bias
        )

    @cached_property
    def _row(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.vocabulary)}
