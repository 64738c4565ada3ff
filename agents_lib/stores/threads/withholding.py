"""A stored reply is read back under today's locks, and not under those of the day it was given."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from urllib.parse import unquote

from agents_lib.state import Finding
from agents_lib.stores.threads.replies import Exchange, Thread

WITHHELD = "*This came from a file that is now locked, so it is no longer shown.*"
_BANKS_PROBLEM = re.compile(r"bank:(\S+?)#")  # It cites nothing, and its id has the bank's path.

# Whether what stood at a path of the course at that moment is withheld now.
IsWithheld = Callable[[str, datetime], bool]


def under_todays_locks(thread: Thread, is_withheld: IsWithheld) -> Thread:
    return thread.model_copy(update={"exchanges": [_allowed(each, is_withheld) for each in thread.exchanges]})


def draws_on_withheld(stored: object, moment: datetime, is_withheld: IsWithheld) -> bool:
    """For any JSON. Whatever shows course text names its file, as a citation or as a problem's source."""
    return any(is_withheld(path, moment) for path in set(_paths(stored)))


def locked_findings(exchange: Exchange, is_withheld: IsWithheld) -> list[Finding]:
    return [
        finding
        for finding in exchange.reply.findings
        if draws_on_withheld(finding.model_dump(mode="json"), exchange.at, is_withheld)
    ]


def _allowed(exchange: Exchange, is_withheld: IsWithheld) -> Exchange:
    reply, locked = exchange.reply, locked_findings(exchange, is_withheld)
    if not locked:
        return exchange
    answer = reply.answer
    for text in dict.fromkeys(finding.text for finding in locked if finding.text):
        answer = answer.replace(text, WITHHELD) if text in answer else WITHHELD
    allowed = {
        "answer": answer,
        "findings": [
            Finding(route=each.route, text=WITHHELD) if each in locked else each for each in reply.findings
        ],
        "citations": [each for each in reply.citations if not is_withheld(each.path, exchange.at)],
    }
    return exchange.model_copy(update={"reply": reply.model_copy(update=allowed)})


def _paths(stored: object) -> Iterator[str]:
    if isinstance(stored, str) and (bank := _BANKS_PROBLEM.match(stored)):
        yield unquote(bank[1])
    if isinstance(stored, dict):
        if isinstance(stored.get("path"), str):
            yield stored["path"]
        stored = list(stored.values())
    if isinstance(stored, list):
        for value in stored:
            yield from _paths(value)
