"""The root agent and the five that it delegates to."""

from importlib.resources import files
from typing import Any

import httpx
from a2a.client import ClientConfig, ClientFactory
from a2a.types import Part
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH
from google.adk.agents import LlmAgent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.tools.mcp_tool import McpToolset, StreamableHTTPConnectionParams
from google.genai import types

from tutor_app.chat_model import build_model
from tutor_app.desk.courtesy import say_goodbye, say_hello
from tutor_app.desk.honesty import CONFIRMATIONS, read_out_receipt, strike_false_claim
from tutor_app.desk.model import DeskModel
from tutor_app.desk.readiness import token_and_model
from tutor_app.desk.steering import ask_to_confirm, pass_it_on
from tutor_app.settings import Settings

CALENDAR_TOOLS = [
    "list_free_slots",
    "list_bookings",
    "propose_booking",
    "propose_move",
    "propose_cancellation",
]
MAIL_TOOLS = ["get_disciplines", "get_teacher_by_name", "find_student_by_name", "propose_email"]
TUTOR_SECONDS = 300


def build_desk(settings: Settings) -> LlmAgent:
    """The desk of whoever owns `settings.token`. No agent sees the token, or can name another caller."""
    token, model_name = token_and_model(settings)
    model, url = DeskModel(model=model_name, tutors=build_model(settings)), settings.server_url.rstrip("/")
    headers = {"Authorization": f"Bearer {token}"}

    def agent(name: str, description: str, **options: Any) -> LlmAgent:
        return LlmAgent(
            name=name,
            description=description,
            instruction=(files("tutor_app.desk") / "prompts" / f"{name}.md").read_text(encoding="utf-8"),
            model=model,
            before_model_callback=[read_out_receipt, ask_to_confirm],
            after_model_callback=[pass_it_on, strike_false_claim],
            **options,
        )

    def toolsets(free: list[str], confirmation: str) -> list[McpToolset]:
        """ADK holds the confirming call until the user approves it, whatever the model says."""
        server = StreamableHTTPConnectionParams(url=f"{url}/mcp", headers=headers, timeout=30)
        return [
            McpToolset(connection_params=server, tool_filter=free),
            McpToolset(connection_params=server, tool_filter=[confirmation], require_confirmation=True),
        ]

    one_turn = {"disallow_transfer_to_parent": True, "disallow_transfer_to_peers": True}
    team = [
        agent(
            "greeting",
            "Greets, and learns a name.",
            tools=[say_hello],
            output_key="last_greeting",
            **one_turn,
        ),
        agent("farewell", "Says goodbye.", tools=[say_goodbye], output_key="last_farewell", **one_turn),
        agent(
            "calendar",
            "Lists free times and bookings, and books, moves or cancels a session with a human tutor.",
            tools=toolsets(CALENDAR_TOOLS, CONFIRMATIONS["calendar"]),
        ),
        agent(
            "mail",
            "Writes an email to a teacher, or to the user.",
            tools=toolsets(MAIL_TOOLS, CONFIRMATIONS["mail"]),
        ),
        _tutor(url, headers),
    ]
    return agent("desk", "The front desk of a course.", sub_agents=team)


def _tutor(url: str, headers: dict[str, str]) -> RemoteA2aAgent:
    # With no idle connections, this client needs no closing and outlives a restart of the server.
    limits = httpx.Limits(max_keepalive_connections=0)
    http = httpx.AsyncClient(headers=headers, timeout=TUTOR_SECONDS, limits=limits, trust_env=False)
    return RemoteA2aAgent(
        "tutor",
        url + AGENT_CARD_WELL_KNOWN_PATH,
        description="Knows the course: explanations, practice, marking, exams, study plans, the syllabus, "
        "timetables and grades.",
        a2a_client_factory=ClientFactory(ClientConfig(httpx_client=http)),
        a2a_part_converter=_text_only,
        rerun_on_resume=True,  # Or the answer to an input-required would never be sent on.
    )


def _text_only(part: Part) -> types.Part | None:
    """The answer already names its sources, so its data part would only lengthen every later prompt."""
    return types.Part(text=part.text) if part.text else None
