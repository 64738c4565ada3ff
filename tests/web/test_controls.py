"""A conversation's controls, through the API and on the page: each acts once, on what it showed."""

import pytest

from agents_lib.stores.threads.replies import Reply
from core_lib.identity import OPERATOR, Caller
from tests.serving import chat
from tests.web.pages import open_page, press, text_of
from tutor_app.web.student import chat as chat_page
from tutor_app.web.student import progress

EXAM = {"label": "An exam", "intent": {"kind": "start_exam", "count": 4}}


def send(client, control, thread=None):
    return chat(client, "", control=control, thread_id=thread)


def control(reply, label):
    (found,) = [each for each in reply["controls"] if each["label"] == label]
    return found


def exam_in(served, thread):
    return served.home.tutor.record(thread).memory["mock_exam"]


def labels(app):
    return [button.label for button in app.button]


def open_written_question(client):
    """An exam, at a question that is answered in words."""
    reply = send(client, EXAM)
    while any(each["intent"]["kind"] == "answer" for each in reply["controls"]):
        reply = send(client, control(reply, "Skip"), reply["thread_id"])
    return reply


def test_a_second_tap_does_not_reach_the_next_question(served):
    student = served.client("s1")
    first = send(student, EXAM)
    thread, skip = first["thread_id"], control(first, "Skip")
    second, again = send(student, skip, thread), send(student, skip, thread)
    assert (second["stale"], again["stale"], again["controls"]) == (False, True, second["controls"])

    answer = {
        "label": "B",
        "intent": {"kind": "answer", "answers": [{"text": "B"}]},
        "shown": second["shown"],
    }
    assert [send(student, answer, thread)["stale"] for _ in "12"] == [False, True]
    assert chat(student, "42", thread_id=thread, shown=first["shown"])["stale"]
    assert [bool(each["answers"]) for each in exam_in(served, thread)["questions"]] == [
        False,
        True,
        False,
        False,
    ]


def test_a_hint_tapped_twice_is_given_once(served):
    student = served.client("s2")
    problem = chat(student, "Problem 1 of assignment 2")
    replies = [send(student, control(problem, "Hint"), problem["thread_id"]) for _ in "12"]
    assert ["Hint" in reply["answer"] for reply in replies] == [True, False]


@pytest.mark.parametrize("body", [{}, {"message": "Hello", "control": EXAM}, {"control": {"label": "Hint"}}])
def test_a_turn_is_words_or_one_whole_control(served, body):
    assert served.client("s3").post("/api/chat", json=body).status_code == 422


def test_hand_in_saves_what_is_typed_and_asks_first(served):
    student = served.client("s4")
    thread = open_written_question(student)["thread_id"]
    app = open_page(chat_page, student, thread=thread)
    app.chat_input[0].set_value("hmm").run()
    app.text_input[0].set_value("three halves")
    press(app, "Hand in")
    exam = exam_in(served, thread)
    assert not exam["handed_in"] and "three halves" in exam["questions"][0]["answers"].values()
    press(app, "Yes")
    assert len(student.get("/api/exams").json()) == 1


def test_a_draft_outlives_a_hint_and_a_locked_solution_is_not_offered(served):
    student = served.client("s5")
    app = open_page(chat_page, student, thread=chat(student, "Problem 1 of assignment 2")["thread_id"])
    app.text_input[0].set_value("17")
    press(app, "Hint")
    assert app.text_input[0].value == "17"
    press(app, "Answer")
    assert "Solution" not in labels(app)


def test_an_open_solution_stays_on_offer_after_a_hint(served):
    student, staff = served.client("s11"), served.client("okafor", "staff")
    staff.post("/api/files/release", json={"patterns": ["*Assignment 1 Solutions*"]}).raise_for_status()
    app = open_page(chat_page, student, thread=chat(student, "Problem 1 of assignment 1")["thread_id"])
    app.text_input[0].set_value("12345")
    press(app, "Answer")
    press(app, "Hint")
    assert "Solution" in labels(app)


def test_each_part_is_answered_in_its_turn(served, staff):
    staff.post("/api/files/release", json={"patterns": ["*Assignment 2 Solutions*"]}).raise_for_status()
    student = served.client("s12")
    thread = chat(student, "Problem 1 of assignment 2")["thread_id"]
    app = open_page(chat_page, student, thread=thread)
    for answer in ("5", "(2, -1, 6, -1, 6)"):
        (field,) = app.text_input
        field.set_value(answer)
        press(app, "Answer")
    staff.post("/api/files/lock", json={"patterns": ["*Assignment 2 Solutions*"]}).raise_for_status()
    assert student.get("/api/progress").json()["topics"][0]["right"] and "Another" in labels(app)


def test_what_is_typed_in_a_stale_tab_answers_no_other_question(served):
    student = served.client("s6")
    first = send(student, EXAM)
    thread = first["thread_id"]
    app = open_page(chat_page, student, thread=thread)
    send(student, control(first, "Skip"), thread)
    app.chat_input[0].set_value("my answer is 42").run()
    assert not any(each["answers"] for each in exam_in(served, thread)["questions"])
    assert student.get(f"/api/threads/{thread}").json()["exchanges"][-1]["reply"]["stale"]


def test_the_first_of_many_turns_can_be_reached(served):
    caller, store, student = Caller(role="student", id="s7"), served.home.tutor.store, served.client("s7")
    course = served.gate.course_name(caller)
    store.claim("long", caller, course, "Long")
    for number in range(205):
        reply = Reply(routes=[], answer="Yes.", thread_id="long", trace_id=f"t{number}")
        with store.logging(caller, course, f"Message {number}.", reply):
            pass
    last = student.get("/api/threads/long").json()
    first = student.get("/api/threads/long", params={"before": last["earlier"]}).json()
    messages = [each["message"] for each in first["exchanges"] + last["exchanges"]]
    assert (messages, first["earlier"]) == ([f"Message {number}." for number in range(205)], 0)

    app = open_page(chat_page, student, thread="long")
    app.toggle[0].set_value(True).run()
    assert "Message 184." in text_of(app) and "Message 0." not in text_of(app)
    app.session_state["earlier-10"] = 1
    assert "Message 0." in text_of(app.run())


def test_progress_has_the_students_own_plans_and_exam_results(served):
    student = served.client("s8")
    plan = chat(student, "I have one hour for lecture 3")
    send(student, control(plan, "Yes"), plan["thread_id"])
    thread = send(student, EXAM)["thread_id"]
    chat(student, "finish", thread_id=thread)
    (kept,), (result,) = student.get("/api/plans").json(), student.get("/api/exams").json()
    page = text_of(open_page(progress, student))
    assert kept["markdown"] in page and result["markdown"] in page
    assert served.client("s9").get("/api/plans").json() == []


def test_progress_offers_only_what_can_be_practised(served, staff):
    student = served.client("s10")
    before = [each["topic"] for each in student.get("/api/progress/next?limit=50").json()]
    lecture = "Chapters/Chapter 4/Lecture 08 - Sampling.pdf"
    staff.delete("/api/files", params={"path": lecture}).raise_for_status()
    offered = student.get("/api/progress/next?limit=50").json()
    assert "Sampling" in before and "Sampling" not in [each["topic"] for each in offered]
    assert "Sampling" not in student.get("/api/outline").json()["topics"]
    for each in offered:
        assert send(student, each["control"])["findings"][0]["detail"]["cards"], each["topic"]


def test_progress_offers_what_can_be_practised_in_a_course_with_no_lectures(served, tmp_path):
    (tmp_path / "tides.md").write_text(
        "# Tides\n\nTides are the daily rise and fall of the sea, caused by the Moon."
    )
    (tmp_path / "homework1.md").write_text(
        "# Homework 1\n\n1. Explain a neap tide.\n\n2. Sketch a tidal bore."
    )
    entry = '[[problem]]\nid = "{}"\n{}\nquestion = "How many high tides has a day?"\nkey = "2"\n'
    (tmp_path / "bank.toml").write_text(entry.format("a", 'topic = "Tides"') + entry.format("b", ""))
    served.home.library.ingest(tmp_path, "sea")
    served.home.campus.registry.add_student(OPERATOR, "sailor", name="Sam", course="sea")
    student = served.client("sailor")
    offered = student.get("/api/progress/next").json()
    assert [each["topic"] for each in offered] == ["Assignment 1", "Tides"]
    assert all(send(student, each["control"])["findings"][0]["detail"]["cards"] for each in offered)
