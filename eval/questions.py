"""The one format of a question set: JSON Lines, a `Question` on each. docs/researchers.md describes it."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from core_lib.errors import UserError
from eval.homes import ROOT
from rag_lib.course import Course

Split = Literal["tuning", "test"]


class Place(BaseModel, frozen=True):
    """A file of the course, and a page of it unless any page will do."""

    path: str
    page: int | None = Field(default=None, ge=1)

    def contains(self, path: str, page: int | None) -> bool:
        return self.path == path and self.page in (None, page)


class Question(BaseModel):
    """`gold` is empty if the course does not cover the question."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    id: str
    question: str = Field(min_length=1)
    gold: tuple[Place, ...]
    split: Split
    answer: str = ""
    filters: dict[Literal["lectures", "chapters"], list[int]] = {}
    kind: str = ""
    keys: tuple[tuple[str, ...], ...] = ()  # The facts that answer it, each in any of several wordings.
    before: str = ""  # The question that it follows up.
    generated: str = ""  # What it was drafted from, if nobody wrote it.

    @model_validator(mode="before")
    @classmethod
    def _split_by_text(cls, fields: Any) -> Any:
        """By a hash of its words, so that a question asked twice is never on both sides."""
        if isinstance(fields, dict) and "split" not in fields:
            odd = (
                sha256(str(fields.get("before") or fields.get("question")).casefold().encode()).digest()[0]
                % 2
            )
            return {**fields, "split": "test" if odd else "tuning"}
        return fields

    def is_answered_at(self, path: str, page: int | None) -> bool:
        return any(place.contains(path, page) for place in self.gold)


def read_questions(path: str | Path, split: Split | None = None) -> list[Question]:
    """`path` is absolute or relative to the repository."""
    try:
        lines = (ROOT / Path(path).expanduser()).read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(
            f"Cannot read {path} ({type(error).__name__}). Give a UTF-8 JSON Lines file."
        ) from error
    questions: dict[str, Question] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            question = Question.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"])) or "the line"
            raise UserError(f"{path}, line {number}: {field}: {first['msg']}.") from error
        if questions.setdefault(question.id, question) is not question:
            raise UserError(f"{path}, line {number}: the id {question.id!r} is used twice.")
    if not questions:
        raise UserError(f"{path} holds no questions.")
    return [question for question in questions.values() if split in (None, question.split)]


def check_places(questions: Iterable[Question], course: Course) -> None:
    """Questions on another course would only give a table of zeros."""
    pages = {each.path: each.pages for each in course.documents()}
    for question in questions:
        for place in question.gold:
            if not course.has_file(place.path):
                raise UserError(
                    f"Question {question.id} is answered in {place.path}, which {course.name} does not have. "
                    "Give this course's own questions, or draft some with `python -m eval.drafting`."
                )
            if (last := pages.get(place.path)) and (place.page or 0) > last:
                raise UserError(
                    f"Question {question.id} is answered on page {place.page} of {place.path}, "
                    f"which has {last}. Correct the page."
                )
