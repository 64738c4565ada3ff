"""`probe_topic`, on a course as the caller may see it."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from core_lib.identity import Caller
from rag_lib.probe import Intent, ProbeRequest, ProbeResult, probe_topic
from tutor_app.access.gate import Gate

ASKED = ProbeRequest.model_fields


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
        course: Annotated[str | None, Field(description="Needed only if the caller has several.")] = None,
    ) -> ProbeResult:
        """Whether the course teaches a topic, in which lectures, and the passages or problems on it."""
        return probe_topic(self.gate.course(self.caller, course), topic, intent, list(lectures), k)
