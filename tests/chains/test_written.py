"""The written answer, through the whole tutor, against a scripted endpoint."""

import json
import re
import shutil
import socket
import sys
from base64 import b64decode
from threading import Event

import pytest
from langchain_core.language_models import FakeListChatModel, GenericFakeChatModel
from langchain_core.messages import HumanMessage

from agents_lib.explainer import build_explainer
from agents_lib.explainer.lexicon import statements
from agents_lib.explainer.writing import CORRECTION, LABEL, PASSAGES
from agents_lib.model import Model, ModelError
from agents_lib.state import Task
from agents_lib.stores.threads.replies import Finished, Piece
from agents_lib.understanding.intents import Explain
from core_lib.identity import GUEST
from eval import explanations
from eval.questions import Question
from eval.reply_cache import cached_model
from rag_lib.probe import probe_topic
from rag_lib.text.words import letters
from tests.endpoint import Endpoint, Handler
from tests.serving import wait_until
from tutor_app.cli.conversation import show_turn
from tutor_app.settings import Settings

QUESTION = "What is aliasing?"
DEFINITION = "Aliasing is the error that occurs when a signal is sampled too slowly"
FAITHFUL = "Aliasing is an error that happens if you sample a signal too slowly."
OWN = "Picture a wagon wheel that seems to turn **backwards** in a film."


@pytest.fixture(scope="module")
def shared_home(sample_home_path, tmp_path_factory, open_home):
    return open_home(shutil.copytree(sample_home_path, tmp_path_factory.mktemp("written") / "home"))


@pytest.fixture(scope="module")
def endpoint():
    with Endpoint() as server:
        yield server


@pytest.fixture
def ask(shared_home, endpoint):
    """Returns the reply, and the text and the thinking that were streamed."""

    def ask_(*replies, question=QUESTION, model=None, thread=None, **settings):
        endpoint.replies, endpoint.requests = list(replies), []
        shared_home.model = model or endpoint.model(**settings)
        vars(shared_home).pop("tutor", None)
        events = list(shared_home.tutor.stream(question, GUEST, thread_id=thread))
        text = thinking = ""
        for piece in (event for event in events if isinstance(event, Piece)):
            if piece.kind == "thinking":
                thinking += piece.text
            else:
                text = text * (piece.kind == "text") + piece.text
        return events[-1].reply, text, thinking

    return ask_


def mode(reply):
    return reply.findings[-1].detail["mode"]


def assert_cited_truly(reply, home):
    assert reply.citations
    for citation in reply.citations:
        page = [
            block.text
            for block in home.library.course(None).blocks(citation.path)
            if block.page == citation.page
        ]
        assert letters(citation.quote) in letters(" ".join(page))


def searching(*topics):
    calls = [{"name": "probe_topic", "arguments": json.dumps({"topic": topic})} for topic in topics]
    return {"tool_calls": [{"id": f"c{n}", "type": "function", "function": f} for n, f in enumerate(calls)]}


def sent(request):
    return json.dumps(request["messages"], ensure_ascii=False)


def test_an_explanation_is_one_call_shown_as_the_models_over_the_quoted_passages(ask, shared_home):
    reply, text, _ = ask(f"{FAITHFUL} {OWN}")
    quoted = shared_home.tutor.ask(QUESTION, quoted=True)

    assert reply.answer.startswith(f"{LABEL}\n\n{FAITHFUL} [1] {OWN}\n\n{PASSAGES}\n\n**[1]** Lecture 08")
    assert reply.answer.startswith(text.strip())
    assert (reply.model_calls, reply.citations, reply.found) == (1, quoted.citations, "answer")
    assert_cited_truly(reply, shared_home)


def test_words_reach_the_student_before_their_sentence_has_ended(shared_home):
    seen = Event()

    class Pausing(GenericFakeChatModel):
        def _stream(self, *arguments, **options):
            for chunk in super()._stream(*arguments, **options):
                assert chunk.text != "signal" or seen.wait(10)
                yield chunk

    model = Model(Pausing(messages=iter([FAITHFUL])), searches=0)
    task, shown = Task(intent=Explain(question=QUESTION)), ""
    for piece in build_explainer(shared_home.library, model).stream(task, stream_mode="custom"):
        shown += piece["text"]
        if "an error" in shown:
            seen.set()
    assert f"{FAITHFUL} [1]" in shown


def test_a_contradiction_is_taken_back_as_soon_as_it_has_ended(ask):
    reply, text, _ = ask(f"{DEFINITION.replace('slowly', 'quickly')} for it. {OWN}")
    assert f"{CORRECTION} “{DEFINITION}" in reply.answer
    assert OWN in text
    assert "quickly" not in text + reply.answer


def test_the_budget_holds_whole_passages_and_the_reply_keeps_the_quoted_ones(ask, endpoint):
    question = "How do poles decide whether a system is stable?"
    replies = {tokens: ask(OWN, question=question, model_passage_tokens=tokens)[0] for tokens in (200, 1500)}
    few, many = (each.findings[0].detail["passages"] for each in replies.values())

    assert 0 < len("".join(few)) / 4 <= 200 < len("".join(many)) / 4 <= 1500
    assert all(each in endpoint.requests[0]["messages"][-1]["content"] for each in many)
    assert replies[200].citations == replies[1500].citations


def test_the_model_sees_the_conversation_without_what_was_added_to_its_words(ask, endpoint):
    thread = ask(FAITHFUL)[0].thread_id
    for _ in range(2):
        reply, *_ = ask(OWN, question="Can you say that more simply?", thread=thread)
        assert mode(reply) == "written"

    _, asked, answered, *_, last = endpoint.requests[-1]["messages"]
    assert (asked["content"], answered["content"]) == (QUESTION, FAITHFUL)
    assert "sampl" in last["content"] and "Can you say that more simply?" in last["content"]


def test_a_search_brings_passages_that_can_be_marked(ask, endpoint, shared_home):
    [found] = probe_topic(shared_home.library.course(), "group delay", k=1).excerpts
    fact = max(statements(found.markdown), key=len)
    reply, text, _ = ask({"content": "Let me look that up now."} | searching("group delay"), fact)

    assert (reply.model_calls, endpoint.requests[1]["messages"][-1]["role"]) == (2, "tool")
    assert reply.citations[-1].path == found.document.path != reply.citations[0].path
    assert "look that up" not in text + reply.answer
    calls = [
        span.detail for span in shared_home.tutor.trace(reply.trace_id).spans if span.name == "probe_topic"
    ]
    assert "group delay" in calls[-1]


@pytest.mark.parametrize("rounds", [0, 2])
def test_searching_is_bounded_and_reaches_no_sheet_or_solution(ask, endpoint, shared_home, rounds):
    topics = ["homework 2 convolution", "", "x" * 3000, "solution to the midterm", "poles", "zeros"]
    reply, *_ = ask(lambda request: searching(*topics) if "tools" in request else OWN, model_searches=rounds)

    assert (mode(reply), reply.model_calls) == ("written", rounds + 1)
    assert sent(endpoint.requests[-1]).count("tool_call_id") == rounds * len(topics)
    read = (shared_home.library.course().document(each["path"]) for each in reply.findings[0].detail["read"])
    assert {each.metadata.category for each in read} <= {"lecture", "other"}


def test_a_server_that_takes_no_tools_still_explains(ask):
    assert mode(ask(lambda request: 400 if "tools" in request else FAITHFUL)[0]) == "written"


@pytest.mark.parametrize("sees", [False, True])
def test_only_a_model_that_sees_images_is_sent_formulas_as_printed(ask, endpoint, sees):
    ask(OWN, question="What is the formula for the convolution integral?", model_images=sees)
    pictures = re.findall(r"data:image/png;base64,([^\"]+)", sent(endpoint.requests[-1]))
    assert bool(pictures) == sees
    assert all(b64decode(each).startswith(b"\x89PNG") for each in pictures)


def assert_fell_back(reply):
    assert (mode(reply), reply.findings[-1].model_failed) == ("quoted", True)
    assert DEFINITION in reply.answer
    assert reply.answer != reply.findings[-1].text  # The supervisor has added that the model failed.


@pytest.mark.parametrize(
    "failure",
    [
        401,
        429,
        500,
        "",
        "<think>On and on",
        '{"answer": "So."}',
        searching("poles"),
        f"{FAITHFUL} The{Endpoint.BREAK}",
    ],
)
def test_a_failing_endpoint_gives_the_quoted_answer_and_says_so(ask, failure):
    reply, text, _ = ask(failure)
    assert_fell_back(reply)
    assert not text


def test_so_does_one_that_is_down_or_silent(ask):
    with Endpoint() as stopped:
        model = stopped.model()
    assert_fell_back(ask(model=model)[0])

    release = Event()
    reply, *_ = ask(lambda _: release.wait(30) and 500, model_timeout=0.1)
    release.set()
    assert_fell_back(reply)


def test_one_that_trickles_meets_the_deadline_too(ask):
    slow = FakeListChatModel(responses=[FAITHFUL * 100], sleep=0.01)
    assert_fell_back(ask(model=Model(slow, deadline=0.5, searches=0))[0])


CUT_OFF = f"data: {json.dumps({'choices': [{'index': 0, 'delta': {'content': FAITHFUL}}]})}\n\n"


@pytest.mark.parametrize("body", ["<html>Sign in</html>", "{}", "data: {oops\n\n", "data: [1]\n\n", CUT_OFF])
def test_a_tidy_reply_that_is_no_completion_is_a_failure_too(endpoint, monkeypatch, body):
    send = Handler.send
    monkeypatch.setattr(Handler, "send", lambda handler, *_, **__: send(handler, 200, body, "text/html"))
    endpoint.replies = ["unused"]
    inputs = {"passages": "", "likeliest": "", "question": "", "length": 1}
    with pytest.raises(ModelError):
        endpoint.model().stream([HumanMessage("Hello")], print)
    with pytest.raises(ModelError):
        endpoint.model().write("explain", **inputs)


def test_one_rate_limit_is_waited_out(ask):
    assert mode(ask(429, FAITHFUL)[0]) == "written"


def test_nothing_but_the_configured_endpoint_receives_a_request(ask, endpoint, monkeypatch):
    reached = []

    def look_up(host, port, *arguments, real=socket.getaddrinfo, **options):
        reached.append((host, port))
        assert host == "127.0.0.1"
        return real(host, port, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
    with Endpoint() as other:
        monkeypatch.setenv("OPENAI_API_BASE", other.url)
        assert mode(ask(FAITHFUL)[0]) == "written"

    assert set(reached) == {("127.0.0.1", endpoint.server_port)}
    assert "meant-for-openai" not in endpoint.keys[-1]


@pytest.mark.parametrize(
    "written",
    [
        f"<think>They want a definition.</think>\n\n{FAITHFUL}",
        {"reasoning_content": "They want a definition.", "content": FAITHFUL},
        {"reasoning": "They want a definition.", "content": FAITHFUL},
    ],
)
@pytest.mark.parametrize("setting", ["show", "hide", "off"])
def test_thinking_is_kept_apart_and_can_be_switched_off(ask, endpoint, written, setting):
    reply, text, thinking = ask(written, model_thinking=setting)

    assert thinking == "They want a definition." * (setting == "show")
    assert FAITHFUL in text
    assert "They want" not in reply.model_dump_json()
    assert (endpoint.requests[0].get("reasoning_effort") == "none") == (setting == "off")


def test_other_prompts_lose_their_thinking_too(endpoint):
    endpoint.replies = ["<think>Hmm.</think> Hello.", "Hmm.\n</think>\nHello."]
    for _ in range(2):
        assert endpoint.model().write("explain", passages="", likeliest="", question="", length=1) == "Hello."


def test_a_terminal_shows_the_words_before_the_reply_is_finished(ask, capsys, monkeypatch):
    reply, *_ = ask(FAITHFUL)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")

    def events():
        yield Piece(kind="text", text="First words")
        wait_until(lambda: "First words" in capsys.readouterr().out)
        yield Finished(reply=reply)

    assert show_turn(events()) == reply
    assert "Lecture 08" in capsys.readouterr().out


def test_the_measurement_hides_who_wrote_what_and_scores_the_labels(shared_home, endpoint, tmp_path, capsys):
    endpoint.replies = [f"{FAITHFUL} {OWN}", "Aliasing is a nickname."]
    shared_home.model = cached_model(Settings(model="scripted", model_url=endpoint.url))
    vars(shared_home).pop("tutor", None)
    rows = [
        explanations.ask(shared_home, Question(id="1", question=QUESTION, gold=(), keys=[["too slowly"]]))
    ]
    explanations.report(rows, tmp_path)

    [mark], [sheet] = (json.loads((tmp_path / f"{name}.json").read_bytes()) for name in ("marks", "openings"))
    assert mark["sentence"] == FAITHFUL and DEFINITION in mark["passage"]
    assert "stuff" not in json.dumps(sheet)
    labels = {key: "false" if "nickname" in text else "true" for key, text in sheet["openings"].items()}
    (tmp_path / "labels.json").write_text(json.dumps(labels | {mark["key"]: "supported"}))
    explanations.report(rows, tmp_path)
    printed = capsys.readouterr().out
    assert all(line in printed for line in ("supported: 1 of 1", "tutor: 0 of 1", "stuff: 1 of 1"))
