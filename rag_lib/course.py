"""A course as one reader may see it at one moment. Every way to its content passes the lock here."""

import posixpath
import re
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from functools import cached_property
from itertools import compress
from typing import Any, TypeVar
from urllib.parse import unquote

import numpy as np
from langchain_core.structured_query import FilterDirective

from core_lib.errors import NotFoundError, UserError
from rag_lib.answers.signals import Candidates
from rag_lib.documents import Block, Box, Category, Document, Hit, OutlineEntry
from rag_lib.embeddings import Embedder
from rag_lib.ingest.intake import PICTURES, is_bank
from rag_lib.ranking import Ranker, Ranking
from rag_lib.readers import suffix
from rag_lib.searching.index import Index
from rag_lib.searching.keywords import KeywordIndex, Mask, Words

T = TypeVar("T")

MAX_QUERY_CHARACTERS = 20_000


class Course:
    yardstick = Ranker()

    def __init__(self, index: Index, embedder: Embedder, ranker: Ranking, withheld: Set[str]) -> None:
        """`withheld` has the ids of the documents that this reader may not see."""
        self.name, self.version = index.version.name, index.version.version
        self.title = index.version.manifest.title or self.name
        self.model_marks = index.version.manifest.model_marks
        self.embedder, self.ranker = embedder, ranker
        self._index, self._withheld = index, withheld
        self._made: dict[Hashable, Any] = {}
        self._open = np.array([unit.id not in withheld for unit in index.units], dtype=bool)

    def documents(
        self, category: Category | None = None, where: FilterDirective | None = None
    ) -> list[Document]:
        """A file that holds several lectures passes if any of them does."""
        return self._files(self.units(category, where))

    def units(self, category: Category | None = None, where: FilterDirective | None = None) -> list[Document]:
        """The same, but with each such lecture as a document of its own."""
        chosen = compress(self._index.units, self._allowed(where).tolist())
        return [unit for unit in chosen if category in (None, unit.metadata.category)]

    def withheld(self, where: FilterDirective | None = None) -> list[Document]:
        """What is locked. That such a file exists may be said; nothing in it can be reached."""
        return self._files(compress(self._index.units, ~self._open & self._index.passing(where)))

    def has_file(self, path: str) -> bool:
        """Whether or not it is open, or could be read."""
        return path in self._index.entries

    def document(self, path: str) -> Document:
        if path not in self._by_path:
            raise NotFoundError(f"No file {path!r} is open to you in {self.name}. Check the path.")
        return self._by_path[path]

    def blocks(self, path: str) -> list[Block]:
        entry = self._index.entries[self.document(path).path]
        return self._index.blocks(entry.key, entry.edition)

    def original(self, path: str) -> bytes:
        return self._stored(self._key(path))

    def page_image(
        self, path: str, page: int, quote: str | Sequence[str] | None = None, box: Box | None = None
    ) -> bytes:
        """A PNG of a PDF's page, or of `box` on it, with `quote` highlighted."""
        entry = self._index.entries[self.document(path).path]
        if suffix(entry.path) != ".pdf":
            raise UserError(f"{path} is not a PDF, so it has no page to show. Open the file itself.")
        quotes = (quote,) if isinstance(quote, str) else tuple(quote or ())
        return self._index.page_image(entry.key, entry.edition, page, quotes, box and tuple(box))

    def picture(self, path: str, link: str) -> bytes:
        """A picture that an open document links to. One that only a solution uses stays out of reach."""
        local = re.sub(r"^\{\{.*?\}\}", "", unquote(link))  # A site generator's root is the course's.
        target = posixpath.normpath(posixpath.join("/", posixpath.dirname(path), local)).lstrip("/")
        entry = self._index.entries.get(target)
        if (
            not entry
            or not entry.key
            or suffix(target) not in PICTURES
            or link.encode() not in self.original(path)
        ):
            raise NotFoundError(f"{path} uses no picture {link!r}.")
        return self._stored(entry.key)

    def banks(self) -> dict[str, bytes]:
        """The instructor's problem banks. They hold keys, so they are for the exerciser and no front."""
        return {path: self._stored(self._index.entries[path].key) for path in self.bank_paths()}

    def bank_paths(self) -> list[str]:
        return [
            path
            for path, entry in self._index.entries.items()
            if (is_bank(path) or entry.holds_questions) and entry.key and entry.document not in self._withheld
        ]

    def derived(self, name: str, make: Callable[[], bytes]) -> bytes:
        """What `make` gives, stored until the course changes. `name` must tell apart whatever else it uses."""
        catalogue, key = self._index.catalogue, f"{self.version}/{name}"
        try:
            return catalogue.blob(self.name, "derived", key)
        except NotFoundError:
            catalogue.store(self.name, key, {"derived": (made := make())})
            return made

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, kept for the rest of this request."""
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def search(self, query: str, k: int = 5, where: FilterDirective | None = None) -> list[Hit]:
        return self._ranked(self.ranker, query, k, where)

    def closest(self, query: str, k: int = 5, where: FilterDirective | None = None) -> list[Hit]:
        """For judging how near the course comes to a text. It is the same whatever retriever is served."""
        return self._ranked(self.yardstick, query, k, where)

    def _ranked(self, ranker: Ranking, query: str, k: int, where: FilterDirective | None) -> list[Hit]:
        if len(query) > MAX_QUERY_CHARACTERS:
            raise UserError(f"A query may have {MAX_QUERY_CHARACTERS:,} characters at most. Shorten it.")
        if not query.strip():
            return []
        return self._index.ranked(ranker, self.embedder, query, self._allowed(where), k)

    def words(self, where: FilterDirective | None = None) -> Words:
        return self.keywords.within(self._allowed(where))

    def candidates(self, hits: Sequence[Hit], also: Sequence[int] = ()) -> Candidates:
        """The lines in and beside these hits, and in the chunks numbered `also`."""
        corpus = self._index.corpus
        if not self._open[corpus.owner[[*(hit.number for hit in hits), *also]]].all():
            raise NotFoundError("That passage is not open to you.")
        return Candidates(corpus, hits, also)

    def chunks_of(self, unit: Document) -> list[int]:
        """Their numbers."""
        return np.flatnonzero(self._index.corpus.owner == self._index.units.index(unit)).tolist()

    @property
    def keywords(self) -> KeywordIndex:
        """For how rare a word is. It gives numbers only, and never text."""
        return self._index.corpus.keywords

    @cached_property
    def outline(self) -> list[OutlineEntry]:
        hidden = {document.path for document in self.withheld()}
        return [entry for entry in self._index.version.manifest.outline if entry.path not in hidden]

    @cached_property
    def lectures(self) -> dict[int, str]:
        """Each lecture's topic: its own title, or the syllabus's words for one that has no file."""
        topics = {number: "" for document in self.documents("lecture") for number in document.lectures}
        for source in ("title", "syllabus"):
            for entry in self.outline:
                if entry.source == source:
                    topics |= {number: entry.topic for number in entry.lectures if not topics.get(number)}
        return {number: topics[number] or f"Lecture {number}" for number in sorted(topics)}

    def _allowed(self, where: FilterDirective | None) -> Mask:
        # The filter is kept too, or another might take its id.
        return self.once(id(where), lambda: (self._open & self._index.passing(where), where))[0]

    def _files(self, units: Iterable[Document]) -> list[Document]:
        return [self._index.documents[path] for path in dict.fromkeys(unit.path for unit in units)]

    @cached_property
    def _by_path(self) -> dict[str, Document]:
        return {path: document for document in self.documents() for path in (document.path, *document.copies)}

    def _key(self, path: str) -> str:
        return self._index.entries[self.document(path).path].key

    def _stored(self, key: str) -> bytes:
        return self._index.catalogue.blob(self.name, "original", key)
