"""The fitted weights in weights.json, which `python -m eval.fitting.answers` writes."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

FILE = Path(__file__).with_name("weights.json")

Material = Literal["subject", "syllabus"]


def weighted(signals: Mapping[str, Any], material: Material, task: Literal["lines", "found"]) -> Any:
    """An embedder that gives no codes leaves out the signals of meaning, and the rest weigh otherwise."""
    weights = fitted()[material][task]["with codes" if "meaning" in signals else "without codes"]
    return sum(weight * signals[name] for name, weight in weights.items())


@cache
def fitted() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())
