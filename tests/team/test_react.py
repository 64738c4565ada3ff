from agents_lib.stores.tracing.tracer import Tracer
from eval.react_agent import MAX_PROBES, build_react_agent
from tests.endpoint import Endpoint

PROBE, ANSWER = '{"action": "probe_topic", "topic": "aliasing"}', '{"action": "answer", "topic": ""}'


def run(library, *replies):
    tracer = Tracer("t")
    with Endpoint(*replies) as endpoint:
        agent = build_react_agent(library, endpoint.model())
        state = agent.invoke({"message": "What is aliasing?"}, {"callbacks": [tracer]})
    return state["answer"], [span.kind for span in tracer.spans if span.kind != "step"], endpoint.requests


def test_it_answers_from_what_it_looked_up(sample_library):
    answer, calls, requests = run(sample_library, PROBE, ANSWER, "Too few samples.")
    assert (answer, calls) == ("Too few samples.", ["model", "tool", "model", "model"])
    assert "Lecture 08 - Sampling.pdf" in requests[-1]["messages"][-1]["content"]


def test_a_model_that_never_stops_is_stopped(sample_library):
    assert run(sample_library, PROBE)[1].count("tool") == MAX_PROBES
