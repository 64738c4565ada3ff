"""ADK's events, read for a person: what is said, what is asked, and the steps on the way."""

from google.adk.events import Event
from google.genai.types import FunctionCall

from core_lib.markup import escape

TOOL_CONFIRMATION = "adk_request_confirmation"


def spoken(event: Event) -> str:
    """Markdown, or nothing."""
    parts = (event.content.parts or []) if event.content and not event.partial else []
    said = [part.text for part in parts if part.text and not part.thought]
    return "\n\n".join([*said, *map(_wording, questions(event))])


def steps(event: Event) -> list[str]:
    """Delegations and tool calls, one a line."""
    return [_step(event.author, call) for call in event.get_function_calls() if call not in questions(event)]


def questions(event: Event) -> list[FunctionCall]:
    """Calls that only the user can answer: a tool's confirmation, or the tutor's input-required."""
    return [call for call in event.get_function_calls() if call.id in (event.long_running_tool_ids or ())]


def summary(confirmation: FunctionCall) -> str:
    """The server refuses a summary that is not its own, so this is what a yes would do."""
    held = (confirmation.args or {})["originalFunctionCall"]
    return str(held.get("args", {}).get("summary", ""))


def lines(text: str) -> str:
    """Plain text as Markdown that keeps its line breaks."""
    return "  \n".join(map(escape, text.splitlines()))


def _wording(question: FunctionCall) -> str:
    if question.name == TOOL_CONFIRMATION:
        return f"{lines(summary(question))}\n\nShall I go ahead? Say **yes** or **no**."
    return str((question.args or {}).get("input_required", ""))


def _step(agent: str, call: FunctionCall) -> str:
    args = call.args or {}
    if call.name == "transfer_to_agent":
        return f"{agent} -> {args.get('agent_name')}"
    return f"{agent}: {call.name}({', '.join(f'{name}={value!r:.60}' for name, value in args.items())})"
