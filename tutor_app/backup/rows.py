"""One table's rows, from either database to either."""

from typing import Any

import sqlalchemy as sa

from core_lib.errors import UserError

ROWS_AT_ONCE = 500


def copy_rows(reader: sa.Connection, source: sa.Table, writer: sa.Connection, target: sa.Table) -> int:
    if lost := {column.name for column in source.c} - {column.name for column in target.c}:
        raise UserError(f"There is no place here for {source.name}.{min(lost)}. Upgrade course-tutor.")
    read, written = zip(*(_ends(column, target.c[column.name]) for column in source.c), strict=True)
    insert = sa.table(target.name, *written).insert()
    holds_files = any(isinstance(column.type, sa.LargeBinary) for column in source.c)
    query = sa.select(*read).execution_options(yield_per=1 if holds_files else ROWS_AT_ONCE)
    count = 0
    with reader.execute(query) as rows:
        for batch in rows.mappings().partitions():
            writer.execute(insert, [dict(row) for row in batch])
            count += len(batch)
    if count and writer.dialect.name == "postgresql" and (serial := target.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(target.name, serial.name)
        writer.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return count


def _ends(old: sa.Column[Any], new: sa.Column[Any]) -> tuple[sa.ColumnElement[Any], sa.ColumnClause[Any]]:
    """JSON travels as its text. Parsed, its null would be SQL's, and ADK keeps it as TEXT on SQLite."""
    if isinstance(old.type, sa.JSON) or isinstance(new.type, sa.JSON):
        return sa.cast(old, sa.Text).label(old.name), sa.column(new.name)
    return old, sa.column(new.name, new.type)
