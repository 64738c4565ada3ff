"""The sample campus, and the facts about it that the protocol tests check."""

from email import message_from_bytes, policy

from campus_lib.importing.importer import import_records
from campus_lib.sample import add_sample
from core_lib.identity import OPERATOR, Caller
from tutor_app.sample import DATA, SAMPLE_NAME


def enrol_sample(home, students=30):
    files = sorted((DATA / "sample_campus").glob("*.csv"))
    import_records(home.campus, OPERATOR, files, courses=home.library.course_names())
    add_sample(home.campus, OPERATOR, SAMPLE_NAME, students=students)


def as_student(name):
    return Caller(role="student", id=name)


def booked(home, student):
    return [booking.slot.id for booking in home.campus.bookings.upcoming(as_student(student))]


def mail_about(home, subject):
    files = [file for file in (home.path / "mailbox").rglob("*") if file.is_file()]
    letters = [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]
    return [letter for letter in letters if subject in letter["Subject"]]
