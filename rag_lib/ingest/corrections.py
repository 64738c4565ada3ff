"""`course.toml`: the instructor's corrections to what was guessed."""

import tomllib
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from core_lib.decoding import decode_text
from core_lib.errors import UserError
from rag_lib.documents import Category, Metadata, Term
from rag_lib.locks import matches

FILE_NAME = "course.toml"


class Correction(BaseModel):
    """Applies to every file that `match` names. Later corrections win."""

    model_config = ConfigDict(extra="forbid")

    match: str
    category: Category | None = None
    numbers: tuple[int, ...] | None = None
    chapter: int | None = None
    term: Term | None = None
    years: tuple[int, ...] | None = None
    exam_kind: Literal["midterm", "final", "quiz", "mock", "resit"] | None = None
    is_solution: bool | None = None
    title: str | None = None
    skip: bool | None = None

    @field_validator("category", "term", "exam_kind", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("numbers", "years", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, int | str) else value


class Corrections(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    files: list[Correction] = []
    outline: dict[str, list[int]] = {}

    def anchored(self, paths: Collection[str]) -> "Corrections":
        """A match that is one file's whole path names it alone, and not its namesake among the solutions."""
        files = [
            each.model_copy(update={"match": "/" * (each.match in paths) + each.match}) for each in self.files
        ]
        return self.model_copy(update={"files": files})

    def apply(self, path: str, guessed: Metadata) -> Metadata:
        for correction in self._for(path):
            guessed = replace(guessed, **correction.model_dump(exclude_none=True, exclude={"match", "skip"}))
        return guessed

    def skips(self, path: str) -> bool:
        return next((c.skip for c in reversed(self._for(path)) if c.skip is not None), False)

    def unmatched(self, paths: Collection[str]) -> list[str]:
        """The patterns that name no file, as after a typing slip or a rename."""
        patterns = (each.match for each in self.files if not each.match.startswith("/"))
        return [pattern for pattern in patterns if not any(matches(pattern, path) for path in paths)]

    def _for(self, path: str) -> list[Correction]:
        return [correction for correction in self.files if matches(correction.match, path)]


def read_corrections(data: bytes) -> Corrections:
    try:
        return Corrections.model_validate(tomllib.loads(decode_text(data, FILE_NAME)))
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        raise UserError(f"{FILE_NAME}: {place}: {first['msg']}. Correct it and ingest again.") from error
    except ValueError as error:
        raise UserError(f"{FILE_NAME} is not valid TOML: {error}. Correct it and ingest again.") from error
