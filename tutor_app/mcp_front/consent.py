"""Puts a proposal to the user in the client's own dialog, which the client's model cannot answer."""

from mcp.server.mcpserver import Context
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from tutor_app.mcp_front.proposals import Pending

NO_FIELDS = {"type": "object", "properties": {}}  # Accepting the form is the yes.


async def user_agrees(context: Context, pending: Pending) -> bool | InputRequiredResult:
    """A client that has no dialog to offer gives its user's yes by making the call."""
    if pending.done or not _shows_forms(context):
        return True
    question = f"{pending.summary}\n\nGo ahead?"
    if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        answer = await context.session.elicit_form(question, NO_FIELDS, context.request_context.request_id)
        return answer.action == "accept"
    # The client asks, then calls again. The answer comes under the proposal's id, so no worker keeps state.
    if isinstance(given := (context.input_responses or {}).get(pending.id), ElicitResult):
        return given.action == "accept"
    form = ElicitRequest(params=ElicitRequestFormParams(message=question, requested_schema=NO_FIELDS))
    return InputRequiredResult(input_requests={pending.id: form})


def _shows_forms(context: Context) -> bool:
    declared = context.client_capabilities.elicitation if context.client_capabilities else None
    return declared is not None and (declared.form is not None or declared.url is None)
