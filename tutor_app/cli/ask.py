import sys
from typing import Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, inputs, print_json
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

UNANSWERED: dict[str, object] = {
    "routes": [],
    "found": None,
    "citations": [],
    "pending_approval": None,
    "trace_id": None,
    "model_calls": 0,
    "seconds": 0,
}


@app.command()
def ask(
    context: typer.Context,
    message: Annotated[str, typer.Argument(help="Your message, or - for one a line from standard input.")],
    course: CourseOption = None,
    student: StudentOption = None,
    thread: ThreadOption = None,
    quoted: QuotedOption = False,
    as_json: JsonOption = False,
) -> None:
    """Ask the tutor anything: an explanation, practice, a plan, a date, a booking."""
    if message != "-":
        from tutor_app.cli.quick_start import quick_start

        context.with_resource(quick_start())
    tutor, caller = open_tutor(), caller_for(student)
    tutor.course_for(caller, course, thread)
    first_mistake = None
    for text in inputs(message):
        try:
            turn = text, caller, course, thread, quoted
            reply = tutor.ask(*turn) if as_json else show_turn(tutor.stream(*turn))
        except UserError as mistake:
            if message != "-":
                raise
            # Each line of input still gets its line of output.
            first_mistake = first_mistake or mistake
            print_json(UNANSWERED | {"answer": str(mistake), "error": True}) if as_json else show(
                str(mistake)
            )
            continue
        if as_json:
            print_json(reply.model_dump(mode="json", exclude={"findings"}))
            continue
        if not thread and (reply.pending_approval or any(finding.awaits for finding in reply.findings)):
            print(f"\nTo answer, add: --thread {reply.thread_id}", file=sys.stderr)
    if first_mistake:
        raise first_mistake
