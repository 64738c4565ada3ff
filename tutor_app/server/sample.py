"""The sample course and campus, for a first look."""

from campus_lib.importing.importer import import_records
from campus_lib.records.models import Student, Teacher
from campus_lib.sample import DOMAIN, add_sample
from core_lib.identity import OPERATOR, Caller
from tutor_app.home import Home
from tutor_app.sample import DATA, SAMPLE_COURSE, SAMPLE_NAME


def load_sample(home: Home) -> list[Caller]:
    """Returns a student and an instructor. A home with a course or a person of its own is left alone."""
    courses, records = home.library.course_names(), home.campus.records
    people: list[Student | Teacher] = [*records.students(OPERATOR), *records.teachers(OPERATOR)]
    made_up = all((person.email or "").endswith((DOMAIN, "@example.edu")) for person in people)
    has_sample_students = any((person.email or "").endswith(DOMAIN) for person in people)
    if courses not in ([], [SAMPLE_NAME]) or (people and not (made_up and has_sample_students)):
        return []
    if not courses:
        home.library.ingest(SAMPLE_COURSE, SAMPLE_NAME, home.show_progress)
    elif home.library.folder(SAMPLE_NAME) != SAMPLE_COURSE.resolve():
        return []
    import_records(
        home.campus, OPERATOR, sorted((DATA / "sample_campus").glob("*.csv")), courses=[SAMPLE_NAME]
    )
    sample = add_sample(home.campus, OPERATOR, SAMPLE_NAME)
    return [Caller(role="student", id=sample.students[0]), Caller(role="staff", id=sample.teachers[0])]
