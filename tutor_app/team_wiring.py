"""Builds the tutor of a home. A specialist is imported and built when it is first asked for."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig

from agents_lib.relevancer import build_relevancer
from agents_lib.state import NO_COURSE, Route, Task
from agents_lib.stores.escalation.desk import Desk
from agents_lib.stores.escalation.notes import Escalation
from agents_lib.stores.escalation.pins import Pins
from agents_lib.stores.threads.locks import DatabaseLocks, FileLocks, Locks
from agents_lib.stores.threads.store import ThreadStore
from agents_lib.stores.tracing.store import TraceStore
from agents_lib.supervisor.graph import ROUTES, Specialist, build_supervisor
from agents_lib.tutor import Tutor
from agents_lib.understanding.reader import Reader
from core_lib.errors import ForbiddenError, MissingExtraError, UserError
from core_lib.identity import Caller
from tutor_app.parts import Parts


def build_tutor(home: Parts, replacing: Mapping[Route, Specialist] | None = None) -> Tutor:
    """`replacing` swaps specialists for others, such as remote agents."""
    if home.settings.tools_url and not find_spec("mcp"):
        raise MissingExtraError("TUTOR_TOOLS_URL", "serve")
    if home.settings.remote_specialists and not find_spec("a2a"):
        raise MissingExtraError("TUTOR_REMOTE_SPECIALISTS", "serve")
    on_postgres = home.engine.dialect.name == "postgresql"
    locks: Locks = DatabaseLocks(home.engine.url) if on_postgres else FileLocks(home.path / "turns")
    admit = partial(admitted_course, home)
    desk, pins = Desk(home.engine, home.clock, admit), Pins(home.engine, home.clock, admit)
    specialists = {route: _WhenNeeded(partial(build_specialist, route, home, desk)) for route in ROUTES}
    for route, url in home.settings.remote_specialists.items():
        specialists[route] = _WhenNeeded(partial(_remote_specialist, route, url, home, specialists[route]))
    graph = build_supervisor(
        Reader(home.library, home.model),
        build_relevancer(home.library, home.model),
        specialists | dict(replacing or {}),
        pins.find,
        home.checkpointer,
        partial(_now_for, home),
    )
    return Tutor(
        graph=graph,
        checkpointer=home.checkpointer,
        store=ThreadStore(home.engine, home.clock),
        traces=TraceStore(home.engine, home.clock, home.settings.trace_days),
        desk=desk,
        pins=pins,
        locks=locks,
        admit=admit,
        notices=lambda: home.campus.notices,
        library=home.library,
        daily_tokens=home.settings.daily_tokens if home.model else None,
        langsmith=home.settings.langsmith,
    )


def admitted_course(home: Parts, caller: Caller, course: str | None) -> str:
    """The course that the caller means, if they may use it. Left out, it is the only one they have."""
    if caller.role in ("guest", "operator"):
        return home.library.resolve(course)
    own = home.campus.records.courses(caller, home.library.course_names())
    if not own:
        home.campus.records.person(caller)  # Raises for one who is not on record.
    if course is None and not own:
        return NO_COURSE
    if course is None and len(own) > 1:
        raise UserError(f"You have several courses: {', '.join(own)}. Name one.")
    name = next((each for each in own if course is None or each.casefold() == course.casefold()), None)
    if name is None:  # The same whether or not there is such a course.
        raise ForbiddenError(f"{caller.id} is not enrolled in {course}. Ask its staff to enrol you.")
    return name


class _WhenNeeded(Runnable[Task, Any]):
    def __init__(self, build: Callable[[], Specialist]) -> None:
        self._built = cache(build)

    def invoke(self, input: Task, config: RunnableConfig | None = None, **options: Any) -> Any:
        return self._built().invoke(input, config, **options)


def _remote_specialist(route: Route, url: str, home: Parts, local: Specialist) -> Specialist:
    from tutor_app.remote.specialists import remote_specialist

    return remote_specialist(url, route, home.credentials, local)


def _remote_tools(home: Parts) -> Callable[[Caller], Any] | None:
    if not home.settings.tools_url:
        return None
    from tutor_app.remote.tools import remote_tools

    return remote_tools(home, home.settings.tools_url)


def build_specialist(route: Route, home: Parts, desk: Desk) -> Specialist:
    specialist = _alone(route, home, desk)
    if not (home.model and route in ("explain", "exercise", "mark")):
        return specialist
    from agents_lib.practice.coaching.graph import build_coach
    from agents_lib.practice.problems.turn import Practice

    return build_coach(Practice(home.library, home.model, home.progress), specialist)


def _alone(route: Route, home: Parts, desk: Desk) -> Specialist:
    library, model = home.library, home.model
    match route:
        case "explain":
            from agents_lib.explainer import build_explainer

            return build_explainer(library, model)
        case "plan":
            from agents_lib.planner.graph import build_planner

            return build_planner(library, model, home.progress, build_relevancer(library, model))
        case "exercise":
            from agents_lib.practice.problems.graph import build_exerciser

            return build_exerciser(library, model, home.progress)
        case "mark":
            from agents_lib.practice.problems.marker import build_marker

            return build_marker(library, model, home.progress)
        case "mock_exam":
            from agents_lib.practice.exams.graph import build_examiner

            return build_examiner(library, model, home.progress)
        case "course_info":
            from agents_lib.course_info.graph import build_course_info

            return build_course_info(library, model, lambda: home.clock().astimezone(home.campus.policy.zone))
        case "records":
            from agents_lib.records.graph import build_records

            return build_records(home.campus, library, model, _remote_tools(home))
        case "booking":
            from agents_lib.booking.graph import build_booking

            return build_booking(home.campus)
        case "escalate":
            from agents_lib.staff.graph import build_escalation

            return build_escalation(
                library, model, desk, home.settings.support_contact, partial(_alert_staff, home)
            )
        case "smalltalk":
            from agents_lib.smalltalk.graph import build_smalltalk

            return build_smalltalk(library, partial(_name_on_record, home))
        case "out_of_scope":
            from agents_lib.smalltalk.offers import build_refusal

            return build_refusal(library)
    raise NotImplementedError(route)


def _alert_staff(home: Parts, caller: Caller, filed: Escalation) -> None:
    """The mail names the note and no more, since what a student confides should not sit in mailboxes."""
    if filed.course:
        urgent = "Urgent: " * (filed.note.kind == "distress")
        text = f"Note {filed.id} is waiting for you. Read it in the tutor, or with `tutor escalations list`."
        subject = f"{urgent}A student of {filed.course} needs an answer"
        home.campus.post.tell_staff(caller, filed.course, subject, text, key=f"note-{filed.id}")


def _now_for(home: Parts, caller: Caller) -> datetime:
    """A guest has no zone on record, and asks without the campus being loaded."""
    is_member = caller.role in ("student", "staff")
    return home.clock().astimezone(home.campus.records.zone(caller) if is_member else None)


def _name_on_record(home: Parts, caller: Caller) -> str:
    person = None if caller.role == "guest" else home.campus.records.person(caller)
    return person.name if person else ""
