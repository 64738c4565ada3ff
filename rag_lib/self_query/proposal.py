"""The filter that a model may propose, where the grammar is unsure. It has no field for a lock."""

from collections.abc import Callable

from langchain_core.structured_query import FilterDirective
from pydantic import BaseModel, ConfigDict

from rag_lib.course import Course
from rag_lib.searching.filters import all_of, any_of, matching
from rag_lib.self_query.grammar import ParsedQuery, parse
from rag_lib.self_query.weeks import filed_under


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
    """The grammar's reading, narrowed by the course's weeks or the model. The rest stays marked `unsure`."""
    parsed = parse(text)
    if not parsed.unsure:
        return parsed
    proposed = filed_under(parsed.unsure, course)
    if not proposed and propose and (proposal := propose(parsed.unsure, course)):
        proposed = proposal.directive()
    if proposed is None or not course.documents(where=proposed):
        return parsed
    return ParsedQuery(query=parsed.without_unsure, filter=all_of(parsed.filter, proposed), limit=None)
