"""What a home is made of, below the tutor. Each part is built, and imported, when it is first used."""

from __future__ import annotations

import logging
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa
from pydantic import ValidationError

from core_lib.clock import Clock, system_clock
from core_lib.database import open_database
from core_lib.errors import UserError
from rag_lib.progress import Progress, no_progress
from tutor_app.settings import Settings

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

    from agents_lib.model import Model
    from agents_lib.practice.progress import ProgressStore
    from campus_lib.campus import Campus
    from rag_lib.chunking import Chunker
    from rag_lib.embeddings import Embedder
    from rag_lib.library import Library
    from rag_lib.ranking import Ranking
    from rag_lib.storing.vectors import VectorStore
    from tutor_app.access.credentials import Credentials
    from tutor_app.imports.runner import Imports


class Parts:
    def __init__(
        self,
        settings: Settings | None = None,
        clock: Clock = system_clock,
        show_progress: Progress = no_progress,
    ) -> None:
        try:
            self.settings = settings or Settings()
        except ValidationError as error:
            first = error.errors()[0]
            raise UserError(
                f"TUTOR_{str(first['loc'][0]).upper()}: {first['msg']}. Correct that setting."
            ) from error
        self.clock, self.show_progress = clock, show_progress

    @cached_property
    def path(self) -> Path:
        path = self.settings.home.expanduser().resolve()
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds solutions and students' records.
        except OSError as error:
            raise UserError(
                f"Cannot use {path}: {error.strerror}. Set TUTOR_HOME to a folder of yours."
            ) from error
        return path

    @cached_property
    def engine(self) -> sa.Engine:
        return open_database(
            self.settings.database_url or sa.URL.create("sqlite", database=str(self.path / "tutor.db"))
        )

    @cached_property
    def embedder(self) -> Embedder:
        from tutor_app.embedder import build_embedder

        if self.settings.embedder is None:
            return build_embedder(self.settings)
        from tutor_app.own_parts import own_embedder

        return own_embedder(self.settings.embedder)

    @cached_property
    def chunker(self) -> Chunker | None:
        if self.settings.chunker is None:
            return None
        from tutor_app.own_parts import own_chunker

        return own_chunker(self.settings.chunker)

    @cached_property
    def ranker(self) -> Ranking | None:
        if self.settings.retriever is None and self.settings.reranker is None:
            return None
        from tutor_app.own_parts import own_search

        return own_search(self.settings.retriever, self.settings.reranker)

    @cached_property
    def model(self) -> Model | None:
        from tutor_app.chat_model import build_model

        return build_model(self.settings)

    @cached_property
    def vectors(self) -> VectorStore:
        from rag_lib.storing.vectors import EmbeddedVectors, ServerVectors

        url = self.settings.chroma_url
        return ServerVectors(url) if url else EmbeddedVectors(self.path / "vectors")

    @cached_property
    def library(self) -> Library:
        from rag_lib.library import Library

        return Library(
            self.engine,
            self.vectors,
            self.embedder,
            chunker=self.chunker,
            ranker=self.ranker,
            clock=self.clock,
            progress=self.show_progress,
            prepare=prepare_practice,
        )

    @property
    def checkpoints_file(self) -> Path:
        return self.path / "checkpoints.db"

    @cached_property
    def checkpointer(self) -> BaseCheckpointSaver[str]:
        from agents_lib.stores.threads.checkpoints import postgres_checkpointer, sqlite_checkpointer

        if self.engine.dialect.name == "postgresql":
            return postgres_checkpointer(self.engine.url)
        return sqlite_checkpointer(self.checkpoints_file)

    @cached_property
    def campus(self) -> Campus:
        from tutor_app.campus_wiring import build_campus

        return build_campus(self.engine, self.path, self.clock)

    @cached_property
    def progress(self) -> ProgressStore:
        from agents_lib.practice.progress import ProgressStore

        return ProgressStore(self.engine, self.clock)

    @cached_property
    def credentials(self) -> Credentials:
        from tutor_app.access.credentials import Credentials

        return Credentials(self.engine, self.clock)

    @cached_property
    def imports(self) -> Imports:
        from tutor_app.imports.runner import Imports

        return Imports(self.engine, self.clock)

    def close(self) -> None:
        """Let go of the databases, in a process that goes on without this home."""
        if saver := vars(self).get("checkpointer"):
            saver.conn.close()
        self.engine.dispose()


def prepare_practice(library: Library, course: str, progress: Progress) -> None:
    """The course is already published, and can be asked about even if this fails."""
    from agents_lib.practice.problems.catalogue import catalogue_of

    progress("Preparing practice", 0, 1)
    try:
        catalogue_of(library, course).stock.prepare()
    except Exception:
        logging.getLogger(__name__).exception("Practice could not be prepared for %s.", course)
    progress("Preparing practice", 1, 1)
