"""More passages for the model, through `probe_topic`."""

from collections.abc import Sequence
from typing import Annotated

from langchain_core.tools import BaseTool, tool
from pydantic import Field

from agents_lib.explainer.briefing import as_prompt, within_budget
from agents_lib.state import Relevance
from rag_lib import probe
from rag_lib.answers.excerpts import Excerpt
from rag_lib.course import Course
from rag_lib.scope import TEACHING
from rag_lib.searching.filters import all_of, from_json

TOKENS_A_PASSAGE = 200
NOTHING_MORE = "The course has nothing more on that."
BAD_TOPIC = "Give `topic`, as a few words."


def may_be_read(excerpt: Excerpt) -> bool:
    """A model that is shown a set problem will solve it."""
    metadata = excerpt.document.metadata
    return metadata.is_solution or metadata.category not in ("assignment", "exam")


def search_tool(course: Course, relevance: Relevance, read: Sequence[Excerpt], tokens: int) -> BaseTool:
    """It keeps to the teaching material, and to any part that the student named. Its artifact is the excerpts."""

    @tool(response_format="content_and_artifact")
    def probe_topic(
        topic: Annotated[str, Field(min_length=1, description="One term or short question.")],
    ) -> tuple[str, list[Excerpt]]:
        """Search the course for something that the question needs and the passages lack."""
        found = probe.probe_topic(
            course,
            topic[: probe.LONGEST_TOPIC],
            k=min(probe.MOST_PASSAGES, 1 + tokens // TOKENS_A_PASSAGE),
            within=all_of(from_json(relevance.filter), TEACHING),
            known=" ".join(each.markdown for each in read),
        )
        excerpts = within_budget(found.excerpts, tokens)
        return as_prompt(excerpts) or NOTHING_MORE, excerpts

    probe_topic.handle_validation_error = BAD_TOPIC
    return probe_topic
