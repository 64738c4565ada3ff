"""Callbacks that take the steps which a model gets wrong, and code cannot."""

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.genai import types

from tutor_app.desk.honesty import CONFIRMATIONS
from tutor_app.desk.model import call_part

TRANSFER = "transfer_to_agent"
AGENTS = ("desk", "greeting", "farewell", "calendar", "mail", "tutor")


def ask_to_confirm(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """The first proposal just made goes to the user. Its summary must be copied word for word."""
    parts = (llm_request.contents[-1].parts or []) if llm_request.contents else []
    for result in filter(None, (part.function_response for part in parts)):
        proposal = (result.response or {}).get("structuredContent") or {}
        if "proposal_id" in proposal:
            agreed = {name: proposal[name] for name in ("proposal_id", "summary")}
            return _calling(call_part(CONFIRMATIONS[callback_context.agent_name], agreed))
    return None


def pass_it_on(callback_context: CallbackContext, llm_response: LlmResponse) -> LlmResponse | None:
    """A handover goes without words. What the desk would answer itself, or pass to nobody, goes to the tutor."""
    parts = (llm_response.content.parts or []) if llm_response.content else []
    for part in parts:
        if part.function_call and part.function_call.name == TRANSFER:
            wanted = (part.function_call.args or {}).get("agent_name")
            return _calling(
                part if wanted in AGENTS and wanted != callback_context.agent_name else _to_the_tutor()
            )
    return _calling(_to_the_tutor()) if callback_context.agent_name == "desk" else None


def _to_the_tutor() -> types.Part:
    return call_part(TRANSFER, {"agent_name": "tutor"})


def _calling(call: types.Part) -> LlmResponse:
    return LlmResponse(content=types.Content(role="model", parts=[call]))
