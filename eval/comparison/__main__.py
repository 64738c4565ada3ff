import json
from pathlib import Path
from typing import Annotated, Any

import typer

from core_lib.errors import UserError
from eval.comparison import did_it_help
from eval.questions import Split


def main(
    course: Annotated[Path, typer.Argument(help="The course's folder.")],
    questions: Annotated[
        Path | None, typer.Option(help="A question set. Without one, it is drafted.")
    ] = None,
    after: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE", help="A setting to try. Without any, the plain recipe comes before."
        ),
    ] = None,
    before: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="One to start from.")] = None,
    split: Annotated[Split | None, typer.Option(help="Only this half of the questions.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only so many, drawn at random.")] = None,
    judge: Annotated[str | None, typer.Option(help="A model at the same endpoint, to judge replies.")] = None,
    out: Annotated[Path, typer.Option(help="The page with the plot and the replies.")] = Path(
        "comparison.html"
    ),
) -> None:
    """Did it help? Compare two configurations of the tutor on the same questions."""
    try:
        if out.is_dir() or not out.parent.is_dir():
            raise UserError(f"Cannot write {out}. Give --out a file in a folder that exists.")
        result = did_it_help(
            course.expanduser().resolve(),
            questions and questions.expanduser().resolve(),
            after=_settings(after),
            before=_settings(before),
            split=split,
            limit=limit,
            judge=judge,
        )
    except UserError as error:
        raise SystemExit(str(error)) from error
    result.save(out)
    print(result, f"The plot, and the replies side by side: {out}", sep="\n\n")


def _settings(pairs: list[str] | None) -> dict[str, Any]:
    """An empty value unsets what the environment has set."""
    settings = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        if not equals:
            raise UserError(f"{pair} is no setting. Write NAME=VALUE, as in retriever=mine.py:dense.")
        try:
            parsed = json.loads(value) if value.startswith("{") else value or None
        except ValueError as error:
            raise UserError(f"The value of {name} is not JSON ({error}). Correct it.") from error
        settings[name.lower().removeprefix("tutor_")] = parsed
    return settings


if __name__ == "__main__":
    typer.run(main)
