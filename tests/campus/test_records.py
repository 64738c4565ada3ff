import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from campus_lib import fields
from campus_lib.sample import add_sample
from campus_lib.tables import metadata
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import GUEST, OPERATOR, Caller
from tests.campus.world import ADA, BEN, CY, OKAFOR, SMITH

COURSES = ["economics", "history", "signals"]


def ids(records):
    return [record.id for record in records]


def test_the_migrations_build_the_tables_as_defined(campus):
    with campus.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "campus_lib_version"})
        assert compare_metadata(context, metadata) == []


def test_a_student_reads_their_own_week_and_grades(campus):
    records = campus.records
    assert [lesson.room for lesson in records.schedule(ADA, weekday=0)] == ["Room 120", "Hall C"]
    assert [(lesson.weekday, lesson.room) for lesson in records.schedule(BEN)] == [("Tuesday", "Room 121")]
    assert [grade.grade for grade in records.grades(ADA, discipline="signals")] == ["17", "14"]
    assert [d.teachers for d in records.disciplines(ADA)] == [["Adam Smith"], ["Miriam Okafor"]]


@pytest.mark.parametrize("read", ["student", "schedule", "grades", "disciplines"])
@pytest.mark.parametrize("other", ["ada", "nobody"])
def test_a_student_is_refused_another_record_whether_or_not_it_exists(campus, read, other):
    with pytest.raises(ForbiddenError, match="only your own"):
        getattr(campus.records, read)(BEN, other)


def test_a_student_finds_only_themselves_and_their_own_teachers(campus):
    assert ids(campus.records.students(BEN)) == ["ben"]
    assert campus.records.students(BEN, name="Ada") == []
    assert ids(campus.records.teachers(BEN)) == ["okafor"]
    with pytest.raises(NotFoundError):
        campus.records.teacher_schedule(BEN, "smith")
    with pytest.raises(NotFoundError, match="You have: Signals and Systems"):
        campus.records.grades(BEN, discipline="economics")


def test_staff_reach_their_courses_students_and_only_in_those_courses(campus):
    assert ids(campus.records.students(OKAFOR)) == ["ada", "ben"]
    assert [grade.assessment for grade in campus.records.grades(SMITH, "ada")] == ["Essay"]
    assert [lesson.room for lesson in campus.records.schedule(SMITH, "ada")] == ["Hall C"]
    assert ids(campus.records.disciplines(SMITH, "ada")) == ["EC101"]
    with pytest.raises(NotFoundError):
        campus.records.grades(OKAFOR, "cy")


def test_a_student_with_a_teachers_id_is_not_that_teacher(campus):
    campus.registry.add_student(OPERATOR, "okafor", name="A Namesake")
    namesake = Caller(role="student", id="okafor")
    assert campus.records.courses(namesake, COURSES) == []
    assert ids(campus.records.students(namesake)) == ["okafor"]


@pytest.mark.parametrize("read", ["student", "students", "teachers", "schedule", "grades", "disciplines"])
def test_a_guest_has_no_records(campus, read):
    with pytest.raises(ForbiddenError):
        getattr(campus.records, read)(GUEST)


@pytest.mark.parametrize(
    ("caller", "reached"),
    [(ADA, ["economics", "signals"]), (CY, ["economics"]), (OKAFOR, ["signals"]), (OPERATOR, COURSES)],
)
def test_the_courses_that_a_caller_reaches(campus, caller, reached):
    assert campus.records.courses(caller, COURSES) == reached


def test_unenrolling_ends_access_and_keeps_grades(campus):
    campus.registry.unenrol(OPERATOR, "ada", "economics")
    assert campus.records.courses(ADA, COURSES) == ["signals"]
    assert len(campus.records.grades(ADA)) == 3
    campus.registry.unenrol(OKAFOR, "ada", "signals")  # Although it is on her group's timetable.
    assert campus.records.courses(ADA, COURSES) == []
    campus.registry.enrol_again(OKAFOR, "ada", "signals")
    assert campus.records.courses(ADA, COURSES) == ["signals"]
    with pytest.raises(ForbiddenError):
        campus.registry.unenrol(ADA, "ada", "signals")


def test_staff_remove_grades_in_their_own_disciplines_only(campus):
    assert campus.registry.remove_grades(OKAFOR, "Homework 1", "EE210", "ben") == 1
    assert campus.registry.remove_grades(OKAFOR, "Midterm", "EE210") == 1
    with pytest.raises(UserError):
        campus.registry.remove_grades(OKAFOR, "Essay", "EC101")
    left = [(each.name, each.students) for each in campus.records.assessments(OPERATOR)]
    assert left == [("Essay", 1), ("Homework 1", 1)]


@pytest.mark.parametrize("typed", ["ada nunez", "NÚÑEZ, Ada", "Nunes", "ada@example.edu"])
def test_a_name_is_found_as_people_type_it(campus, typed):
    assert ids(campus.records.students(OPERATOR, name=typed)) == ["ada"]


@pytest.mark.parametrize("caller", [ADA, OKAFOR, GUEST])
def test_only_the_operator_changes_an_address(campus, caller):
    with pytest.raises(ForbiddenError):
        campus.registry.add_student(caller, "ada", name="Ada", email="other@example.edu")


@pytest.mark.parametrize(
    "typed", ["", "ada", "a@b.edu, c@d.edu", "a@b.edu\nBcc: c@d.edu", "Ada <a@b.edu>", "a@"]
)
def test_an_address_is_exactly_one_address(typed):
    with pytest.raises(UserError, match="not an email address"):
        fields.email(typed)


def test_the_sample_is_seeded_repeatable_and_ready_to_use(open_campus):
    campus = open_campus()

    def made(seed):
        sample = add_sample(campus, OPERATOR, "signals", students=130, seed=seed)
        student = Caller(role="student", id=sample.students[-1])
        return (
            campus.records.students(OPERATOR),
            campus.records.grades(student),
            campus.slots.offered(OPERATOR),
        )

    first = made(1)
    assert len(first[0]) == 130
    assert made(1) == first
    assert made(2)[0] != first[0]
    last = Caller(role="student", id="s130")
    assert campus.records.courses(last, COURSES) == ["signals"]
    assert len(campus.bookings.free(last).slots) == 5
    for teacher in campus.records.teachers(OPERATOR):
        week = [(each.weekday, each.start) for each in campus.records.teacher_schedule(OPERATOR, teacher.id)]
        assert len(week) == len(set(week)) > 0


def test_the_sample_keeps_real_teachers_and_never_overwrites_a_real_student(campus):
    assert add_sample(campus, OPERATOR, "signals", students=2).teachers[0] == "okafor"
    campus.registry.add_student(OPERATOR, "s3", name="Real Person", email="real@example.edu")
    with pytest.raises(UserError, match="s3 is a real record"):
        add_sample(campus, OPERATOR, "signals", students=3)
