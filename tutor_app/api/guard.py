"""Authentication for everything on the port. A path is closed unless it is named here."""

from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from core_lib.identity import Caller
from tutor_app.access.credentials import Kind
from tutor_app.access.errors import SignInError
from tutor_app.access.gate import Gate
from tutor_app.access.links import SIGN_IN_PAGE
from tutor_app.api.problems import respond
from tutor_app.remote.calls import SPECIALISTS

WEB_APP = "/app/"
OPEN_PATHS = frozenset(
    {"/", "/health", "/openapi.json", "/.well-known/agent-card.json"}
    | {SIGN_IN_PAGE, "/api/sign-in", "/api/sign-in/mail"}
)


class Guard:
    def __init__(self, app: ASGIApp, gate: Gate) -> None:
        self.app, self.gate = app, gate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in OPEN_PATHS:
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        kind: Kind = "delegation" if scope["path"].startswith(SPECIALISTS) else "token"
        try:
            caller = await run_in_threadpool(self.gate.authenticate, token_of(connection), kind)
        except Exception as error:
            lost = isinstance(error, SignInError) and "text/html" in connection.headers.get("accept", "")
            response = RedirectResponse(SIGN_IN_PAGE, 303) if lost and _is_web(scope) else respond(error)
            return await response(scope, receive, send)
        connection.state.caller = caller
        return await self.app(scope, receive, send)


def caller_of(connection: HTTPConnection) -> Caller:
    """Whose credential the guard accepted for this request."""
    return connection.state.caller


def token_of(connection: HTTPConnection) -> str | None:
    """A browser's cookie opens the web app and reads the API, and only from the tutor's own pages."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    scope = connection.scope
    reads = scope.get("method") == "GET" and scope["path"].startswith("/api/")
    if (reads or _is_web(scope)) and is_same_origin(connection):
        return connection.cookies.get(cookie_name(connection))
    return None


def is_same_origin(connection: HTTPConnection) -> bool:
    origin = connection.headers.get("origin")
    own = (connection.headers.get("host"), urlsplit(connection.app.state.url).netloc)
    return origin is None or origin.partition("://")[2] in own


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers share cookies between the ports of a host, where several tutors may be running."""
    port = connection.headers.get("host", "").rpartition(":")[2]
    return f"tutor-{port}" if port.isdecimal() else "tutor"


def _is_web(scope: Scope) -> bool:
    return f"{scope['path']}/".startswith(WEB_APP)
