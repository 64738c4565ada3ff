"""Tokens that deleted conversations spent."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "tokens_of_deleted",
        sa.Column("owner", sa.String, nullable=False, index=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
    )
