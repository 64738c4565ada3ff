"""One model setting works with each kind of server that calls itself OpenAI-compatible."""

import pytest
from langchain_core.messages import HumanMessage, ToolMessage

from agents_lib.model import ModelError
from tests.endpoint import USAGE, Endpoint
from tests.providers import azure, capable, gemini, openai
from tutor_app.doctor.model import Sum, room_of

ASKED = [HumanMessage("Where is Dr Lee?")]


@pytest.mark.parametrize("thinking", ["show", "off"])
@pytest.mark.parametrize("provider", [capable, openai, azure, gemini])
def test_tools_streams_and_schemas_work_and_a_refusal_is_met_once(provider, thinking):
    def use(model):
        for ask in (
            lambda said: model.call(said, [room_of]),
            lambda said: model.stream(said, str, tools=[room_of]),
        ):
            reply = ask(ASKED)
            (call,) = reply.tool_calls
            assert call["args"] == {"teacher": "Lee"}
            assert ask([*ASKED, reply, ToolMessage("B12", tool_call_id=call["id"])]).text == "OK"
        assert model.decide("doctor", Sum, request="2 + 3").total == 5

    with Endpoint(provider) as endpoint:
        use(model := endpoint.model(model_thinking=thinking))
        endpoint.requests.clear()
        use(model)
    assert len(endpoint.requests) == 5
    assert all(request["store"] is False for request in endpoint.requests if "input" in request)


@pytest.mark.parametrize(("provider", "field"), [(capable, "max_tokens"), (openai, "max_completion_tokens")])
def test_the_limit_has_the_name_that_the_server_reads(provider, field):
    """Ollama ignores the newer name in silence: ollama/ollama#7125."""
    with Endpoint(provider) as endpoint:
        endpoint.model(model_max_tokens=77).call(ASKED)
    assert endpoint.requests[-1][field] == 77


def test_usage_in_every_chunk_is_counted_once():
    with Endpoint("One two three four.") as endpoint:
        endpoint.running_usage = USAGE
        assert endpoint.model().stream(ASKED, str).usage_metadata["total_tokens"] == USAGE["total_tokens"]


def test_an_option_that_the_user_set_is_never_dropped():
    with Endpoint(azure) as endpoint, pytest.raises(ModelError):
        endpoint.model(model_options={"reasoning_effort": "high"}).call(ASKED)
    assert all(request["reasoning_effort"] == "high" for request in endpoint.requests)
