"""What a student might practise next. A topic is offered only if the course has a problem on it."""

from pydantic import BaseModel, Field

from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.progress import Progress
from agents_lib.understanding.intents import Control, Practise, Subject


class NextTopic(BaseModel):
    topic: str
    due: bool = Field(description="It is due for revision. If not, it has not been tried.")
    control: Control


def next_topics(catalogue: Catalogue, progress: Progress) -> list[NextTopic]:
    """Those that are due, most pressing first, and then the untried ones in the course's order."""
    taught = {number for document in catalogue.course.documents("lecture") for number in document.lectures}
    subjects: dict[str, Subject] = {}
    for problem in sorted(catalogue.offered(Scope(), (), ""), key=lambda each: each.lecture or 10**9):
        if problem.lecture in taught:
            subjects.setdefault(problem.topic, Subject(within=f"lecture {problem.lecture}"))
        elif Scope(topic=problem.topic).fit(problem) and not taught:
            subjects.setdefault(problem.topic, Subject(topic=problem.topic))
    tried = {each.topic: each.needs_revision for each in progress.topics()}
    due = [topic for topic in tried if tried[topic] and topic in subjects]
    return [
        NextTopic(
            topic=topic,
            due=topic in due,
            control=Control(label=f"Practise {topic}"[:200], intent=Practise(subject=subjects[topic])),
        )
        for topic in [*due, *(topic for topic in subjects if topic not in tried)]
    ]
