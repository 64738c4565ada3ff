"""Authentication for everything on the port. A path is closed unless it is named here."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from core_lib.identity import Caller
from tutor_app.access.gate import Gate
from tutor_app.api.problems import respond

WEB_APP = "/app"  # Its shell holds no data: all that it shows, it fetches from the API as its visitor.
OPEN_PATHS = frozenset(
    {"/", "/health", "/openapi.json", "/sign-in", "/api/sign-in", "/api/sign-in/mail", WEB_APP}
    | {"/.well-known/agent-card.json"}
)


class Guard:
    def __init__(self, app: ASGIApp, gate: Gate) -> None:
        self.app, self.gate = app, gate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and not _is_open(scope["path"]):
            connection = HTTPConnection(scope)
            try:
                connection.state.caller = await run_in_threadpool(
                    self.gate.authenticate, token_of(connection)
                )
            except Exception as error:
                return await respond(error)(scope, receive, send)
        return await self.app(scope, receive, send)


def caller_of(connection: HTTPConnection) -> Caller:
    """Whose credential the guard accepted for this request."""
    return connection.state.caller


def token_of(connection: HTTPConnection) -> str | None:
    """A browser's cookie serves only to read from the API, so no other site can make it change anything."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    reads = connection.scope.get("method") == "GET" and connection.scope["path"].startswith("/api/")
    return connection.cookies.get(cookie_name(connection)) if reads else None


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers share cookies between the ports of a host, where several tutors may be running."""
    port = connection.headers.get("host", "").rpartition(":")[2]
    return f"tutor-{port}" if port.isdecimal() else "tutor"


def _is_open(path: str) -> bool:
    return path in OPEN_PATHS or path.startswith(f"{WEB_APP}/")
