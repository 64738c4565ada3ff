"""What an import publishes, what it refuses, and what it must not undo."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campus_lib.importing import cells
from campus_lib.importing.importer import import_records
from campus_lib.importing.sheets import Upload
from core_lib.errors import ForbiddenError, UserError
from core_lib.identity import OPERATOR, Caller
from tests.campus.world import ADA, BEN, CY, OKAFOR

TIA = Caller(role="student", id="0042")
ROSTER = "Student ID,Name,Email\n0042,Tia Novak,tia@example.edu\n0043,Raj Patel,raj@example.edu\n"


@pytest.fixture
def load(campus):
    def loaded(text, name="grades.csv", caller=OPERATOR, course="signals", **options):
        file = Upload(name, text if isinstance(text, bytes) else text.encode())
        return import_records(
            campus, caller, [file], courses=["signals", "economics"], course=course, **options
        )

    loaded(ROSTER, "roster.csv")
    return loaded


def seen(campus, student=TIA):
    return {
        each.assessment: "/".join(filter(None, [each.grade, each.out_of]))
        for each in campus.records.grades(student)
    }


def canvas(posting, marks, current, unposted, student='"Novak, Tia",9,0042,tia@example.edu'):
    return (
        "Student,ID,SIS User ID,SIS Login ID,Lab (701),Poster (702),Exam (703),Labs Unposted Final Score,"
        f"Current Score,Unposted Current Score,Final Score\n,,,,{posting},,,,\n"
        f"  Points Possible,,,,10.00,40.00,50.00{',(read only)' * 4}\n{student},{marks},80,{current},{unposted},1\n"
    )


@pytest.mark.parametrize(
    ("posting", "current", "unposted", "shown"),
    [
        (",,Manual Posting", "76.00", "58.00", {"Lab", "Poster"}),
        (",Manual Posting,Manual Posting", "76.00", "58.00", {"Lab", "Poster"}),
        (",Manual Posting,Manual Posting", "80.00", "58.00", {"Lab"}),
        (",Manual Posting,Manual Posting", "58.00", "58.00", {"Lab", "Poster", "Exam"}),
        (",Manual Posting,", "76.00", "58.00", {"Lab", "Poster"}),
        (",Manual Posting,Manual Posting", "77.50", "51.00", {"Lab"}),
        (",,", "77.50", "51.00", set()),
    ],
    ids=["one", "one of two", "two", "all posted", "hidden later", "weighted", "weighted, hidden later"],
)
def test_a_mark_that_canvas_has_not_posted_is_not_seen(campus, load, posting, current, unposted, shown):
    load(canvas(posting, "8,30,20", current, unposted))
    assert set(seen(campus)) == shown | {"Current Score"}


@pytest.mark.parametrize("kind", [None, "students"])
def test_a_platforms_gradebook_is_a_roster_too(campus, load, kind):
    load(canvas(",,Manual Posting", "8,30,20", 58, 58, '"Berg, Ulf",9,0050,ulf@example.edu'), kind=kind)
    (ulf,) = campus.records.students(OKAFOR, name="0050")
    assert (ulf.name, ulf.email) == ("Ulf Berg", "ulf@example.edu")
    assert len(seen(campus, Caller(role="student", id="0050"))) == (0 if kind else 4)


@pytest.mark.parametrize(
    "export",
    [
        'Last Name\tFirst Name\tStudent ID\t"Tides [Total Pts: 30 Score] |81"\nNovak\tTia\t0042\t24.00\n'.encode(
            "utf-16"
        ),
        "Student ID,Name,Tides (30)\n0042,Tia Novak,24\n",
    ],
)
def test_a_gradebook_is_known_by_its_columns_whatever_its_name(campus, load, export):
    load(export, "gc_77_2027-01-05.xls")
    assert seen(campus) == {"Tides": "24/30"}


@pytest.mark.parametrize(
    ("heading", "value", "published"),
    [
        ("Workshop: Giving feedback (Real)", "4.00", True),
        ("Peer feedback", "4", True),
        ("Risk analysis (20)", "12", True),
        ("Plagiarism quiz", "9", True),
        ("Lab 3: Reaction time (10)", "9", True),
        ("Group project", "B+", True),
        ("Participation", "7", True),
        ("PS3", "7", True),
        ("Essay", "sehr gut", True),
        ("Quiz: Week 1 (Feedback)", "Good", False),
        ("At risk", "Y", False),
        ("At risk", "1", False),
        ("At risk (Real)", "1.00", False),
        ("At risk [Total Pts: 1 Score] |4", "1", False),
        ("Risk score", "0.8", False),
        ("Plagiarism flag", "0", False),
        ("Essay 2 similarity %", "34", False),
        ("Predicted grade", "C", False),
        ("Missed exam", "yes", False),
        ("Days absent", "3", False),
        ("Bursary", "1200", False),
        ("Essay", "Copied from another student", False),
    ],
)
def test_only_marks_for_work_are_published_and_the_report_says_which(campus, load, heading, value, published):
    report = load(f"Student ID,Quiz 1,{heading}\n0042,5,{value}\n")
    assert len(seen(campus)) == 1 + published
    columns = report.columns["grades.csv"]
    assert len(columns) == 2 and {each.name for each in columns if each.published} == set(seen(campus))


def test_the_instructor_has_the_last_word_on_a_column(campus, load):
    sheet = "Student ID,Quiz 1 (10),Tides\n0042,5,6\n"
    with pytest.raises(UserError, match="Quiz 1, Tides"):
        load(sheet, withhold=["Quiz"])
    with pytest.raises(UserError, match="--publish"):
        load(sheet, withhold=["Quiz 1"])
    load(sheet, publish=["tides"], withhold=["Quiz 1 (10)"])
    assert seen(campus) == {"Tides": "6"}
    assert "Tides" in load(sheet).notes[0]  # It is left out this time, and students still see it.


def test_a_list_publishes_no_flag_either(campus, load):
    load("Student ID,Assessment,Grade\n0042,Tides,6\n0042,Plagiarism flag,1\n")
    assert seen(campus) == {"Tides": "6"}


@pytest.mark.parametrize(
    ("headings", "marks", "expected"),
    [
        ("Lab 1 （30）;Thesis (2500)", "27,5;2.140,5", {"Lab 1": "27.5/30", "Thesis": "2140.5/2500"}),
        ("Lab 1;Thesis", "27,5;2.140", {"Lab 1": "27.5", "Thesis": "2140"}),
        ("Lab 1;Thesis", "27.5;2,140", {"Lab 1": "27.5", "Thesis": "2140"}),
        ("Exam (2026);Average", "−2;3.667", {"Exam (2026)": "-2", "Average": "3.667"}),
        ("Lab 1 (20);Bonus (0)", "22;3", {"Lab 1": "22/20", "Bonus": "3/0"}),
    ],
)
def test_numbers_as_each_country_writes_them(campus, load, headings, marks, expected):
    load(f"Student ID;{headings}\n0042;{marks}\n")
    assert seen(campus) == expected


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]))
def test_a_grouped_number_reads_back(hundredths, signs):
    typed = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", signs))
    assert float(cells.mark(typed)) == hundredths / 100


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0042,Raj Patel,50,", "different students"),
        ("0042,Someone Unknown,50,", "someone other than"),
        ("0042,Tia Novak,720,", "720 out of 100"),
        ("0042,Tia Novak,720%,", "720% out of 100"),
        ("0042,Tia Novak,50,1.450", "two ways"),
        ("0024,Tia Novak,50,", "No student '0024'"),
    ],
)
def test_a_row_that_cannot_be_right_is_refused_by_its_number(campus, load, row, cause):
    with pytest.raises(UserError, match=f"row 3: .*{cause}"):
        load(f"Student ID,Name,Exam (100),Thesis (2000)\n0043,Raj Patel,60,\n{row}\n", "export.csv")
    assert seen(campus, Caller(role="student", id="0043")) == {}


def test_a_short_name_and_declared_extra_credit_are_taken(campus, load):
    load("Student ID,Name,Quiz (2)\n0042,T. Novak,3\n", extra_credit=True)
    assert seen(campus) == {"Quiz": "3/2"}


def test_a_roster_whose_ids_slipped_a_row_is_refused(load):
    with pytest.raises(UserError, match=r"row 2: .*different students"):
        load("Student ID,Name,Email\n0042,Raj Patel,raj@example.edu\n", "roster.csv")


def test_an_import_undoes_neither_an_unenrolment_nor_a_chosen_zone(campus, load):
    roster = "Student ID,Name,Time zone\n0042,Tia Novak,{0}\n0043,Raj Patel,{0}\n"
    load(roster.format("Europe/Oslo"), "roster.csv")
    campus.registry.set_time_zone(TIA, "Asia/Tokyo")
    campus.registry.unenrol(OPERATOR, "0042", "signals")
    report = load(roster.format("Europe/Rome"), "roster.csv")
    load("Student ID,Quiz 1\n0042,5\n")
    zones = [campus.records.student(OPERATOR, each).time_zone for each in ("0042", "0043")]
    assert zones == ["Asia/Tokyo", "Europe/Rome"]
    assert campus.records.courses(TIA, ["signals"]) == [] and "0042" in report.notes[0]
    campus.registry.add_student(OPERATOR, "0042", name="Tia Novak", course="signals")
    assert campus.records.courses(TIA, ["signals"]) == ["signals"]


def test_grades_are_in_counting_order(campus, load):
    load("Student ID,HW 10,hw2,HW 1\n0042,1,2,3\n")
    assert list(seen(campus)) == ["HW 1", "hw2", "HW 10"]


def test_names_in_another_code_page_are_never_garbled(campus, load):
    roster = "Student ID,Name\n7,Ayşe Yılmaz\n".encode("cp1254")
    with pytest.raises(UserError, match="encoding"):
        load(roster, "roster.csv")
    assert load(roster, "roster.csv", encoding="cp1254").students[0].name == "Ayşe Yılmaz"


def test_staff_import_their_class_and_change_nothing_of_another_course(campus, load):
    roster = "Student ID,Name,Email,Course\nben,Ben Carter,b@x.edu,SIG 1\ncy,Cy Young,c@x.edu,SIG 1\n"
    load(roster, "roster.csv", OKAFOR)
    assert [campus.records.student(each).email for each in (BEN, CY)] == ["b@x.edu", "cy@example.edu"]
    assert campus.records.courses(CY, ["signals"]) == ["signals"]
    with pytest.raises(UserError, match="not a discipline of signals"):
        load("Student ID,Discipline,Assessment,Grade\nada,EC101,Essay,1\n", caller=OKAFOR)
    with pytest.raises(ForbiddenError):
        load("Teacher ID,Name,Email\nsmith,Adam Smith,o@x.edu\n", "staff.csv", OKAFOR)
    for caller, course in ((OKAFOR, "economics"), (ADA, "signals")):
        with pytest.raises(ForbiddenError):
            load(ROSTER, "roster.csv", caller, course)
