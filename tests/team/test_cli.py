import json

import pytest
from typer.testing import CliRunner

from core_lib.errors import NotFoundError
from tutor_app.cli import app

FIELDS = {"routes", "answer", "citations", "pending_approval", "trace_id", "model_calls", "seconds"}


@pytest.fixture
def invoke(home):
    def run(*arguments, stdin=None):
        environment = {"TUTOR_HOME": str(home.path)}
        return CliRunner().invoke(app, arguments, input=stdin, env=environment, catch_exceptions=False).stdout

    return run


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_each_line_of_input_gets_one_line_of_output(home, run_tutor):
    messages = ["What is aliasing?", "", "x" * 9000, "an example of that?"]
    done = run_tutor(home.path, "ask", "-", "--json", stdin="\r\n".join(messages))
    replies = lines(done.stdout)
    assert [reply["routes"] for reply in replies] == [["explain"], ["smalltalk"], [], ["explain"]]
    assert all(reply.keys() >= FIELDS for reply in replies)
    assert replies[0]["citations"][0].keys() >= {"path", "page", "quote"}
    assert replies[3]["citations"] == [], "without --thread, each line is a new conversation"
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1 and "limit is 8,000" in done.stderr


def test_an_unknown_student_is_refused_before_any_answer(invoke):
    with pytest.raises(NotFoundError):
        invoke("ask", "-", "--student", "nobody", stdin="hello\n")


def test_chat_takes_up_a_pending_approval_after_a_restart(invoke):
    first = invoke("chat", stdin="Make me a study plan for sampling\n/quit\nhello\n")
    assert "Shall I keep this plan?" in first and "Hello" not in first
    second = invoke("chat", "--thread", first.split()[-1], stdin="yes\n/threads\n")
    assert "I have kept your plan" in second and second.count("Make me a study plan for sampling") == 2


def test_a_trace_is_shown_as_a_table_or_as_json_lines(invoke):
    [reply] = lines(invoke("ask", "When is the midterm?", "--json"))
    spans = lines(invoke("trace", reply["trace_id"], "--json"))
    assert [span["name"] for span in spans if span["kind"] == "handoff"] == ["course_info"]
    assert {span["trace_id"] for span in spans} == {reply["trace_id"]}
    assert "course_info/read_syllabus" in invoke("trace", reply["trace_id"])


def test_staff_answer_and_pin_from_the_command_line(invoke):
    invoke("ask", "-", "--thread", "t", stdin="Is there a lab fee?\nyes\n")
    assert "Happened  Is there a lab fee?" in invoke("escalations", "list")
    invoke("escalations", "answer", "1", "There is none.", "--pin")
    assert "There is none." in invoke("ask", "is there a lab fee")
    invoke("escalations", "unpin", "1")
    assert invoke("escalations", "pins", "--json") == invoke("escalations", "list", "--json") == ""
