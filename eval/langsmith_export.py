"""Question sets and experiments in LangSmith. Nothing is sent unless `TUTOR_LANGSMITH` is on."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any
from uuid import NAMESPACE_URL, uuid5

import langsmith
import pandas as pd
import typer
from langsmith.utils import LangSmithError

from agents_lib.state import Citation
from core_lib.errors import UserError
from core_lib.identity import GUEST
from eval.homes import open_home
from eval.metrics import citation_accuracy, hit_at
from eval.questions import Question, Split, check_places, read_questions
from tutor_app.home import Home
from tutor_app.sample import SAMPLE_COURSE
from tutor_app.settings import Settings


def obey_setting() -> None:
    """Trace this process if `TUTOR_LANGSMITH` is on, and never for a `LANGSMITH_TRACING` left in the shell."""
    langsmith.configure(enabled=Settings().langsmith)


def connect() -> langsmith.Client:
    """`LANGSMITH_ENDPOINT` and `LANGSMITH_API_KEY` say where, and as whom."""
    if not Settings().langsmith:
        raise UserError(
            "This sends questions, answers and course text to LangSmith. Set TUTOR_LANGSMITH=1 to allow it."
        )
    return langsmith.Client()


def upload_questions(client: langsmith.Client, name: str, questions: Sequence[Question]) -> str:
    """Returns the data set's name, which ends in a hash of the questions. So an upload can be repeated or
    resumed, and experiments on one data set always compare like with like."""
    records = [question.model_dump(mode="json") for question in questions]
    name = f"{name}-{sha256(json.dumps(records).encode()).hexdigest()[:8]}"
    exists = client.has_dataset(dataset_name=name)
    dataset = client.read_dataset(dataset_name=name) if exists else client.create_dataset(name)
    uploaded = {example.id for example in client.list_examples(dataset_id=dataset.id)}
    examples = [
        {
            "id": key,
            "inputs": {"question": record["question"]},
            "reference_outputs": record,
            "split": record["split"],
        }
        for record in records
        if (key := uuid5(NAMESPACE_URL, f"{dataset.id}/{record['id']}")) not in uploaded
    ]
    if examples:
        client.create_examples(dataset_id=dataset.id, examples=examples)
    return name


def run_experiment(client: langsmith.Client, home: Home, dataset: str) -> pd.DataFrame:
    """Asks the whole tutor each question. Returns the scores that LangSmith was sent."""

    def ask(inputs: dict[str, str]) -> dict[str, Any]:
        reply = home.tutor.ask(inputs["question"], GUEST)
        return reply.model_dump(
            mode="json", include={"answer", "routes", "citations", "model_calls", "tokens"}
        )

    results = client.evaluate(
        ask,
        data=dataset,
        evaluators=[_score],
        experiment_prefix=home.settings.model or "quoted",
        metadata={"model": home.settings.model, "embedder": home.embedder.name},
        max_concurrency=0,
    )
    rows = [
        {"id": (row["example"].outputs or {})["id"]}
        | {result.key: result.score for result in row["evaluation_results"]["results"]}
        for row in results
    ]
    client.flush()
    return pd.DataFrame(rows)


def file_experiment(
    client: langsmith.Client, dataset: str, name: str, replies: Mapping[str, str], scores: pd.DataFrame
) -> None:
    """A run that is already over. `replies` are by the question's text, and `scores` by its id."""

    def answer(inputs: dict[str, str]) -> dict[str, str]:
        return {"answer": replies[inputs["question"]]}

    def score(reference_outputs: dict[str, Any]) -> dict[str, Any]:
        own = scores.loc[reference_outputs["id"]].dropna()
        return {"results": [{"key": key, "score": round(float(value), 4)} for key, value in own.items()]}

    client.evaluate(answer, data=dataset, evaluators=[score], experiment_prefix=name, max_concurrency=0)
    client.flush()


def _score(outputs: dict[str, Any], reference_outputs: dict[str, Any]) -> dict[str, Any]:
    """A turn that raised has no outputs, and scores 0."""
    question = Question.model_validate(reference_outputs)
    citations = [Citation(**citation) for citation in outputs.get("citations", [])]
    routes = outputs.get("routes")
    scores: dict[str, float] = {"scope": bool(routes) and (routes != ["out_of_scope"]) == bool(question.gold)}
    if question.gold:
        scores["first_citation"] = hit_at(1, question, citations)
        scores["citation_accuracy"] = citation_accuracy(question, citations)
    return {"results": [{"key": key, "score": float(score)} for key, score in scores.items()]}


def main(
    questions: Annotated[Path, typer.Option(help="A question set.")] = Path("data/questions/sample.jsonl"),
    course: Annotated[Path, typer.Option(help="The course's folder.")] = SAMPLE_COURSE,
    split: Split = "test",
    upload_only: bool = False,
) -> None:
    """Upload a question set to LangSmith, and run the tutor on it as an experiment."""
    try:
        client = connect()
        asked, home = read_questions(questions, split), None if upload_only else open_home(course)
        if home:
            check_places(asked, home.library.course())
        dataset = upload_questions(client, f"{questions.stem}-{split}", asked)
        print(f"Data set: {dataset}")
        if home:
            print(run_experiment(client, home, dataset).mean(numeric_only=True).round(3).to_string())
    except LangSmithError as error:
        raise SystemExit(
            f"LangSmith failed ({type(error).__name__}). Check LANGSMITH_ENDPOINT and LANGSMITH_API_KEY."
        ) from error
    except UserError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    typer.run(main)
