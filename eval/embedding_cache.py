"""An embedder that remembers its vectors on disk, so that an experiment pays only for new text."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from hashlib import sha256

import numpy as np
from platformdirs import user_cache_path

from rag_lib.embeddings import Codes, Embedder, Spans, Vectors

CACHE = user_cache_path("course-tutor") / "experiments"


class CachedEmbedder(Embedder):
    def __init__(self, embedder: Embedder) -> None:
        self.name, self._embedder = embedder.name, embedder
        CACHE.mkdir(parents=True, exist_ok=True)

    def encode(self, texts: Sequence[str]) -> Vectors:
        if len(texts) == 1:
            return self._embedder.encode(texts)
        return self.encode_with_codes(texts, [()] * len(texts))[0]

    def encode_with_codes(self, texts: Sequence[str], spans: Sequence[Spans]) -> tuple[Vectors, list[Codes]]:
        if len(texts) == 1:  # A question, whose embedding is part of the time that a search takes.
            return self._embedder.encode_with_codes(texts, spans)
        keys = [
            sha256(repr((self.name, text, list(own))).encode()).digest()
            for text, own in zip(texts, spans, strict=True)
        ]
        with closing(sqlite3.connect(CACHE / "embeddings.db", timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS texts (key BLOB PRIMARY KEY, vector, codes, width)")
            known = {
                key: row
                for key in keys
                for row in database.execute("SELECT * FROM texts WHERE key = ?", [key])
            }
            if new := list({key: n for n, key in enumerate(keys) if key not in known}.values()):
                vectors, codes = self._embedder.encode_with_codes(
                    [texts[n] for n in new], [spans[n] for n in new]
                )
                rows = [
                    (keys[n], vector.tobytes(), own.tobytes(), own.shape[1])
                    for n, vector, own in zip(new, vectors, codes, strict=True)
                ]
                database.executemany("INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?)", rows)
                known |= {row[0]: row for row in rows}
        return np.array([np.frombuffer(known[key][1], np.float32) for key in keys]), [
            np.frombuffer(known[key][2], np.uint8).reshape(len(own), known[key][3])
            for key, own in zip(keys, spans, strict=True)
        ]
