"""Changes to a course. Each builds the next version beside the current one, then publishes it whole."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from uuid import uuid4

import numpy as np

from core_lib.database import exclusive
from rag_lib import readers
from rag_lib.catalogue import Catalogue, Version
from rag_lib.chunking import Chunker
from rag_lib.embeddings import Embedder, Vectors
from rag_lib.ingest.corrections import FILE_NAME, Correction, Corrections, read_corrections
from rag_lib.ingest.intake import Intake
from rag_lib.ingest.planning import plan
from rag_lib.manifest import Entry, Source
from rag_lib.packing import pack_chunks
from rag_lib.progress import Progress
from rag_lib.vectors import VectorStore

CHUNKS_PER_ROUND = 256

Sources = dict[str, Source]
# From the intake, the current version and its sources, to the next version's settings and sources.
Change = Callable[[Intake, Version, Sources], tuple[Version, Sources]]


@dataclass(frozen=True)
class Indexer:
    catalogue: Catalogue
    vectors: VectorStore
    embedder: Embedder
    chunker: Chunker

    @property
    def fingerprint(self) -> str:
        return f"readers {readers.version()}; {self.chunker!r}; {self.embedder.name}"

    def is_usable(self, version: Version) -> bool:
        return version.fingerprint == self.fingerprint and self.vectors.holds(version.vectors)

    def revise(self, course: str, change: Change, progress: Progress) -> None:
        with exclusive(self.catalogue.engine, f"ingest {course}"):
            current = self.catalogue.current(course) or Version(course)
            stored = self.catalogue.sources(course)
            intake = Intake(self.catalogue, course, progress)
            draft, sources = change(intake, current, stored)
            corrections = self._corrections(draft, sources)
            sources = intake.read(sources)
            draft = replace(
                draft, manifest=plan(sources, corrections, self.fingerprint), fingerprint=self.fingerprint
            )
            draft = replace(draft, vectors=self._embed(current, draft, progress))
            if draft == current and sources == stored:
                return
            # What the version before needs is kept until the next, for readers still answering from it.
            entries = [*current.manifest.entries, *draft.manifest.entries]
            keep = {source.key for source in sources.values()} | {
                key for e in entries for key in (e.key, e.edition)
            }
            self.catalogue.publish(replace(draft, version=uuid4().hex), sources, stored, keep)
            self.vectors.discard(course, keep={current.vectors, draft.vectors})

    def drop(self, course: str) -> None:
        with exclusive(self.catalogue.engine, f"ingest {course}"):
            self.catalogue.drop(course)
            self.vectors.discard(course)

    def _corrections(self, draft: Version, sources: Sources) -> Corrections:
        """Those in `course.toml`, then those made through the library."""
        key = next((source.key for path, source in sources.items() if path.lower() == FILE_NAME), "")
        filed = read_corrections(self.catalogue.blob(draft.name, "original", key)) if key else Corrections()
        return filed.model_copy(
            update={"files": [*filed.files, *map(Correction.model_validate, draft.corrections)]}
        )

    def _embed(self, current: Version, draft: Version, progress: Progress) -> str:
        """The name of a collection that holds the draft's vectors."""
        reusable = self.is_usable(current)
        held = {entry.edition for entry in current.manifest.indexed} if reusable else set()
        missing = [entry for entry in draft.manifest.indexed if entry.edition not in held]
        if reusable and not missing:
            return current.vectors
        with (
            self.vectors.revise(draft.name, current.vectors if reusable else None) as (name, collection),
            ThreadPoolExecutor(1) as writer,  # Chroma stores one round while the next is embedded.
        ):
            writes = [writer.submit(collection.keep_only, held)]
            writes += [
                writer.submit(collection.add, each) for each in self._rounds(draft.name, missing, progress)
            ]
            for write in writes:
                write.result()
        return name

    def _rounds(self, course: str, entries: list[Entry], progress: Progress) -> Iterator[dict[str, Vectors]]:
        """The next round is cut while this one is embedded, so that no core waits for the other."""
        rounds, done = self._cut(course, entries), 0
        progress("Embedding", done, len(entries))
        with ThreadPoolExecutor(1) as cutter:
            upcoming = cutter.submit(next, rounds, None)
            while gists := upcoming.result():
                upcoming = cutter.submit(next, rounds, None)
                vectors = self.embedder.encode([gist for each in gists.values() for gist in each])
                ends = np.cumsum([len(each) for each in gists.values()])
                yield dict(zip(gists, np.split(vectors, ends[:-1]), strict=True))
                done += len(gists)
                progress("Embedding", done, len(entries))

    def _cut(self, course: str, entries: list[Entry]) -> Iterator[dict[str, list[str]]]:
        """Stores each document's chunks, and gives the texts to embed by edition, a round at a time."""
        gists: dict[str, list[str]] = {}
        for entry in entries:
            cuts = self.chunker.cut(self.catalogue.blocks(course, entry.key), entry.metadata.title)
            self.catalogue.store(course, entry.edition, {"chunks": pack_chunks([cut.chunk for cut in cuts])})
            gists[entry.edition] = [cut.gist for cut in cuts]
            if sum(map(len, gists.values())) >= CHUNKS_PER_ROUND or entry is entries[-1]:
                yield gists
                gists = {}
