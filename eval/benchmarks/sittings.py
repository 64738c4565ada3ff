"""What students type to use each feature, about one course's own topics."""

import random
from collections.abc import Iterator
from itertools import cycle

from rag_lib.course import Course

# Each feature's messages, of which the last is its own, and its share of a class's sittings.
FEATURES = {
    "explanation": (["{question}"], 40),
    "follow-up": (["{question}", "can you give me an example?"], 15),
    "syllabus": (["when is {work} due?"], 10),
    "summary": (["summarise lecture {lecture}"], 5),
    "practice": (["give me a problem on {topic}"], 5),
    "marking": (["quiz me on {topic}", "my answer is B"], 12),
    "flashcards": (["flashcards on {topic}"], 5),
    "exam": (["give me a 30 minute mock exam on {topic}"], 3),
    "plan": (["make me a 2 hour study plan for {topic}"], 3),
    "booking": (["book a session with a tutor", "the first one"], 2),
}
WORDINGS = (
    "What is {}?",
    "Why does {} matter?",
    "When is {} useful?",
    "How is {} worked out?",
    "What should I remember about {}?",
)


class Sittings:
    def __init__(self, course: Course, questions: list[str]) -> None:
        """The given questions come first. Then the outline's topics are asked about, so that few come twice."""
        self._chance = chance = random.Random(0)
        topics = sorted({entry.topic.lower() for entry in course.outline})
        made = [wording.format(topic) for topic in topics for wording in WORDINGS]
        self._questions = cycle(chance.sample(questions, len(questions)) + chance.sample(made, len(made)))
        self._lectures = list(course.lectures.items())

    def of(self, feature: str) -> list[str]:
        messages = FEATURES[feature][0]
        lecture, topic = self._chance.choice(self._lectures)
        words = {"lecture": lecture, "topic": topic.lower(), "work": f"homework {self._chance.randint(1, 9)}"}
        question = next(self._questions) if "{question}" in messages else ""
        return [each.format(question=question, **words) for each in messages]

    def mixed(self) -> Iterator[tuple[str, bool]]:
        """One student's messages, without end, and whether each starts a conversation."""
        fresh = True
        while True:
            (feature,) = self._chance.choices(list(FEATURES), [share for _, share in FEATURES.values()])
            for message in self.of(feature):
                yield message, fresh
                fresh = False
            fresh = feature in ("exam", "plan", "booking")
