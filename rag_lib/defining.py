"""Where a course seems to define a topic. In a long course that is seldom where it uses the topic most."""

from functools import reduce

import numpy as np

from rag_lib.keywords import Words, terms

REACH = 5  # Words on either side of the topic.
_CUES = ("defined", "definition", "called", "referred", "said", "means", "known", "says", "states")
_VERBS = ("is", "are", "if")


def defining_chunks(words: Words, topic: str, limit: int) -> list[int]:
    """The chunks in which one sentence has all of the topic and a word such as "called", nearest first."""
    index, found = words.index, [words.find(term) for term in dict.fromkeys(terms(topic))]
    if not found:
        return []
    sentences = reduce(np.intersect1d, (index.sentence_at[at] for at in found))
    at = np.concatenate(found)
    at = at[np.isin(index.sentence_at[at], sentences)]
    distances = np.arange(1, REACH + 1)
    nearness = np.zeros(len(at))
    for side in (distances, -distances):
        nearness += index.are_among(at[:, None] + side, _CUES) @ (2 / distances)
    nearness += index.are_among(at + 1, _VERBS)
    best = at[np.argsort(-nearness, kind="stable")[: np.count_nonzero(nearness)]]
    return list(dict.fromkeys(index.chunk_at[best].tolist()))[:limit]
