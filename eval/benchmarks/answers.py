"""How long an answer takes, cold and warm."""

import gc
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

from eval.benchmarks.running import TUTOR, Row, milliseconds, run, spread
from eval.benchmarks.serving import enrol, opened
from eval.embedding_cache import CachedEmbedder
from eval.plain_recipe import plain_recipe
from rag_lib.embeddings import OnnxEmbedder

WARM_UP, THREAD = 10, 5


def warm(home: Path, questions: list[str]) -> list[float]:
    """Seconds for each question that was answered with a citation. A refusal is quicker, and is left out."""
    lines = run([*TUTOR, "ask", "--json", "-"], home, "\n".join(questions)).output.splitlines()
    return [reply["seconds"] for reply in map(json.loads, lines[WARM_UP:]) if reply["citations"]]


def beside_a_bare_search(home: Path, course: Path, questions: list[str]) -> Iterator[Row]:
    """A student's whole turn and the plain recipe's search take turns. Each embeds the question itself."""
    school = opened(home)
    (student,), plain = enrol(school, 1), plain_recipe(course, CachedEmbedder(OnnxEmbedder()))
    turns, searches = [], []
    gc.freeze()  # As the server does.
    for number, question in enumerate(dict.fromkeys(questions)):
        started = perf_counter()
        reply = school.tutor.ask(question, student, thread_id=f"bare-{number // THREAD}")
        between = perf_counter()
        plain.similarity_search(question)
        if number >= WARM_UP and reply.citations:
            turns.append(between - started)
            searches.append(perf_counter() - between)
    yield f"Warm quoted turn, stored and traced, {len(turns)} distinct questions", milliseconds(turns)
    yield "The plain recipe's bare Chroma search", milliseconds(searches)
    yield "A turn over a bare search", f"{median(turns) / median(searches):.1f}"


def measure(home: Path, course: Path, questions: list[str], repeats: int) -> Iterator[Row]:
    yield from beside_a_bare_search(home, course, questions)
    yield (
        "Cold `tutor ask`, seconds",
        spread([run([*TUTOR, "ask", each], home).seconds for each in questions[: 2 * repeats]]),
    )
    yield (
        "`tutor --help`, seconds",
        spread([run([*TUTOR, "--help"], home).seconds for _ in range(repeats)], 2),
    )
