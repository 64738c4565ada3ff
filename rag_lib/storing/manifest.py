"""What the catalogue records of a course: each file as it was read, and what was made of them all."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from rag_lib.documents import Document, Metadata, OutlineEntry, Status

LEFT_OUT = "left out by a correction"


@dataclass(frozen=True)
class Signature:
    """A hash of the whole text, and the smallest hashes of its word triples, to estimate overlap."""

    text: str
    sketch: list[int]


@dataclass(frozen=True)
class Reading:
    """All that planning an index needs from a file's content, so that an unchanged file stays closed."""

    guess: Metadata
    signature: Signature
    listed: list[OutlineEntry]
    headings: list[tuple[str, int | None]]
    pages: int | None
    textless_pages: list[int]
    by_ocr: bool = False
    doubt: str = ""  # Why its content may hold answers. It is withheld until the instructor says.
    lost_share: float = 0  # Of its distinct words, if the reader lost many.


@dataclass(frozen=True)
class Listing:
    """What a learning platform's export says of a file."""

    title: str = ""
    order: int | None = None
    hidden: str = ""  # Why students cannot see it there, such as "it is unpublished in Canvas".
    opens: datetime | None = None
    closes: datetime | None = None


@dataclass(frozen=True)
class Source:
    """A file that was found. `key` names its stored bytes; `stamp` tells that it has not changed on disk.

    One that is `added` was uploaded. It stays when the course's folder is scanned, for as long as the folder
    has nothing at its path but what it `outdates`. That is None if the next scan is the first to tell.
    """

    path: str
    key: str = ""
    stamp: str = ""
    title: str = ""
    added: bool = False
    reader: str = ""
    reading: Reading | None = None
    trouble: tuple[Literal["skipped", "failed"], str] | None = None
    doubt: str = ""  # As a reading's, but from its name or its place.
    listing: Listing = Listing()
    package: str = ""  # The archive or export that it came out of.
    outdates: tuple[str, ...] | None = ()
    replaces: str = ""  # The path of the file that it was uploaded in place of, until it is published.
    holds_questions: bool = False  # In a platform's format, with their keys.


@dataclass(frozen=True)
class Entry:
    """What became of a file. `edition` names its chunks and vectors; `original`, the file it repeats.

    `twins` are the keys of its document's other formats. A file that students could ever get is `lockable`.
    """

    path: str
    status: Status
    metadata: Metadata
    reason: str = ""
    key: str = ""
    edition: str = ""
    original: str = ""
    pages: int | None = None
    document: str = ""
    lockable: bool = False
    twins: tuple[str, ...] = ()
    order: int | None = None
    holds_questions: bool = False


@dataclass(frozen=True)
class Manifest:
    title: str = ""
    entries: list[Entry] = field(default_factory=list)
    outline: list[OutlineEntry] = field(default_factory=list)
    model_marks: bool = False  # The instructor lets a model's verdict on prose count.

    @property
    def indexed(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.status == "indexed"]


def documents_of(course: str, manifest: Manifest) -> list[Document]:
    copies = defaultdict(list)
    for entry in manifest.entries:
        copies[entry.original].append(entry.path)
    return [
        Document(
            id=entry.document,
            course=course,
            path=entry.path,
            metadata=entry.metadata,
            pages=entry.pages,
            copies=tuple(copies[entry.path]),
        )
        for entry in manifest.indexed
    ]
