import sqlalchemy as sa

from core_lib.database import UtcDateTime

metadata = sa.MetaData()

attempts = sa.Table(
    "progress_attempts",
    metadata,
    sa.Column("course", sa.Text, primary_key=True),
    sa.Column("learner", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("problem", sa.Text, nullable=False),
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("lecture", sa.Integer),
    sa.Column("score", sa.Float, nullable=False),
    sa.Column("hints", sa.Integer, nullable=False),
    sa.Column("self_marked", sa.Boolean, nullable=False),
    sa.Column("at", UtcDateTime, nullable=False),
)

problems_set = sa.Table(
    "progress_problems_set",
    metadata,
    sa.Column("course", sa.Text, primary_key=True),
    sa.Column("learner", sa.Text, primary_key=True),
    sa.Column("problem", sa.Text, primary_key=True),
    sa.Column("at", UtcDateTime, nullable=False),
)

exam_dates = sa.Table(
    "progress_exam_dates",
    metadata,
    sa.Column("course", sa.Text, primary_key=True),
    sa.Column("learner", sa.Text, primary_key=True),
    sa.Column("day", sa.Date, nullable=False),
)

kept = sa.Table(
    "progress_kept",
    metadata,
    sa.Column("course", sa.Text, primary_key=True),
    sa.Column("learner", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("markdown", sa.Text, nullable=False),
    sa.Column("data", sa.JSON, nullable=False),
)

card_reviews = sa.Table(
    "progress_card_reviews",
    metadata,
    sa.Column("course", sa.Text, primary_key=True),
    sa.Column("learner", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("card", sa.Text, nullable=False),
    sa.Column("grade", sa.Text, nullable=False),
    sa.Column("at", UtcDateTime, nullable=False),
)
