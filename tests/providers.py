"""Replies for `Endpoint` that refuse and answer as the hosted services are reported to."""

import json

CALL = {
    "id": "call_1",
    "type": "function",
    "function": {"name": "room_of", "arguments": '{"teacher": "Lee"}'},
}
SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}


def capable(request):
    """What `tutor doctor` hopes for."""
    said = json.dumps(request.get("messages") or request["input"])
    if request.get("tools") and "B12" not in said:
        return {"content": None, "tool_calls": [CALL]}
    return '{"total": 5}' if "2 + 3" in said else "OK"


def openai(request):
    """A reasoning model: openai/openai-openapi#541, simonw/llm#724."""
    if "chat_template_kwargs" in request:
        return 400, "Unknown parameter: 'chat_template_kwargs'."
    if "max_tokens" in request:
        return 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    if request.get("reasoning_effort") == "none" or request.get("reasoning") == {"effort": "none"}:
        return 400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model."
    if "messages" in request and request.get("tools"):
        return (
            400,
            "Function tools with reasoning_effort are not supported. Please use /v1/responses instead.",
        )
    return capable(request)


def azure(request):
    """An older deployment: langgenius/dify-official-plugins#2263, anomalyco/opencode#12113."""
    unknown = sorted(request.keys() & {"chat_template_kwargs", "reasoning_effort", "stream_options"})
    return (400, f"Unrecognized request argument supplied: {unknown[0]}") if unknown else capable(request)


def gemini(request):
    """It signs a call and gives it no index: earendil-works/pi#7745, noho/dayu-agent#45."""
    calls = [call for message in request["messages"] for call in message.get("tool_calls", ())]
    if any(call.get("extra_content") != SIGNATURE for call in calls):
        return 400, "Function call is missing a thought_signature in functionCall parts."
    return signed(capable(request))


def signed(reply):
    if isinstance(reply, str):
        return reply
    return reply | {
        "tool_calls": [call | {"extra_content": SIGNATURE, "index": None} for call in reply["tool_calls"]]
    }
