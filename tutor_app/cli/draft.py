"""`tutor draft`."""

from itertools import chain, islice
from typing import Annotated, Literal

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

app = typer.Typer()


@app.command()
def draft(
    what: Annotated[
        Literal["questions", "keys"],
        typer.Argument(help="New questions on the lectures, or keys for problems with released solutions."),
    ],
    course: CourseOption = None,
    lecture: Annotated[list[int] | None, typer.Option(help="Only this lecture. May be repeated.")] = None,
    calls: Annotated[
        int | None, typer.Option(min=1, help="The most for a lecture. Default: 3 for questions.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Have the chat model draft questions or keys. None is used before you approve it."""
    from agents_lib.model import ModelError
    from agents_lib.practice.coaching.drafting import draft_keys, draft_questions
    from agents_lib.practice.problems.catalogue import catalogue_of

    home = open_home()
    if not (model := home.model):
        raise UserError("Drafting needs a chat model. Set TUTOR_MODEL, as docs/models.md describes.")
    catalogue = catalogue_of(home.library, course)
    taught, problems = catalogue.course.lectures, catalogue.sheet_problems.values()
    if unknown := set(lecture or []) - set(taught):
        raise UserError(f"The course has no lecture {min(unknown)}. `tutor list` shows their numbers.")
    if what == "questions":
        runs = [islice(draft_questions(model, catalogue, each), calls or 3) for each in lecture or taught]
    else:
        numbers: list[int | None] = [*lecture] if lecture else [*taught, None]
        placed = ([each for each in problems if each.lecture == number] for number in numbers)
        runs = [
            islice((key for each in own for key in draft_keys(model, catalogue, each)), calls)
            for own in placed
        ]

    filed = tried = 0
    try:
        for each in chain(*runs):
            tried, filed = tried + 1, filed + bool(each.key)
            if each.key and as_json:
                print_json(each._asdict())
            elif each.key:
                print(f"{each.id}{f' ({each.part})' * bool(each.part)}\n  {each.question}\n  Key: {each.key}")
    except ModelError as error:
        raise UserError(
            f"The model failed ({error}), after {filed} were filed. Run `tutor doctor`."
        ) from error
    locked = " A locked solution is never sent to a model: release it first." * (what == "keys" and not tried)
    typer.echo(f"Filed {filed} of {tried} for review: see `tutor problems --all`.{locked}", err=True)
