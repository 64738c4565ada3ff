"""The tutor's own model as ADK's, so that the desk has the same settings and copes with the same servers."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Iterator
from typing import Any
from uuid import uuid4

from google.adk.models import BaseLlm, LlmRequest, LlmResponse
from google.genai import types
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolCall, ToolMessage
from pydantic import InstanceOf

from agents_lib.model import Model, ModelError
from agents_lib.thinking import after_thinking
from tutor_app.compatible_chat import SIGNATURES
from tutor_app.desk.honesty import CONFIRMATIONS

_HANDOVER = re.compile(r"\[\w+\] (called tool )?`transfer_to_agent`")


class DeskModel(BaseLlm):
    tutors: InstanceOf[Model]

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        """A reply is never streamed, since it is checked for false claims before it is shown."""
        messages: list[BaseMessage] = [SystemMessage(str(llm_request.config.system_instruction))]
        contents = (content for content in llm_request.contents if not _is_a_handover(content))
        messages += [message for content in contents for message in _messages(content)]
        tools = _tools(llm_request)
        reply = await asyncio.to_thread(self.tutors.call, messages, tools)
        offered = {tool["name"] for tool in tools}
        reply.tool_calls = [call for call in reply.tool_calls if call["name"] in offered]
        if not (parts := list(_parts(reply))):
            raise ModelError("it said nothing, and called none of its tools")
        yield LlmResponse(content=types.Content(role="model", parts=parts))


def call_part(name: str, args: dict[str, Any], call_id: str | None = None) -> types.Part:
    """ADK would give a call an id of its own, but leaves that out of later requests, which need one."""
    call = types.FunctionCall(id=call_id or f"call_{uuid4().hex}", name=name, args=args)
    return types.Part(function_call=call)


def _tools(request: LlmRequest) -> list[dict[str, Any]]:
    no_arguments = {"type": "object", "properties": {}}
    return [
        {
            "name": each.name,
            "description": each.description or "",
            "parameters": each.parameters_json_schema or no_arguments,
        }
        for tool in request.config.tools or ()
        if isinstance(tool, types.Tool)
        for each in tool.function_declarations or ()
        if each.name not in CONFIRMATIONS.values()  # Only code calls these, one at a time.
    ]


def _is_a_handover(content: types.Content) -> bool:
    """ADK tells of one as if the user spoke, under a heading, which would bury what they asked."""
    told = (content.parts or [])[1:]
    return bool(told) and all(_HANDOVER.match(part.text or "") for part in told)


def _messages(content: types.Content) -> Iterator[BaseMessage]:
    calls, signatures, said = [], {}, []
    for part in content.parts or ():
        if result := part.function_response:
            # An MCP tool gives its result twice, as text and as data.
            data = (result.response or {}).get("structuredContent", result.response)
            yield ToolMessage(json.dumps(data, ensure_ascii=False), tool_call_id=result.id or "")
        elif call := part.function_call:
            calls.append(ToolCall(name=call.name or "", args=call.args or {}, id=call.id))
            signatures[call.id] = json.loads(part.thought_signature or "null")
        elif part.text:
            said.append(part.text)
    if content.role == "model" and (said or calls):
        yield AIMessage("\n".join(said), tool_calls=calls, additional_kwargs={SIGNATURES: signatures})
    elif said:
        yield HumanMessage("\n".join(said))


def _parts(reply: AIMessage) -> Iterator[types.Part]:
    if text := after_thinking(reply.text):
        yield types.Part(text=text)
    for call in reply.tool_calls:
        part = call_part(call["name"], call["args"], call["id"])
        if signature := reply.additional_kwargs.get(SIGNATURES, {}).get(call["id"]):
            part.thought_signature = json.dumps(signature).encode()
        yield part
