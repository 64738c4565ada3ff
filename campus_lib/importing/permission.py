"""What a course's staff may import: their own class, and nothing that another course depends on."""

import sqlalchemy as sa

from campus_lib import tables
from campus_lib.fields import folded
from campus_lib.importing.columns import Layout
from campus_lib.records import access
from campus_lib.records.ledger import Ledger
from core_lib.errors import ForbiddenError, UserError
from core_lib.identity import Caller


class Scope:
    def __init__(self, ledger: Ledger, staff: Caller, course: str, layouts: list[Layout]) -> None:
        for layout in layouts:
            if layout.kind in ("teachers", "disciplines"):
                raise ForbiddenError(
                    f"{layout.sheet.label} lists {layout.kind}. Ask whoever runs the tutor to import it."
                )
        read, lessons = ledger.connection.scalars, tables.lessons
        taught = access.discipline_ids(staff)
        self._course, self._stranger = course, ""
        self._own = set(read(taught)) & set(read(sa.select(tables.disciplines.c.id).filter_by(course=course)))
        # An address decides who gets a sign-in link, and a group brings its timetable's disciplines.
        self.shared_students = set(
            read(sa.select(tables.students.c.id).where(~access.takes_only_courses_of(staff)))
        )
        self.shared_groups = set(
            read(sa.select(lessons.c.group_id).where(lessons.c.discipline_id.not_in(taught)))
        ) - {None}

    def discipline(self, named: str, on_record: set[str]) -> str:
        """The registrar's own name for the course is taken, if the files use only that one."""
        if own := on_record & self._own:
            return min(own)
        if named and (on_record or folded(named) != (self._stranger or folded(named))):
            raise UserError(f"{named} is not a discipline of {self._course}. Keep only this course's rows.")
        self._stranger = self._stranger or folded(named)
        return min(self._own)
