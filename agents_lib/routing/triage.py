from typing import Literal

from pydantic import BaseModel, Field

from agents_lib.state import Request, Route


class Situation(BaseModel):
    """What the conversation so far means for routing."""

    course: str | None = None
    awaited: Route | None = Field(default=None, description="The specialist that takes a bare answer.")
    last_route: Route | None = None
    quoted: bool = False
    has_sat_an_exam: bool = Field(default=False, description="There is a finished mock exam to go over.")
    disciplines: list[str] = Field(default=[], description="Those on the caller's timetable.")

    @property
    def expected(self) -> Route | None:
        """Straight after a booking, "can I change it?" is about that booking."""
        return self.awaited or (self.last_route if self.last_route == "booking" else None)


class Triage(BaseModel):
    """The requests in a message, at most one for each route, and how they were found."""

    requests: list[Request] = []
    by: Literal["rule", "context", "classifier", "model", "approval"] = "rule"
    confidence: float = 1.0
    model_failed: bool = False

    @property
    def distress(self) -> bool:
        return any(request.distress for request in self.requests)
