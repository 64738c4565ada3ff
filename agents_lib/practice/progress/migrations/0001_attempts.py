import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _owner() -> list[sa.Column[str]]:
    return [sa.Column("course", sa.Text, primary_key=True), sa.Column("learner", sa.Text, primary_key=True)]


def upgrade() -> None:
    op.create_table(
        "progress_attempts",
        *_owner(),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("problem", sa.Text, nullable=False),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("lecture", sa.Integer),
        sa.Column("score", sa.Float, nullable=False),
        sa.Column("hints", sa.Integer, nullable=False),
        sa.Column("self_marked", sa.Boolean, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "progress_problems_set",
        *_owner(),
        sa.Column("problem", sa.Text, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
    )
    op.create_table("progress_exam_dates", *_owner(), sa.Column("day", sa.Date, nullable=False))
