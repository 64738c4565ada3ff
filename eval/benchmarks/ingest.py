"""Ingest, beside embedding its chunks alone and beside the plain recipe."""

import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from eval.benchmarks.running import TUTOR, Row, run, spread
from rag_lib.embeddings import Embedder, OnnxEmbedder, Vectors, unit
from tutor_app.home import Home
from tutor_app.settings import Settings

PLAIN_RECIPE = (
    "import sys; from eval.plain_recipe import plain_recipe; from rag_lib.embeddings import OnnxEmbedder; "
    "plain_recipe(sys.argv[1], OnnxEmbedder())"
)


class _Listener(Embedder):
    """Notes what an ingest asks to have embedded. Its vectors are noise, and no figure rests on them."""

    name = "listener"

    def __init__(self) -> None:
        self.texts: list[str] = []

    def encode(self, texts: Sequence[str]) -> Vectors:
        self.texts += texts
        return unit(np.random.default_rng(len(self.texts)).random((len(texts), 8), dtype=np.float32))


def measure(course: Path, work: Path, repeats: int) -> Iterator[Row]:
    """Leaves the course ingested in `work / "home"`. The three take turns, so that drift hits them alike."""
    embedder, home = OnnxEmbedder(), work / "home"
    ours, theirs = _texts_embedded(course, work)
    embedder.encode(ours[:16])
    ingests, again, alone, plain = [], [], [], []
    for _ in range(repeats):
        shutil.rmtree(home, ignore_errors=True)
        ingests.append(run([*TUTOR, "ingest", course], home))
        again.append(run([*TUTOR, "ingest", course], home).seconds)
        started = time.perf_counter()
        embedder.encode(ours)
        alone.append(time.perf_counter() - started)
        plain.append(run([sys.executable, "-c", PLAIN_RECIPE, course], home))

    for name, runs, texts in (("`tutor ingest`", ingests, ours), ("Plain recipe", plain, theirs)):
        tokens = sum(map(len, embedder.tokenizer.encode_batch(texts)))
        yield f"{name}, seconds", spread([each.seconds for each in runs])
        yield (
            f"{name}, µs for each of its {tokens:,} tokens",
            spread([1e6 * each.seconds / tokens for each in runs]),
        )
        yield f"{name}, peak MB", spread([each.megabytes for each in runs], 0)
    yield f"Embedding the {len(ours):,} chunks alone, seconds", spread(alone)
    yield (
        "Ingest over embedding alone",
        spread([a.seconds / b for a, b in zip(ingests, alone, strict=True)], 2),
    )
    yield "Ingesting again, unchanged, seconds", spread(again)


def _texts_embedded(course: Path, work: Path) -> tuple[list[str], list[str]]:
    from eval.plain_recipe import plain_recipe

    home, ours, theirs = (
        Home(Settings(home=work / "listening", database_url=None, chroma_url=None)),
        _Listener(),
        _Listener(),
    )
    home.embedder = ours
    home.library.ingest(course)
    plain_recipe(course, theirs)
    return ours.texts, theirs.texts
