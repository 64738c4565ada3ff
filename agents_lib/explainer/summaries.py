"""Whole lectures at once: a summary, or a sheet of their formulas."""

from collections import defaultdict
from itertools import chain, groupby, zip_longest

from agents_lib.explainer.briefing import within_budget
from agents_lib.explainer.quoting import Explanation
from agents_lib.explainer.searching import may_be_read
from agents_lib.sources import quotation, reference
from agents_lib.state import Citation, Relevance
from core_lib.markup import escape
from rag_lib.answers.digest import digest, formulas, main_unit
from rag_lib.answers.excerpts import Excerpt
from rag_lib.course import Course
from rag_lib.documents import Document
from rag_lib.searching.filters import from_json

ROOM, LEAST_ROOM = 3600, 900  # Characters for one lecture, and for each of many.
FORMULAS, FEWEST_FORMULAS = 30, 4
MOST_LECTURES = 12
OUTLINED = 8


def summarise(course: Course, relevance: Relevance) -> Explanation:
    """With no part of the course named, a formula sheet is for all of it, and a summary asks which."""
    where, wants_formulas = from_json(relevance.filter), relevance.purpose == "formulas"
    if where is None and not wants_formulas:
        topics = "; ".join(list(dict.fromkeys(course.lectures.values()))[:OUTLINED])
        return Explanation(
            None, escape("Which topic do you mean?" + f" The course begins with: {topics}." * bool(topics))
        )
    every = _lectures(course.units("lecture", where) or course.units(where=where))
    parts, excerpts = [], []
    for units in every[:MOST_LECTURES]:
        unit, share = main_unit(course, units), min(len(every), MOST_LECTURES)
        found = (
            formulas(course, unit, max(FEWEST_FORMULAS, min(14, FORMULAS // share)))
            if wants_formulas
            else digest(course, unit, max(LEAST_ROOM, int(ROOM / share**0.7)))
        )
        place = reference(Citation(path=unit.path, page=None, quote="", title=unit.title))
        lacking = f"It has no {'formulas' if wants_formulas else 'text'} that I can quote."
        parts += [f"**{place}**", *([quotation(each, file_named=True) for each in found] or [lacking])]
        excerpts += found
    if len(every) > MOST_LECTURES:
        parts.append(
            f"That is the first {MOST_LECTURES} of {len(every)}. Name the later ones to get the rest."
        )
    return Explanation("answer" if excerpts else "nothing", "\n\n".join(parts), excerpts)


def to_write_from(summary: Explanation, tokens: int) -> list[Excerpt]:
    """The lectures share the budget. Empty if one would be left out, which a written summary would hide."""
    lectures = [list(own) for _, own in groupby(summary.excerpts, lambda each: each.document.title)]
    in_turn = filter(None, chain(*zip_longest(*lectures)))
    kept = within_budget(filter(may_be_read, in_turn), tokens)
    is_whole = len(lectures) < MOST_LECTURES and all(any(each in kept for each in own) for own in lectures)
    return [each for each in summary.excerpts if each in kept and is_whole]


def _lectures(units: list[Document]) -> list[list[Document]]:
    """The files of one lecture together, in the course's order."""
    grouped: dict[tuple[tuple[int, ...], str], list[Document]] = defaultdict(list)
    for unit in units:
        grouped[unit.metadata.numbers or (10**6,), "" if unit.lectures else unit.path].append(unit)
    return [grouped[key] for key in sorted(grouped)]
