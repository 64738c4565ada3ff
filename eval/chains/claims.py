"""How well the citation check tells a faithful paraphrase from a planted error.

python -m eval.chains.claims [tuning|test] prints the figures and each mistake.
"""

import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from agents_lib.explainer.support import Evidence, check
from agents_lib.state import Citation
from rag_lib.searching.keywords import terms

CLAIMS = Path(__file__).with_suffix(".toml")
FAITHFUL = "faithful"
KINDS = (FAITHFUL, "swapped", "negation", "number", "reversed", "invented")


def read_claims(split: str) -> pd.DataFrame:
    items = tomllib.loads(CLAIMS.read_text(encoding="utf-8"))[split]
    return pd.DataFrame(
        {"passage": item["passage"], "kind": kind, "sentence": sentence}
        for item in items
        for kind, sentences in item.items()
        if kind != "passage"
        for sentence in sentences
    )


def as_excerpt(passage: str) -> Evidence:
    return Evidence(text=passage, citation=Citation(path="notes.pdf", page=1, quote=passage))


def objection(sentence: str, passage: str) -> str:
    return check(sentence, [as_excerpt(passage)]).objection


def overlap_objection(sentence: str, passage: str, least: float = 0.7) -> str:
    """The baseline: most of the sentence's words are in the passage."""
    said = set(terms(sentence))
    return "" if len(said & set(terms(passage))) >= least * len(said) else "too few words shared"


def judge_claims(split: str, objects: Callable[[str, str], str] = objection) -> pd.DataFrame:
    claims = read_claims(split)
    claims["objection"] = list(map(objects, claims.sentence, claims.passage))
    claims["cited"] = claims.objection == ""
    claims["mistaken"] = claims.cited != (claims.kind == FAITHFUL)
    return claims


if __name__ == "__main__":
    judged = judge_claims(sys.argv[1] if len(sys.argv) > 1 else "test")
    print(judged.groupby("kind").cited.agg(["sum", "count"]).reindex(KINDS).rename(columns={"sum": "cited"}))
    for mistake in judged[judged.mistaken].itertuples():
        print(f"{mistake.kind}: {mistake.sentence} [{mistake.objection or 'cited'}]")
