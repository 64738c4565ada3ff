"""`tutor generate`."""

from pathlib import Path
from typing import Annotated

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

app = typer.Typer()


@app.command()
def generate(
    course: CourseOption = None,
    every_course: Annotated[bool, typer.Option("--all", help="Every course.")] = False,
    lecture: Annotated[list[int] | None, typer.Option(help="Only this lecture. May be repeated.")] = None,
    out: Annotated[Path | None, typer.Option(help="Default: handouts/ in the home.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Delete the handouts instead.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a cited revision handout as PDF and DOCX, or clear those that were written."""
    if every_course and (course or lecture):
        raise UserError("--all means every course, whole. Leave out --course and --lecture, or --all.")
    if clear and lecture:
        raise UserError("--clear deletes all of a course's handouts. Leave out --lecture.")
    from agents_lib.handouts.compose import compose
    from agents_lib.handouts.shelf import clear_handouts, write_handout

    home = open_home()
    library, folder = home.library, (out or home.path / "handouts").expanduser().resolve()
    for name in library.course_names():
        if out and (source := library.folder(name)) and folder.is_relative_to(source):
            raise UserError(
                f"{out} is in the folder of {name}, which the tutor only reads. Give another --out."
            )

    def report(verb: str, paths: list[Path]) -> None:
        for path in paths:
            print_json({"path": str(path), "action": verb.lower()}) if as_json else print(verb, path)

    if clear:
        report(
            "Deleted", cleared := clear_handouts(folder, None if every_course else library.resolve(course))
        )
        if not cleared:
            typer.echo(f"There were no handouts to clear in {folder}.", err=True)
        return
    failures = []
    for name in (every_course and library.course_names()) or [library.resolve(course)]:
        try:
            handout = compose(library.course(name), home.clock().date(), lecture or [])
            report("Wrote", write_handout(handout, folder, lecture or []))
        except UserError as error:  # One course with nothing to quote does not stop the others.
            failures.append(str(error))
    if failures:
        raise UserError(" ".join(failures))
