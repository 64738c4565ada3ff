"""The catalogue's tables. They hold all of a course, its files included, so any worker can serve it."""

import sqlalchemy as sa

schema = sa.MetaData()

courses = sa.Table(
    "courses",
    schema,
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("version", sa.String, nullable=False),
    sa.Column("fingerprint", sa.String, nullable=False),
    sa.Column("vectors", sa.String, nullable=False),
    sa.Column("folder", sa.String),
    sa.Column("corrections", sa.JSON, nullable=False),
    sa.Column("manifest", sa.JSON, nullable=False),
)

files = sa.Table(
    "course_files",
    schema,
    sa.Column("course", sa.String, primary_key=True),
    sa.Column("path", sa.String, primary_key=True),
    sa.Column("source", sa.JSON, nullable=False),
)

# Named by their content and written before the version that uses them, so no reader sees half an ingest.
blobs = sa.Table(
    "course_blobs",
    schema,
    sa.Column("course", sa.String, primary_key=True),
    sa.Column("kind", sa.String, primary_key=True),
    sa.Column("key", sa.String, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

locks = sa.Table(
    "course_locks",
    schema,
    sa.Column("course", sa.String, primary_key=True),
    sa.Column("locks", sa.JSON, nullable=False),
)

histories = sa.Table(
    "course_histories",
    schema,
    sa.Column("course", sa.String, primary_key=True),
    sa.Column("history", sa.JSON, nullable=False),
)
