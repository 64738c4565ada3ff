"""A conversation with the desk, run by ADK and kept in the home's database."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from google.adk.agents import RunConfig
from google.adk.agents.invocation_context import LlmCallsLimitExceededError
from google.adk.events import Event
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService
from google.genai.types import Content, FunctionCall, FunctionResponse, Part

from agents_lib.model import ModelError
from agents_lib.tutor import MAX_MESSAGE_CHARACTERS, THREAD_ID
from agents_lib.understanding.consent import read_consent
from core_lib.errors import UserError
from tutor_app.async_database import async_engine, create_tables
from tutor_app.desk.events import TOOL_CONFIRMATION, questions, summary
from tutor_app.desk.readiness import ready_owner
from tutor_app.desk.team import build_desk
from tutor_app.home import Home

APP = "desk"  # `adk web` names the app after its folder, and so finds the same conversations.
MAX_MODEL_CALLS = 12  # A turn needs about five: to delegate, look up, propose and confirm.


@dataclass(frozen=True)
class Conversation:
    runner: Runner
    user_id: str
    session_id: str

    async def say(self, message: str) -> AsyncIterator[Event]:
        """One turn's events. If the desk has asked for a yes or no, code reads the answer, not a model."""
        if not 0 < len(message.strip()) <= MAX_MESSAGE_CHARACTERS:
            raise UserError(f"A message has 1 to {MAX_MESSAGE_CHARACTERS:,} characters. Send another.")
        try:
            for part in _replies(message, await self._waiting()):
                async for event in self._run(part):
                    yield event
        except (ModelError, LlmCallsLimitExceededError) as error:
            cause = f"The desk's model gave no answer ({error})."
            raise UserError(f"{cause} Run `tutor doctor`, or use `tutor chat`.") from error

    async def _run(self, part: Part) -> AsyncIterator[Event]:
        failure = None
        async for event in self.runner.run_async(
            user_id=self.user_id,
            session_id=self.session_id,
            new_message=Content(role="user", parts=[part]),
            run_config=RunConfig(max_llm_calls=MAX_MODEL_CALLS),
        ):
            if event.error_message:  # How ADK reports a remote agent's failure, such as a 401.
                failure = f"The {event.author} agent failed: {event.error_message}"
            else:
                yield event
        if failure:
            raise UserError(failure)

    async def _waiting(self) -> FunctionCall | None:
        """The last turn's question. It is read from the stored events, so it survives a restart."""
        session = await self.runner.session_service.get_session(
            app_name=APP, user_id=self.user_id, session_id=self.session_id
        )
        for event in reversed(session.events if session else []):
            if event.author == "user":
                break
            if asked := questions(event):
                return asked[0]
        return None


@asynccontextmanager
async def open_desk(home: Home, session_id: str) -> AsyncIterator[Conversation]:
    """The conversation of that name, new or old, among those of the token's owner."""
    if not THREAD_ID.fullmatch(session_id := session_id.strip()):
        raise UserError("A session's name is 1 to 128 printable characters. Choose another.")
    owner = await asyncio.to_thread(ready_owner, home)
    desk, engine = build_desk(home.settings), async_engine(home.engine)
    try:
        sessions = DatabaseSessionService(db_engine=engine)
        await create_tables(home.engine, sessions.prepare_tables)
        runner = Runner(app_name=APP, agent=desk, session_service=sessions, auto_create_session=True)
        async with runner:
            yield Conversation(runner, owner.key, session_id)
    finally:
        await engine.dispose()


def _replies(message: str, question: FunctionCall | None) -> list[Part]:
    """The tutor gets the words as they are. For a tool, all but a clear yes is a no, and the rest is news."""
    if question is None:
        return [Part(text=message)]
    if question.name != TOOL_CONFIRMATION:
        return [_answer(question, result=message)]
    consent = read_consent(message, summary(question).partition("\n")[0])
    answer = _answer(question, confirmed=consent is True)
    return [answer, Part(text=message)] if consent is None else [answer]


def _answer(question: FunctionCall, **response: object) -> Part:
    return Part(function_response=FunctionResponse(id=question.id, name=question.name, response=response))
