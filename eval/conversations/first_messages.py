"""Messages that open a conversation, each with the routes that it should take."""

import csv
from pathlib import Path
from typing import NamedTuple

from agents_lib.state import ROUTES_FOR
from agents_lib.understanding.reader import Reader

MESSAGES = Path(__file__).parents[2] / "data" / "conversations" / "first_messages.tsv"


class Case(NamedTuple):
    routes: str
    subject: str
    message: str


def first_messages() -> list[Case]:
    with MESSAGES.open(encoding="utf-8", newline="") as rows:
        return [Case(**row) for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)]


def routed(reader: Reader, message: str) -> str:
    return (
        "+".join(dict.fromkeys(ROUTES_FOR[each.kind][0] for each in reader.read(message).intents)) or "asked"
    )


def is_right(case: Case, routes: str) -> bool:
    return set(routes.split("+")) == set(case.routes.split("+"))
