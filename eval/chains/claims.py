"""How well the citation check tells a faithful paraphrase from a planted error.

python -m eval.chains.claims [tuning|test] prints the figures and each mistake.
"""

import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from agents_lib.explainer.support import check
from core_lib.markup import escape
from rag_lib.answers.excerpts import Excerpt, Spot
from rag_lib.documents import Document, Metadata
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


def as_excerpt(passage: str) -> Excerpt:
    notes = Document("notes", "course", "notes.pdf", Metadata("lecture"), pages=1)
    return Excerpt(notes, "", escape(passage), (passage,), (Spot(1, passage, None, None, False),), False, 1)


def standing(sentence: str, passage: str) -> str:
    return check(sentence, [passage]).standing


def overlap_standing(sentence: str, passage: str, least: float = 0.7) -> str:
    """The baseline: most of the sentence's words are in the passage."""
    said = set(terms(sentence))
    return "supported" if len(said & set(terms(passage))) >= least * len(said) else "own"


def judge_claims(split: str, judge: Callable[[str, str], str] = standing) -> pd.DataFrame:
    claims = read_claims(split)
    claims["standing"] = list(map(judge, claims.sentence, claims.passage))
    claims["cited"] = claims.standing == "supported"
    return claims


if __name__ == "__main__":
    judged = judge_claims(sys.argv[1] if len(sys.argv) > 1 else "test")
    print(pd.crosstab(judged.kind, judged.standing).reindex(KINDS))
    is_faithful = judged.kind == FAITHFUL
    for row in judged[judged.standing.eq("contradicted").where(is_faithful, judged.cited)].itertuples():
        print(f"{row.kind}: {row.sentence} [{row.standing}]")
