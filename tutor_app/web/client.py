"""The API, called with the visitor's own credential."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import httpx
from httpx_sse import EventSource

Json = dict[str, Any]

UNREACHABLE = "The tutor is not answering. Try again in a moment."


class ApiError(Exception):
    def __init__(self, status: int, detail: str, stale: bool = False) -> None:
        super().__init__(detail)
        self.status, self.stale = status, stale


@dataclass(frozen=True)
class Api:
    """Every call is about `course`, if there is one."""

    http: httpx.Client
    authorization: str
    course: str | None = None

    def get(self, route: str, /, **query: Any) -> Any:
        return self.send("GET", route, **query)

    def send(self, method: str, route: str, body: Json | None = None, /, **query: Any) -> Any:
        with self._request(method, route, query, json=body) as response:
            return json.loads(response.read() or "null")

    def upload(self, route: str, files: list[tuple[str, bytes]], /, **form: Any) -> Any:
        named = [("files", file) for file in files]
        with self._request("POST", route, {}, files=named, data=form) as response:
            return json.loads(response.read() or "null")

    def chat(self, **message: Any) -> Iterator[tuple[str, Json]]:
        with self._request("POST", "chat", {}, json={"course": self.course, **message}) as response:
            for event in EventSource(response).iter_sse():
                if event.event == "error":
                    raise ApiError(**event.json())
                yield event.event, event.json()

    def address(self, route: str, /, **query: Any) -> str:
        """For the browser to fetch by itself, with its cookie."""
        return f"/api/{route}?{urlencode(self._query(query), doseq=True)}"

    def _query(self, query: Json) -> Json:
        return {name: value for name, value in ({"course": self.course} | query).items() if value is not None}

    @contextmanager
    def _request(self, method: str, route: str, query: Json, **content: Any) -> Iterator[httpx.Response]:
        headers = {"Authorization": self.authorization}
        try:
            with self.http.stream(
                method, f"/api/{route}", params=self._query(query), headers=headers, **content
            ) as response:
                if response.is_error:
                    raise ApiError(response.status_code, **_problem(response))
                yield response
        except httpx.TransportError as error:
            raise ApiError(503, UNREACHABLE) from error


def _problem(response: httpx.Response) -> Json:
    if response.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
        return {"detail": "That is too much at once. Send it in smaller parts."}
    return json.loads(response.read())
