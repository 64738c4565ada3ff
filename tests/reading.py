"""For tests that run one specialist alone: a message read into a task for it."""

from agents_lib.state import Task
from agents_lib.understanding.reader import Reader
from agents_lib.understanding.situation import Situation

READER = Reader()


def read(text, **situation):
    """The one intent in the message."""
    [intent] = READER.read(text, Situation(**situation)).intents
    return intent


def task(family, text, **fields):
    return Task(intent=READER.read_as(family, text), **fields)
