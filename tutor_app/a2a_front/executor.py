"""A message is a turn, a context is a thread, and an approval is a task that waits for input."""

import asyncio
from typing import TypeVar

from a2a.helpers import get_data_parts, new_data_part, new_task, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import Message, Task, TaskState
from pydantic import BaseModel, ValidationError

from agents_lib.stores.threads.replies import Finished, Piece, Reply
from agents_lib.understanding.intents import Control, Shown
from core_lib.errors import UserError
from tutor_app.a2a_front.identity import caller_in
from tutor_app.access.gate import Gate
from tutor_app.api.problems import describe
from tutor_app.remote.agent_cards import JSON, MARKDOWN

ANSWER = "answer"  # The artifact's id and name.

T = TypeVar("T", bound=BaseModel)


class TutorExecutor(AgentExecutor):
    def __init__(self, gate: Gate) -> None:
        self.gate = gate

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        message = context.message
        assert message
        if not context.current_task:
            submitted = TaskState.TASK_STATE_SUBMITTED
            await event_queue.enqueue_event(
                new_task(message.task_id, message.context_id, submitted, history=[message])
            )
        task = _Progress(event_queue, message.task_id, message.context_id)
        await task.start_work()
        try:
            reply = await self._decide(context, message) or await self._ask(context, message, task)
        except Exception as error:
            await task.failed(task.new_agent_message([new_text_part(describe(error)[1])]))
        else:
            await task.finish(reply)

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Only a waiting task gets here, and the handler has already declined its approval."""
        await TaskUpdater(event_queue, context.task_id or "", context.context_id or "").cancel()

    async def _decide(self, context: RequestContext, message: Message) -> Reply | None:
        """An answer counts only for the approval that its own task asked for. None leaves it to the words."""
        if not (asked := awaited_approval(context.current_task)):
            return None
        caller = caller_in(context.call_context)
        approve = _verdict(message)
        if approve is None:
            thread = await asyncio.to_thread(self.gate.home.tutor.thread, message.context_id, caller)
            if thread.pending_approval and thread.pending_approval.id == asked:
                return None
        return await self.gate.decide(caller, message.context_id, asked, bool(approve))

    async def _ask(self, context: RequestContext, message: Message, task: "_Progress") -> Reply:
        caller, course = caller_in(context.call_context), _course(context, message)
        said, shown = _data(message, "control", Control) or _words(message), _data(message, "shown", Shown)
        batches = await self.gate.stream(caller, said, course, message.context_id, shown=shown)
        async for event in (event async for events in batches for event in events):
            if isinstance(event, Piece) and event.kind != "thinking":
                await task.write(event.text, afresh=event.kind == "redraft")
            elif isinstance(event, Finished):
                reply = event.reply
        return reply


class _Progress(TaskUpdater):
    drafting = False

    async def write(self, text: str, *, afresh: bool) -> None:
        part = new_text_part(text, MARKDOWN)
        await self.add_artifact([part], ANSWER, ANSWER, append=self.drafting and not afresh)
        self.drafting = True

    async def finish(self, reply: Reply) -> None:
        """The whole answer replaces the pieces that were streamed."""
        text, approval = new_text_part(reply.answer, MARKDOWN), reply.pending_approval
        facts = reply.model_dump(mode="json", exclude={"answer", "findings"})
        if self.drafting or not approval:
            await self.add_artifact([text, new_data_part(facts, JSON)], ANSWER, ANSWER, last_chunk=True)
        await (self.requires_input(self.new_agent_message([text], facts)) if approval else self.complete())


def awaited_approval(task: Task | None) -> str | None:
    if task is None or task.status.state != TaskState.TASK_STATE_INPUT_REQUIRED:
        return None
    return task.status.message.metadata.fields["pending_approval"].struct_value.fields["id"].string_value


def _verdict(message: Message) -> bool | None:
    given = [
        data["approve"]
        for data in get_data_parts(message.parts)
        if isinstance(data, dict) and "approve" in data
    ]
    if len(given) > 1 or not all(isinstance(verdict, bool) for verdict in given):
        raise UserError('Answer with one data part, {"approve": true} or {"approve": false}.')
    return given[0] if given else None


def _data(message: Message, name: str, kind: type[T]) -> T | None:
    parts = (data for data in get_data_parts(message.parts) if isinstance(data, dict))
    given = next((data[name] for data in parts if data.get(name) is not None), None)
    try:
        return None if given is None else kind.model_validate(given)
    except ValidationError as error:
        raise UserError(f"That `{name}` is not valid. Send it back as the reply gave it.") from error


def _words(message: Message) -> str:
    texts = [part for part in message.parts if part.text.strip()]
    if not texts:
        raise UserError("The tutor reads text. Put the question in a text part.")
    # An ADK agent sends all that was said since it last called, and marks which parts its user wrote.
    own = [part for part in texts if "is_user_input" in part.metadata]
    return "\n".join(part.text for part in own[-1:] or texts)


def _course(context: RequestContext, message: Message) -> str | None:
    course = (context.metadata | dict(message.metadata.items())).get("course")
    return None if course is None else str(course)
