"""What the course itself says about a message. It is how one classifier serves every subject."""

from itertools import pairwise
from statistics import mean

from rag_lib.course import Course
from rag_lib.scope import TEACHING
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import terms
from rag_lib.text.words import tokens

ERRANDS = (
    "what should I make for dinner",
    "how much is left on my phone bill",
    "is it going to be sunny this weekend",
    "find me a cheap way to the coast",
    "my car makes a strange noise",
    "put some quiet music on",
    "when does the bakery close",
    "tell my sister I will be late",
)
MARGIN = 0.1
WORDS_WEIGHT = 0.3
ENOUGH_TO_BE_SURE = 3  # Terms.
PASTED_WORDS = 10
PASTED_SHARE = 0.75
SURELY_FOUND = (
    0.8  # The keyword index, which spares most messages a search, has no pair that spans a full stop.
)


class Evidence:
    def __init__(self) -> None:
        self._chance: dict[str, tuple[str, float]] = {}

    def taught(self, course: Course, text: str) -> float:
        """How much nearer the course comes to the text than to just anything, or 0.

        A thick book on daily life is near to any sentence, and thin notes on algebra are near to none.
        """
        if self._chance.get(course.name, ("", 0))[0] != course.version:
            self._chance[course.name] = course.version, mean(nearness(course, each) for each in ERRANDS)
        return max(0.0, nearness(course, text) - self._chance[course.name][1] - MARGIN)


def nearness(course: Course, text: str) -> float:
    """From 0 to about 1: how near the course's teaching comes to the text, in meaning and in words."""
    hits = course.closest(text, 5, TEACHING)
    rarity = {term: course.keywords.rarity(term) for term in terms(text)}
    if not hits or not rarity:
        return 0.0
    shared = max(sum(rarity[term] for term in rarity.keys() & set(terms(hit.chunk.text))) for hit in hits)
    return max(hit.similarity for hit in hits) + WORDS_WEIGHT * shared / sum(rarity.values())


def is_said_in_one_line(course: Course, text: str) -> bool:
    """Whether one line of the teaching has every word of the text, which is then no errand however it sounds."""
    asked, taught = set(terms(text)), course.words(TEACHING)
    lines = (set(taught.index.sentence_at[taught.find(term)].tolist()) for term in asked)
    return len(asked) >= ENOUGH_TO_BE_SURE and bool(set.intersection(*lines))


def is_pasted_problem(course: Course, text: str) -> bool:
    """Whether most of the text's wording stands in one of the course's assignments."""
    words = tokens(text)
    if len(words) < PASTED_WORDS:
        return False
    enough = PASTED_SHARE * (len(words) - 1)
    assigned = course.words(matching(category="assignment"))
    if sum(len(assigned.find_phrase(*pair)) > 0 for pair in pairwise(words)) < enough * SURELY_FOUND:
        return False
    hits = course.closest(text, 3, matching(category="assignment"))
    set_pairs = {pair for hit in hits for pair in pairwise(tokens(hit.chunk.text))}
    # A sheet may be headed with its lecture's title, and asking about that is no pasting.
    titles = (title for title in map(tokens, course.lectures.values()) if len(title) > enough)
    set_pairs -= {pair for title in titles for pair in pairwise(title)}
    return sum(pair in set_pairs for pair in pairwise(words)) >= enough
