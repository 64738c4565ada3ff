"""Repeatable writes: a row is added if its key is new, and changed only where it differs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from campus_lib import tables
from core_lib.database import writing

LOCK = "campus.records"

Row = dict[str, Any]
Key = tuple[Any, ...]


class Ledger:
    """The records in memory for the length of one transaction, so that many rows cost few statements."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self._stored: dict[sa.Table, dict[Key, Row]] = {}
        self._rows: dict[sa.Table, dict[Key, Row]] = {}
        self._touched: dict[sa.Table, set[Key]] = defaultdict(set)
        self._timetables: dict[tuple[str, str | None], list[Row]] = defaultdict(list)
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)

    def rows(self, table: sa.Table) -> dict[Key, Row]:
        if table not in self._rows:
            found = self.connection.execute(sa.select(table)).mappings()
            self._stored[table] = {_key(table, dict(row)): dict(row) for row in found}
            self._rows[table] = dict(self._stored[table])
        return self._rows[table]

    def put(self, table: sa.Table, **values: Any) -> None:
        """A value of None leaves what is on record."""
        rows, key = self.rows(table), _key(table, values)
        given = {name: value for name, value in values.items() if value is not None}
        rows[key] = rows.get(key, dict.fromkeys(table.columns.keys())) | given
        self._touched[table].add(key)

    def put_lesson(self, **lesson: Any) -> None:
        """The lessons put for a discipline and group replace theirs, so a moved class leaves no ghost."""
        timetable = self._timetables[lesson["discipline_id"], lesson["group_id"]]
        if lesson not in timetable:
            timetable.append(lesson)

    def discipline_of(self, course: str) -> str:
        """The id of a discipline tied to the course; one is made if there is none."""
        known = self.rows(tables.disciplines)
        if tied := [row["id"] for row in known.values() if row["course"] == course]:
            return min(tied)
        code = course
        while (code,) in known and known[code,]["course"]:
            code += "+"
        self.put(tables.disciplines, id=code, name=None if (code,) in known else course, course=course)
        return code

    def flush(self) -> None:
        for table in tables.metadata.sorted_tables:
            if table in self._touched:
                self._flush_table(table)
        for (discipline_id, group_id), wanted in self._timetables.items():
            self._flush_timetable(discipline_id, group_id, wanted)

    def _flush_table(self, table: sa.Table) -> None:
        stored, rows = self._stored[table], self._rows[table]
        touched = self._touched[table]
        added = [rows[key] for key in touched if key not in stored]
        changed = [key for key in touched if key in stored and stored[key] != rows[key]]
        if added:
            self.connection.execute(table.insert(), added)
        for key in changed:
            same_key = (column == value for column, value in zip(table.primary_key, key, strict=True))
            self.connection.execute(table.update().where(*same_key).values(rows[key]))
        self.counts[table.name.removeprefix("campus_")].update(
            added=len(added), changed=len(changed), unchanged=len(touched) - len(added) - len(changed)
        )

    def _flush_timetable(self, discipline_id: str, group_id: str | None, wanted: list[Row]) -> None:
        lessons = tables.lessons
        theirs = (lessons.c.discipline_id == discipline_id) & (lessons.c.group_id == group_id)
        query = sa.select(*(lessons.c[name] for name in wanted[0])).where(theirs)
        stored = [dict(row) for row in self.connection.execute(query).mappings()]
        kept = sum(lesson in stored for lesson in wanted)
        self.connection.execute(lessons.delete().where(theirs))
        self.connection.execute(lessons.insert(), wanted)
        self.counts["lessons"].update(added=len(wanted) - kept, removed=len(stored) - kept, unchanged=kept)


@contextmanager
def editing(engine: sa.Engine, *, dry_run: bool = False) -> Iterator[Ledger]:
    """All that is put is written when the block ends, or none of it if the block raises."""
    with writing(engine, LOCK) as connection:
        ledger = Ledger(connection)
        yield ledger
        ledger.flush()
        if dry_run:
            connection.rollback()


def _key(table: sa.Table, row: Row) -> Key:
    return tuple(row[column.name] for column in table.primary_key)
