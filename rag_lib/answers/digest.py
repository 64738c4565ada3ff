"""What a lecture would have a student remember: its main definitions, results and formulas, in order."""

import numpy as np

from rag_lib.answers.answering import excerpt_of
from rag_lib.answers.excerpts import Excerpt
from rag_lib.answers.joining import join
from rag_lib.answers.scoring import repeats_pooled
from rag_lib.answers.signals import Candidates
from rag_lib.course import Course
from rag_lib.documents import Document
from rag_lib.text.lines import Bond
from rag_lib.word_scores import Floats

MOST_CHUNKS = 400
SPREAD = 0.7  # At 1, no chunk would count for more than a good one does.
IDLE, WORTHY = -0.3, 1.9  # Log odds of a line that is better left out, and of one worth a passage.
LEAD_IN = 220  # Characters.
# Each trait's part in the log odds of a line being worth remembering.
_WORTH = {
    "under_result": 1.6,
    "under_summary": 1.2,
    "defines": 0.9,
    "bold": 0.9,
    "after_heading": 0.7,
    "equation": 0.5,
    "words": 0.6,
    "heading": -3.0,
    "scrap": -3.0,
    "numbers": -1.0,
    "opens_paragraph": 0.4,
    "unshown": -2.0,
    "under_aside": -3.5,
    "under_example": -2.0,
    "example": -1.5,
    "announces": -1.5,
    "sets_a_task": -2.0,
    "caption": -2.0,
    "asks": -2.0,
    "points": -1.0,
    "leans_back": -0.4,
}


def main_unit(course: Course, units: list[Document]) -> Document:
    """Of one lecture's files, the one to learn from: written notes before a transcript, and the fuller first."""

    def merit(unit: Document) -> float:
        if not (chunks := course.chunks_of(unit)):
            return 0
        form = course.candidates([], chunks[:MOST_CHUNKS]).form
        return float(np.exp(_odds(form)).sum() * (1 - 0.9 * form["spoken"].mean()))

    return max(units, key=merit) if len(units) > 1 else units[0]


def digest(course: Course, unit: Document, room: int) -> list[Excerpt]:
    """Passages of about `room` characters in all."""
    if not (candidates := _lines_of(course, unit)):
        return []
    odds = _odds(candidates.form) + 2 * candidates.centrality() - 0.7
    chances = np.exp(odds)
    section = np.cumsum(candidates.corpus.lines["bond"][candidates.lines] == Bond.SECTION)
    totals = np.bincount(candidates.chunk, chances)[candidates.chunk]
    chances *= np.minimum(1, np.quantile(totals, 0.7) / totals) ** SPREAD
    chances = repeats_pooled(candidates, chances / chances.sum())
    # Short lines cost little room, so those that say little must cost something else.
    worth = max(1, room / 1500) * np.where(odds < IDLE, -0.004 * (1 - candidates.form["heading"]), chances)
    runs = join(candidates, worth, room, citation=15)
    sections = [part for run in runs for part in np.split(run, np.flatnonzero(np.diff(section[run])) + 1)]
    return [
        excerpt_of(course, candidates, part, chances, stress=False)
        for part in sections
        if odds[part].max() > min(WORTHY, odds.max() - 1)
    ]


def formulas(course: Course, unit: Document, most: int) -> list[Excerpt]:
    """Its general equations, each with the words that lead to it. Working with particular numbers is left out."""
    if not (candidates := _lines_of(course, unit)):
        return []
    form, corpus = candidates.form, candidates.corpus
    odds = _odds(form) - 0.6 * form["words"] + 1.5 * form["formula"] + candidates.before(form["introduces"])
    odds += 0.7 * candidates.before(form["defines"] + form["bold"]) - 1.5 * candidates.before(form["formula"])
    chosen: dict[str, int] = {}
    for place in np.flatnonzero(form["equation"] * (1 - form["heading"])).tolist():
        text = corpus.text(candidates.lines[place])
        is_picture = form["unshown"][place] and not form["formula"][place]
        numeric = sum(character in "3456789." for character in text.rstrip(".")) / len(text)
        odds[place] -= 25 * numeric + 2 * text.startswith("=") + 2 * (len(text) < 9)
        if not is_picture and odds[place] > -0.5:
            chosen.setdefault(text, place)
    places = set(sorted(chosen.values(), key=lambda place: -odds[place])[:most])
    sizes = corpus.lines["size"][candidates.lines]
    leads = {
        place - 1
        for place in places
        if form["formula"][place] and candidates.follows[place] and sizes[place - 1] <= LEAD_IN
    }
    shown = np.array(sorted(places | leads), dtype=np.intp)
    runs = np.split(shown, np.flatnonzero(np.diff(shown) > 1) + 1) if places else []
    return [excerpt_of(course, candidates, run, np.exp(odds), stress=False) for run in runs]


def _lines_of(course: Course, unit: Document) -> Candidates | None:
    chunks = course.chunks_of(unit)
    return course.candidates([], chunks[:: -(-len(chunks) // MOST_CHUNKS)]) if chunks else None


def _odds(form: dict[str, Floats]) -> Floats:
    odds = np.sum([worth * form[trait] for trait, worth in _WORTH.items()], axis=0)
    return odds - 2 * np.concatenate(([0], form["caption"][:-1]))  # A caption's number may stand alone.
