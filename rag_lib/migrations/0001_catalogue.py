import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "courses",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("version", sa.String, nullable=False),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("vectors", sa.String, nullable=False),
        sa.Column("folder", sa.String),
        sa.Column("corrections", sa.JSON, nullable=False),
        sa.Column("manifest", sa.JSON, nullable=False),
    )
    op.create_table(
        "course_files",
        sa.Column("course", sa.String, primary_key=True),
        sa.Column("path", sa.String, primary_key=True),
        sa.Column("source", sa.JSON, nullable=False),
    )
    op.create_table(
        "course_blobs",
        sa.Column("course", sa.String, primary_key=True),
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "lock_rules",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("course", sa.String, nullable=False, index=True),
        sa.Column("pattern", sa.String, nullable=False),
        sa.Column("locked", sa.Boolean, nullable=False),
        sa.Column("paths", sa.JSON, nullable=False),
        sa.Column("starts", sa.DateTime),
    )
