"""The SDKs' own clients, connected with a bearer token."""

import os
import sys
from contextlib import asynccontextmanager

import httpx2
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_data_parts, get_text_parts, new_data_part, new_message, new_text_part
from a2a.types import Role, SendMessageRequest
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def http_client(token):
    return httpx2.AsyncClient(headers=bearer(token), timeout=120, trust_env=False, verify=False)


@asynccontextmanager
async def mcp_client(served, token, transport="http", **options):
    async with http_client(token) as http:
        if transport == "http":
            server = streamable_http_client(f"{served.url}/mcp", http_client=http)
        elif transport == "sse":
            server = sse_client(f"{served.url}/sse", headers=bearer(token))
        else:
            variables = {**os.environ, "TUTOR_HOME": str(served.home.path), "TUTOR_TOKEN": token or ""}
            server = StdioServerParameters(
                command=sys.executable, args=["-m", "tutor_app", "mcp"], env=variables
            )
        async with Client(server, **options) as client:
            yield client


async def call(client, tool, **arguments):
    """A tool's typed result."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content.get("result", result.structured_content)


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


def agreed(proposal):
    """The arguments that confirm a proposal."""
    return {"proposal_id": proposal["proposal_id"], "summary": proposal["summary"]}


@asynccontextmanager
async def a2a_client(served, token, streaming=False):
    async with http_client(token) as http:
        yield await create_client(served.url, ClientConfig(streaming=streaming, httpx_client=http))


def request(content, task=None, context=None, **metadata):
    """Text or data, as a new task or as the answer to a waiting `task`."""
    part = new_text_part(content) if isinstance(content, str) else new_data_part(content)
    message = new_message([part], task.context_id if task else context, task and task.id, Role.ROLE_USER)
    return SendMessageRequest(message=message, metadata=metadata)


async def send(client, *arguments, **options):
    (response,) = [each async for each in client.send_message(request(*arguments, **options))]
    return response.task


def words(task):
    parts = task.status.message.parts or task.artifacts[-1].parts
    return "\n".join(get_text_parts(parts))


def facts(task):
    (data,) = get_data_parts(task.artifacts[-1].parts)
    return data
