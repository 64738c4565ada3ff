import sqlalchemy as sa

from core_lib.database import UtcDateTime

metadata = sa.MetaData()

escalations = sa.Table(
    "escalations",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("course", sa.String, nullable=False),
    sa.Column("owner", sa.String, nullable=False, index=True),
    sa.Column("thread_id", sa.String, nullable=False),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("note", sa.JSON, nullable=False),
    sa.Column("answer", sa.Text),
    sa.Column("answered_by", sa.String),
    sa.Column("seen", sa.Boolean, nullable=False),
    sa.Column("pin_id", sa.Integer, sa.ForeignKey("pinned_answers.id", ondelete="SET NULL")),
)

pins = sa.Table(
    "pinned_answers",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("course", sa.String, nullable=False, index=True),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("answer", sa.Text, nullable=False),
    sa.Column("pinned_by", sa.String, nullable=False),
    sa.Column("at", UtcDateTime, nullable=False),
)

dismissed = sa.Table(
    "dismissed_questions",
    metadata,
    sa.Column("course", sa.String, primary_key=True),
    sa.Column("trace_id", sa.String, primary_key=True),
)
