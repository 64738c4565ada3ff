"""Everything that is held about one student, as JSON."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from email import message_from_bytes
from email.policy import default
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_jsonable_python

from agents_lib.practice.problems.bank import Written
from agents_lib.state import Finding
from agents_lib.stores.threads.withholding import WITHHELD, locked_findings
from campus_lib.delivery.post import message_token
from campus_lib.tables import outbox
from core_lib.identity import OPERATOR, Caller
from tutor_app.backup.schema import user_tables
from tutor_app.home import Home
from tutor_app.personal_data.holdings import holdings, of_student

Json = dict[str, Any]

TELLING_CHARACTERS = 200
_SIGN_IN_CODE = re.compile(r"(?<=\?code=)tutor_[\w-]+")


def export_student(home: Home, student_id: str) -> Json:
    """Rows by table, the state of each conversation, and saved mail. It has no sign-in, key or locked text."""
    record = home.campus.records.student(OPERATOR, student_id)
    student = Caller(role="student", id=record.id)
    rule = of_student(student, record.email)
    with home.engine.connect() as connection:
        tables = {
            table.name: [dict(row) for row in connection.execute(table.select().where(own)).mappings()]
            for table, own in holdings(user_tables(connection), rule).items()
        }
    saved = (
        home.checkpointer.get_tuple({"configurable": {"thread_id": row["id"]}})
        for row in tables.get("threads", [])
    )
    held = {
        "student": record,
        "exported_at": home.clock(),
        "tables": {name: rows for name, rows in tables.items() if rows},
        "checkpoints": {
            each.config["configurable"]["thread_id"]: each.checkpoint["channel_values"]
            for each in saved
            if each
        },
        "mail": [_letter(file) for file in saved_mail(home, record.id)],
    }
    text = json.dumps(to_jsonable_python(held, bytes_mode="base64", fallback=repr))
    threads = (row["id"] for row in tables.get("threads", []))
    without_locked = _leaving_out([each for thread in threads for each in _now_locked(home, student, thread)])
    return json.loads(
        _SIGN_IN_CODE.sub("(withheld)", text), object_hook=lambda each: without_locked(_without_its_key(each))
    )


def _now_locked(home: Home, student: Caller, thread_id: str) -> Iterator[Finding]:
    given = home.tutor.store.read(thread_id, student, limit=sys.maxsize)
    is_withheld = home.library.withheld_since(given.course)
    for exchange in given.exchanges:
        yield from (finding for finding in locked_findings(exchange, is_withheld) if finding.text)


def _leaving_out(locked: list[Finding]) -> Callable[[Json], Json]:
    """Histories, notes to staff and agents' tasks each keep a copy of a reply, or of its start."""
    quotes = {citation.quote for finding in locked for citation in finding.citations if citation.quote}
    starts = {_in_one_line(finding.text)[:TELLING_CHARACTERS] for finding in locked}

    def allowed(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(allowed, value))
        text = _in_one_line(value) if isinstance(value, str) and locked else ""
        return WITHHELD if text and (value in quotes or any(start in text for start in starts)) else value

    def without(held: Json) -> Json:
        kept = {name: allowed(value) for name, value in held.items()}
        return kept | {"detail": {}} if kept.get("text") == WITHHELD and "detail" in kept else kept

    return without


def _in_one_line(text: str) -> str:
    return " ".join(text.split())


def _without_its_key(held: Json) -> Json:
    """A problem that a model made up is kept whole in its conversation."""
    return {"question": held["question"]} if held.keys() == Written.model_fields.keys() else held


def saved_mail(home: Home, student_id: str) -> list[Path]:
    """The files of the home's own mailbox that went to the student, or to staff about them."""
    with home.engine.connect() as connection:
        keys = connection.scalars(sa.select(outbox.c.key).where(outbox.c.student_id == student_id))
        tokens = {message_token(key) for key in keys}
    files = sorted(file for file in home.path.glob("mailbox/*/*") if file.is_file())
    ids = ((file, str(message_from_bytes(file.read_bytes())["Message-ID"]).strip()) for file in files)
    return [file for file, message_id in ids if message_id[1:].partition("@")[0] in tokens]


def _letter(file: Path) -> dict[str, str]:
    message = message_from_bytes(file.read_bytes(), policy=default)
    body = message.get_body(["plain"])
    headers = {name.lower(): str(message[name]) for name in ("To", "Date", "Subject")}
    return headers | {"text": body.get_content() if body else ""}
