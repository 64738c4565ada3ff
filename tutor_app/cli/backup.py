"""`tutor backup` and `tutor restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core_lib.errors import OutageError, UserError
from tutor_app.cli.common import open_home

if TYPE_CHECKING:
    from tutor_app.home import Home

app = typer.Typer()

NOUNS = {"courses": "course", "campus_students": "student", "threads": "thread", "campus_bookings": "booking"}


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A zip file that does not exist yet.")]) -> None:
    """Save everything that the home holds. The tutor can go on serving."""
    from tutor_app.backup.archive import back_up

    counts = back_up(open_home(), file.expanduser())
    print(f"Saved {_contents(counts)} to {file}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file made by `tutor backup`.")],
    moving: Annotated[
        bool,
        typer.Option(
            "--moving", help="The old home stopped before the backup: keep sign-ins, and send waiting mail."
        ),
    ] = False,
) -> None:
    """Fill an empty home, embedded or on PostgreSQL, from a backup."""
    from tutor_app.backup.archive import restore as restore_archive

    home = open_home()
    print(f"Restored {_contents(restore_archive(file.expanduser(), home, moving))}.", flush=True)
    if not moving:
        _what_to_check(home)
    try:
        for name in home.library.course_names():
            home.library.course(name)  # It is indexed now, so that no student waits for that.
    except (OutageError, UserError) as error:
        raise UserError(
            f"{error} The restore itself is complete: the first search builds the index."
        ) from error


def _what_to_check(home: "Home") -> None:
    from core_lib.identity import OPERATOR

    print("Everyone must sign in again: see `tutor tokens links` and `tutor token`.")
    if any(entry.state == "uncertain" for entry in home.campus.outbox.entries(OPERATOR, unfinished=True)):
        print(
            "Unsent mail is held, since it may have left after the backup: see `tutor outbox list --unfinished`."
        )
    print("Locks and deletions made after the backup are undone.")
    for name in home.library.course_names():
        files = [state for state in home.library.files(name) if state.entry.status == "indexed"]
        opened = [state for state in files if not state.locked]
        print(f"{name}: {len(opened)} of {len(files)} documents are open to students. See `tutor list`.")
        for state in files:
            if state.opens:
                print(f"  opens on {state.opens:%Y-%m-%d}: {state.entry.path}")
            elif not state.locked and (state.holds_solutions or state.entry.metadata.category == "exam"):
                print(f"  released: {state.entry.path}", flush=True)


def _contents(counts: dict[str, int]) -> str:
    return ", ".join(f"{counts[table]:,} {noun}{'s' * (counts[table] != 1)}" for table, noun in NOUNS.items())
