"""Which of the course's sentences answer a question: its definition or result, and then an example."""

import re
from dataclasses import dataclass
from functools import cached_property

from agents_lib.explainer.excerpts import LEANS_BACK, Statement, statements
from agents_lib.state import Purpose
from rag_lib.course import Course
from rag_lib.documents import Hit
from rag_lib.keywords import stem, terms
from rag_lib.text import SENTENCE_END, tokens, word_count, wordiness

COMPARED = 8  # Embedding a sentence takes milliseconds, so only the likeliest are compared in meaning.
_DEFINES_BEFORE = re.compile(
    r"\b(called|known as|termed|referred to as|term|define|call \w+|называ\w+)( an?| the)?( \S+)?$"
)
_DEFINES_AFTER = re.compile(
    r"(\S+ ){0,4}?(is (defined|called|said|when|an?|the|one)|are (defined|the|\w+s)|refers to|means|states|says|"
    r"occurs when|happens when|describes|measures|consists|is given by|denotes|это)\b"
)
_ANNOUNCES = re.compile(
    r"\b(we(.ll| will| shall| are going to|.re going to| want to)|i(.ll| will|.m going to| want to|.d like)|let(.s| me| us)|"
    r"(next|last|previous|this|today.s) (lecture|chapter|time|section)|in lecture \d|we (defined|described|proved|saw|"
    r"discussed|introduced|talked|looked)|you (will|should) be able|(shown|illustrated) in figure|copyright|licen[sc]e|https?)\b",
    re.IGNORECASE,
)
_TASK = re.compile(
    r"(explain|describe|identify|define|discuss|understand|evaluate|analy[sz]e|contrast|list)\b",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(r"\b(for (example|instance)|as an example|an example|e\.g\.|например)", re.IGNORECASE)
_SCENE = re.compile(r"(let us |let.s |now )?(consider|suppose|imagine)\b", re.IGNORECASE)
_EXAMPLE_LABEL = re.compile(r"\b(example|пример)", re.IGNORECASE)
_RESULT_LABEL = re.compile(r"\b(definition|theorem|lemma|proposition|определение|теорема)\b", re.IGNORECASE)
_LABEL_WORDS = frozenset(terms("definition theorem example определение"))


@dataclass(frozen=True)
class Candidate:
    """`standing` is its passage's retrieval score, as a share of the best one's."""

    statement: Statement
    standing: float
    heading: str


class Chooser:
    def __init__(
        self, course: Course, question: str, purpose: Purpose, hits: list[Hit], lectures: list[int]
    ) -> None:
        self.course, self.question, self.purpose = course, question, purpose
        self._hits, self._lectures = hits, lectures
        self._weights = {term: course.keywords.rarity(term) for term in terms(question)}

    def leads(self) -> list[Statement]:
        """The statements that best answer the question, best first."""
        scored = sorted(
            ((self._as_answer(each), each.statement) for each in self._candidates), key=lambda pair: -pair[0]
        )
        distinct = {statement.sentence.text: (score, statement) for score, statement in reversed(scored)}
        likeliest = sorted(distinct.values(), key=lambda pair: -pair[0])[:COMPARED]
        if not likeliest:
            return []
        vectors = self.course.embedder.encode(
            [self.question, *(each.sentence.text[:300] for _, each in likeliest)]
        )
        weight = 1.0 if self.purpose == "define" else 2.5
        totals = [
            score + weight * cosine
            for (score, _), cosine in zip(likeliest, vectors[1:] @ vectors[0], strict=True)
        ]
        return [likeliest[i][1] for i in sorted(range(len(totals)), key=lambda i: -totals[i])]

    def examples(self, lead: Statement) -> list[Statement]:
        """Examples that name the topic, or that follow the lead in its section, best first."""
        after = statements(lead.document, lead.blocks, lead.index, _section_end(lead))
        near = [Candidate(each, 1.0, "") for each in after if each.place > lead.place]
        scored = [
            (self._as_example(each) + 1.0 - 0.04 * (each.statement.index - lead.index), each) for each in near
        ]
        scored += [
            (self._as_example(each), each)
            for each in self._candidates
            if self._overlap(each.statement.terms) > 0.7
        ]
        return [each.statement for score, each in sorted(scored, key=lambda pair: -pair[0]) if score > 1.2]

    @cached_property
    def _candidates(self) -> list[Candidate]:
        found: dict[object, Candidate] = {}
        for hit in self._hits:
            blocks = self.course.blocks(hit.document.path)
            taught_here = 0.25 * bool(set(self._lectures[:1]) & set(hit.document.lectures))
            standing = hit.score / (self._hits[0].score or 1) + taught_here
            for each in statements(hit.document, blocks, hit.chunk.first, hit.chunk.last):
                # A long paragraph spans several chunks, and only this one's sentences have its standing.
                if each.sentence.text[:40] in hit.chunk.text:
                    found.setdefault(each.place, Candidate(each, standing, hit.chunk.heading))
        return list(found.values())

    def _as_answer(self, candidate: Candidate) -> float:
        statement = candidate.statement
        overlap = self._overlap(statement.terms)
        labelled = self._overlap(terms(statement.label)) if statement.label else 0
        score = 1.5 * candidate.standing + max(overlap, 0.5 * (overlap + labelled)) + readability(statement)
        if self.purpose == "define":
            return score + self._defines(statement)
        return score + 0.25 * self._defines(statement) + 0.5 * overlap

    def _defines(self, statement: Statement) -> float:
        """How surely the sentence says what the topic is, by its label, its bold words and its wording."""
        label = self._likeness(statement.label) * (1.0 if _RESULT_LABEL.search(statement.label) else 0.35)
        bold = max(map(self._likeness, statement.sentence.bold), default=0)
        return 1.3 * label + 0.8 * bold + 0.7 * self._worded_as_definition(statement.sentence.text)

    def _worded_as_definition(self, text: str) -> float:
        words = tokens(text)
        named = [index for index, word in enumerate(words) if stem(word) in self._weights]
        if not named or self._overlap([stem(words[index]) for index in named]) < 0.99:
            return 0
        start = end = named[0]
        while end + 1 in named or end + 2 in named:
            end += 1
        if _DEFINES_BEFORE.search(" ".join(words[: max(i for i in named if i - 1 not in named)])):
            return 1.0
        subject = len(terms(" ".join(words[:start])))
        defined = _DEFINES_AFTER.match(" ".join(words[end + 1 :]))
        return (0.6 if defined[1] else 1.0) / (1 + subject) if defined else 0

    def _as_example(self, candidate: Candidate) -> float:
        statement = candidate.statement
        text = statement.sentence.text
        announced = _EXAMPLE_LABEL.search(statement.label) or _EXAMPLE.search(text[:40]) or _SCENE.match(text)
        if not announced:
            return -9
        labelled = 0.5 * bool(_EXAMPLE_LABEL.search(statement.label))
        return (
            0.6 * candidate.standing
            + self._overlap(terms(statement.block.text))
            + labelled
            + readability(statement, opens=False)
        )

    def _overlap(self, found: list[str]) -> float:
        """The share of the question, weighted by rarity, that these terms hold."""
        return sum(self._weights[term] for term in self._weights.keys() & set(found)) / (
            sum(self._weights.values()) or 1
        )

    def _likeness(self, name: str) -> float:
        """1 if a label or a bold phrase is the topic, and less the more it adds to it or leaves out."""
        words = {
            term
            for term in terms(name)
            if not term.isdigit() and (term in self._weights or term not in _LABEL_WORDS)
        }
        words |= self._weights.keys() & _LABEL_WORDS & set(terms(name))
        return (
            (self._overlap(list(words)) * len(words & self._weights.keys()) / len(words)) ** 2 if words else 0
        )


def readability(statement: Statement, *, opens: bool = True) -> float:
    """0 for a whole, plain sentence that stands alone, and less for each way in which it is not."""
    text = statement.sentence.text
    words = word_count(text)
    faults = [
        (0.7, not SENTENCE_END.search(text) and not statement.sequel),
        (0.9, text[:1].islower() and not statement.position and text.split()[0].isalpha()),
        (1.0, words < 4),
        (0.4, words < 7 and not statement.sequel),
        (0.4, words > 50),
        (0.3, statement.sentence.garbled),
        (0.7, wordiness(text) < 0.5 and "$" not in text),
        (0.8, opens and text.endswith("?")),
        (0.8 if opens else 0.2, bool(_ANNOUNCES.search(text))),
        (0.8, bool(_TASK.match(text))),
        (0.25, opens and bool(LEANS_BACK.match(text))),
        (0.3, opens and bool(_EXAMPLE_LABEL.search(statement.label))),
    ]
    return -sum(cost for cost, found in faults if found)


def _section_end(statement: Statement) -> int:
    """The last block before the next heading or result, other than an example's own."""
    blocks = statement.blocks[statement.index + 1 : statement.index + 12]
    for offset, block in enumerate(blocks):
        opens = block.kind == "heading" or _RESULT_LABEL.match(block.text)
        if opens and not _EXAMPLE_LABEL.search(block.text[:30]):
            return statement.index + offset
    return statement.index + len(blocks)
