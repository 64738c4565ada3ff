"""How the campus's commands list things."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from tutor_app.cli.common import print_json

if TYPE_CHECKING:
    from pydantic import BaseModel


def print_records(
    records: "Sequence[BaseModel]", as_json: bool, empty: str, **columns: Callable[[Any], object]
) -> None:
    """JSON Lines, or a table with these columns."""
    if as_json:
        for record in records:
            print_json(record.model_dump(mode="json"))
        return
    if not records:
        print(empty)
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for name in columns:
        table.add_column(name.replace("_", " "), overflow="fold")
    for record in records:
        table.add_row(*(Text(str(cell(record) or "")) for cell in columns.values()))
    console = Console()
    (console if console.is_terminal else Console(width=1000)).print(table)
