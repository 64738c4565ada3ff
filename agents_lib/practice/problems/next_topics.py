"""What a student might practise next. A topic is offered only if the course has a problem on it."""

import re
from collections import defaultdict
from itertools import islice
from math import inf

from pydantic import BaseModel, Field

from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.picking import on_sheet
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.progress import Progress
from agents_lib.understanding.intents import Control, Practise, Subject
from rag_lib.course import Course
from rag_lib.scope import coverage


class NextTopic(BaseModel):
    topic: str
    due: bool = Field(description="It is due for revision. If not, it has not been tried.")
    control: Control


def next_topics(catalogue: Catalogue, progress: Progress, limit: int) -> list[NextTopic]:
    """Those that are due, most pressing first, and then the untried ones in the course's order."""
    by_topic: dict[str, list[Problem]] = defaultdict(list)
    for problem in sorted(catalogue.offered(Scope(), (), ""), key=lambda each: each.lecture or inf):
        by_topic[problem.topic].append(problem)
    tried = {each.topic: each.needs_revision for each in progress.topics()}
    due = [topic for topic in tried if tried[topic] and topic in by_topic]
    offers = (
        NextTopic(
            topic=topic, due=topic in due, control=Control(label=f"Practise {topic}"[:200], intent=intent)
        )
        for topic in [*due, *(topic for topic in by_topic if topic not in tried)]
        if (intent := _asking_for(catalogue.course, topic, by_topic[topic]))
    )
    return list(islice(offers, limit))


def _asking_for(course: Course, topic: str, problems: list[Problem]) -> Practise | None:
    """A problem's topic is its lecture's, or else its sheet's name or whatever a bank calls it."""
    lecture, words = problems[0].lecture, re.findall(r"\w+", topic.lower())
    if any(lecture in document.lectures for document in course.documents("lecture")):
        return Practise(subject=Subject(within=f"lecture {lecture}"))
    if words and on_sheet(problems, words):
        return Practise(sheet=words)
    is_found = any(map(Scope(topic=topic).fit, problems)) and coverage(course, topic).covered
    return Practise(subject=Subject(topic=topic)) if is_found else None
