"""ADK's own web page for the desk, on the home's database."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from google.adk.cli.fast_api import get_fast_api_app

from tutor_app.async_database import async_url
from tutor_app.home import Home

HOST = "127.0.0.1"  # The page has no sign-in: whoever opens it acts as the token's owner.
NO_OTHER_HOST = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"


def web_app(home: Home, port: int) -> FastAPI:
    app = get_fast_api_app(
        agents_dir=str(Path(__file__).parent),
        session_service_uri=async_url(home.engine).render_as_string(hide_password=False),
        artifact_service_uri="memory://",  # The desk makes none, and the default writes beside this file.
        web=True,
        host=HOST,
        bind_host=HOST,
        port=port,
    )

    @app.middleware("http")
    async def keep_local(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        """The page would fetch its fonts from Google."""
        response = await call_next(request)
        response.headers["Content-Security-Policy"] = NO_OTHER_HOST
        return response

    return app
