"""Threads, their turns, and each student's preferences."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "threads",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("owner", sa.String, nullable=False, index=True),
        sa.Column("course", sa.String, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "turns",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("thread_id", sa.String, sa.ForeignKey("threads.id"), nullable=False, index=True),
        sa.Column("trace_id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("course", sa.String, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("reply", sa.JSON, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
    )
    op.create_index("ix_turns_owner_at", "turns", ["owner", "at"])
    op.create_index("ix_turns_course_at", "turns", ["course", "at"])
    op.create_table(
        "turn_findings",
        sa.Column("turn_id", sa.Integer, sa.ForeignKey("turns.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("route", sa.String, nullable=False),
        sa.Column("topic", sa.String, nullable=False),
        sa.Column("answered", sa.Boolean, nullable=False),
    )
    op.create_table(
        "preferences",
        sa.Column("owner", sa.String, primary_key=True),
        sa.Column("chosen", sa.JSON, nullable=False),
    )
