"""The rows that belong to something. Tables are found by looking, so that a new one is not left out."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from agents_lib.stores.threads.tables import turns
from core_lib.identity import Caller
from tutor_app.access.links import addressee

Condition = sa.ColumnElement[bool]
Rule = Callable[[sa.Table], Condition | None]  # Which rows of a table are something's own, if any can be.

# References that are no foreign keys, because the tables are the A2A SDK's.
LOOSE_LINKS = {
    "tasks": ("context_id", "threads"),
    "task_events": ("task_id", "tasks"),
    "task_versions": ("task_id", "tasks"),
}


def of_student(student: Caller, email: str | None) -> Rule:
    def rule(table: sa.Table) -> Condition | None:
        match table.name:
            case "campus_students":
                return table.c.id == student.id
            case "credentials":
                return (table.c.role == student.role) & (table.c.person == student.id)
            case "rates":
                keys = [student.key, *([addressee(email).key] if email else [])]
                return sa.or_(*(_ends_with(table.c.subject, f" {key}") for key in keys))
        key = student.key
        return _named(table, owner=key, learner=key, user_id=key, student_id=student.id)

    return rule


def of_course(course: str) -> Rule:
    def rule(table: sa.Table) -> Condition | None:
        match table.name:
            case "campus_disciplines":  # One that the registrar named is only untied.
                return (table.c.course == course) & (sa.func.rtrim(table.c.id, "+") == course.rstrip("+"))
            case "campus_slots":  # A slot keeps its row, and a session that was held stays the student's.
                return None
        return _named(table, course=course)

    return rule


def of_thread(thread_id: str, owner: str) -> Rule:
    def rule(table: sa.Table) -> Condition | None:
        if table.name == "traces":  # A turn that failed left one that names no thread, so those go too.
            others = sa.select(turns.c.trace_id).where(turns.c.owner == owner, turns.c.thread_id != thread_id)
            return (table.c.owner == owner) & table.c.id.not_in(others)
        return table.c.id == thread_id if table.name == "threads" else None

    return rule


def holdings(known: sa.MetaData, rule: Rule) -> dict[sa.Table, Condition]:
    """The rule's rows and all that refer to them. A table comes after those that it refers to."""
    found: dict[sa.Table, Condition] = {}

    def referring(column: sa.Column[Any], parent: sa.Column[Any]) -> list[Condition]:
        return [column.in_(sa.select(parent).where(found[parent.table]))] if parent.table in found else []

    loose = [known.tables[name] for name in LOOSE_LINKS if name in known.tables]
    for table in [*(each for each in known.sorted_tables if each not in loose), *loose]:
        conditions = [] if (own := rule(table)) is None else [own]
        for key in table.foreign_key_constraints:
            if len(key.elements) == 1:
                conditions += referring(key.elements[0].parent, key.elements[0].column)
        if table in loose and own is None:
            column, parent = LOOSE_LINKS[table.name]
            conditions += referring(table.c[column], known.tables[parent].c.id)
        if conditions:
            found[table] = sa.or_(*conditions)
    return found


def _named(table: sa.Table, **values: str) -> Condition | None:
    fitting = [table.c[name] == value for name, value in values.items() if name in table.c]
    return sa.or_(*fitting) if fitting else None


def _ends_with(column: sa.Column[str], ending: str) -> Condition:
    """LIKE would ignore case on SQLite."""
    return sa.func.substr(column, sa.func.length(column) - len(ending) + 1) == ending
