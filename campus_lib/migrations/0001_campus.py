"""Records, slots, bookings and the outbox."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "campus_disciplines",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("course", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "campus_groups", sa.Column("id", sa.Text(), nullable=False), sa.PrimaryKeyConstraint("id")
    )
    op.create_table(
        "campus_teachers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=True),
        sa.Column("time_zone", sa.Text(), nullable=True),
        sa.Column("meeting_link", sa.Text(), nullable=True),
        sa.Column("calendar", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "campus_lessons",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("discipline_id", sa.Text(), nullable=False),
        sa.Column("group_id", sa.Text(), nullable=True),
        sa.Column("teacher_id", sa.Text(), nullable=True),
        sa.Column("weekday", sa.Integer(), nullable=False),
        sa.Column("start", sa.Time(), nullable=False),
        sa.Column("end", sa.Time(), nullable=False),
        sa.Column("room", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["discipline_id"],
            ["campus_disciplines.id"],
        ),
        sa.ForeignKeyConstraint(
            ["group_id"],
            ["campus_groups.id"],
        ),
        sa.ForeignKeyConstraint(
            ["teacher_id"],
            ["campus_teachers.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        op.f("ix_campus_lessons_discipline_id"), "campus_lessons", ["discipline_id"], unique=False
    )
    op.create_index(op.f("ix_campus_lessons_group_id"), "campus_lessons", ["group_id"], unique=False)
    op.create_table(
        "campus_slots",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("teacher_id", sa.Text(), nullable=True),
        sa.Column("course", sa.Text(), nullable=True),
        sa.Column("start", sa.DateTime(), nullable=False),
        sa.Column("end", sa.DateTime(), nullable=False),
        sa.Column("meeting_link", sa.Text(), nullable=True),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["teacher_id"],
            ["campus_teachers.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_campus_slots_start"), "campus_slots", ["start"], unique=False)
    op.create_table(
        "campus_students",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=True),
        sa.Column("group_id", sa.Text(), nullable=True),
        sa.Column("time_zone", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["group_id"],
            ["campus_groups.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_campus_students_group_id"), "campus_students", ["group_id"], unique=False)
    op.create_table(
        "campus_teaching",
        sa.Column("teacher_id", sa.Text(), nullable=False),
        sa.Column("discipline_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["discipline_id"],
            ["campus_disciplines.id"],
        ),
        sa.ForeignKeyConstraint(
            ["teacher_id"],
            ["campus_teachers.id"],
        ),
        sa.PrimaryKeyConstraint("teacher_id", "discipline_id"),
    )
    op.create_table(
        "campus_bookings",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("slot_id", sa.Integer(), nullable=False),
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("plan", sa.Text(), nullable=False),
        sa.Column("meeting_link", sa.Text(), nullable=True),
        sa.Column("wants_mail", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["slot_id"],
            ["campus_slots.id"],
        ),
        sa.ForeignKeyConstraint(
            ["student_id"],
            ["campus_students.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "campus_one_booking_a_slot",
        "campus_bookings",
        ["slot_id"],
        unique=True,
        sqlite_where=sa.text("status = 'booked'"),
        postgresql_where=sa.text("status = 'booked'"),
    )
    op.create_index(op.f("ix_campus_bookings_student_id"), "campus_bookings", ["student_id"], unique=False)
    op.create_table(
        "campus_enrolments",
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("discipline_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["discipline_id"],
            ["campus_disciplines.id"],
        ),
        sa.ForeignKeyConstraint(
            ["student_id"],
            ["campus_students.id"],
        ),
        sa.PrimaryKeyConstraint("student_id", "discipline_id"),
    )
    op.create_index(
        op.f("ix_campus_enrolments_discipline_id"), "campus_enrolments", ["discipline_id"], unique=False
    )
    op.create_table(
        "campus_grades",
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("discipline_id", sa.Text(), nullable=False),
        sa.Column("assessment", sa.Text(), nullable=False),
        sa.Column("grade", sa.Text(), nullable=False),
        sa.Column("out_of", sa.Text(), nullable=True),
        sa.Column("date", sa.Date(), nullable=True),
        sa.ForeignKeyConstraint(
            ["discipline_id"],
            ["campus_disciplines.id"],
        ),
        sa.ForeignKeyConstraint(
            ["student_id"],
            ["campus_students.id"],
        ),
        sa.PrimaryKeyConstraint("student_id", "discipline_id", "assessment"),
    )
    op.create_table(
        "campus_actions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("booking_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["booking_id"],
            ["campus_bookings.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "campus_outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("payload", sa.JSON(), nullable=False),
        sa.Column("booking_id", sa.Text(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=True),
        sa.Column("student_id", sa.Text(), nullable=True),
        sa.Column("teacher_id", sa.Text(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["booking_id"],
            ["campus_bookings.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
    )
    op.create_index(op.f("ix_campus_outbox_booking_id"), "campus_outbox", ["booking_id"], unique=False)
    op.create_index(op.f("ix_campus_outbox_state"), "campus_outbox", ["state"], unique=False)
