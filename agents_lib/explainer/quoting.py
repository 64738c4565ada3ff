"""The quoted answer: the course's own passages, and where to read on."""

from dataclasses import dataclass, field

import numpy as np

from agents_lib.sources import citations_of, quotation, reference
from agents_lib.state import Citation, Relevance
from core_lib.markup import escape
from rag_lib.answers.answering import ROOM, look_for, settle
from rag_lib.answers.excerpts import Excerpt
from rag_lib.answers.following import asks_something_new, look_on
from rag_lib.answers.scoring import Scored
from rag_lib.course import Course
from rag_lib.documents import Found, Hit
from rag_lib.searching.filters import from_json
from rag_lib.word_scores import Floats

SHORT_ROOM = 800
NEAREST = "I am not sure that the course answers that. This is the nearest that it has:"
NOTHING = "I found nothing on that in the course."
NOTHING_NEW = "I have quoted all that the course says on that. Ask about one part of it, or try an exercise."
NO_EXAMPLE = "I found no further example of that. This is the nearest that the course has:"
LEAST_NEW = 0.002  # The chance that is left for the lines which have not been shown.


@dataclass(frozen=True)
class Explanation:
    """`body` is Markdown, and has the `excerpts` in it."""

    found: Found | None
    body: str
    excerpts: list[Excerpt] = field(default_factory=list)
    readings: list[Citation] = field(default_factory=list)

    @property
    def markdown(self) -> str:
        return "\n\n".join(filter(None, [self.body, self.read_on]))

    @property
    def citations(self) -> list[Citation]:
        return [citation for excerpt in self.excerpts for citation in citations_of(excerpt)]

    @property
    def read_on(self) -> str:
        return (
            f"**Read on:** {'; '.join(reference(each.model_copy(update={'title': ''})) for each in self.readings)}."
            if self.readings
            else ""
        )


def explain(course: Course, relevance: Relevance, said: str = "", *, brief: bool = False) -> Explanation:
    """`said` is what the student has just been told, so that a follow-up brings something new."""
    where, purpose = from_json(relevance.filter), relevance.purpose
    if relevance.follow_up:
        scored, hits, seen = look_on(
            course, relevance.question, relevance.follows, relevance.own_words, said, where
        )
    else:
        scored, hits = look_for(course, relevance.question, where)
        seen = np.zeros(len(scored.chances) if scored else 0)
    if scored is None:
        return Explanation("nothing", NOTHING)
    only_prompts = bool(relevance.own_words) and not asks_something_new(relevance.own_words)
    wants_other = purpose in ("more", "simpler", "example") or only_prompts
    if wants_other and scored.chances @ (1 - seen) < LEAST_NEW:
        return Explanation("nothing", NOTHING_NEW, readings=_readings(hits, [])[:2])
    room = SHORT_ROOM if brief or purpose in ("simpler", "locate") else ROOM
    wanted = scored.favouring(_taste(scored, purpose))
    answer = settle(course, wanted.avoiding(seen) if wants_other else wanted, room)

    found, opening = answer.found, ""
    if wants_other:  # The topic was found, whatever is left to say about it.
        lacks = purpose == "example" and not any(each.has_example for each in answer.excerpts)
        found, opening = ("nearest", NO_EXAMPLE) if lacks else (settle(course, scored).found, "")
    if purpose == "locate" and relevance.lectures:
        found, opening = "answer", _location(course, relevance.lectures)
    opening = opening or NEAREST * (found == "nearest")
    body = "\n\n".join(filter(None, [opening, *map(quotation, answer.excerpts)]))
    return Explanation(
        found, body, answer.excerpts, _readings(hits, answer.excerpts)[: 1 + (len(body) < ROOM - 150)]
    )


def _taste(scored: Scored, purpose: str) -> Floats:
    form, candidates = scored.signals, scored.candidates
    if purpose == "example":
        in_example = np.maximum(form["example"], form["under_example"])
        return (
            4 * in_example
            + 2 * candidates.before(form["example"])
            + 0.5 * form["digits"]
            - 2 * form["caption"]
        )
    if purpose == "simpler":
        is_maths = np.maximum(form["equation"], form["formula"])
        return (
            form["spoken"] + form["example"] + form["under_summary"] - 3 * is_maths - 2 * form["under_result"]
        )
    if purpose == "formulas":
        return 3 * form["equation"]
    return np.zeros(len(scored.chances))


def _location(course: Course, lectures: list[int]) -> str:
    first, *others = (f"lecture {number} ({course.lectures[number]})" for number in lectures)
    return escape(f"That is taught in {first}." + f" It also comes up in {', '.join(others)}." * bool(others))


def _readings(hits: list[Hit], shown: list[Excerpt]) -> list[Citation]:
    """The best pages that were not quoted, one from each file."""
    quoted = {(each.document.path, spot.page) for each in shown for spot in each.spots}
    pages: dict[str, Citation] = {}
    for hit in hits:
        path, page = hit.document.path, hit.chunk.page
        if (path, page) not in quoted and hit.score >= 0.6 * hits[0].score:
            pages.setdefault(path, Citation(path=path, page=page, quote="", title=hit.document.title))
    return list(pages.values())
