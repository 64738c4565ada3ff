"""A home with no teacher: `tutor serve` prints a link, and whoever opens it goes on record as the first."""

from datetime import timedelta

from campus_lib import fields
from core_lib.identity import OPERATOR, Caller
from tutor_app.access.errors import SignInError
from tutor_app.access.links import new_link
from tutor_app.home import Home

FIRST_TEACHER = Caller(role="staff", id="instructor")
LIFE = timedelta(days=1)


def first_link(home: Home, url: str) -> str | None:
    """Only the newest works."""
    if home.campus.records.teachers(OPERATOR):
        return None
    home.credentials.revoke_all(FIRST_TEACHER)
    return new_link(home, url, FIRST_TEACHER, LIFE)


def is_first_link(home: Home, code: str) -> bool:
    try:
        holder = home.credentials.authenticate(code, "link")
    except SignInError:
        return False
    return holder == FIRST_TEACHER and all(
        each.id != holder.id for each in home.campus.records.teachers(OPERATOR)
    )


def redeem(home: Home, code: str, name: str = "", email: str = "") -> str:
    """Spend any link on a token. The first teacher teaches every course that the home has."""
    if not is_first_link(home, code):
        return home.credentials.redeem(code)
    if home.campus.records.teachers(OPERATOR):
        raise SignInError("This tutor has a teacher by now. Ask whoever runs it for a link.")
    # Checked first, so that a slip does not spend the link.
    name, address = fields.line(name, "name") or "Instructor", fields.email(email) if email.strip() else None
    token = home.credentials.redeem(code)
    for course in (None, *home.library.course_names()):
        home.campus.registry.add_teacher(OPERATOR, FIRST_TEACHER.id, name=name, email=address, course=course)
    return token
