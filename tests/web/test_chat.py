"""The chat stream, its limits, and what one student's slowness may cost another."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.endpoint import Endpoint
from tests.serving import chat, chat_events, serving, wait_until
from tutor_app.access.capacity import Lane, ModelSeats
from tutor_app.access.gate import MODEL_BUSY
from tutor_app.access.rates import Rate

QUESTION = "What is aliasing?"
WRITTEN = (
    "Aliasing is the error that occurs when a signal is sampled too slowly. "
    "The copies of the spectrum overlap, and the original signal can no longer be recovered."
)


@pytest.fixture(scope="module")
def endpoint():
    with Endpoint(WRITTEN) as scripted:
        yield scripted


@pytest.fixture(scope="module")
def served(new_home, endpoint):
    with serving(new_home(model="scripted", model_url=endpoint.url, daily_tokens=40)) as server:
        yield server


@pytest.fixture
def stalled(endpoint):
    """The model does not answer until this is set."""
    release = Event()
    endpoint.replies, endpoint.requests[:] = [lambda _: release.wait() and WRITTEN], []
    yield release
    release.set()


def test_a_turn_streams_its_steps_and_citations_and_is_kept(served):
    student = served.client("s1")
    events = chat_events(student, QUESTION, thread_id="week 8/a?", quoted=True)
    reply = events[-1][1]
    assert list(dict.fromkeys(name for name, _ in events)) == ["started", "node", "citation", "reply"]
    assert [data for name, data in events if name == "citation"] == reply["citations"]
    assert student.get("/api/threads/week 8/a%3F").json()["exchanges"][0]["reply"] == reply
    assert "understand" in student.get(f"/api/traces/{reply['trace_id']}").text

    cited = {field: reply["citations"][0][field] for field in ("path", "page", "quote")}
    marked, plain, near = (
        student.get("/api/page", params=cited | change).content
        for change in ({}, {"quote": ""}, {"reach": 20})
    )
    assert marked.startswith(b"\x89PNG") and marked != plain and len(near) < len(marked) / 2
    paragraphs = student.get("/api/excerpt", params=cited).json()["paragraphs"]
    assert [cited["quote"] in each["text"] for each in paragraphs] == [each["quoted"] for each in paragraphs]


@pytest.mark.parametrize("thinking", [True, False])
def test_a_written_answer_comes_in_pieces_apart_from_the_thinking(served, endpoint, thinking):
    endpoint.replies = [f"<think>Let me ponder this.</think>{WRITTEN}"]
    events = chat_events(served.client("s2"), QUESTION, thinking=thinking)
    pieces = {kind: [data["text"] for name, data in events if name == kind] for kind in ("text", "thinking")}
    assert len(pieces["text"]) >= 2 and "".join(pieces["text"]).strip() in events[-1][1]["answer"]
    assert "".join(pieces["thinking"]) == "Let me ponder this." * thinking
    assert "ponder" not in events[-1][1]["answer"]


def test_past_the_daily_budget_answers_are_quoted(served, endpoint):
    endpoint.replies, student = [WRITTEN], served.client("s3")
    replies = [chat(student, QUESTION) for _ in range(4)]
    assert [reply["model_calls"] for reply in replies] == [1, 1, 1, 0]
    assert "allowance" in replies[-1]["answer"] and replies[-1]["citations"]


def test_a_slow_model_holds_up_nobody_else(served, endpoint, stalled, monkeypatch):
    monkeypatch.setattr(served.gate, "seats", ModelSeats(1))
    with ThreadPoolExecutor() as background:
        waiting = background.submit(chat, served.client("s4"), QUESTION)
        try:
            wait_until(lambda: endpoint.requests)
            other = chat(served.client("s5"), QUESTION)
        finally:
            stalled.set()
    assert other["answer"].startswith(MODEL_BUSY) and other["citations"] and not other["model_calls"]
    assert waiting.result()["model_calls"] == 1


def test_a_turn_outlives_its_client_and_the_thread_goes_on(served, endpoint, stalled):
    student = served.client("s6")
    with student.stream("POST", "/api/chat", json={"message": QUESTION, "thread_id": "cut"}):
        wait_until(lambda: endpoint.requests)
    stalled.set()
    assert chat(student, "hello", thread_id="cut", quoted=True)["routes"] == ["smalltalk"]
    assert len(student.get("/api/threads/cut").json()["exchanges"]) == 2


def test_load_is_shed_with_a_clear_reply_and_nothing_is_done(served, monkeypatch):
    monkeypatch.setattr(served.gate, "lane", Lane(threads=1, waiting=0))
    student, release = served.client("s7"), Event()
    served.gate.lane.submit(release.wait)
    try:
        refused = student.post("/api/chat", json={"message": QUESTION, "quoted": True})
        assert student.get("/health").is_success
    finally:
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "10")
    assert "very busy" in refused.json()["detail"] and student.get("/api/threads").json() == []


def test_the_rate_limit_is_each_persons_own(served, monkeypatch):
    monkeypatch.setattr(served.gate, "rate", Rate(1, "searches", minutes=60))
    hasty, other = served.client("s8"), served.client("s9")
    responses = [client.get("/api/search?q=aliasing") for client in (hasty, hasty, other)]
    assert [response.status_code for response in responses] == [200, 429, 200]
    assert int(responses[1].headers["Retry-After"]) > 0


@pytest.mark.parametrize(("length", "status"), [(8001, 400), (2**20, 413)])
def test_a_message_past_the_limit_is_refused(served, length, status):
    assert served.client("s10").post("/api/chat", json={"message": "x" * length}).status_code == status


def test_a_failure_in_mid_stream_is_said_without_its_details(served, monkeypatch):
    def fail(*_):
        raise RuntimeError("a secret")

    monkeypatch.setattr(served.home.tutor.store, "logging", fail)
    name, data = chat_events(served.client("s11"), "hello", quoted=True)[-1]
    assert (name, data["status"]) == ("error", 500) and "secret" not in data["detail"]
