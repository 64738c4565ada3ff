"""A2A on the server's port: the tutor at /a2a, and each specialist under /a2a/specialists/."""

from functools import cache

from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH
from starlette.routing import BaseRoute

from agents_lib.state import Route
from agents_lib.supervisor.graph import ROUTES
from tutor_app.a2a_front.handler import TutorHandler
from tutor_app.a2a_front.identity import FromCredential
from tutor_app.a2a_front.specialists import SpecialistExecutor
from tutor_app.access.gate import Gate
from tutor_app.remote.agent_cards import TUTOR_PATH, specialist_card, specialist_path, tutor_card
from tutor_app.server.front import Front
from tutor_app.team_wiring import build_specialist


def a2a_front(gate: Gate, url: str) -> Front:
    card = tutor_card(url)
    handler = TutorHandler(gate, card)
    routes = [
        *create_agent_card_routes(card),
        *create_jsonrpc_routes(handler, TUTOR_PATH, FromCredential()),
        *(each for route in ROUTES for each in _specialist_routes(gate, url, route)),
    ]
    return Front(routes, handler.running)


def _specialist_routes(gate: Gate, url: str, route: Route) -> list[BaseRoute]:
    card, path, home = specialist_card(url, route), specialist_path(route), gate.home
    executor = SpecialistExecutor(gate, route, cache(lambda: build_specialist(route, home, home.tutor.desk)))
    handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)  # It stays empty.
    return [
        *create_agent_card_routes(card, card_url=path + AGENT_CARD_WELL_KNOWN_PATH),
        *create_jsonrpc_routes(handler, path, FromCredential()),
    ]
