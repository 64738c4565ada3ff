"""What an explanation and a booking cost with the model that `TUTOR_MODEL` names."""

from collections.abc import Iterator
from pathlib import Path

from agents_lib.stores.threads.replies import Reply
from core_lib.identity import OPERATOR
from eval.benchmarks.running import Row, spread
from eval.homes import open_home
from tutor_app.home import Home
from tutor_app.server.sample import load_sample

QUESTIONS = 20
BOOKINGS = (
    ("Book me an hour with a tutor", "the second one"),
    ("can i see someone about sampling", "whichever is soonest"),
    ("I'd like a tutoring session", "the latest you have"),
)


def measure(course: Path, questions: list[str]) -> Iterator[Row]:
    home = open_home(course)
    if not home.model:
        yield "Model calls", "not measured: set TUTOR_MODEL"
        return
    replies = (home.tutor.ask(each) for each in questions[:: max(1, len(questions) // QUESTIONS)])
    explained = [reply for reply in replies if reply.routes == ["explain"]]
    yield f"An explanation, of {len(explained)}: calls", spread([each.model_calls for each in explained], 0)
    yield "An explanation: prompt tokens", spread([_prompt_tokens(home, each) for each in explained], 0)
    yield f"A whole booking, of {len(BOOKINGS)}: calls", spread([*map(_calls_to_book, BOOKINGS)], 0)


def _prompt_tokens(home: Home, reply: Reply) -> int:
    return sum(span.prompt_tokens for span in home.tutor.trace(reply.trace_id, OPERATOR).spans)


def _calls_to_book(messages: tuple[str, ...]) -> int:
    home = open_home()
    student, _ = load_sample(home)
    replies = [home.tutor.ask(each, student, thread_id="booking") for each in messages]
    if not replies[-1].pending_approval:
        raise RuntimeError(f"{messages} led to no booking: {replies[-1].answer}")
    replies.append(home.tutor.ask("yes", student, thread_id="booking"))
    return sum(reply.model_calls for reply in replies)
