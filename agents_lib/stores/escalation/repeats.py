"""Whether a note for staff repeats one that is still waiting."""

import re

from agents_lib.course_info.vocabulary import concepts, numbered_items
from agents_lib.stores.escalation.notes import Note
from rag_lib.text.words import tokens

MAX_CHARACTERS = 8000
_WORK = concepts("assignment exam midterm final quiz lab project essay report paper presentation")
_QUESTION = re.compile(r"\b(?:question|problem|exercise|q) ?(\d+)", re.IGNORECASE)


def says_nothing_new(note: Note, earlier: Note) -> bool:
    said = [earlier.happened, *earlier.happened.splitlines()]
    is_alike = note.kind == earlier.kind and tokens(note.happened) in map(tokens, said)
    return is_alike or note.happened == earlier.happened


def asks_again(note: Note, earlier: Note) -> bool:
    """The same kind of request in other words, for the same work. One of the two may name less of it."""
    if note.kind != earlier.kind or note.kind not in ("regrade", "extension"):
        return False
    now, before = _work_in(note.happened), _work_in(earlier.happened)
    return (now <= before or before <= now) and len(note.happened + earlier.happened) < MAX_CHARACTERS


def _work_in(text: str) -> set[str]:
    numbered = [*numbered_items(text), *(("question", number) for number in _QUESTION.findall(text))]
    return (concepts(text) & _WORK) | {f"{kind} {number}" for kind, number in numbered}
