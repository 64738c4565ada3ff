"""Other people's evaluation sets, read into this project's format.

A book is a folder with `course/`, `questions.jsonl` (`id`, `question`, `file`) and `glossary.jsonl`
(`term`, `file`). Everyday requests are in `off-topic/messages.jsonl` (`text`, `intent`).
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core_lib.errors import UserError
from eval.questions import Question


@dataclass(frozen=True)
class Book:
    name: str
    folder: Path
    questions: list[Question]
    glossary: list[Question]


def read_books(evalsets: Path) -> list[Book]:
    folders = sorted(file.parent for file in evalsets.resolve().glob("*/questions.jsonl"))
    if not folders:
        raise UserError(f"No folder in {evalsets} has a questions.jsonl. See docs/researchers.md.")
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


def _questions(file: Path, field: str, kind: str = "") -> list[Question]:
    def converted(number: int, row: dict[str, Any]) -> Question:
        gold = [{"path": row["file"].removeprefix("course/")}] if "file" in row else []
        name = f"{file.parent.name}-{file.stem}-{number}"
        return Question.model_validate({"id": name, "question": row[field], "gold": gold, "kind": kind})

    with file.open(encoding="utf-8") as lines:
        return [converted(number, json.loads(line)) for number, line in enumerate(lines, start=1)]
