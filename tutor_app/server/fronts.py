"""The protocols that are served beside the API."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass

from starlette.routing import BaseRoute

from tutor_app.access.gate import Gate


@dataclass(frozen=True)
class Front:
    """Routes behind the guard, and what must be running while they are served."""

    routes: Sequence[BaseRoute]
    lifespan: Callable[[], AbstractAsyncContextManager[object]] = nullcontext


def protocol_fronts(gate: Gate, url: str) -> list[Front]:
    """`url` is the server's public address, with no slash at its end."""
    return []
