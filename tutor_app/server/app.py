"""One worker: the API, the protocols and the way to the web app, behind one guard."""

import gc
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from threading import Event, Thread

from fastapi import FastAPI

from agents_lib.practice.marking import mark
from agents_lib.state import NO_COURSE
from agents_lib.supervisor.graph import ROUTES
from agents_lib.understanding.reader import Reader
from agents_lib.understanding.situation import Situation
from core_lib.errors import OutageError, UserError
from rag_lib.progress import no_progress
from tutor_app.access.gate import Gate
from tutor_app.api.guard import Guard
from tutor_app.api.problems import explain_failures
from tutor_app.api.routes import router
from tutor_app.home import Home
from tutor_app.parts import prepare_practice
from tutor_app.personal_data.erasure import keep_deleting_old_conversations
from tutor_app.server.front import Front
from tutor_app.server.fronts import protocol_fronts
from tutor_app.team_wiring import build_specialist

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 2**20


def create_app(gate: Gate, url: str, more: Sequence[Front] = ()) -> FastAPI:
    """`url` is the server's public address, with no slash at its end."""
    _warm(gate.home)
    fronts = [*protocol_fronts(gate, url), *more]

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            stop = Event()
            Thread(target=gate.home.campus.outbox.keep_delivering, args=[stop], daemon=True).start()
            Thread(target=keep_deleting_old_conversations, args=[gate.home, stop], daemon=True).start()
            stack.callback(stop.set)
            for front in fronts:
                await stack.enter_async_context(front.lifespan())
            yield

    app = FastAPI(
        title="Course tutor",
        version=version("course-tutor"),
        lifespan=lifespan,
        docs_url=None,  # Both viewers load their scripts from other hosts.
        redoc_url=None,
        max_body_size=MAX_BODY_BYTES,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.gate, app.state.url = gate, url
    app.add_middleware(Guard, gate=gate)
    explain_failures(app)
    app.include_router(router)
    app.router.routes.extend(route for front in fronts for route in front.routes)
    return app


def _warm(home: Home) -> None:
    """Import, build and load all that turns need now, so that no student's first request waits for it."""
    _ = home.campus, home.progress, home.credentials, home.imports
    for route in ROUTES:
        build_specialist(route, home, home.tutor.desk)
    Reader(home.library).read("Explain the first topic", Situation(course=NO_COURSE))
    mark("1 m", "100 cm")  # Units take half a second to load.
    for module in ("sympy", "rag_lib.pdf.pages"):
        import_module(module)
    for name in home.library.course_names():
        try:
            home.library.course(name).search(name, k=1)
            prepare_practice(home.library, name, no_progress)
        except (OutageError, UserError) as error:
            log.warning("%s cannot be searched yet: %s", name, error)
    gc.freeze()  # These last as long as the process, and each collection that walked them would stall it.
    gc.set_threshold(50_000)
