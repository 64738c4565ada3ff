import sys
from collections.abc import Iterator
from contextlib import suppress

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, inputs
from tutor_app.cli.conversation import (
    QuotedOption,
    StudentOption,
    ThreadOption,
    caller_for,
    open_tutor,
    show,
    show_turn,
)

app = typer.Typer()

LEAVE = {"exit", "quit", "/exit", "/quit"}
COMMANDS = "Type `help` for ideas, `/new` for a new conversation, `/threads` for past ones, `/quit` to leave."


@app.command()
def chat(
    course: CourseOption = None,
    student: StudentOption = None,
    thread: ThreadOption = None,
    quoted: QuotedOption = False,
) -> None:
    """Talk with the tutor. The conversation is kept, and --thread takes it up again."""
    tutor, caller = open_tutor(), caller_for(student)
    tutor.course_for(caller, course, thread)
    known = tutor.store.find(thread, caller) if thread else None
    show(COMMANDS)
    for exchange in tutor.thread(known.id, caller).exchanges[-1:] if known else ():
        print(f"\nyou> {exchange.message}\n")
        show(exchange.reply.answer)
    for message in typed_lines():
        if message == "/new":
            thread = None
        elif message == "/threads":
            for past in tutor.threads(caller):
                print(f"{past.id}  {past.updated_at.astimezone():%Y-%m-%d %H:%M}  {past.title}")
        else:
            print()
            try:
                thread = show_turn(tutor.stream(message, caller, course, thread, quoted)).thread_id
            except UserError as mistake:
                print(mistake)
    if thread:
        print(f"\nTo carry on later, add: --thread {thread}")


def typed_lines() -> Iterator[str]:
    lines = _prompted() if sys.stdin.isatty() else inputs("-")
    for line in map(str.strip, lines):
        if line.lower() in LEAVE:
            return
        if line:
            yield line


def _prompted() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  Gives input() its editing keys and history, where there is one.
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("\nyou> ")
