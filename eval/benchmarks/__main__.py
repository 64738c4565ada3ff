from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from eval.benchmarks import answers, browser, costs, features, ingest, load, scale, term
from eval.benchmarks.running import TUTOR, run
from eval.homes import ROOT
from eval.questions import read_questions
from tutor_app.sample import SAMPLE_COURSE


class Part(StrEnum):
    INGEST = "ingest"
    ANSWERS = "answers"
    FEATURES = "features"
    BROWSER = "browser"
    LOAD = "load"
    TERM = "term"
    SCALE = "scale"
    COSTS = "costs"


def main(
    course: Annotated[Path, typer.Argument(exists=True, file_okay=False, resolve_path=True)] = SAMPLE_COURSE,
    questions: Annotated[Path, typer.Option(help="Their words are used, and not their gold pages.")] = ROOT
    / "data/questions/sample.jsonl",
    only: Annotated[list[Part] | None, typer.Option(help="A part to run. By default, all.")] = None,
    repeats: int = 3,
    load_seconds: int = 300,
) -> None:
    """Print a Markdown table of speed and memory on a course folder. Run it on an idle machine."""
    parts, asked = only or list(Part), [each.question for each in read_questions(questions)]
    print("| Measure | Median (least to most) |\n|---|---|")
    with TemporaryDirectory() as folder:
        work, home = Path(folder), Path(folder, "home")
        if Part.INGEST not in parts and set(parts) - {Part.SCALE, Part.COSTS}:
            run([*TUTOR, "ingest", course], home)
        rows = {
            Part.INGEST: ingest.measure(course, work, repeats),
            Part.ANSWERS: answers.measure(home, course, asked, repeats),
            Part.FEATURES: features.measure(home, asked),
            Part.BROWSER: browser.measure(home, asked),
            Part.LOAD: load.measure(home, course, asked, load_seconds),
            Part.TERM: term.measure(home, asked),
            Part.SCALE: scale.measure(course, work, asked),
            Part.COSTS: costs.measure(course, asked),
        }
        for name, value in (row for part in rows if part in parts for row in rows[part]):
            print(f"| {name} | {value} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
