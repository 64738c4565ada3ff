"""Fit the router's classifier, and measure the router.

python -m eval.routing fit
python -m eval.routing measure [--course NAME] [MESSAGES.jsonl --expect ROUTE]
"""

import csv
import json
import random
import re
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from agents_lib.routing.classifier import Classifier, features
from agents_lib.routing.router import Router
from agents_lib.routing.triage import Situation
from eval.embedding_cache import CachedEmbedder
from rag_lib.embeddings import Embedder, OnnxEmbedder
from rag_lib.text import tokens

DATA = Path(__file__).parents[1] / "data" / "routing"
VARIANTS = 8
MIN_FEATURE_COUNT = 3
REGULARISATION = 20.0
OPENINGS = [
    "hey ",
    "ok so ",
    "um ",
    "pls ",
    "please ",
    "yo ",
    "quick q: ",
    "sorry, ",
    "bro ",
    "now ",
    "also ",
]
CLOSINGS = [" please", " pls", " thanks", "?", "??", ".", "!", " lol", " asap", " if you can"]
TEXTING = {"you": "u", "are": "r", "what": "wat", "want to": "wanna", "give me": "gimme", "question": "q"}

app = typer.Typer(help=__doc__)


class Case(NamedTuple):
    routes: str
    subject: str
    message: str


def held_out_cases() -> list[Case]:
    with (DATA / "test.tsv").open(encoding="utf-8", newline="") as rows:
        return [Case(**row) for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)]


def training_set() -> dict[str, str]:
    """Each pattern with its slots filled and typed carelessly, by message. No test message is among them."""
    slots = json.loads((DATA / "slots.json").read_text(encoding="utf-8"))
    slots["topic"] = re.split(r", |\n", (DATA / "topics.txt").read_text(encoding="utf-8").strip())
    held_out = {tuple(tokens(case.message)) for case in held_out_cases()}
    examples = {}
    for file in sorted((DATA / "train").glob("*.txt")):
        for pattern in file.read_text(encoding="utf-8").splitlines():
            if tuple(tokens(pattern)) in held_out:
                continue
            chance = random.Random(pattern)  # So that a new line changes no other line's messages.
            for variant in range(VARIANTS if "{" in pattern else VARIANTS // 2):
                message = re.sub(r"\{(\w+)\}", partial(_filled, slots, chance), pattern)
                examples[_careless(message, chance) if variant else message] = file.stem
    return {message: label for message, label in examples.items() if tuple(tokens(message)) not in held_out}


def _filled(slots: dict[str, list[str]], chance: random.Random, slot: re.Match[str]) -> str:
    return chance.choice(slots[slot[1]])


def _careless(message: str, chance: random.Random) -> str:
    if chance.random() < 0.3:
        for proper, texted in TEXTING.items():
            message = re.sub(rf"\b{proper}\b", texted, message)
    if chance.random() < 0.5 and len(message) > 8:
        at = chance.randrange(1, len(message) - 2)
        first, second = message[at], message[at + 1]
        message = (
            message[:at] + chance.choice([second + first, second, first * 2 + second]) + message[at + 2 :]
        )
    opening = chance.choice(OPENINGS) if chance.random() < 0.25 else ""
    return opening + message + (chance.choice(CLOSINGS) if chance.random() < 0.3 else "")


def fit_classifier(examples: dict[str, str], embedder: Embedder) -> Classifier:
    from scipy import sparse
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    rows = [features(message) for message in examples]
    counts = Counter(name for row in rows for name in row)
    columns = DictVectorizer()
    words = columns.fit_transform(
        {k: v for k, v in row.items() if counts[k] >= MIN_FEATURE_COUNT} for row in rows
    )
    inputs = sparse.hstack([words, embedder.encode(list(examples))], format="csr")
    fitted = LogisticRegression(C=REGULARISATION, class_weight="balanced", max_iter=500).fit(
        inputs, list(examples.values())
    )
    word_weights, vector_weights = np.split(fitted.coef_.T, [words.shape[1]])
    labels, vocabulary = fitted.classes_.tolist(), columns.feature_names_
    return Classifier(embedder, labels, vocabulary, word_weights, vector_weights, fitted.intercept_)


def routed(router: Router, message: str, course: str | None = None) -> str:
    """The routes of a conversation's first message, joined as in the test set."""
    triage = router.triage(message, Situation(course=course, quoted=True))
    return "+".join(request.route for request in triage.requests)


def is_right(case: Case, routes: str) -> bool:
    return set(routes.split("+")) == set(case.routes.split("+"))


@app.command()
def fit() -> None:
    """Refit the shipped weights on data/routing."""
    examples = training_set()
    fit_classifier(examples, CachedEmbedder(OnnxEmbedder())).save()
    print(f"Fitted on {len(examples):,} messages.")


@app.command()
def measure(
    messages: Annotated[Path | None, typer.Argument(help="JSON Lines, each with a text or question.")] = None,
    expect: Annotated[
        str, typer.Option(help="The route that all of those messages should take.")
    ] = "explain",
    course: str | None = None,
) -> None:
    """Route the test set, or MESSAGES, beside a course of the home. Prints each mistake, then the score."""
    from tutor_app.home import Home

    cases = held_out_cases()
    if messages:
        lines = map(json.loads, messages.read_text(encoding="utf-8").splitlines())
        cases = [Case(expect, "", line.get("text") or line["question"]) for line in lines]
    router, right = Router(Home().library), 0
    for case in cases:
        routes = routed(router, case.message, course)
        right += is_right(case, routes)
        if not is_right(case, routes):
            print(f"{case.routes} -> {routes}: {case.message}")
    print(f"{right} of {len(cases)} right ({right / len(cases):.1%})")


if __name__ == "__main__":
    app()
