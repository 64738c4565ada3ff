from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from core_lib.errors import UserError
from eval.drafting.drafts import COUNT, draft_questions
from eval.drafting.from_students import asked_in
from eval.homes import open_home
from eval.reply_cache import cached_model
from tutor_app.home import Home


class Source(StrEnum):
    DEFINITION = "definition"
    HEADING = "heading"
    MODEL = "model"
    ASKED = "asked"


def main(
    course: Annotated[Path, typer.Argument(help="The course's folder.")],
    out: Annotated[Path, typer.Option(help="A file that is not there yet.")] = Path("drafted.jsonl"),
    count: Annotated[int, typer.Option(min=1, help="The most questions.")] = COUNT,
    asked: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add what students asked in this course of TUTOR_HOME.")
    ] = None,
    only: Annotated[list[Source] | None, typer.Option(help="By default, every source that there is.")] = None,
) -> None:
    """Draft a question set from a course. With TUTOR_MODEL set, some questions are in students' words."""
    try:
        if out.exists() or not out.parent.is_dir():
            raise UserError(f"Cannot make {out}. Give --out a new file in a folder that exists.")
        messages = asked_in(Home(), asked) if asked else []
        if not messages and (asked or Source.ASKED in (only or [])):
            raise UserError(
                "No student's question was found. Give --asked a course in which they have asked."
            )
        home = open_home(course.expanduser().resolve())
        questions = draft_questions(
            home.library.course(), count, cached_model(home.settings), messages, only or ()
        )
    except UserError as error:
        raise SystemExit(str(error)) from error
    out.write_text("".join(f"{each.model_dump_json(exclude_defaults=True)}\n" for each in questions), "utf-8")
    counts = Counter(each.generated for each in questions)
    print(f"{len(questions)} questions in {out} ({', '.join(f'{name}: {n}' for name, n in counts.items())}).")


if __name__ == "__main__":
    typer.run(main)
