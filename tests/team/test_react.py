from agents_lib.stores.tracing.tracer import Tracer
from eval.react_agent import MAX_PROBES, build_react_agent
from tests.endpoint import Endpoint

PROBE = {"name": "probe_topic", "arguments": '{"topic": "aliasing"}'}
CALL = {"tool_calls": [{"id": "1", "type": "function", "function": PROBE}]}


def run(library, *replies):
    tracer = Tracer("t")
    with Endpoint(*replies) as endpoint:
        agent = build_react_agent(library.course(None), endpoint.model())
        state = agent.invoke({"messages": "What is aliasing?"}, {"callbacks": [tracer]})
    calls = [span.kind for span in tracer.spans if span.kind != "step"]
    return state["messages"][-1].text, calls, endpoint.requests


def test_it_answers_from_what_it_looked_up(sample_library):
    answer, calls, requests = run(sample_library, CALL, "Too few samples.")
    assert (answer, calls) == ("Too few samples.", ["model", "tool", "model"])
    assert "Lecture 08 - Sampling.pdf" in requests[-1]["messages"][-1]["content"]


def test_a_model_that_searches_whenever_it_can_is_stopped(sample_library):
    answer, calls, _ = run(sample_library, lambda request: CALL if "tools" in request else "Enough.")
    assert (answer, calls.count("tool")) == ("Enough.", MAX_PROBES)
