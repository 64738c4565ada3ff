"""The experiment: open both configurations, ask each every question, and score the replies."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import langsmith
import pandas as pd
from tqdm import tqdm

from core_lib.errors import UserError
from eval import langsmith_export
from eval.comparison.report import AFTER, SIDES, Comparison
from eval.comparison.turns import COST, QUALITY, System, plain_turns, scores, tutor_turns
from eval.drafting import draft_questions
from eval.homes import ROOT, open_home
from eval.metrics import Located
from eval.questions import Question, Split, check_places, read_questions
from rag_lib.course import Course
from tutor_app.home import Home

Changes = Mapping[str, Any]

PLAIN_RECIPE = "the plain recipe (stock loader and splitter, dense search, and the first chunks as the reply)"


def did_it_help(
    course: str | Path,
    questions: str | Path | Sequence[Question] | None = None,
    *,
    after: Changes | None = None,
    before: Changes | None = None,
    split: Split | None = None,
    limit: int | None = None,
    judge: str | None = None,
) -> Comparison:
    """`before` and `after` are settings by name, and `after` adds to `before`.

    Without `after`, the tutor is compared with the plain recipe. Without `questions`, some are drafted.
    `judge` is the name of a model at the same endpoint.
    """
    folder, before = ROOT / Path(course).expanduser(), dict(before or {})
    given = read_questions(questions) if isinstance(questions, str | Path) else questions
    changed = _open(folder, before | dict(after or {}))
    usual = _open(folder, before) if after else changed
    asked = _chosen(given, usual.library.course(), split, limit)
    notes = _notes_on(asked, folder.name)
    if judge:
        from eval.comparison.judging import Judge  # ragas is slow to import.

        trial = Judge(judge, changed.settings)
        notes.append(trial.outcome)
    systems = tutor_turns(usual) if after else plain_turns(usual, folder), tutor_turns(changed)
    rows = _ask(dict(zip(SIDES, systems, strict=True)), asked)
    notes[1:1] = _prompts_used(changed.settings.prompts, rows[rows["system"] == AFTER])
    if judge and trial.is_trusted:
        rows = trial.scored(rows)
    names = _name(before) if after else PLAIN_RECIPE, _name(before | dict(after or {}))
    if changed.settings.langsmith:
        client = langsmith.Client()
        dataset = langsmith_export.upload_questions(client, folder.name, asked)
        for side, name in zip(SIDES, names, strict=True):
            own = rows[rows["system"] == side].set_index("id")
            replies = dict(zip(own["question"], own["reply"], strict=True))
            langsmith_export.file_experiment(client, dataset, name, replies, own.filter([*QUALITY, *COST]))
        notes.append(f"Both runs are filed in LangSmith, under the data set {dataset}.")
    return Comparison(rows, names, notes)


def _open(folder: Path, changes: Changes) -> Home:
    home = open_home(folder, **changes)
    if changes.get("prompts") and not home.settings.model:
        raise UserError("Only a chat model reads a prompt. Set TUTOR_MODEL and TUTOR_MODEL_URL.")
    return home


def _chosen(
    given: Sequence[Question] | None, course: Course, split: Split | None, limit: int | None
) -> list[Question]:
    questions = draft_questions(course) if given is None else given
    check_places(questions, course)
    kept = [each for each in questions if split in (None, each.split)]
    if not kept:
        raise UserError(f"There are no {split or 'such'} questions. Give another split, or more questions.")
    # Shuffled whole, so that a higher limit asks the same ones first, and their replies are in the cache.
    return Random(0).sample(kept, len(kept))[:limit]


def _notes_on(questions: Sequence[Question], course: str) -> list[str]:
    notes = [f"Course: {course}, with {len(questions)} questions"]
    if drafted := sum(bool(each.generated) for each in questions):
        notes.append(f"{drafted} are drafted, so their keys may miss a right answer or credit a wrong one.")
    if all(each.gold or each.keys for each in questions):
        notes.append("The course covers them all, so this does not show whether it refuses what it should.")
    return notes


def _prompts_used(folder: Path | None, rows: pd.DataFrame) -> list[str]:
    return [
        f"Your {file.name} was used for {sum(file.stem in used for used in rows['prompts'])} of them."
        for file in sorted(folder.glob("*.md") if folder else [])
    ]


def _places(places: Iterable[Located]) -> str:
    named = (f"{each.path}, p. {each.page}" if each.page else each.path for each in places)
    return "; ".join(dict.fromkeys(named))


def _ask(systems: Mapping[str, System], questions: Sequence[Question]) -> pd.DataFrame:
    rows = []
    for number, question in enumerate(tqdm(questions, "Asking both", unit="question", leave=False)):
        reference = question.answer or "; ".join(fact[0] for fact in question.keys)
        about = {"id": question.id, "question": question.question, "reference": reference}
        about |= {"gold": _places(question.gold), "keys": "; ".join(map(" / ".join, question.keys))}
        for side in SIDES[:: (-1) ** number]:  # Whichever goes second finds some caches warm.
            turn = systems[side](question.question)
            said: dict[str, object] = {"reply": turn.text, "prose": turn.prose, "passages": turn.passages}
            said |= {"cites": _places(turn.citations), "prompts": turn.prompts}
            rows.append({"system": side} | about | said | scores(question, turn))
    table = pd.DataFrame(rows)
    if table["model failed"].any() and not table["tokens"].any():
        raise UserError("The model gave no reply. Run `tutor doctor`, or raise TUTOR_MODEL_TIMEOUT.")
    return table


def _name(changes: Changes) -> str:
    def shown(value: object) -> str:
        if isinstance(value, Mapping):
            return ", ".join(value)
        is_plain = isinstance(value, str | Path | int | float | None)
        return str(value) if is_plain else getattr(value, "__name__", type(value).__name__)

    told = [
        f"{name}={shown(value)}" for name, value in changes.items() if not name.endswith(("_key", "_url"))
    ]
    return f"tutor with {', '.join(told)}" if told else "tutor"
