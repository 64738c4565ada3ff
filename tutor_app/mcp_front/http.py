"""MCP on the server's port: streamable HTTP at /mcp, and the older SSE transport at /sse."""

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import HTTPConnection
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from core_lib.identity import Caller
from tutor_app.access.gate import Gate
from tutor_app.api.guard import caller_of
from tutor_app.mcp_front.server import build_server
from tutor_app.server.front import Front


def mcp_front(gate: Gate, url: str) -> Front:
    server = build_server(gate, _caller)
    # Any Host will do, as behind a proxy: a page that rebinds a name to this address still has no token.
    origins = [url, "http://127.0.0.1:*", "http://localhost:*"]
    security = TransportSecuritySettings(validate_host=False, allowed_origins=origins)
    streamable = server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=security
    )
    sse = _OwnStreams(server.sse_app(transport_security=security))
    return Front(
        [*streamable.routes, Route("/sse", sse), Route("/messages/", sse)], server.session_manager.run
    )


def _caller(context: Context) -> Caller:
    request = context.request_context.request
    assert isinstance(request, HTTPConnection)
    return caller_of(request)


class _OwnStreams:
    """Names the caller as the SDK expects, so that only whoever opened an SSE stream may post to it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        owner = AccessToken(token="", client_id=caller_of(HTTPConnection(scope)).key, scopes=[])
        await self.app({**scope, "user": AuthenticatedUser(owner)}, receive, send)
