"""What the agents say of themselves. A card is public, so it names no course."""

from importlib.metadata import version
from typing import Any

from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentInterface,
    AgentSkill,
    HTTPAuthSecurityScheme,
    SecurityRequirement,
    SecurityScheme,
    StringList,
)
from a2a.utils.constants import PROTOCOL_VERSION_1_0, TransportProtocol

from agents_lib.state import Route
from tutor_app.remote.calls import SPECIALISTS

TUTOR_PATH = "/a2a"
MARKDOWN, JSON = "text/markdown", "application/json"

# The name, description and an example of each specialist that can be asked for.
SKILLS: dict[Route, tuple[str, str, str]] = {
    "explain": ("Explain", "Explains from the course's files, and cites the page.", "Explain lecture 2"),
    "exercise": ("Practise", "Sets problems from the course, with hints.", "Give me a problem on lecture 2"),
    "mark": ("Mark", "Marks an answer to the problem that is open.", "My answer is 3/4"),
    "mock_exam": ("Mock exam", "Sets and marks a mock exam.", "Give me a mock exam on lectures 1-3"),
    "plan": ("Plan", "Drafts a study plan, for the student to approve.", "Plan an hour on lecture 4"),
    "course_info": ("Course facts", "Answers from the syllabus.", "When is the final exam?"),
    "records": ("Records", "Reads the caller's own timetable and grades.", "What do I have on Monday?"),
    "booking": ("Book a tutor", "Books, moves or cancels a session, on approval.", "Book a session"),
    "escalate": ("Ask staff", "Passes a question to the course's staff.", "I want to talk to a person"),
}


def tutor_card(url: str) -> AgentCard:
    skills = [
        AgentSkill(id=route, name=name, description=description, examples=[example], tags=["tutoring", route])
        for route, (name, description, example) in SKILLS.items()
    ]
    return _card(
        url + TUTOR_PATH,
        name="Course tutor",
        description="Answers a student from their course's own files and records. A side effect waits in "
        'input-required for "yes" or "no". A context is one conversation.',
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain", JSON],
        default_output_modes=[MARKDOWN, JSON],
        skills=skills,
    )


def specialist_path(route: Route) -> str:
    return f"{SPECIALISTS}{route}"


def specialist_card(url: str, route: Route) -> AgentCard:
    description = f"Takes one `{route}` task from the tutor's supervisor, and reports back."
    return _card(
        url + specialist_path(route),
        name=f"Course tutor: {route}",
        description=description,
        capabilities=AgentCapabilities(streaming=False),
        default_input_modes=[JSON],
        default_output_modes=[JSON],
        skills=[AgentSkill(id=route, name=route, description=description, tags=[route])],
    )


def _card(address: str, **about: Any) -> AgentCard:
    interface = AgentInterface(
        url=address, protocol_binding=TransportProtocol.JSONRPC, protocol_version=PROTOCOL_VERSION_1_0
    )
    bearer = SecurityScheme(http_auth_security_scheme=HTTPAuthSecurityScheme(scheme="bearer"))
    return AgentCard(
        version=version("course-tutor"),
        supported_interfaces=[interface],
        security_schemes={"bearer": bearer},
        security_requirements=[SecurityRequirement(schemes={"bearer": StringList()})],
        **about,
    )
