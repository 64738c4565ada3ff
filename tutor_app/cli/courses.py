"""The instructor's commands for a course's files."""

from __future__ import annotations

from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

if TYPE_CHECKING:
    from rag_lib.library import FileState, Library

app = typer.Typer()
Pattern = Annotated[str, typer.Argument(help="A path, a file or folder name, or a wildcard such as '*hw3*'.")]
NAMED_IN_SUMMARY = 8


@app.command()
def ingest(
    path: Annotated[Path, typer.Argument(help="A course folder, or one file to add to a course.")],
    course: Annotated[str | None, typer.Option(help="The course's name. By default, the folder's.")] = None,
    title: Annotated[str, typer.Option(help="A title for a single file.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Index a course folder as it is. Run it again after any change."""
    from rag_lib.language import language_notice

    home = open_home()
    before = {known: home.library.files(known) for known in home.library.course_names()}
    if path.is_file():
        name = home.library.add_file(path, course, title, home.show_progress)
    elif title:
        raise UserError("--title is for a single file. Title a folder's files in course.toml.")
    else:
        name = home.library.ingest(path, course, home.show_progress, exclude=home.path)
    states = home.library.files(name)
    if as_json:
        for state in states:
            print_json(file_line(state))
    else:
        print(summary(name, states))
    for change in lock_changes(before.get(name, []), states):
        typer.echo(change, err=as_json)
    if notice := language_notice(home.library.course(name, unlocked=True)):
        typer.echo(notice, err=as_json)


@app.command("list")
def list_files(course: CourseOption = None, as_json: JsonOption = False) -> None:
    """Show every file that was found, and what was made of it."""
    for state in open_home().library.files(course):
        if as_json:
            print_json(file_line(state))
        else:
            print(_row(state))


@app.command()
def courses(as_json: JsonOption = False) -> None:
    """Show the courses in this home."""
    library = open_home().library
    for name in library.course_names():
        indexed = sum(state.entry.status == "indexed" for state in library.files(name))
        if as_json:
            print_json({"name": name, "documents": indexed, "folder": library.folder(name)})
        else:
            print(f"{name}: {indexed} documents")


@app.command()
def delete(
    pattern: Annotated[
        str | None, typer.Argument(help="Files, as for `release`. Omit it for the course.")
    ] = None,
    course: CourseOption = None,
) -> None:
    """Take files, or a whole course, out of the index. The course folder is not touched."""
    library = open_home().library
    if pattern is not None:
        print(
            "\n".join(f"Removed {path}" for path in library.remove(_within(library, pattern, course), course))
        )
    elif course is None:
        raise UserError("Name the files to delete, or the whole course with --course NAME.")
    else:
        library.delete_course(course)
        print(f"Deleted the course {course}.")


@app.command()
def release(
    pattern: Pattern,
    starts: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="ISO 8601, in local time.")
    ] = None,
    course: CourseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Let students see the files that match, now or from a date."""
    moment = _moment(starts) if starts else None
    library = open_home().library
    states = library.release(_within(library, pattern, course), course, moment)
    _report(states, f"Released from {moment:%Y-%m-%d %H:%M %Z}:" if moment else "Released", as_json)


@app.command()
def lock(pattern: Pattern, course: CourseOption = None, as_json: JsonOption = False) -> None:
    """Withhold from students the files that match, and any that come to match later."""
    library = open_home().library
    _report(library.lock(_within(library, pattern, course), course), "Locked", as_json)


def file_line(state: FileState) -> dict[str, Any]:
    entry = state.entry
    return {
        "path": entry.path,
        "status": entry.status,
        "reason": entry.reason or None,
        **vars(entry.metadata),
        "locked": state.locked,
        "opens": state.opens and state.opens.isoformat(),
        "pages": entry.pages,
        "document_id": state.document_id,
    }


def summary(course: str, states: list[FileState]) -> str:
    indexed = [state for state in states if state.entry.status == "indexed"]
    kinds = Counter(
        "solution" if s.entry.metadata.is_solution else s.entry.metadata.category for s in indexed
    )
    lines = [
        f"{course}: indexed {len(indexed)} of {len(states)} files.",
        *(f"  {count:4} {kind}" for kind, count in kinds.most_common()),
    ]
    if locked := sum(state.locked for state in indexed):
        lines.append(f"Locked: {locked}. Solutions and exams stay so until `tutor release PATTERN`.")
    if copies := sum(state.entry.status == "duplicate" for state in states):
        lines.append(f"Counted once: {copies}, as copies or other formats of an indexed file.")
    troubles = defaultdict(list)
    for entry in (state.entry for state in states):
        if entry.reason and entry.status != "duplicate":
            heading = {"indexed": "Partly read", "skipped": "Skipped", "failed": "Unreadable"}[entry.status]
            troubles[heading, entry.reason].append(entry.path)
    for (heading, reason), paths in sorted(troubles.items()):
        named = paths if len(paths) <= NAMED_IN_SUMMARY else [f"{len(paths)} files, such as {paths[0]}"]
        lines += [f"{heading} ({reason}):", *(f"  {path}" for path in named)]
    return "\n".join([*lines, "`tutor list` shows what each file was taken for; course.toml corrects it."])


def lock_changes(before: list[FileState], after: list[FileState]) -> list[str]:
    """Locks and releases go by name, so a rename can open a file or close it."""
    paths = {state.entry.path for state in after}
    gone = {state.entry.key: state for state in before if state.entry.path not in paths and state.entry.key}
    return [
        f"{state.entry.path} is now {'locked' if state.locked else 'open to students'}, "
        f"unlike when it was {was.entry.path}. See `tutor {'release' if state.locked else 'lock'}`."
        for state in after
        if (was := gone.get(state.entry.key)) and was.locked != state.locked
    ]


def _within(library: Library, pattern: str, course: str | None) -> str:
    """A path on disk, as a shell completes it, becomes its path in the course. A bare name stays a name."""
    folder, path = library.folder(course), Path(pattern)
    if folder and len(path.parts) > 1 and path.exists() and folder in path.resolve().parents:
        return path.resolve().relative_to(folder).as_posix()
    return pattern


def _row(state: FileState) -> str:
    entry, about = state.entry, state.entry.metadata
    kind = " ".join([about.category, ",".join(map(str, about.numbers)), "solution" * about.is_solution])
    notes = filter(None, [entry.reason, state.opens and f"opens {state.opens.astimezone():%Y-%m-%d %H:%M}"])
    reason = "".join(f"  ({note})" for note in notes)
    return f"{entry.status:9}  {' '.join(kind.split()):22}  {'locked' * state.locked:6}  {entry.path}{reason}"


def _report(states: list[FileState], done: str, as_json: bool) -> None:
    for state in states:
        if as_json:
            print_json(file_line(state))
        else:
            print(f"{done} {state.entry.path}{' (solutions)' * state.holds_solutions}")


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip()).astimezone()
    except ValueError as error:
        raise UserError(
            f"{text!r} is not an ISO 8601 date. Write it as 2027-03-15 or 2027-03-15T09:00."
        ) from error
