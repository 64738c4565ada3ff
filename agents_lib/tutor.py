"""The tutor that every front calls: one turn of the supervisor, with its thread, trace and budget."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, StreamMode
from langsmith import tracing_context
from sqlalchemy import Connection

from agents_lib.model import one_deadline
from agents_lib.state import NO_COURSE, new_id
from agents_lib.stores.escalation.desk import Desk
from agents_lib.stores.escalation.pins import Pins
from agents_lib.stores.threads.locks import Locks
from agents_lib.stores.threads.replies import (
    Event,
    Finished,
    NodeDone,
    Piece,
    Reply,
    Started,
    Thread,
    ThreadSummary,
)
from agents_lib.stores.threads.store import ThreadStore
from agents_lib.stores.threads.withholding import under_todays_locks
from agents_lib.stores.tracing.store import Trace, TraceStore
from agents_lib.stores.tracing.tracer import Tracer
from agents_lib.supervisor.compose import HISTORY_MESSAGES
from agents_lib.supervisor.on_show import shown_as
from agents_lib.supervisor.record import Record, Turn
from agents_lib.understanding.consent import read_consent
from agents_lib.understanding.intents import Consent, Control, Shown
from core_lib.errors import ForbiddenError, UserError
from core_lib.identity import GUEST, Caller
from core_lib.markup import escape

if TYPE_CHECKING:
    from campus_lib.booking.notices import Notices
from rag_lib.library import Library

MAX_MESSAGE_CHARACTERS = 8000
THREAD_ID = re.compile(r"[^\x00-\x1f\x7f\ud800-\udfff]{1,128}")
UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff]")
BUDGET_SPENT = "*You have used today's allowance of written answers, so this one quotes the course.*"

Listener = Callable[[Event], None]


@dataclass(frozen=True)
class Tutor:
    """`admit` gives the name of the course that a caller means, or raises if they may not use it."""

    graph: CompiledStateGraph[Any, Any, Any, Any]
    checkpointer: BaseCheckpointSaver[Any]
    store: ThreadStore
    traces: TraceStore
    desk: Desk
    pins: Pins
    locks: Locks
    admit: Callable[[Caller, str | None], str]
    library: Library
    notices: Callable[[], "Notices"]
    daily_tokens: int | None = None
    langsmith: bool = False

    def ask(
        self,
        message: str | Control,
        caller: Caller = GUEST,
        course: str | None = None,
        thread_id: str | None = None,
        quoted: bool = False,
        shown: Shown | None = None,
        listener: Listener | None = None,
    ) -> Reply:
        """Answer a message or a control. Without `thread_id`, or with one not yet used, it starts a conversation.

        `shown` is that of the reply on the student's screen. An answer to what has since changed is refused.
        `listener` hears the events of `stream`.
        """
        return self._heard(self._turn(message, caller, course, thread_id, quoted, shown), listener)

    def stream(
        self,
        message: str | Control,
        caller: Caller = GUEST,
        course: str | None = None,
        thread_id: str | None = None,
        quoted: bool = False,
        shown: Shown | None = None,
    ) -> Iterator[Event]:
        """`ask` as events, the last of which is `Finished`. A refusal is raised here, before any event.

        The turn runs on a thread of its own, so it is completed and kept even if the reader goes away.
        """
        turn = self._turn(message, caller, course, thread_id, quoted, shown)
        events: SimpleQueue[Event | None] = SimpleQueue()
        worker = ThreadPoolExecutor(1, "turn")
        reply = worker.submit(self._heard, turn, events.put)
        reply.add_done_callback(lambda _: events.put(None))
        worker.shutdown(wait=False)
        return _relay(events, reply)

    def decide(self, thread_id: str, approval_id: str, approve: bool, caller: Caller = GUEST) -> Reply:
        """Answer the pending approval by its id. An id that is no longer pending changes nothing."""
        self.store.read(thread_id, caller, limit=0)
        label, consent = "Yes" if approve else "No", Consent(approve=approve)
        return self.ask(
            Control(label=label, intent=consent, shown=shown_as(approval_id)), caller, None, thread_id
        )

    def course_for(self, caller: Caller, course: str | None = None, thread_id: str | None = None) -> str:
        """The course that a turn would be about. Raises if the caller may not use it, or the thread."""
        if thread_id is not None and not THREAD_ID.fullmatch(thread_id):
            raise UserError("A thread id is 1 to 128 printable characters. Choose another.")
        thread = self.store.find(thread_id, caller) if thread_id else None
        return self.admit(caller, course or (thread.course if thread else None) or None)

    def threads(self, caller: Caller = GUEST, course: str | None = None) -> list[ThreadSummary]:
        return self.store.recent(caller, course)

    def thread(
        self, thread_id: str, caller: Caller = GUEST, limit: int = 200, before: int | None = None
    ) -> Thread:
        thread = self.store.read(thread_id, caller, limit, before)
        return under_todays_locks(thread, self.library.withheld_since(thread.course))

    def record(self, thread_id: str) -> Record:
        """For researchers, not for fronts: specialists' notes may hold the key to an open problem."""
        return Record(**self.graph.get_state({"configurable": {"thread_id": thread_id}}).values)

    def trace(self, trace_id: str, caller: Caller = GUEST) -> Trace:
        """A turn's trace, for whoever took the turn, the course's staff and the operator."""
        trace = self.traces.read(trace_id)
        if caller.role == "staff" and trace.owner != caller.key:
            self.admit(caller, trace.course)
        elif caller.role != "operator" and trace.owner != caller.key:
            raise self.traces.missing(trace_id)
        return trace

    def _turn(
        self,
        said: str | Control,
        caller: Caller,
        course: str | None,
        thread_id: str | None,
        quoted: bool,
        shown: Shown | None,
    ) -> Turn:
        message, intent = (said, None) if isinstance(said, str) else (said.label, said.intent)
        if len(message) > MAX_MESSAGE_CHARACTERS:
            raise UserError(
                f"That message has {len(message):,} characters and the limit is "
                f"{MAX_MESSAGE_CHARACTERS:,}. Send only the part you need help with."
            )
        return Turn(
            message=UNSTORABLE.sub(" ", message).strip(),
            caller=caller,
            course=self.course_for(caller, course, thread_id),
            thread_id=thread_id or new_id(),
            quoted=quoted,
            intent=intent,
            shown=shown if isinstance(said, str) else said.shown,
        )

    def _heard(self, turn: Turn, listener: Listener | None) -> Reply:
        if not listener:
            return self._take(turn, None)
        listener(Started(thread_id=turn.thread_id, trace_id=turn.trace_id))
        reply = self._take(turn, listener)
        listener(Finished(reply=reply))
        return reply

    def _take(self, turn: Turn, listener: Listener | None) -> Reply:
        caller, course, tracer = turn.caller, turn.course or NO_COURSE, Tracer(turn.trace_id)
        with self.locks.hold(turn.thread_id):
            saved = self._enter(turn, course)
            last = saved.checkpoint["channel_values"].get("turn") if saved else None
            ended = last and self.store.has_logged(turn.thread_id, last["trace_id"])
            if saved and last and not ended and (unsent := self._recover(saved, turn)):
                return unsent
            answered = self.desk.unseen_answers(caller, course, turn.thread_id)
            told = self.notices().of(caller) if caller.role == "student" else []
            turn.news = [
                *(f"**{escape(each.text)}**" for each in told),
                *(note.as_news() for note in answered),
            ]
            turn.locks_version = self.library.locks_version(course)
            if last and not (ended and last.get("locks_version") == turn.locks_version):
                turn.relocked = self._quoted_what_is_now_locked(turn)
            turn.preferences = self.store.preferences(caller)
            if self.daily_tokens is not None and self.store.tokens_today(caller) >= self.daily_tokens:
                turn.news += [] if turn.quoted else [BUDGET_SPENT]
                turn.quoted = True
            try:
                record = self._run(turn, _is_paused(saved), tracer, listener)
            except BaseException:
                self.traces.save(turn.trace_id, caller, course, tracer.spans)
                raise
            reply = _reply(record, tracer)
            with self._logging(record, reply) as connection:
                self.traces.save(turn.trace_id, caller, course, tracer.spans, connection)
            self.desk.mark_seen(answered)
            if told:
                self.notices().mark_seen(caller, [each.id for each in told])
        return reply

    def _enter(self, turn: Turn, course: str) -> CheckpointTuple | None:
        """Claim the thread if it is new. Returns where it stopped."""
        if not (thread := self.store.find(turn.thread_id, turn.caller)):
            self.store.claim(turn.thread_id, turn.caller, course, turn.message)
            return None
        if thread.course not in (course, NO_COURSE):
            raise ForbiddenError(f"That thread is about {thread.course}. Start a new one for {course}.")
        return self.checkpointer.get_tuple({"configurable": {"thread_id": turn.thread_id}})

    def _quoted_what_is_now_locked(self, turn: Turn) -> bool:
        recent = self.store.read(turn.thread_id, turn.caller, limit=HISTORY_MESSAGES // 2)
        return under_todays_locks(recent, self.library.withheld_since(recent.course)) != recent

    def _recover(self, saved: CheckpointTuple, turn: Turn) -> Reply | None:
        """Log a turn that did its work and died before its reply. That reply answers a repeat of it."""
        state = self.graph.get_state(saved.config)
        if any(task.name != "approval" for task in state.tasks):
            return None
        record = Record(**state.values)
        reply = _reply(record, Tracer(record.turn.trace_id))
        with self._logging(record, reply):
            # A yes cannot be meant for a question that was never shown.
            blind = reply.pending_approval and read_consent(turn.message) is not None
            return reply if blind or turn.message.casefold() == record.turn.message.casefold() else None

    def _logging(self, record: Record, reply: Reply) -> AbstractContextManager[Connection]:
        turn = record.turn
        chosen = {k: v for k, v in record.preferences.items() if v != turn.preferences.get(k)}
        self.store.prefer(turn.caller, chosen)
        return self.store.logging(turn.caller, turn.course or NO_COURSE, turn.message, reply)

    def _run(self, turn: Turn, paused: bool, tracer: Tracer, listener: Listener | None) -> Record:
        arrival: Any = Command(resume=turn.model_dump(mode="json")) if paused else {"turn": turn}
        config: RunnableConfig = {"configurable": {"thread_id": turn.thread_id}, "callbacks": [tracer]}
        with tracing_context(enabled=self.langsmith), one_deadline(), self.library.one_request():
            if not listener:
                return Record(**self.graph.invoke(arrival, config, durability="exit"))
            # Listening inside the specialists costs a thread for each step, and only a model speaks there.
            modes: list[StreamMode] = (
                ["values", "updates"] if turn.quoted else ["values", "updates", "custom"]
            )
            parts: Iterator[Any] = self.graph.stream(
                arrival, config, stream_mode=modes, subgraphs=not turn.quoted, durability="exit"
            )
            for *namespace, mode, data in parts:
                if mode == "values" and not any(namespace):
                    state = data
                for event in _events(any(namespace), mode, data):
                    listener(event)
            return Record(**state)


def _is_paused(saved: CheckpointTuple | None) -> bool:
    """At an approval. After a turn that was cut off, a plain input makes LangGraph discard its work."""
    return bool(saved and {channel for _, channel, _ in saved.pending_writes or ()} == {"__interrupt__"})


def _events(nested: bool, mode: str, data: dict[str, Any]) -> Iterator[Event]:
    if mode == "custom":
        yield from (
            Piece(kind=kind, text=data[kind]) for kind in ("thinking", "text", "redraft") if kind in data
        )
    elif mode == "updates" and not nested:
        yield from (NodeDone(node=node) for node in data if not node.startswith("__"))


def _relay(events: SimpleQueue[Event | None], reply: Future[Reply]) -> Iterator[Event]:
    yield from iter(events.get, None)
    reply.result()


def _reply(record: Record, tracer: Tracer) -> Reply:
    return Reply(
        **dict(record.draft),
        pending_approval=record.approvals[0] if record.approvals else None,
        findings=record.findings,
        stale=record.stale,
        verdict=next((finding.verdict for finding in record.findings if finding.verdict), None),
        found=next((finding.found for finding in record.findings if finding.found), None),
        thread_id=record.turn.thread_id,
        trace_id=record.turn.trace_id,
        model_calls=tracer.model_calls,
        tokens=tracer.tokens,
        seconds=tracer.elapsed(),
    )
