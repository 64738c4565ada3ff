"""Does the reply hold the fact that answers? `python -m eval.answers COURSES` scores the tutor and the plain recipe."""

import json
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import pandas as pd
import typer
from rapidfuzz import fuzz

from agents_lib.state import new_id
from campus_lib.delivery.plain_text import plain_text
from core_lib.errors import UserError
from core_lib.identity import GUEST
from eval.embedding_cache import CachedEmbedder
from eval.homes import ROOT, open_home
from eval.metrics import compare
from eval.plain_recipe import plain_recipe
from eval.questions import Question, Split, check_places, read_questions
from eval.retrieval import PLAIN, TUTOR, open_paths
from tutor_app.home import Home

CHARACTERS, SYLLABUS_CHARACTERS = 1500, 1200
SPAN_LIKENESS = 85  # Per cent. An annotator's span was copied by hand, from another extraction of the text.
QUESTIONS = ROOT / "data" / "questions" / "answers"
FOLLOW_UPS = ROOT / "data" / "questions" / "follow_ups"
THEN = "\n\n"  # Between the messages of one conversation. The plain recipe searches for them together.
RESULTS = ROOT / "eval" / "results"
# Each question set, and where its course lies among the outside material.
COURSES = {
    "signals": "courses/signals-mit-res6007",
    "game_theory": "courses/game-theory-cardiff",
    "dsp": "courses/dsp-stanford-ee264",
    "psychology": "evalsets/psychology/course",
    "economics": "evalsets/economics/course",
}
SYLLABI = "evalsets/syllabi"


class Said(NamedTuple):
    text: str
    found: str | None = None


System = Callable[[str], Said]


def bare(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def holds(question: Question, reply: str, characters: int = CHARACTERS) -> bool:
    """Whether the start of the reply has a wording of every fact, as it is written or as it is typeset."""
    start = reply[:characters]
    forms = bare(start), bare(plain_text(start))
    if question.answer and not question.keys:
        return any(_has_span(bare(question.answer), form) for form in forms)
    return bool(question.keys) and all(
        any(bare(key) in form for key in fact for form in forms) for fact in question.keys
    )


def _has_span(span: str, reply: str) -> bool:
    return len(reply) >= 0.8 * len(span) and fuzz.partial_ratio(span, reply) >= SPAN_LIKENESS


def tutor_replies(home: Home) -> System:
    def ask(text: str) -> Said:
        thread = new_id()
        *_, reply = (home.tutor.ask(each, GUEST, thread_id=thread, quoted=True) for each in text.split(THEN))
        return Said(reply.answer, reply.found)

    return ask


def plain_replies(home: Home, folder: Path, characters: int = CHARACTERS) -> System:
    """Its first chunks, joined. It spends none of its room on citations."""
    store = plain_recipe(folder, CachedEmbedder(home.embedder), open_paths(home.library.course()))
    return lambda text: Said(
        "\n\n".join(each.page_content for each in store.similarity_search(text, 10))[:characters]
    )


def score_replies(
    systems: Mapping[str, System], questions: Sequence[Question], characters: int = CHARACTERS
) -> pd.DataFrame:
    rows = [
        {
            "system": name,
            "id": question.id,
            "kind": question.kind,
            "taught": bool(question.keys or question.answer),
            "holds": holds(question, said.text, characters),
            "found": said.found,
            "length": len(said.text),
        }
        for question in questions
        for name, system in systems.items()
        for said in [system(THEN.join(filter(None, [question.before, question.question])))]
    ]
    return pd.DataFrame(rows)


def summary(scores: pd.DataFrame) -> pd.DataFrame:
    """`answer holds` is among all replies marked `answer`, those to untaught questions too."""
    taught, marked = scores[scores["taught"]], scores.assign(answer=scores["found"] == "answer")
    table = compare(taught, "holds", PLAIN)
    table["questions"] = taught["id"].nunique()
    table["median length"] = taught.groupby("system")["length"].median()
    table["marked answer"] = marked[marked["taught"]].groupby("system")["answer"].mean()
    table["answer holds"] = marked[marked["answer"]].groupby("system")["holds"].mean()
    table["untaught"] = scores[~scores["taught"]]["id"].nunique()
    table["untaught marked answer"] = marked[~marked["taught"]].groupby("system")["answer"].mean()
    return table.rename_axis("system")


def syllabus_questions(folder: Path, split: Split) -> dict[str, list[Question]]:
    """SyllabusQA's single facts and questions with no answer, by the folder of their syllabus."""
    found: dict[str, list[Question]] = {}
    for number, line in enumerate((folder / "questions.jsonl").read_text("utf-8").splitlines(), start=1):
        row = json.loads(line)
        fields = {"id": f"syllabi-{number}", "question": row["question"], "kind": row["kind"], "gold": []}
        question = Question.model_validate(fields | {"answer": row["span"] or ""})
        if question.split == split:
            found.setdefault(row["course"], []).append(question)
    return found


def _scores(folder: Path, questions: Sequence[Question], characters: int = CHARACTERS) -> pd.DataFrame:
    home = open_home(folder)
    check_places(questions, home.library.course())
    systems = {TUTOR: tutor_replies(home), PLAIN: plain_replies(home, folder, characters)}
    return score_replies(systems, questions, characters)


def main(
    material: Annotated[
        Path, typer.Argument(help="The outside courses, as docs/researchers.md lays them out.")
    ],
    test: Annotated[bool, typer.Option(help="Score the test half, and save it. Do so seldom.")] = False,
    only: Annotated[list[str] | None, typer.Option(help="A course's name, or syllabi.")] = None,
) -> None:
    """Score the replies to students' questions on real courses."""
    split: Split = "test" if test else "tuning"
    material, wanted = material.resolve(), only or [*COURSES, "syllabi"]
    try:
        scores, follow_ups = {}, []
        for name in (name for name in COURSES if name in wanted):
            first, second = (
                read_questions(each / f"{name}.jsonl", split) for each in (QUESTIONS, FOLLOW_UPS)
            )
            both = _scores(material / COURSES[name], first + second)
            follows = both["id"].isin([each.id for each in second])
            scores[name] = both[~follows]
            follow_ups.append(both[follows])
        scores |= {"all five": pd.concat(scores.values())} if len(scores) == len(COURSES) else {}
        scores |= {"follow-ups": pd.concat(follow_ups)} if follow_ups else {}
        if "syllabi" in wanted:
            asked = syllabus_questions(material / SYLLABI, split).items()
            scores["syllabi"] = pd.concat(
                _scores(material / SYLLABI / name, own, SYLLABUS_CHARACTERS) for name, own in asked
            )
    except (UserError, OSError) as error:
        raise typer.BadParameter(str(error)) from error
    table = pd.concat({name: summary(rows) for name, rows in scores.items()}, names=["course"]).round(3)
    print(table.to_string())
    if test and not only:
        table.to_csv(RESULTS / "answers.csv")


if __name__ == "__main__":
    typer.run(main)
