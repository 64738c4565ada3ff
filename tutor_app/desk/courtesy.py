"""The greeting and farewell agents' tools. A `user:` key of the state is kept across conversations."""

from typing import Any

from google.adk.tools import ToolContext

NAME, VISITS = "user:name", "user:visits"
NAME_CHARACTERS = 60


def say_hello(tool_context: ToolContext, name: str = "") -> dict[str, Any]:
    """Note that the user has arrived. Give `name` only if they have just said what they are called."""
    state = tool_context.state
    if name := " ".join(name.split())[:NAME_CHARACTERS]:
        state[NAME] = name
    state[VISITS] = state.get(VISITS, 0) + 1
    return {"name": state.get(NAME), "has_been_here_before": state[VISITS] > 1}


def say_goodbye(tool_context: ToolContext) -> dict[str, Any]:
    """Find the name, if one is known, by which to say goodbye."""
    return {"name": tool_context.state.get(NAME)}
