"""Scores each label from a message's words, its embedding and the state of the conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from agents_lib.understanding.amounts import in_digits
from agents_lib.understanding.network import Network
from rag_lib.embeddings import Embedder

WEIGHTS = Path(__file__).with_name("classifier.npz")
VECTOR_WEIGHT = 5.0
NEGATIONS = frozenset(
    {
        "not",
        "no",
        "never",
        "dont",
        "doesnt",
        "didnt",
        "wont",
        "cant",
        "isnt",
        "shouldnt",
        "wouldnt",
        "without",
    }
)


def word_features(text: str) -> dict[str, float]:
    """Letter triples survive typos. A negated word, and one in the last clause, are features of their own."""
    plain = re.sub(r"\d+", "0", re.sub(r"['’]", "", in_digits(text)))
    words = re.findall(r"\w+|[=^$?\"]", plain)
    phrases = {*words, *map(" ".join, pairwise(["<", *words, ">"])), f"#{len(words).bit_length()}"}
    clauses = [found for part in re.split(r"[,;.!?]\s|\bbut\b", plain) if (found := re.findall(r"\w+", part))]
    for clause in clauses:
        start = next((place for place, word in enumerate(clause) if word in NEGATIONS), len(clause))
        phrases |= {f"!{word}" for word in clause[start + 1 : start + 6]} | {f"< {clause[0]}"}
    if len(clauses) > 1:
        phrases |= {f">{word}" for word in clauses[-1]}
    triples = {f"~{each[i : i + 3]}" for each in map("<{}>".format, words) for i in range(len(each) - 2)}
    return dict.fromkeys(phrases, 1.5 / len(phrases) ** 0.5) | dict.fromkeys(
        triples, 1 / max(1, len(triples)) ** 0.5
    )


def state_features(states: Sequence[str]) -> dict[str, float]:
    """The first is what the tutor last did."""
    return dict.fromkeys([f"@@{states[0]}", *(f"@{state}" for state in states)], 0.5)


@dataclass(frozen=True)
class Classifier:
    embedder: Embedder
    network: Network

    def logits(self, text: str, states: Sequence[str]) -> dict[str, float]:
        features = word_features(text) | state_features(states)
        total = self.network.logits(features, VECTOR_WEIGHT * self.embedder.encode([text])[0])
        return dict(zip(self.network.labels, total.tolist(), strict=True))


def chances(logits: dict[str, float]) -> dict[str, float]:
    odds = np.exp(np.array(list(logits.values())) - max(logits.values()))
    return dict(zip(logits, (odds / odds.sum()).tolist(), strict=True))
