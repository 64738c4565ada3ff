"""The written answer, through the whole tutor, against a scripted endpoint."""

import json
import shutil
import socket
from itertools import pairwise
from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import HumanMessage

from agents_lib.explainer.prose import tidied, whole_sentences
from agents_lib.explainer.quoting import Explanation
from agents_lib.explainer.writing import OWN_WORDS_NOTE, evidence_for, write_answer
from agents_lib.model import ModelError
from agents_lib.stores.threads.replies import Finished, Piece
from agents_lib.thinking import without_thinking
from agents_lib.understanding import reader
from core_lib.identity import GUEST
from rag_lib.answers.answering import answer
from rag_lib.text.words import letters
from tests.endpoint import Endpoint, Handler

QUESTION = "What is aliasing?"
DEFINITION = "Aliasing is the error that occurs when a signal is sampled too slowly"
FAITHFUL = "Aliasing is an error that happens if you sample a signal too slowly."
SECOND = "The copies of the spectrum overlap, so the original signal cannot be recovered."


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

    def ask_(*replies, question=QUESTION, model=None, **settings):
        endpoint.replies, endpoint.requests = list(replies), []
        shared_home.model = model or endpoint.model(**settings)
        vars(shared_home).pop("tutor", None)
        events = list(shared_home.tutor.stream(question, GUEST))
        pieces = [event for event in events if isinstance(event, Piece)]
        streamed = (
            "".join(piece.text for piece in pieces if piece.kind == kind) for kind in ("text", "thinking")
        )
        return next(event.reply for event in events if isinstance(event, Finished)), *streamed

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


def test_a_paraphrase_is_streamed_with_the_page_it_came_from(ask, shared_home):
    reply, text, _ = ask(f"{FAITHFUL} {SECOND}")

    assert reply.answer.startswith(f"{FAITHFUL} {SECOND} — Lecture 08 - Sampling.pdf, p. 2")
    assert (text, reply.model_calls) == (reply.answer, 1)
    assert reply.citations[0].quote.startswith(DEFINITION)
    assert_cited_truly(reply, shared_home)


@pytest.mark.parametrize(
    "written",
    [
        json.dumps({"answer": FAITHFUL, "citations": "[{'path': 'Lecture 99.pdf', 'page': 99}]"}),
        f"```json\n{json.dumps({'citations': '[99]', 'text': FAITHFUL})}\n```",
        f"{FAITHFUL}\nCitations: ['Lecture 99.pdf', 'p. 99']\n",
        f"{FAITHFUL[:-1]} (Lecture 8, page 99 of 10).",
        f"{FAITHFUL[:-1]} [99]. More is on page 99. See https://example.org/99 for details.",
        f'According to Lecture 99, "{FAITHFUL}"',
    ],
)
def test_a_models_own_citations_and_quotation_marks_are_replaced_by_true_ones(ask, shared_home, written):
    reply, *_ = ask(written)

    assert reply.answer.startswith(FAITHFUL)
    assert "99" not in reply.answer
    assert '"' not in reply.answer
    assert_cited_truly(reply, shared_home)


@pytest.mark.parametrize(
    "claim",
    ["I have booked an hour with your tutor.", "Saved!", "Your plan was saved.", "I'll email the staff."],
)
def test_no_confirmation_is_shown_for_what_no_tool_did(ask, claim):
    reply, text, _ = ask(f"{FAITHFUL} {claim} {SECOND}")
    assert text.startswith(f"{FAITHFUL} {SECOND}")
    assert claim not in reply.answer


def test_a_changed_fact_gives_way_to_the_courses_sentence(ask):
    reply, text, _ = ask(f"Aliasing is the error that occurs when a signal is sampled too quickly. {SECOND}")
    assert reply.answer.startswith(f"“{DEFINITION}")
    assert "quickly" not in text + reply.answer


def test_unconfirmed_words_are_marked_and_never_open_the_answer(ask):
    reply, *_ = ask(
        f"Yes, it is a kind of nickname. {FAITHFUL} Picture a strobe lamp at a <b>disco</b> party."
    )
    assert "nickname" not in reply.answer
    assert DEFINITION in reply.answer


def test_a_models_own_words_are_set_apart_and_stay_text(ask):
    reply, *_ = ask(f"{FAITHFUL} Picture a strobe lamp at a <b>disco</b> party.")
    assert "*Picture a strobe lamp at a \\<b>disco\\</b> party.*" in reply.answer
    assert OWN_WORDS_NOTE in reply.answer


def test_a_reply_with_nothing_supported_is_never_seen(ask):
    reply, text, _ = ask("It is a kind of nickname. Spies use them.")
    assert (mode(reply), text) == ("quoted", "")
    assert "nickname" not in reply.answer


def assert_fell_back(reply):
    assert (mode(reply), reply.findings[-1].model_failed) == ("quoted", True)
    assert DEFINITION in reply.answer
    assert reply.answer != reply.findings[-1].text  # The supervisor has added that the model failed.


@pytest.mark.parametrize(
    "failure", [401, 429, 500, "", "<think>On and on", f"{FAITHFUL} The copies{Endpoint.BREAK}"]
)
def test_a_failing_endpoint_gives_the_quoted_answer_and_says_so(ask, failure):
    assert_fell_back(ask(failure)[0])


def test_so_does_one_that_is_down_or_silent(ask):
    with Endpoint() as stopped:
        model = stopped.model()
    assert_fell_back(ask(model=model)[0])

    release = Event()
    reply, *_ = ask(lambda _: release.wait(30) and 500, model_timeout=0.1)
    release.set()
    assert_fell_back(reply)


CUT_OFF = f"data: {json.dumps({'choices': [{'index': 0, 'delta': {'content': FAITHFUL}}]})}\n\n"


@pytest.mark.parametrize("body", ["<html>Sign in</html>", "{}", "data: {oops\n\n", "data: [1]\n\n", CUT_OFF])
def test_a_tidy_reply_that_is_no_completion_is_a_failure_too(endpoint, monkeypatch, body):
    send = Handler.send
    monkeypatch.setattr(Handler, "send", lambda handler, *_, **__: send(handler, 200, body, "text/html"))
    endpoint.replies = ["unused"]
    inputs = {"passages": "", "question": "", "length": 1}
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
    assert text.startswith(FAITHFUL)
    assert "They want" not in reply.model_dump_json()
    assert (endpoint.requests[0].get("reasoning_effort") == "none") == (setting == "off")


def test_other_prompts_lose_their_thinking_too(endpoint):
    endpoint.replies = ["<think>Hmm.</think> Hello.", "Hmm.\n</think>\nHello."]
    for _ in range(2):
        assert endpoint.model().write("explain", passages="", question="", length=1) == "Hello."


def test_an_unclear_explanation_costs_two_calls_and_its_prose_2000_prompt_tokens_at_most(
    ask, endpoint, monkeypatch, sample_library
):
    monkeypatch.setattr(reader, "MODEL_BELOW", 2)
    reading = '{"intents": [{"kind": "explain", "question": "What is aliasing?", "subject": {"topic": "aliasing"}}]}'
    reply, *_ = ask(
        lambda request: FAITHFUL if request.get("stream") else reading, question="Explain aliasing"
    )
    assert (mode(reply), len(endpoint.requests)) == ("written", 2)

    longest = evidence_for(
        Explanation("answer", "", answer(sample_library.course(), "aliasing").excerpts * 100)
    )
    write_answer(endpoint.model(), "Почему? " * 1000, longest)
    sent = "".join(message["content"] for message in endpoint.requests[-1]["messages"])
    assert len(sent.encode()) / 3 <= 2000  # Three bytes a token is the low end for prose with formulas.


def test_what_looks_like_a_citation_but_is_the_courses_stays():
    sentence = 'On [1, 2] the sample x[1] is called "the first".'
    assert tidied(sentence, sentence) == sentence


def split_at(text, cuts):
    edges = [0, *sorted(cuts), len(text)]
    return [text[start:end] for start, end in pairwise(edges)]


@given(st.sets(st.integers(0, 150)))
def test_how_the_stream_is_cut_changes_nothing(cuts):
    sentences = ["The gain is 0.5, e.g. at rest.", "It is $$a = 1. B$$ here.", "Is it $x[n]$?"]
    thoughts = []
    pieces = split_at(f" <think>a < b</think>\n{' '.join(sentences)}\nThis was cut sh", cuts)

    assert list(whole_sentences(without_thinking(pieces, thoughts.append))) == sentences
    assert "".join(thoughts) == "a < b"
