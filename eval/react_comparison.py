"""The supervisor beside one ReAct agent, on the same messages and the same real model."""

from functools import partial
from pathlib import Path

from pydantic import BaseModel

from agents_lib.stores.tracing.tracer import Span, Tracer
from eval.homes import open_home
from eval.react_agent import build_react_agent
from eval.replay import Recording
from tutor_app.home import Home
from tutor_app.sample import SAMPLE_COURSE

COMMAND = "python -m eval.react_comparison"
MAX_TOKENS = 300
MESSAGES = (
    "What is aliasing?",
    "When is an LTI system stable?",
    "how much is the final worth",
    "Give me a recipe for lasagna",
)


class Cost(BaseModel):
    """Tokens are as the endpoint counted them."""

    system: str
    message: str
    model_calls: int
    tool_calls: int
    prompt_tokens: int
    completion_tokens: int
    answer: str


def compare(course: str | Path = SAMPLE_COURSE) -> tuple[Recording, list[Cost]]:
    """Whole turns are recorded, so the figures stay as measured until the recording is made again."""
    recording, home = Recording("react", COMMAND, course=course), open_home(course)
    home.model = recording.model(MAX_TOKENS)
    costs = [
        recording.frozen(f"{system.__name__}: {message}", Cost, partial(system, home, message))
        for message in MESSAGES
        for system in (supervisor, react)
    ]
    return recording, costs


def supervisor(home: Home, message: str) -> Cost:
    reply = home.tutor.ask(message)
    return _cost("supervisor", message, reply.answer, home.tutor.trace(reply.trace_id).spans)


def react(home: Home, message: str) -> Cost:
    assert home.model
    tracer = Tracer("react")
    agent = build_react_agent(home.library.course(None), home.model)
    state = agent.invoke({"messages": message}, {"callbacks": [tracer]})
    return _cost("ReAct", message, state["messages"][-1].text, tracer.spans)


def _cost(system: str, message: str, answer: str, spans: list[Span]) -> Cost:
    return Cost(
        system=system,
        message=message,
        model_calls=sum(span.kind == "model" for span in spans),
        tool_calls=sum(span.kind == "tool" for span in spans),
        prompt_tokens=sum(span.prompt_tokens for span in spans),
        completion_tokens=sum(span.completion_tokens for span in spans),
        answer=answer,
    )


if __name__ == "__main__":
    print(*compare()[1], sep="\n")
