"""The instructor's review of what students are set."""

from __future__ import annotations

from collections import Counter
from textwrap import indent, shorten
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core_lib.errors import UserError
from tutor_app.cli.common import CourseOption, JsonOption, open_home, print_json

if TYPE_CHECKING:
    from agents_lib.practice.reviewing.listing import Listed, Listing

app = typer.Typer()
group = typer.Typer()
app.add_typer(group, name="problems")

Name = Annotated[str, typer.Argument(metavar="ID", help="An item's id, or the short one in the list.")]
Names = Annotated[list[str], typer.Argument(metavar="ID...", help="Ids, or the short ones in the list.")]
Allow = Annotated[
    bool | None, typer.Option("--allow/--no-allow", help="Mark by its key while its solution is locked.")
]
QUESTION_WIDTH, KEY_WIDTH = 90, 50


@group.callback(invoke_without_command=True)
def problems(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="With the locked, dropped and proposed.")] = False,
    to_review: Annotated[bool, typer.Option("--to-review", help="Only flags and drafts that wait.")] = False,
    lecture: Annotated[int | None, typer.Option(help="Only those of this lecture.")] = None,
    course: CourseOption = None,
    as_json: JsonOption = False,
) -> None:
    """List every item that a student can be set now, with its key. Approve, correct or drop any."""
    context.obj = course
    if context.invoked_subcommand:
        return
    listing = _listing(context, course)
    chosen = listing.chosen("review" if to_review else "all" if everything else "set", lecture)
    for item in chosen:
        print_json(item.model_dump(mode="json")) if as_json else print(_row(item))
    if to_review and not as_json:
        print(f"To review: {len(chosen)}. See one with `tutor problems show ID`.")
    elif not as_json:
        kinds = Counter(item.marking for item in chosen if item.status == "set")
        print(
            f"Set now: {kinds['key']} marked by a key, {kinds['self']} by the student, "
            f"{kinds['none']} not marked. To review: {len(listing.chosen('review'))} (--to-review)."
        )


@group.command()
def show(
    context: typer.Context, name: Name, course: CourseOption = None, as_json: JsonOption = False
) -> None:
    """One item in full: its keys and where each came from, its solution, results and flags."""
    listing = _listing(context, course)
    item = listing.detail(listing.find(name))
    if as_json:
        return print_json(item.model_dump(mode="json"))
    print(f"{item.title}\n{item.id}\n{_facts(item)}\n\n{item.question}\n")
    for answer in item.answers:
        print(f"{f'({answer.part}) ' * bool(answer.part)}Key: {' | '.join(answer.key) or 'none'}")
        if draft := answer.draft:
            place = f" ({_place(draft.source.path, draft.source.page)})" if draft.source else ""
            waits = ", and waiting for approval" * answer.waits
            print(f"  Drafted from {draft.basis}{place}{waits}: {draft.accepted[0]}")
        if solution := item.solutions.get(answer.part):
            print(indent(solution.text, "  "))
    for flag in item.flags:
        print(f"Flagged on {flag.at.astimezone():%Y-%m-%d}: {_one_line(flag.reason) or 'no reason given'}")
    return None


@group.command()
def approve(context: typer.Context, names: Names, allow: Allow = None, course: CourseOption = None) -> None:
    """Approve items with their drafted keys, and clear their flags."""
    _decide(context, course, names, to="approve", allow=allow)


@group.command(context_settings={"ignore_unknown_options": True})  # A key may begin with a minus.
def correct(
    context: typer.Context,
    name: Name,
    keys: Annotated[list[str] | None, typer.Argument(metavar="KEY...", help="Any one is right.")] = None,
    part: Annotated[str, typer.Option(help="The part that the key is for.")] = "",
    no_key: Annotated[bool, typer.Option("--no-key", help="Take its key away.")] = False,
    lecture: Annotated[int | None, typer.Option(help="The lecture that it belongs to.")] = None,
    allow: Allow = None,
    course: CourseOption = None,
) -> None:
    """Give an item its right key, or its right lecture."""
    if unknown := [key for key in keys or [] if key.startswith("--")]:
        raise UserError(f"There is no option {unknown[0]}. See --help.")
    if keys and no_key:
        raise UserError("Give a key or --no-key, and not both.")
    if not (keys or no_key) and lecture is None and allow is None:
        raise UserError("Say what to correct: give a key, --no-key, --lecture or --no-allow.")
    given = {part.strip("()").lower(): keys or []} if keys or no_key else {}
    _decide(context, course, [name], to="correct", keys=given, lecture=lecture, allow=allow)


@group.command()
def drop(context: typer.Context, names: Names, course: CourseOption = None) -> None:
    """Stop setting items."""
    _decide(context, course, names, to="drop")


@group.command()
def restore(context: typer.Context, names: Names, course: CourseOption = None) -> None:
    """Undo all that you have decided on items."""
    _decide(context, course, names, to="restore")


def _listing(context: typer.Context, course: str | None) -> Listing:
    from agents_lib.practice.reviewing.listing import Listing

    home = open_home()
    return Listing(home.library, course or context.obj, home.progress)


def _decide(context: typer.Context, course: str | None, names: list[str], **decision: Any) -> None:
    from agents_lib.practice.reviewing.deciding import Decision, decide

    listing = _listing(context, course)
    for item in decide(listing, names, Decision(**decision)):
        print(_row(item))
        if item.solution_locked and not item.allowed and any(each.key for each in item.answers):
            print("  Its solution is locked, so the key marks after its release, or with --allow.")


def _row(item: Listed) -> str:
    key = f"\n  Key: {shorten(item.key, KEY_WIDTH, placeholder='…')}" if item.key else ""
    question = _one_line(
        f"{item.title}: " * (item.origin in ("assignment", "exam")) + (item.wording or item.question)
    )
    return f"{item.ref}  {question[:QUESTION_WIDTH]}{'…' * (len(question) > QUESTION_WIDTH)}{key}\n  {_facts(item)}"


def _facts(item: Listed) -> str:
    facts = [
        _place(item.source, item.page),
        f"lecture {item.lecture}" if item.lecture else "",
        item.standing,
        item.results.in_words(),
        item.to_review,
    ]
    return " · ".join(filter(None, facts))


def _place(path: str | None, page: int | None) -> str:
    return f"{path or ''}{f', p. {page}' * bool(page)}"


def _one_line(text: str) -> str:
    """Nor may a student's words steer the terminal."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
