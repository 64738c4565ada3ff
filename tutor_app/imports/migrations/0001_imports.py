"""Imports."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "imports",
        sa.Column("course", sa.String, primary_key=True),
        sa.Column("heard_at", sa.DateTime, nullable=False),
        sa.Column("status", sa.JSON, nullable=False),
    )
