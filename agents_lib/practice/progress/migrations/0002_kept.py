"""Plans and exam results, which were each in one thread, now belong to the student."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    kept = op.create_table(
        "progress_kept",
        sa.Column("course", sa.Text, primary_key=True),
        sa.Column("learner", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("markdown", sa.Text, nullable=False),
        sa.Column("data", sa.JSON, nullable=False),
    )
    if sa.inspect(op.get_bind()).has_table("turns"):
        op.bulk_insert(kept, list(_from_the_log(op.get_bind())))


def _from_the_log(connection: sa.Connection) -> Iterator[dict[str, Any]]:
    """The log has each plan as it was offered, and each exam's result but not its answers."""
    columns: list[Any] = [sa.column(name) for name in ("id", "thread_id", "trace_id", "owner", "course")]
    turns = sa.table("turns", *columns, sa.column("at", sa.DateTime), sa.column("reply", sa.JSON))
    offered: dict[str, Any] = {}
    for turn in connection.execute(turns.select().order_by(turns.c.id)):
        for place, finding in enumerate(turn.reply.get("findings", [])):
            row = {
                "course": turn.course,
                "learner": turn.owner,
                "id": f"{turn.trace_id}/{place}",
                "at": turn.at,
            }
            plan, result = offered.get(turn.thread_id), finding["detail"].get("result")
            if plan and finding["route"] == "plan" and finding["text"].startswith("I have kept"):
                agenda = plan["markdown"].rpartition("**Agenda**")[2].strip()
                yield row | {"kind": "plan", "title": plan["topic"], "markdown": agenda, "data": plan}
            elif result and not finding["awaits"]:
                title = f"{round(result['earned'], 1):g} of {round(result['out_of'], 1):g} marks"
                yield row | {"kind": "exam", "title": title, "markdown": f"**Result: {title}.**", "data": {}}
        approval = turn.reply.get("pending_approval")
        offered[turn.thread_id] = approval["action"] if approval and approval["route"] == "plan" else None
