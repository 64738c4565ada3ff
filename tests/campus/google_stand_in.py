"""A local server that behaves as Google's Calendar and Gmail are described to.

It holds every request to the discovery documents inside Google's client library (path, method,
parameters, body and scope), and to the rules that a careful client must keep. What breaks them is
listed in `violations`.
"""

import json
import re
from base64 import urlsafe_b64decode
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import count
from urllib.parse import parse_qsl

from google.auth import jwt
from googleapiclient.discovery_cache import get_static_doc

from tests.campus.world import parse_mail

DOCUMENTS = [json.loads(get_static_doc(*api)) for api in (("calendar", "v3"), ("gmail", "v1"))]
TYPES = {"string": str, "boolean": bool, "integer": int, "array": list, "object": dict}


def described_methods():
    def walk(document, resource):
        for method in resource.get("methods", {}).values():
            path = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", method["path"])
            yield f"/{document['servicePath']}{path}", method, document
        for child in resource.get("resources", {}).values():
            yield from walk(document, child)

    return [found for document in DOCUMENTS for found in walk(document, document)]


def schema_faults(value, schema, schemas, place="body"):
    schema = schemas[schema["$ref"]] if "$ref" in schema else schema
    if not isinstance(value, TYPES[schema["type"]]):
        yield f"{place} is not a {schema['type']}"
    elif schema.get("format") == "date-time" and not datetime.fromisoformat(value).tzinfo:
        yield f"{place} has no offset"
    elif schema["type"] == "array":
        for item in value:
            yield from schema_faults(item, schema["items"], schemas, place)
    elif schema["type"] == "object":
        for name, item in value.items():
            if inner := schema.get("properties", {}).get(name) or schema.get("additionalProperties"):
                yield from schema_faults(item, inner, schemas, f"{place}.{name}")
            else:
                yield f"{place}.{name} is not described"


def refusal(status, reason):
    return status, {"error": {"code": status, "message": reason, "errors": [{"reason": reason}]}}


class GoogleStandIn:
    """`faults` maps a method's short name to a refusal, or to "drop": do the work and lose the reply."""

    def __init__(self):
        self.methods = described_methods()
        self.events, self.messages, self.violations, self.grants = {}, [], [], []
        self.faults, self.tokens = {}, {}
        self.consented = ""
        self.revoked = self.meet_pending = self.edited_after_get = False
        self.root = ""
        self._serial = count(1)

    def __call__(self, environ, start_response):
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0)).decode()
        if environ["PATH_INFO"] == "/token":
            status, reply = self._token(dict(parse_qsl(body)))
        else:
            status, reply = self._api(environ, json.loads(body) if body else None)
        start_response(f"{status} {HTTPStatus(status).phrase}", [("Content-Type", "application/json")])
        return [] if reply is None else [json.dumps(reply).encode()]

    def live_events(self):
        return [event for event in self.events.values() if event.get("status") != "cancelled"]

    def _token(self, form):
        self.grants.append(form["grant_type"])
        if self.revoked:
            return 400, {"error": "invalid_grant", "error_description": "Token has been expired or revoked."}
        claims = jwt.decode(form["assertion"], verify=False) if "assertion" in form else {"sub": "a person"}
        token, scope = f"token-{next(self._serial)}", claims.get("scope", self.consented)
        self.tokens[token] = {"scopes": scope.split(), "user": claims.get("sub")}
        granted = {"access_token": token, "expires_in": 3600, "token_type": "Bearer", "scope": scope}
        return 200, granted | ({"refresh_token": "refresh"} if "code" in form else {})

    def _api(self, environ, body):
        query = dict(parse_qsl(environ["QUERY_STRING"]))
        path, method, document = next(
            (path, method, document)
            for pattern, method, document in self.methods
            if method["httpMethod"] == environ["REQUEST_METHOD"]
            and (path := re.fullmatch(pattern, environ["PATH_INFO"]))
        )
        name = method["id"].rpartition(".")[2]
        self.violations += (
            f"{name}: {fault}" for fault in self._faults(method, document, query, body, environ)
        )
        grant = self.tokens.get(environ.get("HTTP_AUTHORIZATION", "").removeprefix("Bearer "))
        if not grant:
            return refusal(401, "authError")
        if not set(grant["scopes"]) & set(method["scopes"]):
            return refusal(403, "insufficientPermissions")
        if body and body.get("attendees") and not grant["user"]:
            return refusal(403, "forbiddenForServiceAccounts")
        if (fault := self.faults.get(name)) and fault != "drop":
            return fault
        stored = self.events.get(path.groupdict().get("eventId"))
        if "eventId" in path.groupdict() and not stored:
            return refusal(404, "notFound")
        if stored and environ.get("HTTP_IF_MATCH", stored["etag"]) != stored["etag"]:
            return refusal(412, "conditionNotMet")
        outcome = getattr(self, f"_{name}")(query=query, body=body, stored=stored)
        if fault:
            raise ConnectionResetError
        return outcome

    def _faults(self, method, document, query, body, environ):
        described = document["parameters"] | method["parameters"]
        for name, value in query.items():
            if name not in described or value not in described[name].get("enum", [value]):
                yield f"{name}={value} is not described"
        if body is not None:
            yield from schema_faults(body, method["request"], document["schemas"])
        if document["name"] == "calendar" and method["httpMethod"] != "GET":
            if "sendUpdates" not in query or (body and query.get("conferenceDataVersion") != "1"):
                yield "a write must say sendUpdates and conferenceDataVersion=1"
            if method["httpMethod"] != "POST" and "HTTP_IF_MATCH" not in environ:
                yield "a change must carry If-Match"

    def _insert(self, body, **_):
        if not re.fullmatch("[a-v0-9]{5,1024}", body["id"]):
            return refusal(400, "invalid")
        return (
            refusal(409, "duplicate") if body["id"] in self.events else self._update(body=body, stored=body)
        )

    def _update(self, body, stored, **_):
        event = self.events[stored["id"]] = body | {"id": stored["id"], "etag": f'"{next(self._serial)}"'}
        if conference := event.get("conferenceData"):
            conference["createRequest"]["status"] = {
                "statusCode": "pending" if self.meet_pending else "success"
            }
            if not self.meet_pending:
                link = f"https://meet.google.com/{conference['createRequest']['requestId'][:10]}"
                conference["entryPoints"] = [{"entryPointType": "video", "uri": link}]
        return 200, event

    def _get(self, stored, **_):
        seen = dict(stored)  # A cancelled event is returned too.
        if self.edited_after_get:
            self.edited_after_get = False
            self._update(body=stored | {"colorId": "5"}, stored=stored)
        return 200, seen

    def _delete(self, stored, **_):
        if stored.get("status") == "cancelled":
            return refusal(410, "deleted")
        self._update(body=stored | {"status": "cancelled"}, stored=stored)
        return 204, None

    def _list(self, query, **_):
        """One event a page, after a first page that is empty. Only `singleEvents` expands a series."""

        def moment(time):
            parsed = datetime.fromisoformat(time.get("dateTime") or time["date"])
            return parsed.replace(tzinfo=parsed.tzinfo or UTC)

        first, last = (datetime.fromisoformat(query[bound]) for bound in ("timeMin", "timeMax"))
        events = [
            e
            for e in self.live_events()
            if query.get("singleEvents") == "true" or "recurringEventId" not in e
        ]
        pages = [[], *([e] for e in events if moment(e["end"]) > first and moment(e["start"]) < last)]
        number = int(query.get("pageToken", 0))
        more = {"nextPageToken": str(number + 1)} if number + 1 < len(pages) else {}
        return 200, {"items": pages[number], "timeZone": "UTC", **more}

    def _send(self, body, **_):
        self.messages.append(parse_mail(urlsafe_b64decode(body["raw"])))
        return 200, {"id": str(next(self._serial))}
