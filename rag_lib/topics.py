"""Where in a course a topic is taught, and which taught topics lie near one that is not."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from rag_lib.course import Course
from rag_lib.documents import Hit
from rag_lib.searching.keywords import terms

_SOURCE_WEIGHT = {"title": 2.0, "syllabus": 1.5, "heading": 0.7}
RUNNER_UP = 0.55  # A lecture is named if it scores this share of the best one's score.
MAX_LECTURES = 4


def teaching_lectures(course: Course, topic: str, hits: list[Hit]) -> list[int]:
    """Best first: by the outline's entries that name the topic, and by the passages found for it."""
    found: dict[int, float] = defaultdict(float)
    for rank, hit in enumerate(hits):
        for lecture in hit.document.lectures:
            found[lecture] += hit.score / (rank + 3)
    top = max(found.values(), default=1) or 1
    named = _named_in_outline(course, topic)
    scores = {lecture: score / top + named[lecture] for lecture, score in found.items()}
    ranked = sorted(scores, key=lambda lecture: -scores[lecture])
    return [lecture for lecture in ranked[:MAX_LECTURES] if scores[lecture] >= RUNNER_UP * scores[ranked[0]]]


def _named_in_outline(course: Course, topic: str) -> dict[int, float]:
    """An entry that is the topic and nothing more counts most: "Sampling" before "Sampling in time"."""
    wanted = set(terms(topic))
    named: dict[int, float] = defaultdict(float)
    for entry in course.outline if wanted else []:
        words = _terms_of(entry.topic)
        if wanted <= words:
            for lecture in entry.lectures:
                named[lecture] = max(named[lecture], _SOURCE_WEIGHT[entry.source] * len(wanted) / len(words))
    return named


@lru_cache(maxsize=20_000)
def _terms_of(topic: str) -> frozenset[str]:
    return frozenset(terms(topic))


def nearest_topics(course: Course, hits: list[Hit], count: int = 3) -> list[str]:
    """The titles of the lectures that came closest. They name no locked file and need no more embedding."""
    closest = (hits[i].document.path for i in np.argsort([-hit.similarity for hit in hits], kind="stable"))
    titles = {entry.path: entry.topic for entry in course.outline if entry.source == "title"}
    near = [
        next((course.lectures[n] for n in course.document(path).lectures), titles.get(path, ""))
        for path in closest
    ]
    return list(dict.fromkeys(filter(None, [*near, *course.lectures.values()])))[:count]
