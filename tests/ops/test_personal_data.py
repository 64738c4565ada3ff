"""Exporting and deleting what is held about a student, a course or a conversation."""

import io
import json
import shutil
from contextlib import closing
from datetime import timedelta

import pytest
import sqlalchemy as sa

from agents_lib.stores.escalation.notes import Note
from campus_lib.backends.ports import DeliveryError
from campus_lib.records.ledger import editing
from campus_lib.tables import disciplines, grades
from core_lib.errors import NotFoundError, UserError
from core_lib.identity import OPERATOR, Caller
from eval.faults.school import COURSE, NOW, TEACHER, enrol, found_school, free_slots, open_school
from tests.endpoint import Endpoint
from tests.ops.lived_in import ADA, BEN, CY, check_whole, live_in
from tests.ops.test_backup import rows_of
from tests.serving import chat, serving
from tutor_app.access.links import count_mail, mail_link
from tutor_app.backup import schema
from tutor_app.backup.archive import back_up, restore
from tutor_app.personal_data import erasure, holdings
from tutor_app.personal_data.export import export_student
from tutor_app.settings import Settings

ZED = Caller(role="student", id="zedekiah")
# A new table must be reached by a rule in holdings.py, or be listed here.
ABOUT_NO_STUDENT = {
    *("campus_groups", "campus_teachers", "campus_disciplines", "campus_teaching", "campus_lessons"),
    *(
        "campus_slots",
        "pinned_answers",
        "practice_rulings",
        "dismissed_questions",
        "imports",
        "app_states",
        "adk_internal_metadata",
    ),
}
OF_NO_COURSE = {
    *("campus_groups", "campus_teachers", "campus_students", "credentials", "rates", "preferences"),
    *("campus_slots", "campus_bookings", "campus_actions", "campus_outbox", "proposals", "tokens_of_deleted"),
    *(
        "sessions",
        "events",
        "user_states",
        "app_states",
        "adk_internal_metadata",
        "campus_notices",
        "campus_notices_seen",
    ),
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with closing(open_school(Settings(home=tmp_path_factory.mktemp("original")))) as home:
        live_in(home)
        enrol(home, ZED.id)
        with editing(home.engine) as ledger:
            ledger.put(grades, student_id=ZED.id, discipline_id=COURSE, assessment="Essay", grade="B")
        for message in ("Give me an exercise on tides", "14", "Make me a study plan for tides"):
            home.tutor.ask(message, ZED, COURSE, "practising")
        asked = home.tutor.ask("What is a glacier?", ZED, COURSE, "asking")
        note = Note(
            kind="regrade", happened="My narwhal essay", checked=[], needed="A mark", trace_id=asked.trace_id
        )
        home.tutor.desk.file(note, ZED, COURSE, "asking")
        home.tutor.ask("What is a tide, says the axolotl?", ZED, COURSE, "curious")
        home.campus.bookings.book(ZED, free_slots(home, 3)[2], topic="Ask the ocelot", mail=True)
        count_mail(home, "zedekiah@example.edu")
        mail_link(home, "http://127.0.0.1", "zedekiah@example.edu")
    return home.path


@pytest.fixture
def school(original, tmp_path):
    with closing(open_school(Settings(home=shutil.copytree(original, tmp_path / "home")))) as home:
        yield home


def files_with(home, word):
    files = (file for file in home.path.rglob("*") if file.is_file())
    return [file.name for file in files if word.encode() in file.read_bytes()]


@pytest.mark.parametrize(
    ("rule", "exempt"),
    [(holdings.of_student(ZED, None), ABOUT_NO_STUDENT), (holdings.of_course(COURSE), OF_NO_COURSE)],
    ids=["student", "course"],
)
def test_every_table_is_covered_or_known_to_hold_none(school, rule, exempt):
    schema.upgrade(school.engine)
    with school.engine.connect() as connection:
        known = schema.user_tables(connection)
    covered = {table.name for table in holdings.holdings(known, rule)}
    assert set(known.tables) - covered - set(erasure.catalogue.tables) == exempt


def test_an_export_has_all_of_one_student_and_nothing_of_another(school, command):
    printed, _ = command("students", "export", ZED.id, home=school.path)
    held = json.loads(printed)
    assert {"campus_grades", "campus_bookings", "turns", "traces", "escalations", "progress_attempts"} <= set(
        held["tables"]
    )
    assert set(held["checkpoints"]) == {"practising", "asking", "curious"}
    assert len([letter for letter in held["mail"] if letter["to"] == "zedekiah@example.edu"]) == 2
    assert "axolotl" in printed and "code=tutor_" not in printed
    assert not any(other in printed for other in (ADA.key, "ben@example.edu", "quokka"))
    assert {"tasks", "task_events"} <= set(export_student(school, CY.id)["tables"])
    assert {"sessions", "events"} <= set(export_student(school, ADA.id)["tables"])


def test_an_export_does_not_give_away_an_open_problems_key(school):
    made_up = {"question": "How many high tides come in 200 days?", "solution": "Doubling.", "answer": "400"}
    with Endpoint(json.dumps(made_up)) as endpoint:
        school.model = endpoint.model()
        assert "200 days" in school.tutor.ask("make up a problem on tides", ZED, COURSE).answer
    exported = json.dumps(export_student(school, ZED.id)["checkpoints"])
    assert "200 days" in exported and "Doubling" not in exported and '"400"' not in exported


def test_an_export_has_nothing_of_a_file_that_has_since_been_locked(school):
    for message in ("what is the released word?", "let me talk to a person", "yes"):
        school.tutor.ask(message, ZED, COURSE, "peeking")
    held = export_student(school, ZED.id)
    assert all("wombat" in json.dumps(each) for each in (held["tables"]["escalations"], held["checkpoints"]))
    school.library.lock("hw1-solutions.md")
    exported = json.dumps(export_student(school, ZED.id))
    assert "wombat" not in exported and "what is the released word?" in exported and "lacier" in exported


def test_a_deleted_student_is_in_no_file_and_everyone_else_carries_on(school, command):
    words = (ZED.id, "narwhal", "axolotl", "ocelot")
    assert all(files_with(school, word) for word in words)
    before = [export_student(school, each.id) for each in (ADA, BEN, CY)]
    assert command("students", "delete", ZED.id, home=school.path)[1] is None
    assert [files_with(school, word) for word in words] == [[]] * 4
    assert [export_student(school, each.id) for each in (ADA, BEN, CY)] == before
    check_whole(school)


def test_deleting_every_student_on_postgres_leaves_no_row_about_one(school, new_home, tmp_path):
    back_up(school, tmp_path / "school.zip")
    restore(tmp_path / "school.zip", home := new_home("shared"), moving=True)
    assert export_student(home, ZED.id)["checkpoints"]
    for student in (ADA, BEN, CY, ZED):
        erasure.delete_student(home, student.id)
    assert set(rows_of(home)) <= ABOUT_NO_STUDENT | set(erasure.catalogue.tables)
    assert list(home.checkpointer.list(None)) == []
    erasure.delete_course(home, COURSE)
    assert set(rows_of(home)) <= OF_NO_COURSE


def test_a_student_stays_on_record_while_a_calendar_still_has_their_session(school, monkeypatch):
    def refuse(*_):
        raise DeliveryError("The calendar is away.")

    with monkeypatch.context() as patch, pytest.raises(UserError, match="calendar is away"):
        patch.setattr("campus_lib.backends.local.FeedFile.delete", refuse)
        erasure.delete_student(school, ZED.id)
    assert school.tutor.threads(ZED)
    erasure.delete_student(school, ZED.id)
    assert files_with(school, "ocelot") == []


def test_a_student_deletes_a_conversation_of_their_own_and_keeps_the_rest(school):
    with school.engine.begin() as connection:
        connection.execute(sa.text("UPDATE turns SET tokens = 7"))
    spent, kept = school.tutor.store.tokens_today(ZED), school.tutor.thread("asking", ZED)
    with serving(school) as served:
        own = served.client(ZED.id)
        for stranger in (served.client(ADA.id), served.client(TEACHER.id, "staff")):
            assert stranger.delete("/api/threads/curious").status_code == 404
        assert [own.delete("/api/threads/curious").status_code for _ in range(2)] == [204, 404]
        assert files_with(school, "axolotl") == []
        assert school.tutor.store.tokens_today(ZED) == spent
        assert own.get(f"/api/traces/{kept.exchanges[0].reply.trace_id}").is_success
        chat(own, "hello", thread_id="curious")
    assert len(school.tutor.thread("curious", ZED).exchanges) == 1


def test_a_conversation_over_a2a_goes_with_its_tasks(school, command):
    (thread,) = school.tutor.threads(CY)
    assert command("threads", "delete", thread.id, "--student", CY.id, home=school.path)[1] is None
    assert not {"tasks", "task_events", "task_versions"} & set(rows_of(school))


def test_conversations_are_kept_for_ever_or_for_the_days_that_are_set(school):
    school.clock = lambda: NOW + timedelta(days=36500)
    erasure.delete_old_conversations(school)
    assert len(school.tutor.threads(ZED)) == 3
    school.settings.conversation_days = 30
    school.tutor.ask("hello", ZED, COURSE, "asking")
    erasure.delete_old_conversations(school)
    assert [thread.id for thread in school.tutor.threads(ZED)] == ["asking"]
    assert files_with(school, "axolotl") == [] and not {"sessions", "events"} & set(rows_of(school))


def test_a_new_course_under_a_deleted_ones_name_is_clean(school, command):
    with editing(school.engine) as ledger:
        ledger.put(disciplines, id="GEO 1", name="Geology", course=COURSE)
        ledger.put(grades, student_id=ZED.id, discipline_id="GEO 1", assessment="Map", grade="A")
    erasure.delete_course(school, COURSE)
    found_school(school)
    assert school.campus.records.students(OPERATOR, course=COURSE) == []
    assert school.tutor.pins.of(TEACHER, COURSE) == school.tutor.desk.inbox(TEACHER, COURSE) == []
    assert school.progress.of(ZED, COURSE).attempts() == [] and files_with(school, "axolotl") == []
    assert [grade.assessment for grade in school.campus.records.grades(ZED)] == ["Map"]  # The registrar's.
    with pytest.raises(NotFoundError):
        school.tutor.thread("curious", ZED)


def test_deleting_a_course_asks_at_a_terminal_and_says_what_goes(school, command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdin", io.StringIO("n\n"))
        patch.setattr("sys.stdin.isatty", lambda: True)
        asked, stopped = command("delete", "--course", COURSE, home=school.path)
    assert stopped and COURSE in school.library.course_names() and school.campus.records.grades(ZED)
    before = rows_of(school)
    told, stopped = command("delete", "--course", COURSE, home=school.path)
    assert not stopped and COURSE not in school.library.course_names()
    for table, noun in erasure.NOUNS.items():
        gone = f"{len(before[table]) - len(rows_of(school).get(table, []))} {noun}"
        assert gone in asked and gone in told


def test_a_restore_starts_sign_ins_afresh_holds_mail_and_says_what_is_open(school, command, tmp_path):
    school.campus.post.send(OPERATOR, ZED, "Waiting", "It has not left.", now=False)
    back_up(school, tmp_path / "school.zip")
    printed, _ = command("restore", tmp_path / "school.zip", home=tmp_path / "restored")
    assert "hw1-solutions.md" in printed and "hw2-solutions.md" not in printed
    with closing(open_school(Settings(home=tmp_path / "restored"))) as home:
        assert school.credentials.current() and home.credentials.current() == []
        assert home.campus.outbox.deliver() == home.campus.outbox.retry(OPERATOR) == []
        (held,) = home.campus.outbox.entries(OPERATOR, unfinished=True)
        assert home.campus.outbox.retry(OPERATOR, held.id)[0].state == "saved"
