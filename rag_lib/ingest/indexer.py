"""Changes to a course. Each builds the next version beside the current one, then publishes it whole."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from uuid import uuid4

import numpy as np

from core_lib.clock import Clock
from core_lib.database import exclusive
from core_lib.errors import NotFoundError, UserError
from rag_lib import readers
from rag_lib.chunking import Chunker, Cut
from rag_lib.embeddings import Embedder, Vectors
from rag_lib.formulas import model
from rag_lib.ingest import duplicates
from rag_lib.ingest.appraisal import appraise
from rag_lib.ingest.attaching import attach, handed_down
from rag_lib.ingest.completing import complete
from rag_lib.ingest.corrections import FILE_NAME, Corrections, MadeCorrection, read_corrections
from rag_lib.ingest.guarding import guard
from rag_lib.ingest.identity import continued, identify
from rag_lib.ingest.intake import Intake
from rag_lib.ingest.planning import plan
from rag_lib.progress import Progress
from rag_lib.storing.catalogue import Catalogue, Version
from rag_lib.storing.manifest import Entry, Source
from rag_lib.storing.packing import pack_chunks
from rag_lib.storing.vectors import VectorStore

CHUNKS_PER_ROUND = 256
REASONS_GIVEN = 3

Sources = dict[str, Source]
# From the intake, the current version and its sources, to the next version's settings and sources.
Change = Callable[[Intake, Version, Sources], tuple[Version, Sources]]


@dataclass(frozen=True)
class Indexer:
    catalogue: Catalogue
    vectors: VectorStore
    embedder: Embedder
    chunker: Chunker
    clock: Clock

    @property
    def fingerprint(self) -> str:
        formulas = " with the formula model" * model.has_model()
        return f"readers {readers.version()}{formulas}; {self.chunker!r}; {self.embedder.name}"

    def is_usable(self, version: Version) -> bool:
        return version.fingerprint == self.fingerprint and self.vectors.holds(version.vectors)

    def revise(self, course: str, change: Change, progress: Progress, *, must_index: bool = False) -> bool:
        """Whether there is a new version."""
        with exclusive(self.catalogue.engine, f"ingest {course}"):
            current = self.catalogue.current(course)
            try:
                return self._revise(current or Version(course), change, progress, must_index)
            except UserError:
                if not current:
                    self.catalogue.drop(course)  # What was stored for a course that never came to be.
                raise

    def _revise(self, current: Version, change: Change, progress: Progress, must_index: bool) -> bool:
        course, now = current.name, self.clock()
        stored, history = self.catalogue.sources(course), self.catalogue.history(course)
        intake = Intake(self.catalogue, course, progress)
        draft, sources = change(intake, current, stored)
        filed = self._filed_corrections(course, sources)
        sources = intake.read(sources)
        adds_nothing = cache(partial(self._adds_nothing, course))
        lineages = identify(course, sources, history, filed.files, adds_nothing, now)
        sources = {path: replace(source, replaces="") for path, source in sources.items()}
        made = handed_down([MadeCorrection.model_validate(each) for each in draft.corrections], lineages)
        corrections = attach([*filed.files, *made], lineages, sources)
        standings = [appraise(lineage, sources, corrections) for lineage in lineages]
        draft = replace(
            draft,
            corrections=[each.model_dump(mode="json", exclude_none=True) for each in made],
            manifest=plan(sources, standings, filed, self.fingerprint),
            fingerprint=self.fingerprint,
        )
        if must_index and not draft.manifest.indexed:
            reasons = commonest({entry.path: entry.reason for entry in draft.manifest.entries})
            raise UserError(f"Nothing could be indexed, so nothing was changed. {reasons}")
        draft = replace(draft, vectors=self._embed(current, draft, progress))
        if draft == current and sources == stored:
            return False
        # What the version before needs is kept until the next, for readers still answering from it.
        entries = [*current.manifest.entries, *draft.manifest.entries]
        keep = {source.key for source in sources.values()} | {
            key for e in entries for key in (e.key, e.edition)
        }
        self.catalogue.publish(
            replace(draft, version=uuid4().hex),
            sources,
            stored,
            continued(history, lineages, self.clock()),
            lambda locks: guard(locks, standings, history, adds_nothing, now),
            keep,
        )
        self.vectors.discard(course, keep={current.vectors, draft.vectors})
        return True

    def drop(self, course: str) -> None:
        with exclusive(self.catalogue.engine, f"ingest {course}"):
            self.catalogue.drop(course)
            self.vectors.discard(course)

    def _filed_corrections(self, course: str, sources: Sources) -> Corrections:
        key = next((source.key for path, source in sources.items() if path.lower() == FILE_NAME), "")
        return read_corrections(self.catalogue.blob(course, "original", key)) if key else Corrections()

    def _adds_nothing(self, course: str, key: str, other: str) -> bool:
        try:
            return duplicates.adds_nothing(
                self.catalogue.blocks(course, key), self.catalogue.blocks(course, other)
            )
        except NotFoundError:  # One of them has been deleted, or has no text.
            return False

    def _embed(self, current: Version, draft: Version, progress: Progress) -> str:
        """The name of a collection that holds the draft's vectors."""
        reusable = self.is_usable(current)
        held = {entry.edition for entry in current.manifest.indexed} if reusable else set()
        missing = [entry for entry in draft.manifest.indexed if entry.edition not in held]
        if reusable and not missing:
            return current.vectors
        for entry in missing:
            complete(self.catalogue, draft.name, entry, progress)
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
            while cuts := upcoming.result():
                upcoming = cutter.submit(next, rounds, None)
                every = [cut for each in cuts.values() for cut in each]
                gists, spans = [cut.gist for cut in every], [cut.spans for cut in every]
                vectors, codes = self.embedder.encode_with_codes(gists, spans)
                ends = np.cumsum([len(each) for each in cuts.values()])
                for edition, (start, end) in zip(cuts, pairwise([0, *ends]), strict=True):
                    chunks = pack_chunks([cut.chunk for cut in cuts[edition]])
                    self.catalogue.store(
                        course, edition, {"chunks": chunks, "codes": b"".join(map(bytes, codes[start:end]))}
                    )
                yield dict(zip(cuts, np.split(vectors, ends[:-1]), strict=True))
                done += len(cuts)
                progress("Embedding", done, len(entries))

    def _cut(self, course: str, entries: list[Entry]) -> Iterator[dict[str, list[Cut]]]:
        """Each document's chunks by its edition, a round at a time."""
        cuts: dict[str, list[Cut]] = {}
        for entry in entries:
            blocks = self.catalogue.blocks(course, entry.key, entry.edition)
            cuts[entry.edition] = self.chunker.cut(blocks, entry.metadata.title)
            if sum(map(len, cuts.values())) >= CHUNKS_PER_ROUND or entry is entries[-1]:
                yield cuts
                cuts = {}


def commonest(reasons: dict[str, str]) -> str:
    """Of the reasons why files were not indexed, by path, the few that most have."""
    first_of_each = {reason: path for path, reason in reversed(reasons.items())}
    return " ".join(
        f"{first_of_each[reason]}{f' and {count - 1} more' * (count > 1)}: {reason}."
        for reason, count in Counter(reasons.values()).most_common(REASONS_GIVEN)
    )
