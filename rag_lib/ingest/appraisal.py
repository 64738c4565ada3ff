"""For one document: what each of its files is, which of them stands for it, and what calls for a lock."""

from dataclasses import dataclass, replace
from datetime import datetime

from rag_lib.documents import Metadata
from rag_lib.ingest.corrections import Correction, corrected, is_skipped, last_stated
from rag_lib.ingest.duplicates import preference
from rag_lib.ingest.identity import Lineage
from rag_lib.ingest.intake import is_bank
from rag_lib.locks import PLAIN_REASONS
from rag_lib.storing.history import Stay
from rag_lib.storing.manifest import Source


@dataclass(frozen=True)
class Standing:
    """`shown` is the file that stands for the document, of those that are not `left_out`.

    `concerns` has a reason for each thing that calls for a lock, the gravest first. Those in `guessed` are
    the tutor's own reading, and nobody's word.
    """

    lineage: Lineage
    shown: Stay
    metadata: dict[str, Metadata]
    left_out: set[str]
    concerns: dict[str, str]
    guessed: set[str]
    opens: datetime | None
    closes: datetime | None


def appraise(
    lineage: Lineage, sources: dict[str, Source], corrections: dict[str, list[Correction]]
) -> Standing:
    metadata = {file.path: corrected(_guess(file, sources), corrections[file.path]) for file in lineage.files}
    left_out = {path for path in metadata if is_skipped(corrections[path])}
    files = [file for file in lineage.files if file.path not in left_out] or lineage.files
    # A source whose printed copy is clean may hide answers. The copy stands for it, even if it is older.
    shown = min(
        files,
        key=lambda file: (
            bool(doubt_of(sources[file.path])),
            -file.revision,
            preference(sources[file.path], metadata[file.path]),
        ),
    )
    listings = [sources[file.path].listing for file in files]
    doubts = [sources[file.path].doubt for file in files]
    doubts += [doubt_of(sources[file.path]) for file in files if file.text == shown.text]
    is_vouched_for = last_stated(corrections[shown.path], "is_solution") is False
    concerns = {
        **_by_kind([metadata[file.path] for file in files]),
        "doubt": "" if is_vouched_for else max(doubts),
    }
    if is_bank(shown.path):
        concerns = {}  # Its keys are never shown, and its problems are there to be set.
    concerns = {"hidden": max(listing.hidden for listing in listings), **concerns}
    guessed = {tag for tag, why in _by_kind([file.about for file in files]).items() if why} | {"doubt"}
    return Standing(
        lineage,
        shown,
        metadata,
        left_out,
        {tag: why for tag, why in concerns.items() if why},
        guessed,
        max(filter(None, (listing.opens for listing in listings)), default=None),
        min(filter(None, (listing.closes for listing in listings)), default=None),
    )


def doubt_of(source: Source) -> str:
    return source.reading.doubt if source.reading else ""


def _guess(file: Stay, sources: dict[str, Source]) -> Metadata:
    source = sources[file.path]
    about = source.reading.guess if source.reading else file.about
    return replace(about, title=source.title or source.listing.title or about.title)


def _by_kind(metadata: list[Metadata]) -> dict[str, str]:
    return {
        "solution": PLAIN_REASONS["solution"] * any(about.is_solution for about in metadata),
        "exam": PLAIN_REASONS["exam"] * any(about.category == "exam" for about in metadata),
    }
