"""What is installed, and what is set."""

import os
import platform
from collections.abc import Iterator
from difflib import get_close_matches
from importlib.metadata import version
from importlib.util import find_spec

from tutor_app.campus_settings import CampusSettings
from tutor_app.doctor.findings import Finding
from tutor_app.home import Home
from tutor_app.settings import Settings

# A module that only that extra brings.
EXTRAS = {
    "serve": "streamlit",
    "postgres": "psycopg_pool",
    "ocr": "rapidocr",
    "multilingual": "sentence_transformers",
    "google": "google_auth_oauthlib",
    "adk": "google.adk",
}
FOR_EXPERIMENTS = ("model_cache", "record")  # `eval` reads these.


def program(_: Home) -> Iterator[Finding]:
    extras = ", ".join(extra for extra, module in EXTRAS.items() if _is_installed(module)) or "none"
    yield (
        "ok",
        f"course-tutor {version('course-tutor')} on Python {platform.python_version()}. Extras: {extras}.",
    )


def settings(_: Home) -> Iterator[Finding]:
    """Names only: a value may be a secret."""
    names = (*Settings.model_fields, *CampusSettings.model_fields, *FOR_EXPERIMENTS)
    known = [f"TUTOR_{name.upper()}" for name in names]
    given = sorted(name for name, value in os.environ.items() if name.upper().startswith("TUTOR_") and value)
    for name in given:
        if name.upper() not in known:
            meant = get_close_matches(name.upper(), known, n=1, cutoff=0.7)
            remedy = f"Did you mean {meant[0]}?" if meant else "Unset it."
            yield "warning", f"{name} is not a setting, so it does nothing. {remedy}"
    used = [name for name in given if name.upper() in known]
    yield "ok", f"Set: {', '.join(used)}." if used else "All are at their defaults."


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # Its parent is missing too.
        return False
