"""Options and output that every command shares. Nothing slow may be imported here."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from tutor_app.home import Home

CourseOption = Annotated[str | None, typer.Option("--course", help="Needed only when there are several.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]


def open_home() -> Home:
    from tutor_app.cli.progress_bar import ProgressBar
    from tutor_app.home import Home

    return Home(show_progress=ProgressBar())


def print_json(line: dict[str, Any], indent: int | None = None) -> None:
    is_unicode = sys.stdout.encoding.lower().startswith("utf")
    print(json.dumps(line, ensure_ascii=not is_unicode, indent=indent, default=str), flush=True)


def inputs(text: str) -> Iterator[str]:
    """The text itself or, for `-`, each line of standard input."""
    if text == "-":
        yield from (line.rstrip("\r\n") for line in sys.stdin)
    else:
        yield text
