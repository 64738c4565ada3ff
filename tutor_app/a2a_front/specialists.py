"""A specialist as an A2A agent: one message holds the `Task`, and one the `Outcome`.

A report can hold the key to an open problem. So only the tutor's delegation opens these agents, never a
student's own token, and they answer with a message, which unlike a task is not stored for its owner to read.
The JSON travels as text, since a data part would turn every number into a float.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from a2a.helpers import new_text_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.utils.errors import TaskNotCancelableError
from langsmith import tracing_context
from pydantic import ValidationError

from agents_lib.state import ROUTES_FOR, Report, Route, Task
from agents_lib.stores.tracing.tracer import Tracer
from agents_lib.supervisor.graph import Specialist
from core_lib.errors import UserError
from core_lib.identity import Caller
from tutor_app.a2a_front.identity import caller_in
from tutor_app.access.gate import Gate
from tutor_app.api.problems import describe
from tutor_app.remote.agent_cards import JSON
from tutor_app.remote.specialists import Outcome


@dataclass(frozen=True)
class SpecialistExecutor(AgentExecutor):
    gate: Gate
    route: Route
    specialist: Callable[[], Specialist]

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        try:
            caller = caller_in(context.call_context)
            work = partial(self._consult, caller, context.get_user_input())
            seated = self.gate.home.settings.model and self.gate.seats.submit(
                caller.key, partial(work, False)
            )
            outcome = await asyncio.wrap_future(seated or self.gate.lane.submit(partial(work, True)))
        except Exception as error:
            outcome = Outcome(refusal=describe(error)[1])
        await event_queue.enqueue_event(new_text_message(outcome.model_dump_json(), JSON, context.context_id))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise TaskNotCancelableError

    def _consult(self, caller: Caller, sent: str, quoted: bool) -> Outcome:
        task = self._checked(caller, sent)
        task.quoted |= quoted
        tracer = Tracer(task.trace_id)
        with tracing_context(enabled=self.gate.home.settings.langsmith):
            report = Report.model_validate(dict(self.specialist().invoke(task, {"callbacks": [tracer]})))
        return Outcome(report=report, spans=[span for span in tracer.spans if span.kind in ("model", "tool")])

    def _checked(self, caller: Caller, sent: str) -> Task:
        """Whatever the task says, the credential's owner asks, in a course and thread of their own."""
        try:
            task = Task.model_validate_json(sent)
        except ValidationError as error:
            raise UserError(f"That is not a task: {error.errors()[0]['msg']}.") from error
        if self.route not in ROUTES_FOR[task.intent.kind]:
            raise UserError(f"This agent takes only {self.route} tasks.")
        course = self.gate.home.tutor.course_for(caller, task.course or None, task.thread_id)
        return task.model_copy(update={"caller": caller, "course": course})
