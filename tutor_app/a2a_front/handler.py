"""The SDK's request handler, with its tasks and their events in the database that all workers share."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager

import sqlalchemy as sa
from a2a.helpers import new_text_message
from a2a.server.cluster import DatabaseTaskEventStream, VersionedDatabaseTaskStore
from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.server.models import TaskModel
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.types import (
    AgentCard,
    CancelTaskRequest,
    GetTaskRequest,
    ListTasksRequest,
    ListTasksResponse,
    SubscribeToTaskRequest,
    Task,
    TaskState,
)
from a2a.utils.errors import TaskNotCancelableError

from core_lib.errors import UserError
from tutor_app.a2a_front.executor import TutorExecutor, awaited_approval
from tutor_app.a2a_front.identity import caller_in
from tutor_app.a2a_front.withholding import under_todays_locks
from tutor_app.access.gate import Gate
from tutor_app.async_database import async_engine, create_tables

IDLE_SECONDS = 1  # A task that waits for input leaves this worker's memory: any worker may get the answer.
GRACE_SECONDS = 300  # Past a turn's deadline: for its queue, and for an index that is being rebuilt.
ABANDONED = "The server stopped during this turn. Send the message again: it will count once."

TaskModel.__table__.c.context_id.type = (
    sa.String()
)  # The SDK allows 36 characters, and a thread id has up to 128.


class TutorHandler(DefaultRequestHandler):
    def __init__(self, gate: Gate, card: AgentCard) -> None:
        self._gate, self._engine = gate, async_engine(gate.home.engine)
        self._tasks = VersionedDatabaseTaskStore(self._engine)
        events = DatabaseTaskEventStream(self._engine, create_table=False)
        super().__init__(
            TutorExecutor(gate), self._tasks, card, event_stream=events, interrupted_task_timeout=IDLE_SECONDS
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await create_tables(self._gate.home.engine, self._tasks.initialize)
        try:
            yield
        finally:
            await self.aclose()
            await self._engine.dispose()

    async def on_get_task(self, params: GetTaskRequest, context: ServerCallContext) -> Task | None:
        task = await super().on_get_task(params, context)
        return task and await self._allowed(task, context)

    async def on_list_tasks(self, params: ListTasksRequest, context: ServerCallContext) -> ListTasksResponse:
        page = await super().on_list_tasks(params, context)
        for task in page.tasks:
            task.CopyFrom(await self._allowed(task, context))
        return page

    async def on_subscribe_to_task(
        self, params: SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        async with aclosing(super().on_subscribe_to_task(params, context)) as events:
            async for event in events:
                yield await self._allowed(event, context) if isinstance(event, Task) else event

    async def on_cancel_task(self, params: CancelTaskRequest, context: ServerCallContext) -> Task | None:
        """Cancelling is a no to what the task asked. A turn under way cannot be stopped."""
        task = await self.on_get_task(GetTaskRequest(id=params.id), context)
        if not (task and (asked := awaited_approval(task))):
            raise TaskNotCancelableError("Only a task that waits for input can be cancelled.")
        caller = caller_in(context)
        try:
            while asked:
                reply = await self._gate.decide(caller, task.context_id, asked, approve=False)
                # What the same request had queued behind it goes too. A stale id reaches no specialist.
                asked = reply.pending_approval.id if reply.pending_approval and reply.routes else None
        except UserError as refusal:
            raise TaskNotCancelableError(str(refusal)) from refusal
        cancelled = await super().on_cancel_task(params, context)
        return cancelled and await self._allowed(cancelled, context)

    async def _allowed(self, task: Task, context: ServerCallContext) -> Task:
        home = self._gate.home
        task = _failed_if_abandoned(task, home.settings.model_timeout + GRACE_SECONDS)
        return await asyncio.to_thread(under_todays_locks, home, caller_in(context), task)


def _failed_if_abandoned(stored: Task, seconds: float) -> Task:
    """A worker that is killed cannot say so, but no turn outlasts its deadline."""
    is_running = stored.status.state == TaskState.TASK_STATE_WORKING
    if not (is_running and time.time() - stored.status.timestamp.ToSeconds() > seconds):
        return stored
    task = Task()
    task.CopyFrom(stored)
    task.status.state = TaskState.TASK_STATE_FAILED
    task.status.message.CopyFrom(new_text_message(ABANDONED))
    return task
