"""The way to the web app, which runs in a process of its own so that drawing pages slows no answer.

Sharing the API's port gives the browser one origin: one cookie, and a policy that bars every other host.
"""

import asyncio
import gzip
import posixpath
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial

import httpx
import zstandard
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets import ConnectionClosed
from websockets.asyncio.client import ClientConnection, connect

from core_lib.errors import ForbiddenError
from tutor_app.api.guard import WEB_APP, caller_of, token_of
from tutor_app.api.material import MAX_UPLOAD_BYTES
from tutor_app.server.front import Front

START_SECONDS = 60  # A connection waits at the web app's socket until it has started.
STATIC = f"{WEB_APP}static/"
UNUSED_FONT = f"{STATIC}media/SourceSans{{rest}}"  # Streamlit's page preloads it, whatever the theme's font.
PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "zstd": partial(zstandard.compress, level=17),
    "gzip": gzip.compress,
}
ONE_HOP = {"connection", "keep-alive", "transfer-encoding", "upgrade", "cookie", "date", "server"}
POLICY = {
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def web_front(port: int) -> Front:
    client = httpx.AsyncClient(
        timeout=START_SECONDS, trust_env=False, headers={"Accept-Encoding": "identity"}
    )

    # Streamlit's own files, which it does not compress. They never change, so that is done once.
    packed: dict[tuple[str, str], tuple[bytes, int, dict[str, str]]] = {}

    async def pass_request(request: Request) -> Response:
        reads = request.method in ("GET", "HEAD")
        if not reads and caller_of(request).role != "staff":
            raise ForbiddenError("Only staff may upload files.")
        path = posixpath.normpath(request.url.path)
        is_static = request.method == "GET" and path.startswith(STATIC)
        accepted = request.headers.get("accept-encoding", "") * (is_static and "range" not in request.headers)
        coding = next((each for each in PACKERS if each in accepted), "")
        if (path, coding) in packed:
            return Response(*packed[path, coding])
        headers = [(name, value) for name, value in request.headers.raw if name.decode() not in ONE_HOP]
        onward = client.build_request(
            request.method,
            _behind("http", port, request),
            headers=headers,
            content=None if reads else request.stream(),
        )
        try:
            answer = await client.send(onward, stream=True)
        except httpx.TransportError:
            return PlainTextResponse("The web app is starting. Reload in a moment.", 503)
        kept = {name: value for name, value in answer.headers.items() if name not in ONE_HOP}
        if (
            coding and answer.status_code == 200 and "html" not in kept["content-type"]
        ):  # Any unknown path is HTML.
            body = await asyncio.to_thread(PACKERS[coding], await answer.aread())
            packing = {
                "content-encoding": coding,
                "content-length": str(len(body)),
                "vary": "Accept-Encoding",
            }
            packed[path, coding] = body, 200, kept | packing | POLICY
            return Response(*packed[path, coding])
        return StreamingResponse(_body(answer), answer.status_code, kept | POLICY)

    async def pass_socket(browser: WebSocket) -> None:
        with suppress(OSError, WebSocketDisconnect):
            async with connect(
                _behind("ws", port, browser),
                subprotocols=browser.scope["subprotocols"] or None,
                additional_headers={"Authorization": f"Bearer {token_of(browser)}"},
                open_timeout=START_SECONDS,
                ping_interval=None,
                compression=None,
                max_size=None,
                proxy=None,
            ) as web:
                await browser.accept(web.subprotocol)
                await _join(browser, web)

    everything, methods = f"{WEB_APP}{{path:path}}", ["GET", "PUT", "DELETE"]
    return Front(
        routes=[
            Route(UNUSED_FONT, lambda _: Response(status_code=204)),
            Route(everything, pass_request, methods=methods, max_body_size=MAX_UPLOAD_BYTES),
            WebSocketRoute(everything, pass_socket),
        ],
        lifespan=lambda: client,
    )


def _behind(scheme: str, port: int, connection: HTTPConnection) -> str:
    path, query = connection.scope["raw_path"].decode(), connection.url.query
    return f"{scheme}://127.0.0.1:{port}{path}{'?' * bool(query)}{query}"


async def _body(answer: httpx.Response) -> AsyncIterator[bytes]:
    try:
        async for piece in answer.aiter_raw():
            yield piece
    finally:
        await answer.aclose()


async def _join(browser: WebSocket, web: ClientConnection) -> None:
    """Until either end closes."""

    async def inwards() -> None:
        with suppress(ConnectionClosed):
            async for message in browser.iter_bytes():
                await web.send(message)
        await web.close()

    sending = asyncio.create_task(inwards())
    try:
        with suppress(ConnectionClosed):
            while True:
                await browser.send_bytes(await web.recv(decode=False))
    finally:
        sending.cancel()
