"""`tutor threads`."""

from typing import Annotated

import typer

from tutor_app.cli.campus_output import print_records
from tutor_app.cli.common import JsonOption, open_home
from tutor_app.cli.conversation import caller_for, open_tutor

app = typer.Typer()
threads = typer.Typer(help="List and delete conversations.", no_args_is_help=True)
app.add_typer(threads, name="threads")

OwnerOption = Annotated[str | None, typer.Option("--student", metavar="ID", help="Default: the local guest.")]


@threads.command("list")
def list_threads(student: OwnerOption = None, as_json: JsonOption = False) -> None:
    """List the latest conversations."""
    print_records(
        open_tutor().threads(caller_for(student)),
        as_json,
        "No conversations.",
        id=lambda thread: thread.id,
        last=lambda thread: f"{thread.updated_at:%Y-%m-%d}",
        title=lambda thread: thread.title,
    )


@threads.command()
def delete(thread_id: Annotated[str, typer.Argument(metavar="ID")], student: OwnerOption = None) -> None:
    """Delete a conversation, with its traces."""
    from tutor_app.personal_data.erasure import delete_conversation

    delete_conversation(open_home(), thread_id, caller_for(student))
    print(f"Deleted the conversation {thread_id}.")
