"""Callbacks that keep "booked" and "sent" for the tools: a model neither words a receipt nor makes one up."""

import re
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.genai import types

from tutor_app.desk.events import lines

CONFIRMATIONS = {"calendar": "confirm_calendar_change", "mail": "confirm_email"}
NOTHING_DONE = (
    "Nothing was changed or sent just now. Tell me what you would like, and I will ask you to confirm it."
)

_DEED = re.compile(
    r"(?<!\bbe )(?<!\blike )(?<!\blike it )(?<!\bnot )"
    r"\b(booked|reserved|(re)?scheduled|cancell?ed|moved|sent|e-?mailed|confirmed)\b(?! by someone)",
    re.IGNORECASE,
)


def claims_a_deed(text: str) -> bool:
    """It errs towards yes, since what replaces a claim is true in any case."""
    return bool(_DEED.search(text))


def read_out_receipt(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """After a confirmation, the reply is the server's own account of it, and the model is not called."""
    parts = (llm_request.contents[-1].parts or []) if llm_request.contents else []
    results = [part.function_response for part in parts if part.function_response]
    told = [_account(each.response or {}) for each in results if each.name in CONFIRMATIONS.values()]
    return _saying("\n\n".join(told)) if told else None


def strike_false_claim(callback_context: CallbackContext, llm_response: LlmResponse) -> LlmResponse | None:
    """A true claim never comes from the model, unless it has just read the list of bookings."""
    parts = (llm_response.content.parts or []) if llm_response.content else []
    claims = [part for part in parts if part.text and not part.thought and claims_a_deed(part.text)]
    if not claims or _has_listed_bookings(callback_context):
        return None
    calls = [part for part in parts if part.function_call]
    content = types.Content(role="model", parts=calls or [types.Part(text=NOTHING_DONE)])
    return llm_response.model_copy(update={"content": content})


def _has_listed_bookings(context: CallbackContext) -> bool:
    results = [
        result.name
        for event in context.session.events
        if event.invocation_id == context.invocation_id
        for result in event.get_function_responses()
    ]
    return results[-1:] == ["list_bookings"]


def _account(result: dict[str, Any]) -> str:
    if receipt := result.get("structuredContent"):
        text = receipt["text"]
    elif result.get("isError"):
        text = "That did not go through. " + result["content"][0]["text"].partition(": ")[2]
    elif "rejected" in result.get("error", ""):
        text = "All right, I have not done it."
    else:
        text = (
            "The server did not answer, so I cannot tell whether that was done. Check before you ask again."
        )
    return lines(text)


def _saying(text: str) -> LlmResponse:
    return LlmResponse(content=types.Content(role="model", parts=[types.Part(text=text)]))
