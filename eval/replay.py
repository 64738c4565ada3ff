"""A real model's replies, recorded once, so that experiments run anywhere without a model.

With `TUTOR_MODEL` set, a `Recording` runs live, through the reply cache. With `TUTOR_RECORD=1` as well, it
asks the model for what the recording lacks, and saves it. With neither, it replays.
"""

import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from langchain_core.messages import BaseMessage
from pydantic import BaseModel, TypeAdapter

from agents_lib.model import PROMPTS, Model
from core_lib.errors import UserError
from eval.reply_cache import KeptChat, Reply, ReplyCache, ending, request_key
from tutor_app.sample import SAMPLE_COURSE
from tutor_app.settings import Settings

RECORDINGS = Path(__file__).with_name("recordings")

Value = TypeVar("Value")


class NotRecordedError(UserError):
    """Not a `ModelError`, so that no graph takes it for an outage and carries on in quoted mode."""


class Tape(BaseModel):
    model: str = ""
    frozen: dict[str, Any] = {}
    replies: dict[str, Reply] = {}


class Recording:
    """`<folder>/<name>.json`, which `command` makes. `calls` holds every reply given so far, with its cost."""

    def __init__(
        self, name: str, command: str, *, course: str | Path = SAMPLE_COURSE, folder: Path = RECORDINGS
    ) -> None:
        self.path, self.command = folder / f"{name}.json", command
        self.calls: list[Reply] = []
        self._settings = Settings()
        self._live = ReplyCache(self._settings) if self._settings.model else None
        self.is_recording = bool(self._live) and os.environ.get("TUTOR_RECORD") == "1"
        # A reply quotes its course, and only the sample course is ours to publish.
        if Path(course).resolve() != SAMPLE_COURSE.resolve() and (self.is_recording or not self._live):
            raise NotRecordedError(
                "Only the sample course is recorded. For another, set TUTOR_MODEL and leave TUTOR_RECORD unset."
            )
        self._tape = Tape()
        if self.path.exists() and (self.is_recording or not self._live):
            self._tape = Tape.model_validate_json(self.path.read_bytes())
        if self._settings.model and self._settings.model != self._tape.model:
            self._tape = Tape(model=self._settings.model, frozen=self._tape.frozen)
        self._used: set[str] = set()
        self._lock = Lock()

    @property
    def is_live(self) -> bool:
        return self._live is not None

    @property
    def model_name(self) -> str:
        return self._tape.model

    def __str__(self) -> str:
        if self.is_live and not self.is_recording:
            return f"Running live against {self.model_name}."
        return f"Replaying replies recorded from {self.model_name}. Set TUTOR_MODEL to run live."

    def chat(self, max_tokens: int = 200) -> KeptChat:
        return KeptChat(source=self, max_tokens=max_tokens)

    def model(self, max_tokens: int = 200) -> Model:
        """For the tutor's own graphs."""
        return Model(self.chat(max_tokens), self._settings.prompts or PROMPTS)

    def frozen(self, key: str, kind: type[Value], compute: Callable[[], Value]) -> Value:
        """What `compute` gave when the replies were recorded. Freeze whatever a prompt is built from that
        could differ on another CPU or after a change elsewhere, such as retrieved passages."""
        adapter = TypeAdapter(kind)
        if key not in self._tape.frozen:
            if not self.is_live:
                raise self._miss(repr(key))
            self._tape.frozen[key] = adapter.dump_python(compute(), mode="json")
            self._save()
        self._used.add(key)
        return adapter.validate_python(self._tape.frozen[key])

    def reply(self, messages: list[BaseMessage], options: dict[str, Any]) -> Reply:
        key = request_key(messages, options)
        reply = self._tape.replies.get(key)
        if reply is None:
            if self._live is None:
                raise self._miss(f"reply to the prompt that ends {ending(messages)!r}")
            reply = self._live.reply(messages, options)
            with self._lock:
                self._tape.replies[key] = reply
                self._save()
        self._used.add(key)
        self.calls.append(reply)
        return reply

    def drop_unused(self) -> None:
        """Call it after a whole run. When recording, it removes what earlier prompts left behind."""
        if self.is_recording:
            self._tape.frozen = {key: kept for key, kept in self._tape.frozen.items() if key in self._used}
            self._tape.replies = {key: kept for key, kept in self._tape.replies.items() if key in self._used}
            self._save()

    def _save(self) -> None:
        if self.is_recording:
            partial = self.path.with_suffix(".partial")
            partial.write_text(self._tape.model_dump_json(indent=1, exclude_defaults=True) + "\n", "utf-8")
            partial.replace(self.path)

    def _miss(self, what: str) -> NotRecordedError:
        return NotRecordedError(
            f"{self.path.name} has no {what}. Record it with: "
            f"TUTOR_RECORD=1 TUTOR_MODEL={self.model_name or 'NAME'} TUTOR_MODEL_URL=URL {self.command}"
        )
