"""Other people's evaluation sets, read into this project's format.

A book is a folder with `course/`, `questions.jsonl` (`id`, `question`, `file`) and `glossary.jsonl`
(`term`, `file`). Everyday requests are in `off-topic/messages.jsonl` (`text`, `intent`).
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core_lib.errors import UserError
from eval.questions import Question, Split, read_questions
from eval.scope.messages import Message, messages
from tutor_app.sample import SAMPLE_COURSE

MESSAGES = 400  # Whole questions of each origin. The other forms add three quarters as many.


@dataclass(frozen=True)
class Book:
    name: str
    folder: Path
    questions: list[Question]
    glossary: list[Question]

    def only(self, split: Split) -> "Book":
        return replace(self, questions=_only(self.questions, split), glossary=_only(self.glossary, split))

    def within(self, paths: Sequence[str]) -> "Book":
        def inside(questions: list[Question]) -> list[Question]:
            return [question for question in questions if question.gold[0].path in paths]

        return replace(self, questions=inside(self.questions), glossary=inside(self.glossary))


def sample_book() -> Book:
    return Book("sample", SAMPLE_COURSE, read_questions("data/questions/sample.jsonl"), [])


def read_books(evalsets: Path) -> list[Book]:
    folders = sorted(file.parent for file in evalsets.resolve().glob("*/glossary.jsonl"))
    if not folders:
        raise UserError(f"No folder in {evalsets} has a glossary.jsonl. See docs/researchers.md.")
    return [
        Book(
            folder.name,
            folder / "course",
            _questions(folder / "questions.jsonl", "question"),
            _questions(folder / "glossary.jsonl", "term"),
        )
        for folder in folders
    ]


def read_everyday(evalsets: Path) -> list[Question]:
    return _questions(evalsets / "off-topic" / "messages.jsonl", "text", kind="everyday")


def scope_messages(
    book: Book, books: Sequence[Book], everyday: list[Question], split: Split, limit: int = MESSAGES
) -> list[Message]:
    """The book's own messages, everyday requests, and the messages of the other books."""
    own, others = book.only(split), [other.only(split) for other in books if other.name != book.name]
    # The relevancer is asked about subject matter. Questions on the syllabus take another route.
    taught = [question for question in own.questions if "syllabus" not in question.gold[0].path.casefold()]
    foreign = [
        message
        for other in others
        for message in messages("other subject", other.questions, other.glossary, limit // len(others))
    ]
    return [
        *messages("own", taught, own.glossary, limit),
        *messages("everyday", _only(everyday, split), limit=limit),
        *foreign,
    ]


def _only(questions: list[Question], split: Split) -> list[Question]:
    return [question for question in questions if question.split == split]


def _questions(file: Path, field: str, kind: str = "") -> list[Question]:
    def converted(number: int, row: dict[str, Any]) -> Question:
        gold = [{"path": row["file"].removeprefix("course/")}] if "file" in row else []
        name = f"{file.parent.name}-{file.stem}-{number}"
        return Question.model_validate({"id": name, "question": row[field], "gold": gold, "kind": kind})

    with file.open(encoding="utf-8") as lines:
        return [converted(number, json.loads(line)) for number, line in enumerate(lines, start=1)]
