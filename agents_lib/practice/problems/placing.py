"""Which lecture a problem belongs to. Sheets seldom say, so the lectures are searched for it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rag_lib.course import Course
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import terms

QUERY_WORDS = 60
SURVEY_WEIGHT = 0.3  # A lecture that reviews the course mentions everything.
_SURVEY = re.compile(r"review|revision|summary|conclusion|overview|introduction$", re.IGNORECASE)


def lecture_of(course: Course, text: str) -> int | None:
    return lectures_of(course, [text], [])[0]


def lectures_of(course: Course, texts: Sequence[str], among: list[int]) -> list[int | None]:
    """For one sheet, which covers a run of lectures, so each text draws the others towards its own."""
    evidence = [_evidence(course, prose(text), among) for text in texts]

    def merit(lecture: int, own: dict[int, float]) -> float:
        nearby = sum(
            share / (1 + abs(other - lecture))
            for each in evidence
            for other, share in each.items()
            if abs(other - lecture) < 3
        )
        return own[lecture] * nearby**2

    return [
        max(((merit(lecture, own), lecture) for lecture in own), default=(0, None))[1] for own in evidence
    ]


def topic_of(course: Course, lecture: int | None, otherwise: str) -> str:
    return otherwise if lecture is None else course.lectures.get(lecture, otherwise)


def prose(text: str) -> str:
    """A problem's opening words without its symbols, which only blur a search."""
    return " ".join(re.findall(r"(?<![\\\w-])[^\W\d_](?:-?[^\W\d_])+", text)[:QUERY_WORDS])


def _evidence(course: Course, query: str, among: list[int]) -> dict[int, float]:
    """Each lecture's share, by the passages found in it and by how much of its title the query has."""
    scores: dict[int, float] = defaultdict(float)
    for rank, hit in enumerate(course.closest(query, 8, matching(category="lecture", lecture=among))):
        for lecture in hit.document.lectures:
            scores[lecture] += 1 / (rank + 2)
    said = set(terms(query))
    for lecture in scores:
        title = set(terms(course.lectures[lecture]))
        scores[lecture] += (len(title & said) / max(len(title), 1)) ** 2 / 2
        scores[lecture] *= SURVEY_WEIGHT if _SURVEY.match(course.lectures[lecture]) else 1
    return {lecture: score / sum(scores.values()) for lecture, score in scores.items()}
