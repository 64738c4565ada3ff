"""`course.toml`: the instructor's corrections to what was guessed."""

import tomllib
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from core_lib.decoding import decode_text
from core_lib.errors import UserError
from rag_lib.documents import Category, Metadata, Term
from rag_lib.locks import named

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


class MadeCorrection(Correction):
    """One made through the library. It is for a `document`, or else for the files that `match` names."""

    document: str | None = None


class Corrections(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    model_marks: bool = False
    files: list[Correction] = []
    outline: dict[str, list[int]] = {}

    def unmatched(self, paths: Collection[str]) -> list[str]:
        """The patterns that name no file, as after a typing slip or a rename."""
        return [each.match for each in self.files if not named(each.match, paths)]


def corrected(guessed: Metadata, corrections: Iterable[Correction]) -> Metadata:
    for correction in corrections:
        stated = correction.model_dump(exclude_none=True, exclude={"match", "skip", "document"})
        labels = {"category": guessed.category, "numbers": guessed.numbers}
        relabels = any(stated.get(name, known) != known for name, known in labels.items())
        guessed = replace(guessed, **stated, parts=() if relabels else guessed.parts)
    return guessed


def last_stated(corrections: list[Correction], name: str) -> object:
    return next((value for each in reversed(corrections) if (value := getattr(each, name)) is not None), None)


def is_skipped(corrections: list[Correction]) -> bool:
    return last_stated(corrections, "skip") is True


def read_corrections(data: bytes) -> Corrections:
    try:
        return Corrections.model_validate(tomllib.loads(decode_text(data, FILE_NAME)))
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        raise UserError(f"{FILE_NAME}: {place}: {first['msg']}. Correct it and ingest again.") from error
    except ValueError as error:
        raise UserError(f"{FILE_NAME} is not valid TOML: {error}. Correct it and ingest again.") from error
