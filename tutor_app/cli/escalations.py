from typing import Annotated

import typer

from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

app = typer.Typer()
escalations = typer.Typer(
    help="Read and answer students' notes, and pin corrected answers.", no_args_is_help=True
)
app.add_typer(escalations, name="escalations")


@escalations.command("list")
def list_notes(
    course: CourseOption = None,
    answered: Annotated[bool, typer.Option("--all", help="Include those already answered.")] = False,
    as_json: JsonOption = False,
) -> None:
    """The notes that wait for staff, distress first."""
    from core_lib.identity import OPERATOR

    waiting = open_home().tutor.desk.inbox(OPERATOR, course, answered)
    if not waiting and not as_json:
        print("No note is waiting.")
    for held in waiting:
        if as_json:
            print_json(held.model_dump(mode="json"))
            continue
        note = held.note
        print(f"Note {held.id}: {note.kind}, from {held.owner}, {held.at.astimezone():%Y-%m-%d %H:%M}")
        rows = [("Summary", note.summary), ("Happened", note.happened)]
        rows += [("Checked", check) for check in note.checked]
        rows += [("Needed", note.needed), ("Trace", note.trace_id), ("Answer", held.answer or "")]
        print(*(f"  {label:<9} {' '.join(text.split())}" for label, text in rows if text), "", sep="\n")


@escalations.command()
def answer(
    note: int,
    text: str,
    pin: Annotated[bool, typer.Option("--pin", help="Also give it to anyone who asks the same.")] = False,
) -> None:
    """Answer a note. The student sees the answer with their next reply."""
    from core_lib.identity import OPERATOR

    tutor = open_home().tutor
    held = tutor.desk.answer(OPERATOR, note, text)
    print(f"Answered note {held.id}.")
    if pin:
        print(f"Pinned as {tutor.pins.pin_answer(OPERATOR, held, held.note.happened).id}.")


@escalations.command("pin")
def pin_answer(question: str, answer: str, course: CourseOption = None) -> None:
    """Have the tutor give this answer to this question, in place of its own."""
    from core_lib.identity import OPERATOR

    print(f"Pinned as {open_home().tutor.pins.pin(OPERATOR, course, question, answer).id}.")


@escalations.command()
def pins(course: CourseOption = None, as_json: JsonOption = False) -> None:
    """The pinned answers."""
    from core_lib.identity import OPERATOR

    for pin in open_home().tutor.pins.of(OPERATOR, course):
        if as_json:
            print_json(pin.model_dump(mode="json"))
        else:
            print(f"{pin.id}  {pin.question}\n   {pin.answer}")


@escalations.command()
def unpin(pin: int, course: CourseOption = None) -> None:
    """Remove a pinned answer."""
    from core_lib.identity import OPERATOR

    open_home().tutor.pins.unpin(OPERATOR, course, pin)
    print(f"Removed pinned answer {pin}.")
