"""Starts the workers and the web app, and stops them."""

import os
import socket
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address

import uvicorn

from core_lib.errors import UserError
from tutor_app.async_database import server_loop
from tutor_app.home import Home
from tutor_app.server.processes import children, exit_on_signals
from tutor_app.settings import Settings

DRAIN_SECONDS = 5
BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise UserError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(home: Home, listener: socket.socket, url: str, workers: int, ready: Callable[[], None]) -> None:
    """This process is the first worker. It returns, or exits, with everything that it started stopped."""
    exit_on_signals()
    with listen("127.0.0.1", 0) as web:
        web_port = web.getsockname()[1]
        others = [partial(_other_worker, home.settings, listener, url, web_port)] * (workers - 1)
        with children([partial(_web_app, web, local_url(listener)), *others]):
            _work(home, listener, url, web_port, ready)


class _Server(uvicorn.Server):
    ready: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self.ready()


def _run(
    app: Callable[..., object],
    listener: socket.socket,
    ready: Callable[[], None] = lambda: None,
    loop: str = "auto",
) -> None:
    config = uvicorn.Config(
        app,
        loop=loop,
        log_level="warning",
        access_log=False,  # It would hold sign-in codes, and what students search for.
        lifespan="on",
        backlog=BACKLOG,
        timeout_keep_alive=75,  # Longer than a client or a balancer keeps an idle connection.
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    server = _Server(config)
    server.ready = ready
    server.run([listener])
    if not server.started:
        raise UserError("The server did not start. The lines above say why.")


def _work(
    home: Home, listener: socket.socket, url: str, web_port: int, ready: Callable[[], None] = lambda: None
) -> None:
    from tutor_app.access.gate import Gate
    from tutor_app.server.app import create_app
    from tutor_app.server.web_proxy import web_front

    _run(create_app(Gate(home), url, [web_front(web_port)]), listener, ready, server_loop(home.engine))


def _other_worker(settings: Settings, listener: socket.socket, url: str, web_port: int) -> None:
    _work(Home(settings), listener, url, web_port)


def _web_app(listener: socket.socket, api_url: str) -> None:
    from tutor_app.web.app import create_web_app

    _run(create_web_app(api_url), listener)
