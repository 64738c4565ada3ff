"""What staff do with their class through the API, and the first teacher's sign-in."""

import csv

from core_lib.identity import OPERATOR
from tests.campus.world import saved_mail, text_of
from tests.serving import chat, serving
from tutor_app.access.first_teacher import first_link
from tutor_app.web.staff.links import as_csv

GRADEBOOK = "Student ID,Name,Tides (10),At risk,Bursary\nn1,Noor Haddad,7,Y,300\n"


def send(client, text, name="export.csv", **form):
    return client.post("/api/records/import", files={"files": (name, text)}, data=form)


def test_a_check_shows_the_columns_and_an_import_publishes_only_those(served, staff):
    preview = send(staff, GRADEBOOK, check=True).json()
    assert [each["published"] for each in preview["columns"]["export.csv"]] == [True, False, False]
    assert staff.get("/api/students", params={"name": "n1"}).json() == []
    assert send(staff, GRADEBOOK).json()["counts"] == preview["counts"]
    noor = served.client("n1")
    (grade,) = noor.get("/api/grades").json()
    chosen = {"name": "Tides", "discipline": grade["discipline_id"]}
    assert staff.delete("/api/assessments", params=chosen).json() == 1
    assert noor.get("/api/grades").json() == []
    assert staff.post("/api/unenrolments", params={"student": "n1"}).is_success
    assert send(staff, GRADEBOOK).is_success and noor.get("/api/me").json()["courses"] == []
    assert staff.delete("/api/unenrolments", params={"student": "n1"}).is_success
    assert noor.get("/api/me").json()["courses"]


def test_a_refusal_names_the_row_and_no_flag_of_the_command_line(staff):
    sheet = "Student ID,Quiz (10)\ns1,70\n"
    (problem,) = send(staff, sheet, check=True).json()["problems"]
    refusals = [send(staff, sheet), send(staff, "Student ID,Name\n7,Ayşe Yılmaz\n".encode("cp1254"))]
    assert "row 2" in problem and [each.status_code for each in refusals] == [400, 400]
    assert "--" not in problem + "".join(each.text for each in refusals)


def test_staff_get_no_link_that_opens_another_teachers_course(served, staff):
    served.home.campus.registry.add_student(OPERATOR, "s21", name="Two Courses", course="economics")
    links = {each["id"]: each["link"] for each in staff.post("/api/links", json={}).json()}
    assert links["s21"] is None and "outsider" not in links
    token = (
        served.client()
        .post("/api/sign-in", json={"code": links["s22"].partition("code=")[2]})
        .json()["token"]
    )
    assert served.gate.authenticate(token).id == "s22"
    assert staff.post("/api/links", json={"student": "outsider"}).status_code == 404


def test_a_mailed_link_is_not_shown_and_what_became_of_it_is(served, staff, monkeypatch):
    def mail():
        return staff.post("/api/links", json={"student": "s23", "mail": True})

    assert mail().status_code == 400
    monkeypatch.setattr(served.home.campus.post, "is_local", False)  # The mailbox stands for a mail server.
    replies = [mail().json()[0] for _ in range(4)]
    assert [(each["link"], bool(each["mail"]), bool(each["problem"])) for each in replies] == [
        *[(None, True, False)] * 3,
        (None, False, True),
    ]
    letters = saved_mail(served.home.path, replies[0]["email"])
    assert len(letters) == 3 and f"{served.url}/sign-in?code=" in text_of(letters[0])


def test_a_name_in_the_list_of_links_is_no_formula():
    made = [{"id": "-1", "name": "=1+1", "email": None, "link": "http://127.0.0.1/x"}]
    assert list(csv.reader(as_csv(made).decode("utf-8-sig").splitlines()))[1][:2] == ["'-1", "'=1+1"]


def test_a_trace_tells_staff_neither_who_asked_nor_their_words(served, staff):
    student = served.client("s24")
    route = f"/api/traces/{chat(student, 'What is aliasing?')['trace_id']}"
    assert "s24" in student.get(route).text and "aliasing" in student.get(route).text
    seen = staff.get(route)
    assert seen.json()["spans"] and not any(word in seen.text for word in ("s24", "aliasing"))


def test_the_first_link_makes_one_teacher_of_the_homes_courses(home):
    with serving(home) as served:
        stale, code = (first_link(home, served.url).partition("code=")[2] for _ in range(2))
        browser = served.client()
        assert browser.post("/sign-in", data={"code": stale}).status_code == 401
        assert browser.post("/sign-in", data={"code": code, "own_email": "dana"}).status_code == 400
        assert browser.post("/sign-in", data={"code": code, "name": "Dana Lee"}).status_code == 303
        me = browser.get("/api/me").json()
        assert (me["role"], me["name"], me["courses"]) == ("staff", "Dana Lee", home.library.course_names())
        assert first_link(home, served.url) is None


def test_the_first_link_is_void_once_there_is_a_teacher(home):
    with serving(home) as served:
        code = first_link(home, served.url).partition("code=")[2]
        home.campus.registry.add_teacher(OPERATOR, "lee", name="Dana Lee")
        assert served.client().post("/api/sign-in", json={"code": code}).status_code == 401


def test_a_student_who_names_an_unknown_course_learns_of_no_other(new_home):
    home = new_home()
    home.library.add("notes.md", b"# Tides\n\nThe sea rises and falls twice a day.", "secret-seminar")
    with serving(home) as served:
        refusal = served.client("s1").get("/api/outline", params={"course": "zzz"})
    assert refusal.is_client_error and "secret-seminar" not in refusal.text
