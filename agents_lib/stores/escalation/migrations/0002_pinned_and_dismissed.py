"""The pin that a note's answer became, and the unanswered questions that staff have dismissed."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Which note a pin came from was not recorded. It is known where one person wrote one text, once, for both.
SAME_ANSWER = """
    pin.course = escalations.course AND pin.answer = escalations.answer
    AND pin.pinned_by = escalations.answered_by AND pin.at >= escalations.at
"""


def upgrade() -> None:
    # Alembic would add the key in a second step, which SQLite does not allow.
    op.execute(
        "ALTER TABLE escalations ADD COLUMN pin_id INTEGER REFERENCES pinned_answers (id) ON DELETE SET NULL"
    )
    op.execute(f"""
        UPDATE escalations SET pin_id = (SELECT min(pin.id) FROM pinned_answers pin WHERE {SAME_ANSWER})
        WHERE (SELECT count(*) FROM pinned_answers pin WHERE {SAME_ANSWER}) = 1
        AND (SELECT count(*) FROM escalations other
             WHERE other.course = escalations.course AND other.answer = escalations.answer) = 1
    """)
    op.create_table(
        "dismissed_questions",
        sa.Column("course", sa.String, primary_key=True),
        sa.Column("trace_id", sa.String, primary_key=True),
    )
