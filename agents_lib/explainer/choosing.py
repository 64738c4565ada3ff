"""Which of the course's sentences answer a question: its definition or result, and then an example."""

from dataclasses import dataclass
from functools import cached_property

from agents_lib.explainer import wording
from agents_lib.explainer.excerpts import Place, Statement, statements
from agents_lib.state import Purpose
from rag_lib.course import Course
from rag_lib.documents import Chunk, Document, Hit
from rag_lib.filters import matching
from rag_lib.keywords import terms
from rag_lib.text import SENTENCE_END, word_count, wordiness

LEADS = 5
ANSWERING_HITS = 12
DEFINING_HITS = 15
DEFINING_STANDING = 0.9  # Of the best passage in the same file.
_LABEL_WORDS = frozenset(terms("definition theorem example определение"))


@dataclass(frozen=True)
class Candidate:
    """`standing` is its passage's retrieval score, as a share of the best one's."""

    statement: Statement
    standing: float


class Chooser:
    def __init__(
        self, course: Course, question: str, purpose: Purpose, hits: list[Hit], lectures: list[int]
    ) -> None:
        self.course, self.question, self.purpose = course, question, purpose
        self._hits, self._lectures = hits if purpose == "define" else hits[:ANSWERING_HITS], lectures
        self._wants_list = bool(wording.ASKS_FOR_A_LIST.search(question))
        self._weights = {term: course.keywords.rarity(term) for term in terms(question)}

    @cached_property
    def ranked(self) -> list[tuple[float, Statement]]:
        """The statements that best answer the question, with their scores, best first.

        Readability is slow to judge and only lowers a score, so most candidates are out before it is.
        """
        best: dict[str, tuple[float, Statement]] = {}
        fits = ((self._fit(candidate), candidate.statement) for candidate in self._candidates)
        for fit, each in sorted(fits, key=lambda pair: -pair[0]):
            if sum(score >= fit for score, _ in best.values()) >= LEADS:
                break
            best.setdefault(each.sentence.text, (fit + readability(each), each))
        return sorted(best.values(), key=lambda pair: -pair[0])[:LEADS]

    def leads(self, within: float = float("inf")) -> list[Statement]:
        """Those that score `within` so much of the best."""
        return [statement for score, statement in self.ranked if self.ranked[0][0] - score <= within]

    def supports(self) -> list[Statement]:
        """Other whole sentences that are on the question, and would not pad the answer."""
        close = self.leads(within=1.6 if self.purpose == "define" else 0.7)
        least = 0.99 if self.purpose == "define" else 0.3
        return [each for each in close if readability(each) > -0.35 and self._overlap(each.terms) >= least]

    def examples(self, lead: Statement) -> list[Statement]:
        """Examples that name the topic, or that follow the lead in its section, best first."""
        after = statements(lead.document, lead.blocks, lead.index, _section_end(lead))
        near = [Candidate(each, 1.0) for each in after if each.place > lead.place]
        scored = [
            (self._as_example(each) + 1.0 - 0.04 * (each.statement.index - lead.index), each)
            for each in near
            if self._illustrates(each.statement, lead)
        ]
        scored += [
            (self._as_example(each), each)
            for each in self._candidates
            if self._overlap(each.statement.terms) > 0.7 and _is_taught_with(each.statement, lead)
        ]
        return [each.statement for score, each in sorted(scored, key=lambda pair: -pair[0]) if score > 1.2]

    @cached_property
    def _candidates(self) -> list[Candidate]:
        found: dict[Place, Candidate] = {}
        for document, chunk, share in self._passages():
            blocks = self.course.blocks(document.path)
            taught_here = 0.25 * bool(set(self._lectures[:1]) & set(document.lectures))
            introduces = 0.15 * (1 - chunk.first / len(blocks))  # A topic is defined before it is used.
            for each in statements(document, blocks, chunk.first, chunk.last):
                # A long paragraph spans several chunks, and only this one's sentences have its standing.
                if each.sentence.text[:40] in chunk.text:
                    found.setdefault(each.place, Candidate(each, share + taught_here + introduces))
        return list(found.values())

    def _passages(self) -> list[tuple[Document, Chunk, float]]:
        """Each with its score as a share of the best one's, best first."""
        found = [(hit.document, hit.chunk, hit.score / (self._hits[0].score or 1)) for hit in self._hits]
        if self.purpose == "define" and found:
            files = {document.path: share for document, _, share in reversed(found)}
            defining = self.course.defining(self.question, DEFINING_HITS, matching(path=list(files)))
            found += [(each, chunk, DEFINING_STANDING * files[each.path]) for each, chunk in defining]
        return sorted(found, key=lambda passage: -passage[2])

    def _fit(self, candidate: Candidate) -> float:
        statement = candidate.statement
        overlap = self._overlap(statement.terms)
        labelled = self._overlap(terms(statement.label)) if statement.label else 0
        on_topic = max(overlap, 0.5 * (overlap + labelled))
        defines = self._defines(statement, overlap) if on_topic else 0
        if self._wants_list and on_topic:
            defines = 0.5 * defines + overlap * _lists(statement)
        if self.purpose == "define":
            return 1.1 * candidate.standing + (on_topic + defines if on_topic > 0.4 else on_topic - 2)
        return 2.5 * candidate.standing + on_topic + 0.25 * defines + 0.5 * overlap

    def _defines(self, statement: Statement, overlap: float) -> float:
        """How surely the sentence says what the topic is, by its label, its bold words and its wording."""
        label = self._likeness(statement.label) * (
            1.0 if wording.RESULT_LABEL.search(statement.label) else 0.5
        )
        bold = max(map(self._likeness, statement.sentence.bold), default=0)
        worded = wording.defines(statement.sentence.text, self.question) if overlap > 0.99 else 0
        announced = 0.3 * worded * bool(wording.DEFINITION_LABEL.match(statement.label))
        return 1.3 * label + 0.8 * bold + worded + announced

    def _as_example(self, candidate: Candidate) -> float:
        statement = candidate.statement
        text = statement.sentence.text
        announced = wording.EXAMPLE_LABEL.search(statement.label) or wording.EXAMPLE.match(text)
        if not announced:
            return -9
        labelled = 0.5 * bool(wording.EXAMPLE_LABEL.search(statement.label))
        return (
            0.6 * candidate.standing
            + self._overlap(terms(statement.block.text))
            + labelled
            + readability(statement, opens=False)
        )

    def _illustrates(self, example: Statement, lead: Statement) -> bool:
        """A file with few headings moves on to other topics unannounced."""
        follows = example.index == lead.index or (not example.position and example.index - lead.index <= 5)
        return follows or _is_labelled(example) or self._overlap(example.terms) > 0.7

    def _overlap(self, found: list[str]) -> float:
        """The share of the question, weighted by rarity, that these terms hold."""
        return sum(self._weights[term] for term in self._weights.keys() & set(found)) / (
            sum(self._weights.values()) or 1
        )

    def _likeness(self, name: str) -> float:
        """1 if a label or a bold phrase is the topic, and less the more it adds to it or leaves out."""
        if not name:
            return 0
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
        (0.7, not SENTENCE_END.search(text) and not statement.is_open),
        (0.9, text[:1].islower() and not statement.position and text.split()[0].isalpha()),
        (1.0, words < 4),
        (0.4, words < 7 and not statement.is_open),
        (0.4, words > 50),
        (0.5 * wording.talkiness(statement.block.text), True),
        (0.3, statement.document.metadata.category != "lecture"),
        (0.6, words < 7 and statement.is_open and not text.endswith(":")),
        (min(0.9, 0.35 * len(wording.POINTS.findall(text))), True),
        (0.3, statement.sentence.garbled),
        (0.7, wordiness(text) < 0.5 and "$" not in text),
        (0.8, opens and text.endswith("?")),
        (0.8 if opens else 0.2, bool(wording.ANNOUNCES.search(text))),
        (0.8, bool(wording.SETS_A_TASK.match(text) or wording.CAPTION.match(statement.block.text))),
        (0.5, text.endswith(":") and not statement.is_open),
        (0.25 if statement.position else 0.5, opens and bool(wording.LEANS_BACK.match(text))),
        (0.3, opens and bool(wording.EXAMPLE_LABEL.search(statement.label))),
    ]
    return -sum(cost for cost, found in faults if found)


def _lists(statement: Statement) -> float:
    text = statement.sentence.text
    gives_them = wording.ENUMERATES.search(text) or (statement.is_open and text.endswith(":"))
    return 0.9 * bool(gives_them) + 0.6 * bool(wording.COUNTS.search(text))


def _is_taught_with(example: Statement, lead: Statement) -> bool:
    """Far from where a term is explained, it is only used in examples of something else."""
    together = example.document == lead.document or set(example.document.lectures) & set(
        lead.document.lectures
    )
    return bool(together) or _is_labelled(example)


def _is_labelled(example: Statement) -> bool:
    """By a label of its own, and not by a title that happens to have the word."""
    return bool(example.index > 1 and wording.EXAMPLE_LABEL.search(example.label))


def _section_end(statement: Statement) -> int:
    """The last block before the next heading or result, other than an example's own."""
    blocks = statement.blocks[statement.index + 1 : statement.index + 12]
    for offset, block in enumerate(blocks):
        opens = block.kind == "heading" or wording.RESULT_LABEL.match(block.text)
        if opens and not wording.EXAMPLE_LABEL.search(block.text[:30]):
            return statement.index + offset
    return statement.index + len(blocks)
