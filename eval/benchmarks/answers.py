"""How long an answer takes, cold and warm."""

import json
from collections.abc import Iterator
from pathlib import Path

from eval.benchmarks.running import TUTOR, Row, milliseconds, run, spread

WARM_UP = 10


def warm(home: Path, questions: list[str]) -> list[float]:
    """Seconds for each question that was answered with a citation. A refusal is quicker, and is left out."""
    lines = run([*TUTOR, "ask", "--json", "-"], home, "\n".join(questions)).output.splitlines()
    return [reply["seconds"] for reply in map(json.loads, lines[WARM_UP:]) if reply["citations"]]


def measure(home: Path, questions: list[str], repeats: int) -> Iterator[Row]:
    seconds = warm(home, questions)
    yield f"Warm quoted answer, {len(seconds)} distinct questions", milliseconds(seconds)
    yield (
        "Cold `tutor ask`, seconds",
        spread([run([*TUTOR, "ask", each], home).seconds for each in questions[: 2 * repeats]]),
    )
    yield (
        "`tutor --help`, seconds",
        spread([run([*TUTOR, "--help"], home).seconds for _ in range(repeats)], 2),
    )
