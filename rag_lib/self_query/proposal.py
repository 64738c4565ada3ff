"""The filter that a model may propose, where the grammar is unsure. It has no field for a lock."""

from collections.abc import Callable

from langchain_core.structured_query import FilterDirective
from pydantic import BaseModel, ConfigDict

from rag_lib.course import Course
from rag_lib.filters import all_of, any_of, matching
from rag_lib.self_query.grammar import ParsedQuery, parse


class ProposedFilter(BaseModel):
    """The parts of the course that the student's words point at. Empty lists if that cannot be told."""

    model_config = ConfigDict(extra="forbid")

    lectures: list[int]
    chapters: list[int]

    def directive(self) -> FilterDirective | None:
        return any_of(matching(lecture=self.lectures), matching(chapter=self.chapters))


# From the wording and the course, to a proposal; None if the model failed or broke the schema.
Proposer = Callable[[str, Course], ProposedFilter | None]


def understand(text: str, course: Course, propose: Proposer | None = None) -> ParsedQuery:
    """The grammar's reading, narrowed by the model's. What neither resolves stays marked `unsure`."""
    parsed = parse(text)
    if not parsed.unsure or not propose:
        return parsed
    proposal = propose(parsed.unsure, course)
    proposed = proposal.directive() if proposal else None
    if proposed is None or not course.documents(where=proposed):
        return parsed
    query = " ".join(parsed.query.replace(parsed.unsure, "").split())
    return ParsedQuery(query=query, filter=all_of(parsed.filter, proposed), limit=None)
