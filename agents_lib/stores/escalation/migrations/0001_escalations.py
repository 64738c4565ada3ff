"""Notes for staff, and pinned answers."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "escalations",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("course", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False, index=True),
        sa.Column("thread_id", sa.String, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("note", sa.JSON, nullable=False),
        sa.Column("answer", sa.Text),
        sa.Column("answered_by", sa.String),
        sa.Column("seen", sa.Boolean, nullable=False),
    )
    op.create_table(
        "pinned_answers",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("course", sa.String, nullable=False, index=True),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("pinned_by", sa.String, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
    )
