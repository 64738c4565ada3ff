import sqlalchemy as sa

from core_lib.database import UtcDateTime

metadata = sa.MetaData()

threads = sa.Table(
    "threads",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False, index=True),
    sa.Column("course", sa.String, nullable=False),
    sa.Column("title", sa.String, nullable=False),
    sa.Column("updated_at", UtcDateTime, nullable=False),
)

turns = sa.Table(
    "turns",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("thread_id", sa.ForeignKey("threads.id"), nullable=False, index=True),
    sa.Column("trace_id", sa.String, nullable=False),
    sa.Column("owner", sa.String, nullable=False),
    sa.Column("course", sa.String, nullable=False),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("reply", sa.JSON, nullable=False),
    sa.Column("tokens", sa.Integer, nullable=False),
    sa.Index("ix_turns_owner_at", "owner", "at"),
    sa.Index("ix_turns_course_at", "course", "at"),
)

turn_findings = sa.Table(
    "turn_findings",
    metadata,
    sa.Column("turn_id", sa.ForeignKey("turns.id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("route", sa.String, nullable=False),
    sa.Column("topic", sa.String, nullable=False),
    sa.Column("answered", sa.Boolean, nullable=False),
)

preferences = sa.Table(
    "preferences",
    metadata,
    sa.Column("owner", sa.String, primary_key=True),
    sa.Column("chosen", sa.JSON, nullable=False),
)

# Or deleting a conversation would renew the day's allowance.
tokens_of_deleted = sa.Table(
    "tokens_of_deleted",
    metadata,
    sa.Column("owner", sa.String, nullable=False, index=True),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("tokens", sa.Integer, nullable=False),
)
