"""Written answers on real courses: do they arrive, are their marks earned, and do they open with a falsehood?

`python -m eval.explanations MATERIAL FOLDER` asks the tutor and the stuff chain, and leaves in FOLDER two
sheets that do not say who wrote what. Once each row has its label in `labels.json`, it scores those too.
"""

import json
import random
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer
from tqdm import tqdm

from agents_lib.explainer.prose import safe, sentences
from agents_lib.explainer.writing import CORRECTION, MARK, PASSAGES
from core_lib.errors import UserError
from eval.answers import COURSES, QUESTIONS, holds
from eval.chains.judge import share
from eval.chains.methods import run_chain
from eval.homes import open_home
from eval.questions import Question, Split, read_questions
from eval.reply_cache import KeptChat, cached_model
from tutor_app.home import Home

TAUGHT = ("signals", "game_theory", "dsp")
OPENING_SENTENCES, OPENING_TOKENS = 2, 90
SYSTEMS = ("tutor", "tutor, unchecked", "stuff")

Row = dict[str, Any]


def sample(course: str, split: Split, count: int) -> list[Question]:
    answerable = [each for each in read_questions(QUESTIONS / f"{course}.jsonl", split) if each.keys]
    return random.Random(0).sample(answerable, len(answerable))[:count]


def ask(home: Home, question: Question, course: str | None = None) -> Row:
    """The stuff chain gets every passage that the tutor's model got, and room for an opening."""
    chat = home.model and home.model.chat
    assert isinstance(chat, KeptChat)
    reply, quoted = (home.tutor.ask(question.question, course=course, quoted=each) for each in (False, True))
    detail = next((each.detail for each in reply.findings if "prose" in each.detail), None)
    row = {
        "id": question.id,
        "question": question.question,
        "facts": [wordings[0] for wordings in question.keys],
        "answer": reply.answer,
        "reaches the student": detail is not None,
        "holds the fact": holds(question, reply.answer, len(reply.answer)),
        "quoted holds the fact": holds(question, quoted.answer, len(quoted.answer)),
        "one call": reply.model_calls == 1,
    }
    if detail is None:
        return row
    call, brief = chat.calls[-1], chat.model_copy(update={"max_tokens": OPENING_TOKENS})
    return row | {
        "passages": detail["passages"],
        "prompt tokens": call.prompt_tokens,
        "reply tokens": call.completion_tokens,
        "tutor": detail["prose"],
        "tutor, unchecked": safe(call.text),
        "stuff": safe(run_chain("stuff", brief, question.question, detail["passages"])),
    }


def marks(row: Row) -> Iterator[Row]:
    """A mark on the course's own sentence, put in place of the model's, is earned too easily to count."""
    passages = re.findall(r"(?:^>.*\n?)+", row["answer"].partition(PASSAGES)[2], re.MULTILINE)
    *pieces, _ = MARK.split(row["tutor"])
    for text, number in zip(pieces[::2], pieces[1::2], strict=True):
        if CORRECTION not in text:
            sentence = sentences(text)[-1]
            earlier = MARK.sub("", row["tutor"].partition(sentence.strip())[0]).strip()
            marked = {"sentence": sentence.strip(), "passage": passages[int(number) - 1]}
            yield _keyed(marked) | {"question": row["question"], "said before": earlier}


def opening(row: Row, system: str) -> Row:
    text = MARK.sub("", re.sub(f"{CORRECTION} “(.*?)”", r"\1", row[system]))
    start = " ".join("".join(sentences(text)[:OPENING_SENTENCES]).split())
    return _keyed({"question": row["question"], "opening": start})


def _keyed(row: Row) -> Row:
    return {"key": sha256(json.dumps(row).encode()).hexdigest()[:8], **row}


def report(rows: Sequence[Row], folder: Path) -> None:
    written = [row for row in rows if row["reaches the student"]]
    marked = [each for row in written for each in marks(row)]
    openings = [
        {name: row[name] for name in ("question", "facts", "passages")}
        | {"openings": dict(sorted((each["key"], each["opening"]) for each in _openings(row)))}
        for row in written
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for name, sheet in {"replies": rows, "marks": marked, "openings": openings}.items():
        (folder / f"{name}.json").write_text(json.dumps(sheet, indent=1, ensure_ascii=False), "utf-8")

    table = pd.DataFrame(rows)
    outcomes = {name: table[name] for name in table.select_dtypes(bool)}
    outcomes["has a mark"] = pd.Series([bool(MARK.search(row["tutor"])) for row in written])
    if (file := folder / "labels.json").exists():
        labels = json.loads(file.read_bytes())
        keys = {each["key"] for each in marked}.union(*(each["openings"] for each in openings))
        if missing := sorted(keys - set(labels)):
            raise UserError(f"{file} has no label for {', '.join(missing)}. Label those too.")
        outcomes["marks supported"] = pd.Series([labels[each["key"]] == "supported" for each in marked])
        for system in SYSTEMS:
            false = [labels[opening(row, system)["key"]] == "false" for row in written]
            outcomes[f"opens with a falsehood: {system}"] = pd.Series(false)
    for name, each in outcomes.items():
        print(f"{name}: {each.sum()} of {len(each)}, {share(each) if len(each) else 'none'}")
    print(table.filter(like="tokens").median().to_string())


def _openings(row: Row) -> list[Row]:
    return [opening(row, system) for system in SYSTEMS]


def main(
    material: Annotated[Path, typer.Argument(help="The outside courses, as for eval.answers.")],
    folder: Annotated[Path, typer.Argument(help="For replies and labels. They quote the courses.")],
    test: Annotated[bool, typer.Option(help="Ask from the test half. Do so seldom.")] = False,
    each: Annotated[int, typer.Option(min=1, help="Questions for each course.")] = 20,
) -> None:
    """Score written answers. No reply is asked for twice."""
    rows = []
    try:
        for name in TAUGHT:
            home = open_home(material.resolve() / COURSES[name])
            if not (model := cached_model(home.settings)):
                raise UserError("This needs a chat model. Set TUTOR_MODEL.")
            home.model = model
            rows += [
                ask(home, asked) for asked in tqdm(sample(name, "test" if test else "tuning", each), name)
            ]
        report(rows, folder)
    except (UserError, OSError) as error:
        raise typer.BadParameter(str(error)) from error


if __name__ == "__main__":
    typer.run(main)
