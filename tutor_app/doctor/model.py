"""The chat model is tried at each of the three things that the tutor asks of one."""

from collections.abc import Callable, Iterator
from time import perf_counter

from langchain_core.messages import BaseMessage, HumanMessage, ToolMessage
from pydantic import BaseModel

from agents_lib.model import Model, ModelError
from agents_lib.thinking import after_thinking
from tutor_app.doctor.findings import Finding
from tutor_app.home import Home
from tutor_app.settings import NO_KEY, Settings, key_for

SAID_CHARACTERS = 400
# By the client's class of error, the most particular first.
REMEDIES = {
    "AuthenticationError": "Correct TUTOR_MODEL_KEY.",
    "PermissionDeniedError": "Correct TUTOR_MODEL_KEY or TUTOR_MODEL.",
    "NotFoundError": "Correct TUTOR_MODEL, or end TUTOR_MODEL_URL with /v1.",
    "RateLimitError": "The account is over its rate or out of credit. See the provider.",
    "InternalServerError": "See the server's log.",
    "APIStatusError": "Correct TUTOR_MODEL or TUTOR_MODEL_OPTIONS.",
    "APITimeoutError": "Raise TUTOR_MODEL_TIMEOUT.",
    "APIConnectionError": "Start it, or correct TUTOR_MODEL_URL.",
    "DeadlineError": "Raise TUTOR_MODEL_TIMEOUT.",
    "LengthFinishReasonError": "Raise TUTOR_MODEL_MAX_TOKENS.",
}


class Sum(BaseModel):
    total: int


def room_of(teacher: str) -> str:
    """The room in which a teacher works."""
    return "B12"


def examine_model(home: Home) -> Iterator[Finding]:
    """Only the stream is needed: without the other two the tutor does less, and still answers."""
    if not home.model:
        yield "ok", "None, so answers quote the course. Set TUTOR_MODEL for written ones."
        return
    name, began = home.settings.model, perf_counter()
    if fault := _fault(_stream, home.model, home.settings):
        yield "failed", f"{name} gave no answer. {fault}"
        return
    yield "ok", f"{name} streams a reply ({perf_counter() - began:.1f} s), so it can write explanations."
    for trial, ability, uses in (
        (
            _structured_reply,
            "follow a JSON schema",
            "reading unclear messages, and judging and writing problems",
        ),
        (_tool_call, "call tools", "searching again, records questions of several steps, and `tutor desk`"),
    ):
        if fault := _fault(trial, home.model, home.settings):
            yield "warning", f"It did not {ability}, which is needed for {uses}. {fault}"
        else:
            yield "ok", f"It can {ability}, for {uses}."


def _stream(model: Model) -> None:
    if not after_thinking(
        model.stream(model.messages("doctor", request="Reply with the one word OK."), str).text
    ):
        raise ModelError(
            "the reply was empty, as when thinking uses up every token. "
            "Raise TUTOR_MODEL_MAX_TOKENS, or set TUTOR_MODEL_THINKING=off"
        )


def _structured_reply(model: Model) -> None:
    model.decide("doctor", Sum, request='Give 2 + 3 as JSON, under "total".')


def _tool_call(model: Model) -> None:
    """There and back, since some servers make a call and then refuse its result."""
    dialogue: list[BaseMessage] = [HumanMessage("Use the tool to find Dr Lee's room.")]
    reply = model.call(dialogue, [room_of])
    if not reply.tool_calls:
        raise ModelError(
            f"it wrote {after_thinking(reply.text)[:80]!r} instead. "
            "Choose a model that calls tools, and turn on the server's parser for them"
        )
    results = [ToolMessage(room_of("Lee"), tool_call_id=call["id"]) for call in reply.tool_calls]
    model.call([*dialogue, reply, *results], [room_of])


def _fault(trial: Callable[[Model], None], model: Model, settings: Settings) -> str | None:
    """What went wrong, in the server's own words if it had any, and the remedy."""
    try:
        trial(model)
    except ModelError as error:
        cause = error.__cause__ or error
        remedies = (REMEDIES.get(kind.__name__) for kind in type(cause).__mro__)
        remedy = next(filter(None, remedies), "")
        key = key_for(settings.model_key, settings.model_url).get_secret_value()
        said = str(cause) if key == NO_KEY else str(cause).replace(key, "[the key]")
        return f"Cause: {said[:SAID_CHARACTERS].rstrip('.')}. {remedy}"
    return None
