from typing import Literal

from pydantic import BaseModel, Field

from agents_lib.state import Request, Route


class Situation(BaseModel):
    """What the conversation so far means for routing."""

    course: str | None = None
    awaited: Route | None = Field(default=None, description="The specialist that takes a bare answer.")
    last_route: Route | None = None
    quoted: bool = False


class Triage(BaseModel):
    """The requests in a message, at most one for each route, and how they were found."""

    requests: list[Request] = []
    by: Literal["rule", "context", "classifier", "model", "approval"] = "rule"
    confidence: float = 1.0
    model_failed: bool = False

    @property
    def distress(self) -> bool:
        return any(request.distress for request in self.requests)
