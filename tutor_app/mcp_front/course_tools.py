"""`probe_topic` and `show_page`, on a course as the caller may see it."""

from dataclasses import dataclass
from typing import Annotated

from mcp.server.mcpserver import Image
from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from core_lib.identity import Caller
from rag_lib.probe import Intent, ProbeRequest, ProbeResult, probe_topic
from tutor_app.access.gate import Gate
from tutor_app.api.excerpts import close_up

ASKED = ProbeRequest.model_fields
CourseName = Annotated[str | None, Field(description="Needed only if the caller has several.")]
REACH = 120  # Points below the quote.


class ShownPage(BaseModel):
    path: str
    page: int


@dataclass(frozen=True)
class CourseTools:
    gate: Gate
    caller: Caller

    def probe_topic(
        self,
        topic: Annotated[str, ASKED["topic"]],
        intent: Annotated[Intent, ASKED["intent"]] = "material",
        lectures: Annotated[tuple[int, ...], ASKED["lectures"]] = (),
        k: Annotated[int, ASKED["k"]] = 5,
        course: CourseName = None,
    ) -> ProbeResult:
        """Whether the course teaches a topic, in which lectures, and the passages or problems on it."""
        return probe_topic(self.gate.course(self.caller, course), topic, intent, list(lectures), k)

    def show_page(
        self,
        path: Annotated[str, Field(max_length=1000, description="A PDF's, as a passage gives it.")],
        page: Annotated[int, Field(ge=1)],
        quote: Annotated[
            str, Field(max_length=2000, description="Show only the part around these words.")
        ] = "",
        course: CourseName = None,
    ) -> Annotated[CallToolResult, ShownPage]:
        """A picture of a PDF's page as it was printed, for formulas and figures that its text lacks."""
        opened = self.gate.course(self.caller, course)
        on_page = [block for block in opened.blocks(path) if block.page == page]
        png = opened.page_image(path, page, quote or None, close_up(on_page, [quote], REACH))
        picture = Image(data=png, format="png").to_image_content()
        return CallToolResult(content=[picture], structured_content={"path": path, "page": page})
