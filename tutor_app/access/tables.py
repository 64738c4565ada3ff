import sqlalchemy as sa

from core_lib.database import UtcDateTime

metadata = sa.MetaData()

credentials = sa.Table(
    "credentials",
    metadata,
    sa.Column("digest", sa.String, primary_key=True),
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("role", sa.String, nullable=False),
    sa.Column("person", sa.String, nullable=False, index=True),
    sa.Column("expires_at", UtcDateTime, nullable=False, index=True),
)

rates = sa.Table(
    "rates",
    metadata,
    sa.Column("subject", sa.String, primary_key=True),
    sa.Column("since", UtcDateTime, nullable=False),
    sa.Column("used", sa.Integer, nullable=False),
)
