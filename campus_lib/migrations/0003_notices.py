"""Notices of bookings, moves and cancellations, and who has seen each."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "campus_notices",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("made_by", sa.Text, nullable=False),
        sa.Column("student_id", sa.Text, sa.ForeignKey("campus_students.id"), nullable=False, index=True),
        sa.Column("old_slot_id", sa.Integer, sa.ForeignKey("campus_slots.id")),
        sa.Column("new_slot_id", sa.Integer, sa.ForeignKey("campus_slots.id")),
        sa.Column("change", sa.JSON, nullable=False),
    )
    op.create_table(
        "campus_notices_seen",
        sa.Column("notice_id", sa.Integer, sa.ForeignKey("campus_notices.id"), primary_key=True),
        sa.Column("owner", sa.Text, primary_key=True),
    )
