"""The instructor's commands for a course's files."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

if TYPE_CHECKING:
    from rag_lib.file_states import FileState
    from rag_lib.library import Library

app = typer.Typer()
Pattern = Annotated[str, typer.Argument(help="A path, a file or folder name, or a wildcard such as '*hw3*'.")]
NAMED_IN_SUMMARY = 8


@app.command()
def ingest(
    path: Annotated[Path, typer.Argument(help="A course folder, a ZIP or an export; or one file to add.")],
    course: Annotated[str | None, typer.Option(help="The course's name. By default, the folder's.")] = None,
    title: Annotated[str, typer.Option(help="A title for a single file.")] = "",
    replaces: Annotated[
        str | None, typer.Option(metavar="PATH", help="The course's file that a single file replaces.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Index a course folder as it is. Run it again after any change."""
    from rag_lib.file_states import news
    from rag_lib.language import language_notice

    home = open_home()
    before = {known: home.library.files(known) for known in home.library.course_names()}
    if path.is_file():
        name = home.library.add_file(path, course, title, home.show_progress, replaces=replaces)
    elif title:
        raise UserError("--title is for a single file. Title a folder's files in course.toml.")
    elif replaces:
        raise UserError("--replaces is for a single file. Give the path of its new version.")
    else:
        name = home.library.ingest(path, course, home.show_progress, exclude=home.path)
    states = home.library.files(name)
    if as_json:
        for state in states:
            print_json(file_line(state))
    else:
        print(summary(name, states))
    for change in news(before.get(name, []), states):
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
    yes: Annotated[bool, typer.Option("--yes", help="Delete a course without asking.")] = False,
) -> None:
    """Take files out of the index, or delete a course with its class. The course folder is not touched."""
    home = open_home()
    library = home.library
    if pattern is not None:
        print(
            "\n".join(f"Removed {path}" for path in library.remove(_within(library, pattern, course), course))
        )
    elif course is None:
        raise UserError("Name the files to delete, or the whole course with --course NAME.")
    else:
        from tutor_app.personal_data.erasure import course_summary, delete_course

        course = library.resolve(course)
        held = course_summary(home, course)
        if not yes and sys.stdin.isatty():
            typer.confirm(f"Delete the course {course}, with {held}? It cannot be undone.", abort=True)
        delete_course(home, course)
        print(f"Deleted the course {course}, with {held}.")


@app.command()
def release(
    pattern: Pattern,
    starts: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="ISO 8601, in local time.")
    ] = None,
    course: CourseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Let students see the documents that match, as they now read, at once or from a date."""
    moment = _moment(starts) if starts else None
    home = open_home()
    pattern = _within(home.library, pattern, course)
    if moment and moment <= home.clock():
        if any(state.locked for state in home.library.documents_named(pattern, course)):
            _confirm_past(moment, home.clock())
        typer.echo(f"{moment:%Y-%m-%d %H:%M} has passed, so they open now.", err=True)
        moment = None
    states = home.library.release(pattern, course, moment)
    _report(states, f"Released from {moment:%Y-%m-%d %H:%M %Z}:" if moment else "Released", as_json)


@app.command()
def lock(pattern: Pattern, course: CourseOption = None, as_json: JsonOption = False) -> None:
    """Withhold from students the documents that match, and any file that comes to match later."""
    library = open_home().library
    _report(library.lock(_within(library, pattern, course), course), "Locked", as_json)


def file_line(state: FileState) -> dict[str, Any]:
    entry = state.entry
    return {
        "path": entry.path,
        "status": entry.status,
        "reason": "; ".join(_notes(state)) or None,
        **vars(entry.metadata),
        "locked": state.locked,
        "opens": state.opens and state.opens.isoformat(),
        "why_locked": state.why_locked or None,
        "to_check": state.doubt or None,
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
    if locked := [state for state in indexed if state.locked]:
        dated = sum(bool(state.opens) for state in locked)
        later = f", of which {dated} will open on a set date" * bool(dated)
        lines.append(f"Locked: {len(locked)}{later}. `tutor release PATTERN` opens one to students.")
    if copies := sum(state.entry.status == "duplicate" for state in states):
        lines.append(f"Counted once: {copies}, as copies or other formats of an indexed file.")
    troubles = defaultdict(list)
    for state in states:
        if state.doubt:
            troubles["To check", state.doubt].append(state.entry.path)
    for entry in (state.entry for state in states):
        if entry.reason and entry.status != "duplicate":
            heading = {"indexed": "Partly read", "skipped": "Skipped", "failed": "Unreadable"}[entry.status]
            troubles[heading, entry.reason].append(entry.path)
    for (heading, reason), paths in sorted(troubles.items()):
        named = paths if len(paths) <= NAMED_IN_SUMMARY else [f"{len(paths)} files, such as {paths[0]}"]
        lines += [f"{heading} ({reason}):", *(f"  {path}" for path in named)]
    if any(state.doubt for state in states):
        lines.append(
            "What is to check is withheld: `tutor release PATH` opens it, and `tutor lock PATH` keeps it so."
        )
    return "\n".join([*lines, "`tutor list` shows what each file was taken for; course.toml corrects it."])


def _within(library: Library, pattern: str, course: str | None) -> str:
    """A path on disk, as a shell completes it, becomes its path in the course. A bare name stays a name."""
    folder, path = library.folder(course), Path(pattern)
    if folder and len(path.parts) > 1 and path.exists() and folder in path.resolve().parents:
        return path.resolve().relative_to(folder).as_posix()
    return pattern


def _notes(state: FileState) -> list[str]:
    """That a solution or an exam is locked needs no word."""
    from rag_lib.locks import PLAIN_REASONS

    is_plain = state.entry.metadata.locked_by_default and state.why_locked in PLAIN_REASONS.values()
    why = state.why_locked if state.is_in_use and not is_plain else ""
    return list(filter(None, [f"to check: {why}" if state.doubt else why, state.entry.reason]))


def _row(state: FileState) -> str:
    entry, about = state.entry, state.entry.metadata
    kind = " ".join([about.category, ",".join(map(str, about.numbers)), "solution" * about.is_solution])
    notes = _notes(state) + ([f"opens {state.opens.astimezone():%Y-%m-%d %H:%M}"] if state.opens else [])
    reason = "".join(f"  ({note})" for note in notes)
    return f"{entry.status:9}  {' '.join(kind.split()):22}  {'locked' * state.locked:6}  {entry.path}{reason}"


def _report(states: list[FileState], done: str, as_json: bool) -> None:
    for state in states:
        if as_json:
            print_json(file_line(state))
        else:
            notes = ["solutions" * state.holds_solutions, state.entry.reason * (not state.is_in_use)]
            print(f"{done} {state.entry.path}{''.join(f' ({note})' for note in notes if note)}")


def _confirm_past(moment: datetime, now: datetime) -> None:
    """A script cannot be asked, so it is stopped only at what looks like last year typed for this one."""
    passed = f"{moment.day} {moment:%B %Y} has passed"
    if sys.stdin.isatty():
        typer.confirm(f"{passed}. Open them to students now?", abort=True, err=True)
    elif moment.year == now.year - 1 and now - moment > timedelta(weeks=1):
        raise UserError(f"{passed}, so nothing was released. Correct the year, or leave out --from.")


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip()).astimezone()
    except ValueError as error:
        raise UserError(
            f"{text!r} is not an ISO 8601 date. Write it as 2027-03-15 or 2027-03-15T09:00."
        ) from error
