import pytest
from pydantic import BaseModel

from eval.replay import NotRecordedError, Recording
from eval.reply_cache import cached_model
from tests.endpoint import Endpoint
from tutor_app.settings import Settings


class Choice(BaseModel):
    route: str


def look_up(term: str) -> str:
    """Look a term up."""


@pytest.fixture
def open_recording(tmp_path, monkeypatch):
    def open_(endpoint=None, record=False, model="small", **options):
        monkeypatch.setenv("TUTOR_MODEL", model if endpoint else "")
        monkeypatch.setenv("TUTOR_MODEL_URL", endpoint.url if endpoint else "")
        monkeypatch.setenv("TUTOR_RECORD", "1" if record else "")
        return Recording("trial", "python trial.py", folder=tmp_path, **options)

    return open_


def use(recording, passages):
    chat = recording.chat()
    return (
        recording.frozen("passages", list[str], lambda: passages),
        "".join(piece.text for piece in chat.stream("Say something")),
        chat.with_structured_output(Choice).invoke("Choose"),
        chat.bind_tools([look_up]).invoke("Use a tool").tool_calls[0]["args"],
        [(call.prompt_tokens, call.completion_tokens, call.seconds) for call in recording.calls],
    )


def test_replies_their_costs_and_frozen_passages_replay_without_the_model(open_recording):
    call = {"id": "1", "type": "function", "function": {"name": "look_up", "arguments": '{"term": "pole"}'}}
    with Endpoint("Something.", '{"route": "plan"}', {"tool_calls": [call]}) as endpoint:
        recorded = use(open_recording(endpoint, record=True), ["as first retrieved"])
    replay = open_recording()

    assert recorded[:4] == (["as first retrieved"], "Something.", Choice(route="plan"), {"term": "pole"})
    assert endpoint.requests[1]["response_format"]["json_schema"]["name"] == "Choice"
    assert use(replay, ["as retrieved on another CPU"]) == recorded
    assert "recorded from small" in str(replay)


def test_a_changed_prompt_or_limit_fails_with_the_command_and_is_no_outage(open_recording):
    inputs = {"passages": "A passage.", "question": "Why?", "likeliest": "", "length": 2}
    with Endpoint("Because.") as endpoint:
        open_recording(endpoint, record=True).model(50).write("explain", **inputs)
    replay = open_recording()

    assert replay.model(50).write("explain", **inputs) == "Because."
    for limit, question in ((50, "How?"), (60, "Why?")):
        with pytest.raises(NotRecordedError, match=r"TUTOR_RECORD=1 TUTOR_MODEL=small .* python trial\.py"):
            replay.model(limit).write("explain", **inputs | {"question": question})


def test_a_live_run_neither_reads_nor_writes_the_recording(open_recording, monkeypatch, tmp_path):
    with Endpoint("Old.", "New.") as endpoint:
        open_recording(endpoint, record=True).chat().invoke("Hello")
        monkeypatch.setenv("TUTOR_MODEL_CACHE", str(tmp_path / "empty"))
        live = open_recording(endpoint)
        assert live.chat().invoke("Hello").text == "New."
        live.drop_unused()
    assert str(live) == "Running live against small."
    assert open_recording().chat().invoke("Hello").text == "Old."


def test_recording_again_asks_only_for_what_is_missing_and_never_mixes_models(open_recording):
    with Endpoint("Reply.") as endpoint:
        open_recording(endpoint, record=True).chat().batch(["kept", "stale"])
        again = open_recording(endpoint, record=True)
        again.chat().batch(["kept", "new"])
        again.drop_unused()
        assert len(endpoint.requests) == 3
        assert "stale" not in again.path.read_text()
        open_recording(endpoint, record=True, model="large").chat().invoke("kept")
        assert len(endpoint.requests) == 4
    assert '"new"' not in again.path.read_text()


def test_another_course_runs_live_but_is_never_recorded_or_given_the_samples_replies(
    open_recording, tmp_path
):
    with Endpoint("Reply.") as endpoint:
        assert open_recording(endpoint, course=tmp_path).chat().invoke("Hello").text == "Reply."
        for options in ({"endpoint": endpoint, "record": True}, {}):
            with pytest.raises(NotRecordedError, match="Only the sample course"):
                open_recording(course=tmp_path, **options)


def test_a_cached_model_is_asked_again_only_for_another_prompt_limit_or_model():
    def say(text, **changes):
        settings = Settings(**{"model": "small", "model_url": endpoint.url} | changes)
        return cached_model(settings).chat.invoke(text).text

    with Endpoint("1", "2", "3", "4") as endpoint:
        said = [say("a"), say("a"), say("b"), say("a", model_max_tokens=9), say("a", model="large"), say("b")]
    assert said == ["1", "1", "2", "3", "4", "2"]
