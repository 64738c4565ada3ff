"""What `tutor ask` and `tutor chat` share."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tutor_app.cli.common import open_home

if TYPE_CHECKING:
    from agents_lib.tutor import Tutor
    from core_lib.identity import Caller

StudentOption = Annotated[str | None, typer.Option("--student", help="Ask as this student, not as a guest.")]
ThreadOption = Annotated[
    str | None, typer.Option("--thread", help="Continue this conversation, or name a new one.")
]
QuotedOption = Annotated[bool, typer.Option("--quoted", help="Call no language model, even if one is set.")]


def open_tutor() -> Tutor:
    """With no server running, nothing else would delete old conversations."""
    home = open_home()
    if home.settings.conversation_days:
        from tutor_app.personal_data.erasure import delete_old_conversations

        delete_old_conversations(home)
    return home.tutor


def caller_for(student: str | None) -> Caller:
    from core_lib.identity import GUEST, Caller

    return GUEST if student is None else Caller(role="student", id=student.strip())


def show(markdown: str, *, typeset: bool = False) -> None:
    """Typeset on a terminal, with its maths in plain characters, and as it is into a pipe."""
    if not (typeset or sys.stdout.isatty()):
        print(markdown, flush=True)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    from campus_lib.delivery.plain_text import without_latex

    console = Console()
    console.print(Markdown(without_latex(markdown)), width=min(console.width, 100))
