"""`tutor backup` and `tutor restore`."""

from pathlib import Path
from typing import Annotated

import typer

from core_lib.errors import OutageError, UserError
from tutor_app.cli.common import open_home

app = typer.Typer()

NOUNS = {"courses": "course", "campus_students": "student", "threads": "thread", "campus_bookings": "booking"}


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A zip file that does not exist yet.")]) -> None:
    """Save everything that the home holds. The tutor can go on serving."""
    from tutor_app.backup.archive import back_up

    counts = back_up(open_home(), file.expanduser())
    print(f"Saved {_contents(counts)} to {file}.")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A file made by `tutor backup`.")]) -> None:
    """Fill an empty home, embedded or on PostgreSQL, from a backup."""
    from tutor_app.backup.archive import restore as restore_archive

    home = open_home()
    print(f"Restored {_contents(restore_archive(file.expanduser(), home))}.", flush=True)
    try:
        for name in home.library.course_names():
            home.library.course(name)  # It is indexed now, so that no student waits for that.
    except (OutageError, UserError) as error:
        raise UserError(
            f"{error} The restore itself is complete: the first search builds the index."
        ) from error


def _contents(counts: dict[str, int]) -> str:
    return ", ".join(f"{counts[table]:,} {noun}{'s' * (counts[table] != 1)}" for table, noun in NOUNS.items())
