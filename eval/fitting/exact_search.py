"""A course that is searched exactly. Chroma's graph differs from build to build, and a fit on it would too."""

from functools import cached_property
from pathlib import Path

import numpy as np

from eval.homes import open_home
from rag_lib.course import Course
from rag_lib.embeddings import Vectors
from rag_lib.storing.vectors import ChunkVectors, EmbeddedVectors


def exactly_searched(folder: Path) -> Course:
    home = open_home(folder)
    home.vectors = _Store(home.path / "vectors")
    return home.library.course()


class _Store(EmbeddedVectors):
    def open(self, name: str) -> ChunkVectors:
        return _Scanned(super().open(name))


class _Scanned(ChunkVectors):
    def __init__(self, stored: ChunkVectors) -> None:
        super().__init__(stored._collection, stored._guard)
        self._stored = stored  # Its client closes when it goes.

    @cached_property
    def _all(self) -> tuple[np.ndarray, list[int], Vectors]:
        ids = (each.split(":") for each in self._collection.get(include=[])["ids"])
        chunks = sorted((edition, int(position)) for edition, position in ids)
        editions, positions = zip(*chunks, strict=True)
        return np.array(editions), list(positions), np.array(self.of(chunks), np.float32)

    def nearest(self, vector: Vectors, n: int, editions: list[str] | None) -> list[tuple[str, int, float]]:
        owners, positions, vectors = self._all
        cosines = vectors @ vector
        order = np.argsort(-cosines, kind="stable")
        best = (order if editions is None else order[np.isin(owners, editions)[order]])[:n]
        return [(str(owners[each]), positions[each], float(cosines[each])) for each in best]
