"""Settings, read from `TUTOR_*` environment variables. docs/configuration.md lists them."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import AliasChoices, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from agents_lib.state import Route

OPENAI_URL = "https://api.openai.com/v1"
NO_KEY = "none"

Url = Annotated[str, Field(pattern=r"^https?://\S+$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TUTOR_", env_ignore_empty=True, populate_by_name=True)

    home: Path = user_data_path("course-tutor")
    database_url: str | None = None
    chroma_url: Url | None = None

    # Only `model` turns written mode on. OpenAI's own variables then say where it is served.
    model: str | None = None
    model_url: str = Field(OPENAI_URL, validation_alias=AliasChoices("TUTOR_MODEL_URL", "OPENAI_BASE_URL"))
    model_key: SecretStr | None = None
    model_timeout: float = Field(90, gt=0, le=86400)  # Seconds, for all of a turn's calls together.
    model_max_tokens: int = Field(2000, gt=0)
    model_passage_tokens: int = Field(1200, ge=100)  # For an explanation, and again for each search.
    model_searches: int = Field(2, ge=0, le=5)
    model_images: bool = False
    model_thinking: Literal["show", "hide", "off"] = "show"  # "off" also asks the server not to think.
    model_options: dict[str, Any] = {}
    prompts: Path | None = None

    daily_tokens: int = Field(200_000, ge=0)  # For each student. Past it, answers are quoted.
    trace_days: float = Field(30, ge=0, le=36500)
    conversation_days: float | None = Field(None, gt=0, le=36500)  # Since the last message. Unset, they stay.
    langsmith: bool = False  # Without it, LANGSMITH_* variables send nothing anywhere.
    support_contact: str = ""  # How to reach counselling, shown to a student in distress.

    public_url: str | None = Field(None, pattern=r"^https?://[^/\s]+/?$")  # Where sign-in links point.
    rate_limit: int = Field(120, ge=1)  # Messages, searches and changes a minute, for each person.
    model_turns: int = Field(32, ge=1)  # Written answers at once, in each worker. More are quoted.

    tools_url: Url | None = None  # An MCP server that runs the records tools.
    remote_specialists: dict[Route, Url] = {}  # Servers that run specialists, over A2A.
    token: SecretStr | None = None  # Whom `tutor mcp` and the front desk act for.
    server_url: Url = "http://127.0.0.1:8000"  # Where the front desk finds `tutor serve`.

    embedding_model: str | None = None
    embedding_url: str | None = None
    embedding_key: SecretStr | None = None

    # A researcher's own parts: FILE.py:NAME, MODULE:NAME or, from Python, the part itself.
    retriever: Any = None
    reranker: Any = None
    chunker: Any = None
    embedder: Any = None


def key_for(given: SecretStr | None, url: str) -> SecretStr:
    """OPENAI_API_KEY goes only where OpenAI's own client would send it. Local servers need no key."""
    paired = url.rstrip("/") == os.environ.get("OPENAI_BASE_URL", OPENAI_URL).rstrip("/")
    return given or SecretStr((paired and os.environ.get("OPENAI_API_KEY")) or NO_KEY)
