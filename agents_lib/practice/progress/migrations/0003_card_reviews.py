"""The grades that students give their flashcards."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "progress_card_reviews",
        sa.Column("course", sa.Text, primary_key=True),
        sa.Column("learner", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("card", sa.Text, nullable=False),
        sa.Column("grade", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
    )
