import csv
import io
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campus_lib.importing import cells, sheets
from campus_lib.importing.columns import header_score
from campus_lib.importing.gradebook import name_and_maximum
from campus_lib.importing.importer import ImportRowError, import_records
from core_lib.errors import ForbiddenError, UserError
from core_lib.identity import OPERATOR, Caller
from tests.campus.world import OKAFOR

FILES = {
    "a.csv": "Student ID,Course code,Assessment,Grade,Out of,Date\n007,EE210,Midterm,17.5,20,2027-03-09\n",
    "b.csv": "Group,Discipline,Day,Start,End,Room,Teacher\nG1,EE210,Monday,09:00,10:30,A1,Miriam Okafor\n",
    "c.csv": "Student ID,Name,Email,Group\n007,Zoë Müller,zoe@example.edu,G1\n008,Li Wei,li@example.edu,G2\n",
    "d.csv": "Code,Name,Course,Teacher\nEE210,Signals and Systems,signals,t1\n",
    "e.csv": "Teacher ID,Name,Email\nt1,Miriam Okafor,m@example.edu\n",
}
ZOE = Caller(role="student", id="007")


@pytest.fixture
def empty(open_campus):
    return open_campus()


@pytest.fixture
def load(empty, tmp_path):
    def loaded(files, **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_records(
            empty, OPERATOR, [tmp_path / name for name in files], courses=["signals"], **options
        )

    return loaded


def workbook(prepare=None, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if prepare:
        prepare(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def assert_zoe_is_complete(campus):
    student, (lesson,), (grade,) = (
        campus.records.student(ZOE),
        campus.records.schedule(ZOE),
        campus.records.grades(ZOE),
    )
    assert (student.name, student.email, student.group) == ("Zoë Müller", "zoe@example.edu", "G1")
    assert (lesson.weekday, lesson.start, lesson.end, lesson.teacher) == (
        "Monday",
        time(9),
        time(10, 30),
        "Miriam Okafor",
    )
    assert (grade.assessment, grade.grade, grade.out_of, grade.date) == (
        "Midterm",
        "17.5",
        "20",
        date(2027, 3, 9),
    )
    assert campus.records.courses(ZOE, ["signals"]) == ["signals"]


def test_files_import_in_any_order_and_a_second_time_changes_nothing(empty, load):
    assert load(FILES).counts["students"] == {"added": 2}
    assert_zoe_is_complete(empty)
    assert empty.records.disciplines(Caller(role="student", id="008")) == []
    assert {change for count in load(FILES).counts.values() for change in count} == {"unchanged"}


@pytest.mark.parametrize(
    "variant",
    [
        {"c.csv": FILES["c.csv"].replace(",", ";").replace("\n", "\r\n").encode("cp1252")},
        {"c.csv": FILES["c.csv"].replace(",", "\t").encode("utf-16")},
        {"c.csv": ("sep=,\nClass list, Spring\n\n" + FILES["c.csv"] + ",,,\nTotal: 2\n").encode("utf-8-sig")},
        {
            "c.csv": ",STUDENT_NO.,Surname,First name,E-mail,Cohort,Phone\n"
            ',="007", Müller ,Zoë,zoe@EXAMPLE.edu,G1,1\n'
        },
        {"c.csv": 'ID,Student,Email address,Section\n007,"Müller, Zoë",zoe@example.edu,G1\n'},
        {
            "b.csv": "Class;Subject;Weekday;Time;Lecturer\n"
            'g1;signals and systems;MON;9–10.30 am;"Dr Okafor, Miriam"\n'
        },
        {"a.csv": "Email;Module;Exam;Mark;Date\nZOE@example.edu;ee210;Midterm;17,50/20;09.03.2027\n"},
        {
            "a.csv": "Student,Course,Assessment,Score,Max,Date\n"
            "Zoe Muller,signals,Midterm,17.5,20.0,9 Mar 2027\n"
        },
    ],
)
def test_a_file_as_people_save_it_gives_the_same_records(empty, load, variant):
    load(FILES | variant)
    assert_zoe_is_complete(empty)


def test_a_workbook_keeps_zeros_times_dates_and_merged_cells(empty, load):
    def prepare(book):
        book["People"]["A3"].number_format = book["Marks"]["A2"].number_format = "000"
        book["Week"].merge_cells("A2:A3")

    book = workbook(
        prepare,
        Notes=[["Exported for the spring term"]],
        People=[
            ["Class list"],
            ["Student ID", "Name", "Email", "Group"],
            [7, "Zoë Müller", "zoe@example.edu", "G1"],
        ],
        Week=[
            ["Day", "Group", "Discipline", "Start", "End", "Teacher"],
            ["Monday", "G2", "EE210", time(11), time(12), "t1"],
            [None, "G1", "EE210", time(9), time(10, 30), "t1"],
        ],
        Marks=[
            ["Student ID", "Discipline", "Assessment", "Grade", "Out of", "Date"],
            [7, "EE210", "Midterm", 17.5, 20, date(2027, 3, 9)],
        ],
    )
    report = load({"campus.xlsx": book, "d.csv": FILES["d.csv"], "e.csv": FILES["e.csv"]})
    assert_zoe_is_complete(empty)
    assert report.notes == ["campus.xlsx, sheet Notes: not read, because it has no known headings."]


def test_a_gradebook_has_a_column_for_each_assessment(empty, load):
    gradebook = "Student ID,Name,HW 1 (20),Essay,Final grade\n007,Zoë Müller,0,,b+\nAverage,,0,,\n"
    load({"c.csv": FILES["c.csv"], "gradebook.csv": gradebook}, course="signals")
    found = {grade.assessment: (grade.grade, grade.out_of) for grade in empty.records.grades(ZOE)}
    assert found == {"HW 1": ("0", "20"), "Final grade": ("B+", None)}


def test_an_id_that_became_a_float_and_a_blank_grade(empty, load):
    marks = "Student ID,Grade\n1001.0,A\n1002.0,\n"
    report = load({"c.csv": "Student ID,Name\n1001,Ada\n1002,Ben\n", "a.csv": marks}, course="signals")
    assert [grade.grade for grade in empty.records.grades(OPERATOR, "1001")] == ["A"]
    assert report.notes == ["a.csv: 1 row(s) have no grade, and change none on record."]


def test_a_later_file_corrects_a_grade_and_moves_a_lesson(empty, load):
    load(FILES)
    report = load(
        {
            "a.csv": FILES["a.csv"].replace("Midterm,17.5", "MIDTERM,1.8E+01"),
            "b.csv": FILES["b.csv"].replace("Monday", "Tue/Thu"),
        }
    )
    assert (report.counts["grades"], report.counts["lessons"]) == ({"changed": 1}, {"added": 2, "removed": 1})
    assert [lesson.weekday for lesson in empty.records.schedule(ZOE)] == ["Tuesday", "Thursday"]


@pytest.mark.parametrize(
    ("name", "row", "cause"),
    [
        ("c.csv", "009,No Address,nobody,G1", "c.csv, row 4: 'nobody' is not an email address"),
        (
            "c.csv",
            "007,Someone Else,zoe@example.edu,G1",
            "row 4: The name of 007 is Someone Else here and Zoë",
        ),
        ("c.csv", "009,Wei, Li,w@example.edu,G1", "row 4: It has more cells than the header"),
        ("c.csv", '009,"Unclosed,w@example.edu,G1\n010,B,b@example.edu,G1', "row 4: .* quotation"),
        ("c.csv", "2.02701E+11,Rounded,r@example.edu,G1", "rounded by a spreadsheet"),
        ("c.csv", ",No Id,r@example.edu,G1", "student's id is empty"),
        ("a.csv", "999,EE210,Quiz,1,2,", "a.csv, row 3: No student '999' is on record"),
        ("a.csv", "008,EE999,Quiz,1,2,", "No discipline 'EE999'"),
        ("a.csv", "008,EE210,Quiz,#REF!,2,", "shows the error #REF!"),
        ("a.csv", "008,EE210,Quiz,1,2,01/02/2027", "can be read two ways. Give --day-first"),
        ("a.csv", "8,EE210,Quiz,1,2,", "but '008' is. Format that column as text"),
        ("b.csv", "G1,EE210,Friday,2:00,3:15,,", "starts at 2:00, which may be pm"),
        ("b.csv", "G1,EE210,T,09:00,10:00,,", "'t' is not a day"),
        ("b.csv", "G1,EE210,Friday,11:00,1:00,,", "not after its start"),
    ],
)
def test_a_bad_row_is_named_with_its_cause_and_nothing_is_imported(empty, load, name, row, cause):
    with pytest.raises(UserError, match=cause):
        load(FILES | {name: FILES[name] + row})
    assert empty.records.students(OPERATOR) == empty.records.teachers(OPERATOR) == []


def test_a_check_lists_every_problem_and_changes_nothing(empty, load):
    with pytest.raises(ImportRowError) as error:
        load({"c.csv": FILES["c.csv"].replace("@", " at ")}, dry_run=True)
    assert len(error.value.problems) == 2
    assert load(FILES, dry_run=True).counts["students"] == {"added": 2}
    assert empty.records.students(OPERATOR) == []


@pytest.mark.parametrize(
    ("other", "day_first", "month"), [("25/02/2027", None, 2), ("02/25/2027", None, 1), ("", False, 1)]
)
def test_a_column_or_an_option_settles_the_order_of_a_date(empty, load, other, day_first, month):
    marks = f"Student ID,Discipline,Grade,Date\n007,EE210,A,01/02/2027\n008,EE210,B,{other}\n"
    load(FILES | {"a.csv": marks}, day_first=day_first)
    assert empty.records.grades(ZOE)[0].date.month == month


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header row"),
        (b"007,Zoe,zoe@example.edu\n", "no header row"),
        (b"ID,Name,Email\n1,A,a@example.edu\n", "Give --kind"),
        (b"Student ID,Name,Email,E-mail\n", "mean the same"),
        (b"Group,Discipline,Start,End\nG1,signals,9:00,10:00\n", "row 2: The day is empty"),
        (b"Student Name,Username,Email\nA,a,a@example.edu\n", "no column holds ids"),
        (b"Student ID,Name\n", "no rows"),
        (b"PK\x03\x04 truncated", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (workbook(List=[["Student ID", "Name"], [1, "=B1"]]), "has no saved value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(load, content, cause):
    with pytest.raises(UserError, match=cause):
        load({"export": content})


def test_a_workbook_that_unpacks_hugely_is_refused(load, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2**21))
    with pytest.raises(UserError, match="unpacks to more than"):
        load({"bomb.xlsx": packed.getvalue()})


def test_staff_import_into_no_course_but_their_own(empty):
    with pytest.raises(ForbiddenError):
        import_records(empty, OKAFOR, [])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("ab \"',;\t|\né", min_size=1).map(str.strip), st.sampled_from(sheets.SEPARATORS))
def test_any_cell_survives_any_separator(tmp_path_factory, cell, separator):
    path, rows = tmp_path_factory.getbasetemp() / "cell.csv", [["Student ID", "Name"], ["1", cell]]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    assert sheets.read_sheets(path, header_score)[0].rows == rows


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.datetimes(datetime.fromisoformat("2001-01-01"), datetime.fromisoformat("2040-01-01")))
def test_every_spelling_of_a_time_and_date_reads_back(moment):
    for form in ("%H:%M", "%H:%M:00", "%H.%M", "%Hh%M", "%I:%M %p", "%H%M"):
        assert cells.clock_time(moment.strftime(form)) == time(moment.hour, moment.minute)
    for form, day_first in (
        ("%F", True),
        ("%d/%m/%y", True),
        ("%m/%d/%Y", False),
        ("%B %d, %Y", None),
        ("%d-%b-%y", None),
    ):
        assert cells.calendar_date(moment.strftime(form), day_first) == moment.date()


@pytest.mark.parametrize(
    ("export", "out_of"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,HW 1 (482),Unposted Final Score\n,,,,Manual Posting,\n"
            '    Points Possible,,,,20.00,(read only)\n"Müller, Zoë",55,007,zoe,17.50,80\n"Student, Test",9,,,,\n',
            "20",
        ),
        (
            "First name,Last name,ID number,Department,HW 1 (Real),Last downloaded from this course\n"
            "Zoë,Müller,007,Biology,17.50,1790000000\n",
            None,
        ),
        (
            "Username,Student ID,Last Access,Availability,HW 1 [Total Pts: 20 Score] |123456\n"
            "zoe,007,2027-01-01 10:00:00,Yes,17.50\n",
            "20",
        ),
        (
            "OrgDefinedId,HW 1 Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator\n#007,17.5,#\n",
            "20",
        ),
        ("SID,HW 1,HW 1 - Max Points,HW 1 - Lateness (H:M:S)\n007,17.5,20.0,00:00:00\n", "20"),
        ("No.,Student ID,Year,HW 1,Lab partner,Remarks\n1,007,2,17.5,Li Wei,Copied?\n", None),
        ("Student ID,Assessment,Mark (out of 20)\n007,HW 1,\uff11\uff17\uff0e\uff15\n", "20"),
    ],
    ids=["canvas", "moodle", "blackboard", "brightspace", "gradescope", "office", "list"],
)
def test_only_the_marks_of_an_exported_gradebook_are_grades(empty, load, export, out_of):
    load({"c.csv": FILES["c.csv"], "grades.csv": export}, course="signals")
    found = [(grade.assessment, grade.grade, grade.out_of) for grade in empty.records.grades(ZOE)]
    assert found == [("HW 1", "17.5", out_of)]


def test_a_printed_roster_gives_its_enrolled_students_whatever_their_names(empty, load):
    heading = "Class list\nSurname,First name,Emplid,Campus Email,Status\n"
    roster = (
        f"{heading}Mean,Sok,1,Sok Mean <s@example.edu>,Enrolled\nPage 1 of 2\n"
        f"{heading}Null,Nan,2,n@example.edu,\nKing,Ada,3,a@example.edu,Dropped\n3 students\n"
    )
    report = load({"roster.csv": roster})
    found = {student.name: student.email for student in empty.records.students(OPERATOR)}
    assert found == {"Sok Mean": "s@example.edu", "Nan Null": "n@example.edu"}
    assert any("row 8: not read, because its status is Dropped" in note for note in report.notes)


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        ("MWF", [0, 2, 4]),
        ("TR", [1, 3]),
        ("TuTh", [1, 3]),
        ("T/TH", [1, 3]),
        ("TH", [3]),
        ("FR", [4]),
        ("M-F", [0, 1, 2, 3, 4]),
    ],
)
def test_days_as_registrars_code_them(typed, days):
    assert cells.weekdays(typed) == days


@pytest.mark.parametrize(
    ("saved_as", "stated", "is_shown"),
    [
        ("cp1252", None, True),
        ("cp1252", "cp1252", False),
        ("utf-8-sig", None, False),
        ("utf-16", None, False),
    ],
)
def test_names_in_a_guessed_encoding_are_shown_to_check(load, saved_as, stated, is_shown):
    report = load({"c.csv": FILES["c.csv"].encode(saved_as)}, encoding=stated)
    assert any("Zoë Müller" in note for note in report.notes) == is_shown


@pytest.mark.parametrize("heading", ["Project (1,500)", "Project （1.500）", "Project [1 500 pts]"])
def test_a_maximum_may_have_a_thousands_separator(heading):
    assert name_and_maximum(heading) == ("Project", "1500")
