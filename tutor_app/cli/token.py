"""`tutor token`."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import JsonOption, open_home, print_json
from tutor_app.cli.serve import DEFAULT_PORT

if TYPE_CHECKING:
    from core_lib.identity import Caller
    from tutor_app.home import Home

app = typer.Typer()
tokens = typer.Typer(help="List and revoke credentials, and make links for a class.", no_args_is_help=True)
app.add_typer(tokens, name="tokens")

StudentOption = Annotated[str | None, typer.Option(metavar="ID", help="A student's id.")]
StaffOption = Annotated[
    str | None, typer.Option("--staff", "--teacher", metavar="ID", help="A teacher's id.")
]
DaysOption = Annotated[
    float | None, typer.Option(min=0.001, max=3650, help="Until it expires: 30, or 7 for a link.")
]
UrlOption = Annotated[str | None, typer.Option(help="Where a link points. Default: TUTOR_PUBLIC_URL.")]


@app.command()
def token(
    student: StudentOption = None,
    staff: StaffOption = None,
    link: Annotated[bool, typer.Option("--link", help="A one-time link to the web app.")] = False,
    days: DaysOption = None,
    url: UrlOption = None,
) -> None:
    """Print a bearer token for the API, MCP and A2A, or a sign-in link. It cannot be shown again."""
    from tutor_app.access.credentials import TOKEN_LIFE

    home = open_home()
    person = _person(home, student, staff)
    if link:
        print(_link(home, person, url, days))
    else:
        print(home.credentials.issue(person, timedelta(days=days) if days else TOKEN_LIFE))


@tokens.command()
def links(
    course: Annotated[str | None, typer.Option(help="Only for those who take this course.")] = None,
    days: DaysOption = None,
    url: UrlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a sign-in link for every student, to hand out."""
    from core_lib.identity import OPERATOR, Caller

    home = open_home()
    students = home.campus.records.students(OPERATOR, course=course and home.library.resolve(course))
    if not students:
        raise UserError(
            "There are no students. Add them with `tutor students add` or `tutor records import`."
        )
    for student in students:
        link = _link(home, Caller(role="student", id=student.id), url, days)
        if as_json:
            print_json(student.model_dump(include={"id", "name", "email"}) | {"link": link})
        else:
            print(f"{student.name} ({student.id}): {link}")


@tokens.command("list")
def list_tokens(as_json: JsonOption = False) -> None:
    """Show who holds a credential, and until when."""
    for each in open_home().credentials.current():
        if as_json:
            print_json(each.model_dump(mode="json"))
        else:
            print(f"{each.role} {each.person}: a {each.kind} until {each.expires_at:%Y-%m-%d %H:%M} UTC")


@tokens.command()
def revoke(
    secret: Annotated[str | None, typer.Argument(metavar="[TOKEN]", help="One token, or one link.")] = None,
    student: StudentOption = None,
    staff: StaffOption = None,
) -> None:
    """Revoke one credential, or all that a person holds."""
    home = open_home()
    if secret is None:
        print(f"Revoked {home.credentials.revoke_all(_person(home, student, staff))}.")
    elif student or staff:
        raise UserError("Give a token or a person, not both.")
    elif home.credentials.revoke(secret.rpartition("code=")[2]):
        print("Revoked 1.")
    else:
        raise UserError("That is not a current credential. See `tutor tokens list`.")


def _person(home: Home, student: str | None, staff: str | None) -> Caller:
    from core_lib.identity import Caller

    if bool(student) == bool(staff):
        raise UserError("Name one person, with --student ID or --staff ID.")
    caller = Caller(role="student", id=student) if student else Caller(role="staff", id=staff or "")
    home.campus.records.person(caller)
    return caller


def _link(home: Home, person: Caller, url: str | None, days: float | None) -> str:
    from tutor_app.access.credentials import LINK_LIFE
    from tutor_app.access.links import new_link

    url = url or home.settings.public_url or f"http://127.0.0.1:{DEFAULT_PORT}"
    return new_link(home, url.rstrip("/"), person, timedelta(days=days) if days else LINK_LIFE)
