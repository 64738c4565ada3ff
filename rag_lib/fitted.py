"""The ranker's and the scope model's weights, which `python -m eval.tune` writes."""

import json
from pathlib import Path

FILE = Path(__file__).with_suffix(".json")

_stored = json.loads(FILE.read_bytes())
RANKER: dict[str, float] = _stored["ranker"]
SCOPE: dict[str, float] = _stored["scope"]
SCOPE_BIAS: float = _stored["scope bias"]
