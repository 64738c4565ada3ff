"""The records specialist's twelve tools, taken from a remote MCP server."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, get_type_hints

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, TextContent
from pydantic import TypeAdapter

from agents_lib.records.tools import TOOL_NAMES, Tools
from core_lib.errors import UserError
from core_lib.identity import Caller
from tutor_app.parts import Parts
from tutor_app.remote.calls import Remote


def remote_tools(home: Parts, url: str) -> Callable[[Caller], Tools]:
    """`Tools` with each method sent to the server at `url`. A guest has no credential, and stays here."""
    remote = Remote("The records server", home.credentials, "token")
    methods = {name: _forwarding(getattr(Tools, name), remote, url) for name in TOOL_NAMES}
    remote_kind = type("RemoteTools", (Tools,), methods)

    def bind(caller: Caller) -> Tools:
        kind = remote_kind if caller.role in ("student", "staff") else Tools
        return kind(home.campus, home.library, caller)

    return bind


def _forwarding(method: Callable[..., Any], remote: Remote, url: str) -> Callable[..., Any]:
    returns = TypeAdapter(get_type_hints(method)["return"])

    @wraps(method)
    def forward(*args: Any, **kwargs: Any) -> Any:
        arguments = signature(method).bind(*args, **kwargs).arguments
        caller = arguments.pop("self").caller

        async def call(http: httpx2.AsyncClient) -> CallToolResult:
            # The result is checked against our own type below, which saves asking for the tool's schema.
            async with Client(
                streamable_http_client(url, http_client=http), validate_tool_results=False
            ) as mcp:
                return await mcp.call_tool(method.__name__, arguments)

        result = remote.call(caller, call, repeatable=True)
        if result.is_error:
            refusal = " ".join(part.text for part in result.content if isinstance(part, TextContent))
            raise UserError(refusal.removeprefix(f"Error executing tool {method.__name__}: "))
        content = result.structured_content
        return returns.validate_python(
            content.get("result", content) if isinstance(content, dict) else content
        )

    return forward
