"""What `tutor ask` and `tutor chat` share."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from tutor_app.cli.common import open_home

if TYPE_CHECKING:
    from rich.markdown import Markdown

    from agents_lib.stores.threads.replies import Event, Reply
    from agents_lib.tutor import Tutor
    from core_lib.identity import Caller

WIDTH = 100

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

    console = Console()
    console.print(_typeset(markdown), width=min(console.width, WIDTH))


def show_turn(events: Iterable[Event]) -> Reply:
    """A terminal sees a written answer as it comes. A pipe, which can take nothing back, gets only the reply."""
    *_, last = _watched(events) if sys.stdout.isatty() else events
    assert last.kind == "reply"
    show(last.reply.answer)
    return last.reply


def _watched(events: Iterable[Event]) -> Iterator[Event]:
    from rich.console import Console
    from rich.live import Live
    from rich.segment import SegmentLines

    console, draft = Console(), ""

    def last_screen() -> SegmentLines:
        options = console.options.update_width(min(console.width, WIDTH))
        lines = console.render_lines(_typeset(draft), options) if draft else []
        return SegmentLines(lines[2 - console.height :], new_lines=True)

    with Live(console=console, get_renderable=last_screen, refresh_per_second=10, transient=True):
        for event in events:
            if event.kind == "text" or event.kind == "redraft":
                draft = draft * (event.kind == "text") + event.text
            yield event


def _typeset(markdown: str) -> Markdown:
    from rich.markdown import Markdown

    from campus_lib.delivery.plain_text import without_latex

    return Markdown(without_latex(markdown))
