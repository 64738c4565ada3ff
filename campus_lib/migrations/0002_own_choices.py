"""What an import must not undo: an unenrolment, and a time zone that a person chose."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "campus_unenrolments",
        sa.Column("student_id", sa.Text, sa.ForeignKey("campus_students.id"), primary_key=True),
        sa.Column("discipline_id", sa.Text, sa.ForeignKey("campus_disciplines.id"), primary_key=True),
    )
    for name in ("campus_students", "campus_teachers"):
        op.add_column(name, sa.Column("zone_chosen", sa.Boolean))
        # Who set a zone was not recorded, so each is taken to be the person's own.
        people = sa.table(name, sa.column("time_zone"), sa.column("zone_chosen"))
        op.execute(people.update().where(people.c.time_zone.is_not(None)).values(zone_chosen=True))
