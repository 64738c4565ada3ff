"""The form of request that one server takes, learnt from its refusals.

An address does not tell which server is behind it, and models' names keep changing. So the first request
has the form that most servers take, and a refusal that names a field changes the form from then on.
"""

from dataclasses import dataclass, replace
from typing import Any

# A reply is right without these. Each has the names by which a refusal may call it.
DISPENSABLE = {
    "reasoning_effort": ("reasoning_effort", "reasoning.effort"),
    "chat_template_kwargs": ("chat_template_kwargs",),
    "stream_options": ("stream_options",),
    "temperature": ("temperature",),  # Experiments set it, and OpenAI's reasoning models refuse it.
}


@dataclass(frozen=True)
class Dialect:
    uses_responses: bool = False
    limit_field: str = "max_tokens"  # Ollama ignores the newer name in silence. OpenAI refuses this one.
    refused: frozenset[str] = frozenset()

    def after(self, refusal: str) -> "Dialect":
        """The same, if the refusal is about something else."""
        if "v1/responses" in refusal:
            return replace(self, uses_responses=True)
        named = {field for field, names in DISPENSABLE.items() if any(name in refusal for name in names)}
        limit_field = "max_completion_tokens" if "max_completion_tokens" in refusal else self.limit_field
        return replace(self, limit_field=limit_field, refused=self.refused | named)

    def request(self, payload: dict[str, Any], wishes: dict[str, Any]) -> dict[str, Any]:
        """LangChain's `payload` in this form, with those of the `wishes` that the server has not refused."""
        request = {field: value for field, value in payload.items() if field not in self.refused}
        extra = {field: value for field, value in wishes.items() if field not in self.refused}
        extra |= request.get("extra_body") or {}
        if self.uses_responses:
            if effort := extra.pop("reasoning_effort", None):
                extra.setdefault("reasoning", {"effort": effort})
            if form := extra.pop("response_format", None):
                extra["text"] = {"format": {"type": form["type"], **form.get("json_schema", {})}}
        elif limit := request.pop("max_completion_tokens", None):
            request[self.limit_field] = limit
        return request | {"extra_body": extra}
