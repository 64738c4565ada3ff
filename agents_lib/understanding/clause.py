"""One request in a message, with its label, as the builders of intents see it."""

import re
from dataclasses import dataclass
from functools import cached_property

from agents_lib.understanding.amounts import in_digits
from agents_lib.understanding.intents import Subject
from agents_lib.understanding.references import lectures_in
from agents_lib.understanding.situation import Situation
from agents_lib.understanding.tagger import Tagged, Tagger
from rag_lib.searching.keywords import STOPWORDS
from rag_lib.text.words import tokens

READ_CHARACTERS = 500


def clipped(text: str) -> str:
    """Its start and its end, where a request stands, so that no message costs more than a paragraph."""
    half = READ_CHARACTERS // 2
    return text if len(text) <= READ_CHARACTERS else f"{text[:half]} {text[-half:]}"


def subject_of(topic: str, within: str = "") -> Subject:
    """A topic that is only "it" or "lecture 3" is none."""
    topic = topic.strip("'\"“”‘’")
    named = set(tokens(topic)) - STOPWORDS and not lectures_in(topic)
    return Subject(topic=topic if named else "", within=lectures_in(f"{within}; {topic}") or within)


@dataclass(frozen=True)
class Clause:
    whole: str
    label: str
    confidence: float
    situation: Situation
    tagger: Tagger

    @cached_property
    def text(self) -> str:
        return clipped(self.whole)

    @cached_property
    def tagged(self) -> Tagged:
        return self.tagger.tag(self.text, self.label)

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.tagged.one("topic"), lectures_in(self.text) or self.tagged.one("within"))

    def has(self, words: str) -> bool:
        return bool(re.search(rf"\b(?:{words})\b", in_digits(self.text)))
