"""A follow-up: its own words say what to look for, and the passage that was just shown says where."""

from dataclasses import replace

import numpy as np
from langchain_core.structured_query import FilterDirective

from rag_lib.answers.answering import look_for
from rag_lib.answers.question import ASKING, read_question
from rag_lib.answers.scoring import Scored, score
from rag_lib.course import Course
from rag_lib.documents import Hit
from rag_lib.scope import coverage
from rag_lib.searching.keywords import terms
from rag_lib.word_scores import Floats

EARLIER_HITS = 4
OWN_WORDS = 0.55  # Their share of a line's log odds. The rest is that of the words with their topic.
SHOWN = -0.3  # The answer may well be in what was shown, and is then shown again.
BACK, AHEAD, FAR = 2, 6, 0.1  # Nearness falls by e in so many lines, down to this.


def asks_something_new(words: str) -> bool:
    """False of "why?" and "how so?"."""
    return not ASKING.issuperset(terms(words))


def look_on(
    course: Course, text: str, earlier: str, own: str, shown: str, where: FilterDirective | None = None
) -> tuple[Scored | None, list[Hit], Floats]:
    """`text` is the follow-up's `own` words with the topic of the `earlier` question.

    Also returns 1 for each line that is in the text `shown`.
    """
    scored, hits = look_for(course, text, where, coverage(course, earlier, where).hits[:EARLIER_HITS])
    if scored is None:
        return None, hits, np.zeros(0)
    seen, chances = scored.already_in(shown), scored.chances
    if asks_something_new(own):
        alone = score(course, read_question(own, course.words(where)), scored.candidates)
        chances = chances ** (1 - OWN_WORDS) * alone.chances**OWN_WORDS
    position = scored.candidates.position
    steps = position[:, None] - position[seen > 0]
    near = np.exp(-np.maximum(steps / AHEAD, -steps / BACK).clip(max=50)).sum(axis=1).clip(max=1)
    return replace(scored, chances=chances).favouring(np.log(near + FAR) + SHOWN * seen), hits, seen
