import json
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from langchain_core.runnables import RunnableLambda
from langgraph.config import get_stream_writer

from agents_lib.state import Approval, Finding, Report
from agents_lib.stores.escalation import tables as escalation_tables
from agents_lib.stores.threads import questions
from agents_lib.stores.threads import tables as thread_tables
from agents_lib.stores.threads.locks import BusyError, FileLocks
from agents_lib.stores.tracing import store as trace_tables
from agents_lib.tutor import MAX_MESSAGE_CHARACTERS
from core_lib.errors import ForbiddenError, NotFoundError, UserError
from core_lib.identity import OPERATOR, Caller
from tests.endpoint import Endpoint
from tests.team.people import ANA, BEN, talk
from tutor_app.sample import SAMPLE_NAME
from tutor_app.team_wiring import build_tutor

DONE = Report(finding=Finding(route="records", text="done"))


@pytest.mark.parametrize(
    "schema", [thread_tables.metadata, trace_tables.metadata, escalation_tables.metadata]
)
def test_the_migrations_build_the_tables(tutor, schema):
    ours = {"include_name": lambda name, kind, _: kind != "table" or name in schema.tables}
    with tutor.store.engine.connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection, opts=ours), schema)
    # SQLite does not report the ON DELETE of a column that was added later.
    assert [
        each
        for each in differences
        if not (each[0] in ("add_fk", "remove_fk") and "pin_id" in each[1].columns)
    ] == []


def test_a_thread_and_its_trace_belong_to_their_student(school):
    tutor = school.tutor
    reply = talk(tutor, "Make me a study plan for sampling", caller=ANA)
    for intruder in (BEN, Caller()):
        for attempt in (
            lambda who: tutor.ask("yes", who, thread_id="t"),
            lambda who: tutor.stream("yes", who, thread_id="t"),
            lambda who: tutor.decide("t", reply.pending_approval.id, True, who),
            lambda who: tutor.thread("t", who),
            lambda who: tutor.trace(reply.trace_id, who),
        ):
            with pytest.raises(NotFoundError):
                attempt(intruder)
        assert tutor.threads(intruder) == []
    assert [thread.title for thread in tutor.threads(ANA)] == ["Make me a study plan for sampling"]
    assert tutor.thread("t", ANA).pending_approval == reply.pending_approval


def test_a_student_reaches_only_their_own_course(school, write_folder):
    school.library.ingest(write_folder({"Lecture 1.md": "# Tides\n\nThe moon raises the tides."}, "oceans"))
    assert school.tutor.ask("What is aliasing?", ANA).routes == ["explain"]
    with pytest.raises(ForbiddenError, match="not enrolled in oceans"):
        school.tutor.ask("What raises the tides?", ANA, "oceans")
    with pytest.raises(NotFoundError):
        school.tutor.ask("hello", Caller(role="student", id="nobody"))
    talk(school.tutor, "hello", course="oceans")
    with pytest.raises(ForbiddenError, match="about oceans"):
        talk(school.tutor, "hello", course=SAMPLE_NAME)


def test_a_student_in_no_course_is_greeted_and_helped_but_not_taught(school, write_folder):
    school.library.delete_course(SAMPLE_NAME)
    school.library.ingest(write_folder({"Lecture 1.md": "# Tides\n\nThe moon raises the tides."}, "oceans"))
    with pytest.raises(ForbiddenError, match="not enrolled"):
        talk(school.tutor, "What raises the tides?", caller=ANA)
    replies = [talk(school.tutor, each, caller=ANA) for each in ("help", "my grades", "I want to die")]
    assert [reply.routes for reply in replies] == [["smalltalk"], ["records"], ["escalate"]]
    assert "Tides" not in replies[0].answer
    assert school.tutor.desk.inbox(OPERATOR)[0].note.kind == "distress"


def test_the_client_disconnects_in_the_middle_of_a_tool_and_then_says_hello(restart):
    entered, proceed = Event(), Event()

    def slow(task):
        entered.set()
        assert proceed.wait(20)
        return DONE

    tutor = build_tutor(restart(), {"records": RunnableLambda(slow)})
    events = tutor.stream("Show my grades", thread_id="t")
    next(events)
    assert entered.wait(20)
    events.close()
    with pytest.raises(BusyError):
        talk(replace(tutor, locks=FileLocks(tutor.locks.folder, wait=0.1)), "hello")
    proceed.set()
    assert talk(tutor, "hello").routes == ["smalltalk"]
    assert [each.message for each in tutor.thread("t").exchanges] == ["Show my grades", "hello"]


def test_a_turn_that_fails_midway_is_traced_and_leaves_the_thread_usable(restart):
    def breaks(task):
        traces.append(task.trace_id)
        raise ConnectionError

    traces = []
    tutor = build_tutor(restart(), {"records": RunnableLambda(breaks)})
    with pytest.raises(ConnectionError):
        list(tutor.stream("Explain aliasing and show my grades", thread_id="t"))
    assert ("records", "ConnectionError") in [
        (span.name, span.error) for span in tutor.trace(traces[0]).spans
    ]
    assert talk(tutor, "hello").routes == ["smalltalk"]
    assert len(traces) == 1


def test_a_yes_that_is_cut_off_can_be_given_again(restart):
    approved = []

    def books(task):
        if not task.decision:
            ask = Approval(route="booking", question="Book it?", action={})
            return Report(finding=Finding(route="booking", text="", approvals=[ask]))
        approved.append(task.decision.approval.id)
        if len(approved) == 1:
            raise ConnectionError
        return Report(finding=Finding(route="booking", text="Booked."))

    tutor = build_tutor(restart(), {"booking": RunnableLambda(books)})
    pending = talk(tutor, "Book a tutor").pending_approval
    with pytest.raises(ConnectionError):
        talk(tutor, "yes")
    assert talk(tutor, "yes").answer == "Booked."
    assert approved == [pending.id, pending.id]


def test_turns_sent_at_once_to_two_workers_take_turns(restart):
    def count(task):
        seen = task.memory.get("count", 0)
        time.sleep(0.02)
        return Report(finding=Finding(route="records", text=str(seen)), notes={"count": seen + 1})

    workers = [build_tutor(restart(), {"records": RunnableLambda(count)}) for _ in range(2)]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: talk(workers[n % 2], "Show my grades").answer, range(8))
    assert sorted(answers) == list("01234567")
    assert list(workers[0].locks.folder.iterdir()) == []


def test_a_killed_process_leaves_no_lock(tmp_path):
    holds = (
        "import pathlib, sys; from agents_lib.stores.threads.locks import FileLocks\n"
        "with FileLocks(pathlib.Path(sys.argv[1])).hold('t'): print(flush=True); input()"
    )
    locks = FileLocks(tmp_path, wait=0.1)
    command = [sys.executable, "-c", holds, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(BusyError), locks.hold("t"):
            pass
        holder.kill()
    with locks.hold("t"):
        pass


def test_a_thread_is_one_checkpoint_of_plain_json(tutor, home):
    talk(tutor, "What is aliasing?", "quiz me", "Make me a study plan")
    with closing(sqlite3.connect(home.path / "checkpoints.db")) as stored:
        [(checkpoint,)] = stored.execute("SELECT checkpoint FROM checkpoints")
        [(pause,)] = stored.execute("SELECT value FROM writes")
    assert json.loads(checkpoint)["channel_values"]["topic"] == "aliasing"
    assert "Shall I keep" in json.loads(pause)[0]["__pause__"][0]["question"]
    assert b"agents_lib" not in checkpoint + pause


def test_a_stream_has_steps_and_pieces_and_ends_in_the_reply(restart):
    def writes(task):
        get_stream_writer()({"thinking": "hm"})
        get_stream_writer()({"text": "do"})
        return DONE

    events = list(build_tutor(restart(), {"records": RunnableLambda(writes)}).stream("Show my grades"))
    assert [getattr(event, "node", event.kind) for event in events] == [
        *("started", "understand", "relevancer", "thinking", "text", "records", "review", "compose", "reply")
    ]
    assert (events[-1].reply.answer, events[-1].reply.trace_id) == ("done", events[0].trace_id)


def test_a_streamed_turn_can_pause_and_resume(tutor):
    *_, paused = tutor.stream("Make me a study plan for sampling", thread_id="t")
    *_, resumed = tutor.stream("yes", thread_id="t")
    assert paused.reply.pending_approval and "I have kept your plan" in resumed.reply.answer


def test_bad_input_is_refused_or_cleaned(tutor):
    with pytest.raises(UserError, match="limit is 8,000"):
        tutor.ask("x" * (MAX_MESSAGE_CHARACTERS + 1))
    with pytest.raises(UserError, match="thread id"):
        tutor.ask("hello", thread_id="a\0b")
    assert tutor.ask("\ufeffWhat is\0 aliasing?\ud800").routes == ["explain"]


def test_staff_see_what_is_asked_and_unanswered(school):
    for caller, message in [
        (ANA, "What is aliasing?"),
        (BEN, "Explain Aliasing"),
        (BEN, "Is there a lab fee?"),
    ]:
        school.tutor.ask(message, caller)
    [topic] = questions.asked_by_topic(school.engine, SAMPLE_NAME)
    assert (topic.topic, topic.asked, topic.students, topic.unanswered) == ("aliasing", 2, 2, 0)
    assert [each.message for each in questions.unanswered(school.engine, SAMPLE_NAME)] == [
        "Is there a lab fee?"
    ]


def test_model_calls_are_traced_and_stop_at_the_days_budget(school, clock):
    with Endpoint("Aliasing is the error that occurs when a signal is sampled too slowly.") as endpoint:
        school.model = endpoint.model()
        tutor = replace(school.tutor, daily_tokens=15)
        first, second, other = (tutor.ask("What is aliasing?", who) for who in (ANA, ANA, BEN))
        clock.now += timedelta(days=1)
        assert tutor.ask("What is aliasing?", ANA).model_calls == 1
    assert (first.model_calls, first.tokens, second.model_calls, other.model_calls) == (1, 15, 0, 1)
    assert "today's allowance" in second.answer
    spans = tutor.trace(first.trace_id, ANA).spans
    assert [(span.name, "aliasing" in span.detail) for span in spans if span.kind == "handoff"] == [
        ("explain", True)
    ]
    [call] = [span for span in spans if span.kind == "model"]
    assert (call.name, call.prompt_tokens, call.completion_tokens) == ("scripted", 10, 5) and call.seconds > 0


def test_a_failed_model_is_said_once(restart):
    home = restart()
    with Endpoint(500) as endpoint:
        home.model = endpoint.model()
        reply = home.tutor.ask("Explain aliasing and make me a study plan for it")
    assert reply.routes == ["explain", "plan"] and reply.citations
    assert reply.answer.count("The language model did not answer") == 1


def test_a_trace_is_kept_for_its_retention(tutor, clock):
    old = tutor.ask("hello").trace_id
    clock.now += timedelta(days=29)
    assert tutor.trace(old).spans
    clock.now += timedelta(days=2)
    tutor.ask("hello")
    with pytest.raises(NotFoundError, match="last 30 days"):
        tutor.trace(old)
    with tutor.store.engine.connect() as connection:
        assert len(connection.execute(trace_tables.traces.select()).all()) == 1
