"""The protocols that are served beside the API."""

from tutor_app.a2a_front.http import a2a_front
from tutor_app.access.gate import Gate
from tutor_app.mcp_front.http import mcp_front
from tutor_app.server.front import Front


def protocol_fronts(gate: Gate, url: str) -> list[Front]:
    """`url` is the server's public address, with no slash at its end."""
    return [mcp_front(gate, url), a2a_front(gate, url)]
