"""One worker: the API, the protocols and the way to the web app, behind one guard."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.metadata import version
from threading import Event, Thread

from fastapi import FastAPI

from tutor_app.access.gate import Gate
from tutor_app.api import chat
from tutor_app.api.guard import Guard
from tutor_app.api.problems import explain_failures
from tutor_app.server.fronts import Front, protocol_fronts

MAX_BODY_BYTES = 2**20


def create_app(gate: Gate, url: str, more: Sequence[Front] = ()) -> FastAPI:
    fronts = [*protocol_fronts(gate, url), *more]

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            await asyncio.to_thread(lambda: (gate.home.tutor, gate.home.campus, gate.home.credentials))
            stop = Event()
            Thread(target=gate.home.campus.outbox.keep_delivering, args=[stop], daemon=True).start()
            stack.callback(stop.set)
            for front in fronts:
                await stack.enter_async_context(front.lifespan())
            yield

    app = FastAPI(
        title="Course tutor",
        version=version("course-tutor"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY_BYTES,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.gate = gate
    app.add_middleware(Guard, gate=gate)
    explain_failures(app)
    app.get("/health")(lambda: {"status": "ok"})
    app.include_router(chat.router, prefix="/api")
    app.router.routes.extend(route for front in fronts for route in front.routes)
    return app
