"""The quoted answer: the course's definition or result, an example, and where to read on."""

import re
from collections.abc import Iterable

from pydantic import BaseModel

from agents_lib.explainer.choosing import Chooser, readability
from agents_lib.explainer.excerpts import Excerpt, Place, Statement, grow, statements
from agents_lib.sources import reference
from agents_lib.state import Citation, Relevance
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.documents import Document, Hit
from rag_lib.filters import from_json
from rag_lib.outline import heading_topics
from rag_lib.scope import coverage
from rag_lib.text import letters, word_count

LEAD_WORDS, SUPPORT_WORDS, EXAMPLE_WORDS = 60, 45, 85
READINGS = 2
OVERVIEW_DOCUMENTS = 4
_SIDES = re.compile(r" (?:and|vs\.?|versus|with|from) ", re.IGNORECASE)


class Explanation(BaseModel):
    """`answer` and `example` are shown. `background` is further evidence, for a model to write from."""

    opening: str = ""
    answer: list[Excerpt] = []
    example: Excerpt | None = None
    readings: list[str] = []
    background: list[Excerpt] = []

    @property
    def shown(self) -> list[Excerpt]:
        return [*self.answer, *filter(None, [self.example])]

    @property
    def markdown(self) -> str:
        parts = [self.opening, *map(_quotation, self.answer)]
        if self.example:
            parts += ["**Example**", _quotation(self.example)]
        return "\n\n".join(filter(None, [*parts, self.read_on]))

    @property
    def read_on(self) -> str:
        return f"**Read on:** {'; '.join(self.readings)}." if self.readings else ""


def _quotation(excerpt: Excerpt) -> str:
    pointer = " (see the page for the formula or figure)" if excerpt.citation.see_page else ""
    return f"{excerpt.markdown}\n>\n> — {reference(excerpt.citation)}{pointer}"


class Quoter:
    """`said` is what the student has just been told, so that a follow-up brings something new."""

    def __init__(self, course: Course, relevance: Relevance, said: str = "") -> None:
        self.course, self.relevance, self._said = course, relevance, letters(said)
        self._where = from_json(relevance.filter)
        self._taken: set[Place] = set()

    def explain(self, *, brief: bool = False) -> Explanation:
        relevance = self.relevance
        if not relevance.topic:
            return self._overview()
        hits = coverage(self.course, relevance.question, self._where).hits
        if sides := self._sides():
            return Explanation(answer=sides, readings=self._readings(hits, sides))
        chooser = Chooser(
            self.course,
            relevance.question,
            "explain" if relevance.purpose in ("explain", "compare") else "define",
            hits,
            relevance.lectures,
        )
        leads = chooser.leads()
        if not leads:
            return Explanation(
                opening="The course has this only in formulas or figures." * bool(hits),
                readings=self._readings(hits, []),
            )
        examples = chooser.examples(leads[0])
        result = Explanation()
        if relevance.purpose == "example":
            result.example = self._example(examples)
            result.opening = (
                "" if result.example else "I found no further worked example of that in the course."
            )
        if not result.example:
            result.answer = self._answer(chooser, brief=brief)
        if relevance.purpose == "locate":
            result.opening = self._location()
        elif relevance.purpose in ("define", "explain", "overview") and not brief:
            result.example = self._example(examples)
        result.readings = self._readings(hits, result.shown)
        result.background = [each for _ in range(2) if (each := self._first(leads, LEAD_WORDS))]
        return result

    def _answer(self, chooser: Chooser, *, brief: bool) -> list[Excerpt]:
        lead = self._first(chooser.leads(), LEAD_WORDS)
        if lead is None:
            return []
        # A question that is not "what is it?" is less surely met by one passage, so it gets a second.
        thin = self.relevance.purpose in ("explain", "compare", "overview") or len(lead.plain.split()) < 15
        support = self._first(chooser.supports(), SUPPORT_WORDS) if thin and not brief else None
        return [lead, *filter(None, [support])]

    def _sides(self) -> list[Excerpt]:
        """For "A and B": what each of them is."""
        sides = _SIDES.split(self.relevance.topic)
        if self.relevance.purpose != "compare" or len(sides) != 2:
            return []
        if len(sides[0].split()) == 1 and len(words := sides[1].split()) > 1:  # "even and odd signals"
            sides[0] += f" {words[-1]}"
        found = []
        for side in sides:
            hits = coverage(self.course, side, self._where).hits[:12]
            found.append(
                self._first(
                    Chooser(self.course, side, "define", hits, self.relevance.lectures).leads()[:1],
                    SUPPORT_WORDS,
                )
            )
        return [each for each in found if each]

    def _first(self, seeds: Iterable[Statement], words: int) -> Excerpt | None:
        for seed in seeds:
            if seed.place not in self._taken and letters(seed.sentence.shown) not in self._said:
                excerpt = grow(seed, words, self._taken)
                self._said += letters(excerpt.plain)
                return excerpt
        return None

    def _example(self, seeds: list[Statement]) -> Excerpt | None:
        """The first that says something: "Consider the game in Figure 6" teaches nothing without its page."""
        full = (seed for seed in seeds if word_count(grow(seed, EXAMPLE_WORDS, {*self._taken}).plain) >= 12)
        return self._first(full, EXAMPLE_WORDS)

    def _location(self) -> str:
        named = [f"lecture {number} ({self.course.lectures[number]})" for number in self.relevance.lectures]
        return (
            escape(
                f"That is taught in {named[0]}{'. It also comes up in ' * (len(named) > 1)}{', '.join(named[1:])}."
            )
            if named
            else ""
        )

    def _readings(self, hits: list[Hit], shown: list[Excerpt]) -> list[str]:
        """The best pages that were not quoted, one from each file."""
        quoted = {(each.citation.path, each.citation.page) for each in shown}
        pages: dict[str, Hit] = {}
        for hit in hits:
            if (hit.document.path, hit.chunk.page) not in quoted and hit.score >= 0.7 * hits[0].score:
                pages.setdefault(hit.document.path, hit)
        return [_place(hit.document, hit.chunk.page) for hit in pages.values()][:READINGS]

    def _overview(self) -> Explanation:
        """What a named lecture, chapter or sheet holds or, with none named, what the course does."""
        if self._where is None:
            topics = "; ".join(list(dict.fromkeys(self.course.lectures.values()))[:8])
            return Explanation(
                opening=escape(
                    f"Which topic do you mean? {f'The course begins with: {topics}.' if topics else ''}"
                )
            )
        sections = {
            each.path: [
                topic
                for topic, _ in heading_topics(self.course.blocks(each.path))
                if not each.title.endswith(topic)
            ]
            for each in self.course.documents(where=self._where)
        }
        fullest = {
            self.course.document(path).title: path
            for path in sorted(sections, key=lambda path: len(sections[path]))
        }
        documents = sorted(
            map(self.course.document, fullest.values()), key=lambda document: document.metadata.numbers
        )
        lines = [
            f"- **{escape(each.title)}**: {escape('; '.join(sections[each.path][:10]))}".removesuffix(": ")
            for each in documents[:12]
        ]
        openings = [self._opening(document) for document in documents[:OVERVIEW_DOCUMENTS]]
        return Explanation(opening="\n".join(lines), answer=[each for each in openings if each])

    def _opening(self, document: Document) -> Excerpt | None:
        """The start of the document's own summary, or else of the document."""
        blocks = self.course.blocks(document.path)
        summary = next(
            (i for i, b in enumerate(blocks) if b.kind == "heading" and "summary" in b.text.lower()), 0
        )
        readable = (
            each for each in statements(document, blocks, summary, summary + 30) if readability(each) > -0.3
        )
        return self._first(readable, EXAMPLE_WORDS)


def _place(document: Document, page: int | None) -> str:
    return reference(Citation(path=document.path, page=page, quote="", title=document.title))
