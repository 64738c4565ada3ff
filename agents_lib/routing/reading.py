"""One piece of text as the classifier reads it, given the course and the conversation."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, cast

from agents_lib.routing import wording
from agents_lib.routing.classifier import Classifier, ranked
from agents_lib.routing.cues import cues_in, is_anguished
from agents_lib.routing.evidence import Evidence
from agents_lib.state import Request, Route
from rag_lib.course import Course
from rag_lib.embeddings import Embedder

SURE = 0.6  # Below this a model is asked, and a clause is no request of its own.
CERTAIN = 0.97
PRACTICE = {"exercise", "mark", "mock_exam"}

# What is added to a label's logit.
EXPECTED = 2.0
TAUGHT = 16.0
MOST_AGAINST_A_REQUEST = 1.5  # "Quiz me on X" is near the course's text too, and is no question about X.
MOST_FOR_OWN_AFFAIRS = 0.9  # A book on money is near to "what do I owe?", and cannot answer it.
HOW_OR_WHY = 1.25  # "How do I get back to X?" is worded as an errand is, so the course counts for more.
TERM_WORDS = 4
_CHANGES_A_SESSION = re.compile(
    r"\W*(?:i (?:need|have|want) to )?(?:cancel|move|reschedule) (?:my|the|our) (?:tutoring )?session\b",
    re.IGNORECASE,
)
_LOCATES_A_TOPIC = re.compile(
    r"\W*(?:which|what) (?:lecture|chapter)s? (?:covers?|teach(?:es)?|explains?|(?:is|are|was) about) \w",
    re.IGNORECASE,
)
_ARRANGEMENTS = {"exam", "homework", "deadline", "rule", "syllabus", "day"}


class Reading(NamedTuple):
    text: str
    ranking: list[tuple[str, float]]

    @property
    def label(self) -> str:
        return self.ranking[0][0]

    @property
    def confidence(self) -> float:
        return self.ranking[0][1]

    @property
    def request(self) -> Request:
        if self.label == "distress":
            return Request(route="escalate", text=self.text, distress=True)
        return Request(route=cast(Route, self.label), text=self.text, doubtful=self.confidence < SURE)


@dataclass(frozen=True)
class Reader:
    embedder: Embedder
    evidence: Evidence = field(default_factory=Evidence)

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier.load(self.embedder)

    def read(self, text: str, course: Course | None, expected: Route | None = None) -> Reading:
        if wording.is_in_another_script(text):
            return Reading(text, [("explain", 1.0)])
        logits = self.classifier.logits(text)
        # "I can't get my head round X" has the grammar of distress, and none of its words.
        logits["distress"] -= EXPECTED * ((not wording.is_personal(text)) + 2 * (not is_anguished(text)))
        if expected and not (expected == "mark" and wording.is_request(text)):
            logits[expected] += EXPECTED
        if _CHANGES_A_SESSION.match(
            text
        ):  # The reason that follows, such as illness, is a note for the tutor.
            logits["booking"] += 3 * EXPECTED
        if _LOCATES_A_TOPIC.match(text) and not _ARRANGEMENTS & set(cues_in(text)):
            logits["course_info"] -= 3 * EXPECTED  # The lectures know more of a topic than the syllabus does.
        if expected not in PRACTICE:
            logits["mark"] -= EXPECTED / 2
        if course:
            logits["explain"] += self._as_subject_matter(Reading(text, ranked(logits)), course)
        return Reading(text, ranked(logits))

    def _as_subject_matter(self, first: Reading, course: Course) -> float:
        """The course is searched only when what it teaches could change the outcome."""
        if first.label == "explain" and first.confidence > SURE:
            return 0.0
        if first.label == "out_of_scope" and wording.asks_about_own_affairs(first.text):
            return min(MOST_FOR_OWN_AFFAIRS, TAUGHT * self.evidence.taught(course, first.text))
        is_a_term = len(first.text.split()) <= TERM_WORDS and not wording.is_request(first.text)
        if first.label == "out_of_scope" or (is_a_term and not wording.names_an_act(first.text)):
            # To the classifier, any lone word that it does not know looks like a greeting.
            weight = 2 * TAUGHT if first.label == "smalltalk" else TAUGHT
            weight *= HOW_OR_WHY if wording.asks_how_or_why(first.text) else 1
            return weight * self.evidence.taught(course, first.text)
        if first.confidence < CERTAIN:
            return min(MOST_AGAINST_A_REQUEST, TAUGHT * self.evidence.taught(course, first.text))
        return 0.0
