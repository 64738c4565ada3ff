"""`tutor outbox` and `tutor google`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.campus_output import print_records
from tutor_app.cli.common import JsonOption, open_home

if TYPE_CHECKING:
    from campus_lib.delivery.models import Delivery

app = typer.Typer()
outbox = typer.Typer(help="See and retry calendar updates and mail.", no_args_is_help=True)
google = typer.Typer(help="Connect Google Calendar and Gmail.", no_args_is_help=True)
app.add_typer(outbox, name="outbox")
app.add_typer(google, name="google")


@outbox.command("list")
def list_entries(
    unfinished: Annotated[bool, typer.Option("--unfinished", help="Only what is not delivered.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show the newest entries, and how each stands."""
    from core_lib.identity import OPERATOR

    _print(open_home().campus.outbox.entries(OPERATOR, unfinished=unfinished), as_json, "No entries.")


@outbox.command()
def deliver(as_json: JsonOption = False) -> None:
    """Deliver what is due. A running server does this by itself."""
    _print(open_home().campus.outbox.deliver(), as_json, "Nothing is due.")


@outbox.command()
def retry(
    entry: Annotated[int | None, typer.Argument(help="Needed to resend an uncertain message.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Try now whatever is waiting or has failed. Exits 1 if any of it is still not delivered."""
    from campus_lib.delivery.models import UNFINISHED
    from core_lib.identity import OPERATOR

    tried = open_home().campus.outbox.retry(OPERATOR, entry)
    _print(tried, as_json, "Nothing is waiting.")
    if stuck := [delivery for delivery in tried if delivery.state in UNFINISHED]:
        raise UserError(f"{len(stuck)} of {len(tried)} are still not delivered. {stuck[0].error}")


@google.command("sign-in")
def sign_in(
    client_file: Annotated[Path, typer.Argument(help="The OAuth client file of a desktop app.")],
    port: Annotated[int, typer.Option(help="Where the browser comes back to. Default: any free port.")] = 0,
) -> None:
    """Sign in once, in a browser. The tutor refreshes the sign-in from then on."""
    from core_lib.identity import OPERATOR
    from tutor_app.campus_wiring import google_scopes, google_token_file, load_settings

    settings, home = load_settings(), open_home()
    if not (scopes := google_scopes(settings)):
        raise UserError("No Google service is chosen. Set TUTOR_CALENDAR=google, TUTOR_MAIL=gmail or both.")
    from campus_lib.backends import google_account

    token_file = google_token_file(settings, home.path)
    google_account.sign_in(client_file, token_file, scopes, port=port)
    print(f"Signed in. The token is in {token_file}, which only you can read.")
    _print(home.campus.outbox.retry(OPERATOR), False, "Nothing was waiting for it.")


def _print(entries: list[Delivery], as_json: bool, empty: str) -> None:
    print_records(
        entries,
        as_json,
        empty,
        id=lambda entry: entry.id,
        state=lambda entry: entry.state,
        tries=lambda entry: entry.attempts,
        what=lambda entry: entry.summary,
        next_try=lambda entry: f"{entry.due_at:%F %R} UTC" if entry.state == "waiting" else "",
        error=lambda entry: entry.error,
    )
