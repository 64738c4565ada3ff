"""How much of a course can be practised and marked as it is, with default locks and no model.

python -m eval.practice FOLDER... [--sample DIR [--size 100] [--seed 0]]
"""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from string import ascii_uppercase

import pandas as pd

from agents_lib.practice.exams.paper import draw_up
from agents_lib.practice.problems.catalogue import Catalogue, catalogue_of
from agents_lib.practice.problems.picking import ranked
from agents_lib.practice.problems.problem import WHOLE, Posed
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.turn import Turn
from agents_lib.state import Citation
from agents_lib.understanding.intents import Practise
from core_lib.identity import GUEST
from eval.homes import open_home
from rag_lib.course import Course
from tutor_app.home import Home

ENOUGH, MINUTES = 5, 30
BLOCKS_AROUND, CHARACTERS_AROUND = 3, 900


def coverage(home: Home, name: str | None = None) -> dict[str, float]:
    """Of the lectures that have a file. Each one's title is asked for as an exam's topic, and as a problem's."""
    catalogue = catalogue_of(home.library, name)
    course, notes = catalogue.course, catalogue.stock.notes
    turn = Turn(catalogue, home.progress.of(GUEST, course.name), None)
    lectures = {number for each in course.units("lecture") for number in each.lectures}
    keyed, cards = (
        Counter(each.lecture for each in made.values()) for made in (notes.questions, notes.cards)
    )
    scopes = [Scope.about(course, course.lectures[number]) for number in sorted(lectures)]
    papers = [[catalogue.posed(each.id) for each in draw_up(turn, scope, MINUTES, None)] for scope in scopes]
    marks = [[(each.problem.marks, each) for each in paper if each] for paper in papers]
    totals = [sum(worth for worth, _ in paper) or 1 for paper in marks]
    firsts = [ranked(turn, scope, Practise(), None)[0][:1] for scope in scopes]
    return {
        "lectures": len(lectures),
        "questions": len(notes.questions),
        f"lectures with {ENOUGH}": sum(keyed[number] >= ENOUGH for number in lectures),
        "cards": len(notes.cards),
        "lectures with cards": sum(cards[number] > 0 for number in lectures),
        "least markable exam": min(
            sum(worth * each.scheme.keyed_share for worth, each in paper) / total
            for paper, total in zip(marks, totals, strict=True)
        ),
        "shortest exam, minutes": min(totals),
        "median share on topic": median(
            sum(worth for worth, each in paper if scope.fit(each.problem)) / total
            for paper, total, scope in zip(marks, totals, scopes, strict=True)
        ),
        "first problems markable": sum(
            catalogue.marking(each) == "key" for first in firsts for each in first
        ),
    }


def sample(catalogue: Catalogue, size: int, seed: int) -> str:
    """Keyed questions drawn at random, each with its key and the notes around its source, for someone to judge."""
    ids = sorted(catalogue.stock.notes.questions)
    drawn = filter(None, map(catalogue.posed, Random(seed).sample(ids, min(size, len(ids)))))
    return "\n\n".join(_to_judge(catalogue.course, number, each) for number, each in enumerate(drawn, 1))


def _to_judge(course: Course, number: int, posed: Posed) -> str:
    problem, scheme = posed
    source = scheme.solutions[WHOLE].source
    assert source is not None
    options = (f"{letter}. {text}" for letter, text in zip(ascii_uppercase, problem.options, strict=False))
    return "\n".join(
        [
            f"## {number}. {problem.title} ({problem.id})",
            problem.statement,
            *options,
            f"KEY: {scheme.keys[WHOLE][0]}",
            f"SOURCE ({source.path}, page {source.page}): {_around(course, source)}",
        ]
    )


def _around(course: Course, source: Citation) -> str:
    blocks = [each for each in course.blocks(source.path) if each.kind != "figure"]
    at = next(
        (n for n, each in enumerate(blocks) if each.page == source.page and source.quote in each.text), 0
    )
    texts = [
        each.written or each.text for each in blocks[max(0, at - BLOCKS_AROUND) : at + BLOCKS_AROUND + 1]
    ]
    middle = len(" / ".join(texts[: min(at, BLOCKS_AROUND)])) + max(0, blocks[at].text.find(source.quote))
    return " / ".join(texts)[max(0, middle - CHARACTERS_AROUND // 3) : middle + CHARACTERS_AROUND * 2 // 3]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--sample", type=Path, metavar="DIR", help="write questions to judge there, a file a course"
    )
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments, rows = parser.parse_args(), {}
    for folder in (each.resolve() for each in arguments.folders):
        home, name = open_home(folder), folder.parent.name if folder.name == "course" else folder.name
        rows[name] = coverage(home)
        if arguments.sample:
            arguments.sample.mkdir(parents=True, exist_ok=True)
            drawn = sample(catalogue_of(home.library, None), arguments.size, arguments.seed)
            (arguments.sample / f"{name}.md").write_text(drawn, "utf-8")
    print(pd.DataFrame(rows).to_string(float_format="{:.3g}".format))


if __name__ == "__main__":
    main()
