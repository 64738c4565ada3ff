"""An embedder that remembers its vectors on disk, so that an experiment pays only for new text."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from hashlib import sha256

import numpy as np
from platformdirs import user_cache_path

from rag_lib.embeddings import Embedder, Vectors

CACHE = user_cache_path("course-tutor") / "experiments"


class CachedEmbedder(Embedder):
    def __init__(self, embedder: Embedder) -> None:
        self.name, self._embedder = embedder.name, embedder
        CACHE.mkdir(parents=True, exist_ok=True)

    def encode(self, texts: Sequence[str]) -> Vectors:
        if len(texts) == 1:  # A question, whose embedding is part of the time that a search takes.
            return self._embedder.encode(texts)
        keys = {text: sha256(f"{self.name}\n{text}".encode()).digest() for text in texts}
        with closing(sqlite3.connect(CACHE / "vectors.db", timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            known = {
                text: row[0]
                for text, key in keys.items()
                for row in database.execute("SELECT vector FROM vectors WHERE key = ?", [key])
            }
            if new := [text for text in keys if text not in known]:
                known |= zip(new, (vector.tobytes() for vector in self._embedder.encode(new)), strict=True)
                rows = [(keys[text], known[text]) for text in new]
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return np.array([np.frombuffer(known[text], dtype=np.float32) for text in texts])
