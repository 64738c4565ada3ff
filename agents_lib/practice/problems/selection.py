"""What a student wants to practise, and how well a problem fits it."""

import re
from functools import lru_cache

from pydantic import BaseModel

from agents_lib.practice.problems.problem import Problem
from agents_lib.state import Relevance
from rag_lib.course import Course
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import terms
from rag_lib.topics import teaching_lectures


class Scope(BaseModel):
    """With neither topic nor lectures it is the whole course."""

    topic: str = ""
    lectures: list[int] = []
    only_these: bool = False  # The student named the lectures.

    def __bool__(self) -> bool:
        return bool(self.topic or self.lectures)

    @classmethod
    def asked_for(cls, course: Course, relevance: Relevance | None) -> "Scope":
        if relevance is None:
            return cls()
        if relevance.named_lectures:
            return cls(topic=relevance.topic, lectures=relevance.named_lectures, only_these=True)
        return cls.about(course, relevance.topic)

    @classmethod
    def about(cls, course: Course, topic: str) -> "Scope":
        """With the one lecture that best teaches each of the topic's subjects."""
        lectures = []
        for subject in _subjects(topic):
            hits = course.search(subject, 12, matching(category="lecture"))
            lectures += teaching_lectures(course, subject, hits)[:1]
        return cls(topic=topic, lectures=sorted(set(lectures)))

    def fit(self, problem: Problem) -> int:
        """Zero if it is out of scope. Best is one that names the topic and belongs to its lecture."""
        in_lectures = problem.lecture in self.lectures
        if self.only_these and not in_lectures:
            return 0
        return 2 * self.is_named_by(problem) + 2 * in_lectures or int(not self)

    def is_named_by(self, problem: Problem) -> bool:
        return self.is_named_in(f"{problem.wording} {problem.topic}")

    def is_named_in(self, text: str) -> bool:
        return any(_terms(each) <= _terms(text) for each in _subjects(self.topic))

    def in_words(self) -> str:
        if self.topic or not self.lectures:
            return self.topic or "the whole course"
        return f"lecture{'s' * (len(self.lectures) > 1)} {', '.join(map(str, self.lectures))}"


@lru_cache(maxsize=256)
def _subjects(topic: str) -> list[str]:
    return [subject for subject in re.split(r",| and | & ", topic) if _terms(subject)]


@lru_cache(maxsize=20_000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
