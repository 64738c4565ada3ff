"""A script that plays the desk's model behind `tests.endpoint.Endpoint`.

It picks an agent by a keyword and calls that agent's tools in a fixed order. So it exercises the wiring,
and says nothing of how well a real model would choose.
"""

import json
import re
from uuid import uuid4

KEYWORDS = {
    "greeting": r"^(hello|hi)\b",
    "farewell": r"bye\b",
    "calendar": r"^(book|my bookings)\b",
    "mail": r"^email\b",
}


def play(request):
    agent, said, results = agent_of(request), last_said(request), results_since_said(request)
    wanted = next((name for name, cue in KEYWORDS.items() if re.search(cue, said, re.I)), "tutor")
    if agent != wanted:
        return calling("transfer_to_agent", agent_name=wanted)
    return {"greeting": greet, "farewell": part, "calendar": book, "mail": mail}[agent](said, results)


def greet(said, results):
    if not results:
        name = re.search(r"I am (\w+)", said)
        return calling("say_hello", name=name[1] if name else "")
    return f"{'Welcome back' if results[0]['has_been_here_before'] else 'Hello'}, {results[0]['name']}!"


def part(_, results):
    return f"Goodbye, {results[0]['name']}." if results else calling("say_goodbye")


def book(said, results):
    if said.startswith("My bookings"):
        return f"You have booked {len(results[0]['result'])}." if results else calling("list_bookings")
    if not results:
        return calling("list_free_slots", limit=2)
    return calling("propose_booking", slot_id=results[0]["slots"][-1 if "later" in said else 0]["id"])


def mail(said, results):
    name, text = re.fullmatch(r"Email (\w+): (.+)", said).groups()
    if not results:
        return calling("get_teacher_by_name", name=name)
    (teacher,) = results[0]["result"]
    return calling("propose_email", to="teacher", person_id=teacher["id"], subject=text, text=text)


def calling(tool, /, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"id": f"call_{uuid4().hex}", "type": "function", "function": function}]}


def agent_of(request):
    return re.search(r'internal name is "(\w+)"', request["messages"][0]["content"])[1]


def is_users(message):
    """ADK also passes on other agents' words as the user's, under a heading."""
    return message["role"] == "user" and not message["content"].startswith("For context")


def last_said(request):
    return [message["content"] for message in request["messages"] if is_users(message)][-1]


def results_since_said(request):
    messages = request["messages"]
    start = max(number for number, message in enumerate(messages) if is_users(message))
    results = [json.loads(message["content"]) for message in messages[start:] if message["role"] == "tool"]
    return [result.get("structuredContent", result) for result in results]
