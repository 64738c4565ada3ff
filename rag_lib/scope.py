"""Whether a course covers a question."""

from dataclasses import dataclass

from langchain_core.structured_query import FilterDirective

from rag_lib.course import Course
from rag_lib.documents import Hit
from rag_lib.filters import matching
from rag_lib.keywords import terms

EVIDENCE = 30
TEACHING = matching(category=["lecture", "other"], is_solution=False)


@dataclass(frozen=True)
class Coverage:
    """`hits` are the evidence, best first. `confidence` runs from 0 to 1."""

    confidence: float
    hits: list[Hit]

    @property
    def covered(self) -> bool:
        return self.confidence >= 0.5


def coverage(course: Course, question: str, where: FilterDirective | None = None) -> Coverage:
    """Without a filter the lectures are asked first, and then all that the reader may see."""
    if where is not None:
        return _assess(course, question, where)
    taught = _assess(course, question, TEACHING)
    return (
        taught if taught.covered else max(taught, _assess(course, question, None), key=lambda c: c.confidence)
    )


def _assess(course: Course, question: str, where: FilterDirective | None) -> Coverage:
    hits = course.search(question, EVIDENCE, where)
    weights = {term: course.keywords.rarity(term) for term in terms(question)}
    if not hits or not weights:
        return Coverage(0.0, hits)
    found = (set(terms(f"{hit.chunk.heading} {hit.chunk.text}")) for hit in hits[:5])
    matched = max(sum(weights[term] for term in weights.keys() & each) for each in found) / sum(
        weights.values()
    )
    closest = max(hit.similarity for hit in hits)
    return Coverage(min(1.0, max(0.0, 0.8 * closest + 0.4 * matched - 0.02)), hits)
