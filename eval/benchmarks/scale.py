"""A course at ten times its size."""

import random
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pymupdf

from eval.benchmarks import features
from eval.benchmarks.answers import warm
from eval.benchmarks.running import TUTOR, Row, milliseconds, run

TIMES = 10
SWAPPED = 0.3
_WORD = re.compile(r"[a-z]{5,}")


def measure(course: Path, work: Path, questions: list[str]) -> Iterator[Row]:
    """Both sizes are set afresh from the course's PDF text, so that they differ in size alone."""
    texts = {
        file.name: [page.get_text() for page in pymupdf.open(file).pages()]
        for file in sorted(course.rglob("*.pdf"))
    }
    pages, folder = sum(map(len, texts.values())), work / "scaled"
    seconds, written = {}, 0
    for times in (1, TIMES):
        for part in range(written, times):
            _write_part(texts, folder / f"part {part}", seed=part)
        home, written = work / f"home-{times}", times
        ingest = run([*TUTOR, "ingest", folder], home)
        seconds[times] = ingest.seconds
        yield f"{times * pages:,} pages: ingest", f"{ingest.seconds:.0f} s, peak {ingest.megabytes:.0f} MB"
        name = max(texts, key=lambda each: sum(map(len, texts[each])))
        _write_pdf(["Revised.\n" * times + text for text in texts[name]], folder / "part 0" / name)
        yield (
            f"{times * pages:,} pages: one file changed",
            f"{run([*TUTOR, 'ingest', folder], home).seconds:.1f} s",
        )
    yield f"Growth of ingest at {TIMES} times", f"{seconds[TIMES] / seconds[1]:.1f}"
    yield from compare_answers(work / "home-1", work / f"home-{TIMES}", questions)
    for name, value in features.served(work / f"home-{TIMES}", questions):
        yield f"At {TIMES} times. {name}", value


def compare_answers(small: Path, large: Path, questions: list[str]) -> Iterator[Row]:
    """The small course is asked just before and just after the large, so that drift hits them alike."""
    before, big, after = (warm(home, questions) for home in (small, large, small))
    yield "Warm answer, at the course's size", milliseconds(before + after)
    yield f"Warm answer, at {TIMES} times", milliseconds(big)
    middle, high = np.percentile(big, [50, 95]) / np.percentile(before + after, [50, 95])
    yield f"Growth of an answer at {TIMES} times", f"{middle:.2f} (p95 {high:.2f})"


def _write_part(texts: dict[str, list[str]], folder: Path, seed: int) -> None:
    """Part 0 has the course's words. Each other part swaps some of its vocabulary, so every page is distinct."""
    vocabulary = sorted({word for pages in texts.values() for page in pages for word in _WORD.findall(page)})
    chosen = random.Random(seed).sample(vocabulary, int(SWAPPED * len(vocabulary)) if seed else 0)
    swaps = dict(pairwise(chosen))
    folder.mkdir(parents=True)
    for name, pages in texts.items():
        reworded = [_WORD.sub(lambda word: swaps.get(word[0], word[0]), page) for page in pages]
        _write_pdf(
            [f"{page}\nEdition {seed}, {name[:8]}, {n}." for n, page in enumerate(reworded)], folder / name
        )


def _write_pdf(pages: list[str], file: Path) -> None:
    with pymupdf.open() as pdf:
        for text in pages:
            page = pdf.new_page(height=max(842, 200 + 14 * text.count("\n")))
            page.insert_text((60, 110), text, fontsize=10)
        pdf.save(file)
