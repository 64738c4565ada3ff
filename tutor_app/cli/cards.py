from pathlib import Path
from typing import Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

app = typer.Typer()


@app.command()
def cards(
    student: Annotated[str | None, typer.Option(help="Left out, it is the local guest's.")] = None,
    anki: Annotated[Path | None, typer.Option(metavar="FILE", help="Write them all as an .apkg.")] = None,
    course: CourseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count the flashcards that are due, or export them to Anki."""
    from agents_lib.practice.problems.catalogue import catalogue_of
    from agents_lib.practice.problems.flashcards.deck import Deck
    from agents_lib.practice.problems.selection import Scope
    from core_lib.identity import GUEST, Caller
    from tutor_app.team_wiring import admitted_course

    home, caller = open_home(), Caller(role="student", id=student) if student else GUEST
    name = admitted_course(home, caller, course)
    catalogue = catalogue_of(home.library, name)
    counts = Deck.of(catalogue, home.progress.of(caller, name), Scope()).counts
    if anki:
        from agents_lib.practice.problems.flashcards.anki import anki_package

        try:
            anki.write_bytes(anki_package(catalogue, home.clock()))
        except OSError as error:
            raise UserError(f"Cannot write {anki}: {error.strerror}. Name another file.") from error
    if as_json:
        print_json(counts.model_dump(mode="json"))
    elif anki:
        print(f"Wrote {counts.total} flashcards to {anki}.")
    else:
        print(f"{counts.total} flashcards: {counts.due} due, {counts.new} new.")
