"""A specialist that another server runs, as an A2A agent."""

from functools import partial

import httpx2
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_stream_response_text, new_text_message
from a2a.types import Role, SendMessageRequest
from langchain_core.callbacks import dispatch_custom_event
from langchain_core.runnables import RunnableLambda
from pydantic import BaseModel, Field

from agents_lib.state import Report, Route, Task
from agents_lib.stores.tracing.tracer import REMOTE_SPANS, Span
from agents_lib.supervisor.graph import Specialist
from core_lib.errors import UserError
from tutor_app.access.credentials import Credentials
from tutor_app.remote.agent_cards import JSON, specialist_card
from tutor_app.remote.calls import Remote


class Outcome(BaseModel):
    report: Report = Report()
    refusal: str | None = None
    spans: list[Span] = Field(default=[], description="Model and tool calls, for the trace and the budget.")


def remote_specialist(url: str, route: Route, credentials: Credentials, local: Specialist) -> Specialist:
    """Consults the server at `url`. A guest has no credential to show it, and gets the `local` one."""
    remote = Remote(f"The {route.replace('_', ' ')} service", credentials, "delegation")
    card = specialist_card(
        url.rstrip("/"), route
    )  # Not fetched, so that nothing can redirect the credential.

    async def send(task: Task, http: httpx2.AsyncClient) -> Outcome:
        client = await create_client(card, ClientConfig(streaming=False, httpx_client=http))
        message = new_text_message(task.model_dump_json(exclude={"caller"}), JSON, role=Role.ROLE_USER)
        (response,) = [each async for each in client.send_message(SendMessageRequest(message=message))]
        return Outcome.model_validate_json(get_stream_response_text(response))

    def consult(task: Task) -> Report:
        if task.caller.role not in ("student", "staff"):
            return local.invoke(task)
        outcome = remote.call(task.caller, partial(send, task), repeatable=False)
        dispatch_custom_event(REMOTE_SPANS, outcome.spans)
        if outcome.refusal:
            raise UserError(outcome.refusal)
        return outcome.report

    return RunnableLambda(consult)
