"""Every chunk and line of a course in one list each, with their words and vectors."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import chain
from math import ceil

import numpy as np
from numpy.typing import NDArray

from rag_lib.documents import Chunk, Document, Line
from rag_lib.embeddings import Codes, Vectors
from rag_lib.searching.keywords import KeywordIndex, Mask, Positions, Scores
from rag_lib.storing.vectors import ChunkVectors


class Corpus:
    """`owner` gives each chunk's place in `units`, and `place` numbers the pages that the chunks are on.

    `lines` has a column for each field of a `Line`. Chunk n has those from `first_line[n]` on.
    """

    def __init__(
        self,
        documents: list[Document],
        chunks: dict[str, list[Chunk]],
        vectors: ChunkVectors,
        stored_codes: Callable[[str], bytes],
    ) -> None:
        """`chunks` are by edition, in the order of `documents`."""
        self.units: list[Document] = []
        self._editions: list[str] = []
        owners = []
        for document, (edition, own) in zip(documents, chunks.items(), strict=True):
            ends = [part.last for part in document.metadata.parts[:-1]]
            owners += [len(self.units) + bisect_left(ends, chunk.last) for chunk in own]
            self.units += document.units()
            self._editions += [edition] * (len(ends) + 1)
        self.owner = np.array(owners, dtype=np.intp)
        self.chunks = [chunk for each in chunks.values() for chunk in each]
        pages = np.array([chunk.page or 0 for chunk in self.chunks], dtype=np.intp)
        self.place = np.cumsum((np.diff(self.owner, prepend=0) != 0) | (np.diff(pages, prepend=0) != 0))
        self.keywords = KeywordIndex(self.units, self.chunks, self.owner)

        fields = chain.from_iterable(line for chunk in self.chunks for line in chunk.lines)
        table = np.fromiter(fields, np.int32).reshape(-1, len(Line._fields))
        self.lines = dict(zip(Line._fields, table.T.copy(), strict=True))
        self.first_line = np.cumsum([0, *(len(chunk.lines) for chunk in self.chunks)])
        self.chunk_of_line = np.repeat(np.arange(len(self.chunks)), np.diff(self.first_line))
        self._first_code = np.cumsum([0, *self.lines["codes"].tolist()])[self.first_line].tolist()

        bounds = np.cumsum([0, *map(len, chunks.values())]).tolist()
        self._first_chunk = dict(zip(chunks, bounds, strict=False))
        self._end_chunk = dict(zip(chunks, bounds[1:], strict=True))
        self._stored_codes = lru_cache(maxsize=512)(stored_codes)
        self._vectors, self._stored = vectors, vectors.count()
        self._nearest = lru_cache(maxsize=128)(partial(_nearest, vectors, self._first_chunk))
        self.first_uses = lru_cache(maxsize=4096)(partial(_first_uses, self.keywords, self.first_line))

    def line(self, number: int) -> tuple[Chunk, Line]:
        chunk = self.chunks[at := self.chunk_of_line[number]]
        return chunk, chunk.lines[number - self.first_line[at]]

    def text(self, line: int) -> str:
        chunk = self.chunk_of_line[line]
        return self.chunks[chunk].line_texts()[line - self.first_line[chunk]]

    def lines_in(self, chunks: Positions) -> Positions:
        return ranges(self.first_line[chunks], self.first_line[chunks + 1])

    def codes(self, chunks: Positions, width: int) -> Codes:
        """Those of the chunks' lines and words, in order."""
        rows = []
        for chunk in chunks.tolist():
            edition = self._editions[self.owner[chunk]]
            origin = self._first_code[self._first_chunk[edition]]
            first, last = (width * (self._first_code[n] - origin) for n in (chunk, chunk + 1))
            rows.append(self._stored_codes(edition)[first:last])
        return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, width)

    def vectors(self, chunks: list[int]) -> list[Vectors]:
        editions = ((self._editions[self.owner[n]], n) for n in chunks)
        return self._vectors.of([(edition, n - self._first_chunk[edition]) for edition, n in editions])

    def similarities(self, vector: Vectors, allowed: Mask, depth: int) -> Scores:
        """Cosines for the `depth` nearest chunks of the allowed units. The rest get the least one."""
        wanted = allowed[self.owner]
        share = wanted.sum() / self._stored
        if share > 0.4:  # Chroma's filter costs more than fetching a few that are then passed over.
            numbers, found = self._nearest(vector.tobytes(), depth * ceil(1 / share), None)
        else:
            editions = tuple(dict.fromkeys(self._editions[i] for i in np.flatnonzero(allowed)))
            others = sum(self._end_chunk[each] - self._first_chunk[each] for each in editions) - wanted.sum()
            numbers, found = self._nearest(vector.tobytes(), depth + int(others), editions)
        kept = np.flatnonzero(wanted[numbers])[:depth]
        cosines = np.full(len(self.chunks), found[kept[-1]] if len(kept) else 0, dtype=np.float32)
        cosines[numbers[kept]] = found[kept]
        return cosines


def ranges(starts: Positions, ends: Positions) -> Positions:
    """Each `range(start, end)`, one after another."""
    sizes = ends - starts
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)


def _first_uses(index: KeywordIndex, first_line: Positions, term: str) -> Positions:
    """In each document, the first line that has the term."""
    at = index.positions(term)
    chunks = index.chunk_at[at]
    lines = index.sentence_at[at] - chunks - 1
    in_body = lines >= first_line[chunks]
    return lines[in_body][np.diff(index.owner[chunks[in_body]], prepend=-1) != 0]


def _nearest(
    vectors: ChunkVectors, first: dict[str, int], vector: bytes, count: int, editions: tuple[str, ...] | None
) -> tuple[NDArray[np.intp], Scores]:
    """The numbers and cosines of the nearest chunks, nearest first."""
    found = vectors.nearest(np.frombuffer(vector, np.float32), count, list(editions) if editions else None)
    known = [(first[edition] + position, cosine) for edition, position, cosine in found if edition in first]
    return np.array([n for n, _ in known], np.intp), np.array([cosine for _, cosine in known], np.float32)
