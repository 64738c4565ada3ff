"""Finds the words that are an intent's arguments: its topic, an answer, what to drop from a plan."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from wordfreq import zipf_frequency

from agents_lib.understanding.families import FAMILY_OF
from agents_lib.understanding.network import Network
from rag_lib.embeddings import OnnxEmbedder, Vectors

WEIGHTS = Path(__file__).with_name("tagger.npz")
SWITCH = 0.7  # What a change of tag must gain, so that a span is not broken up.
# Messages with these labels nearly always have a span, so less is needed to find one.
EXPECTED = {"define": 4.0, "compare": 2.0, "explain": 2.0, "plan_edit": 2.5, "practise": 1.5, "zone": 3.0}
# A formula stays in one piece: only what ends a word is split from it.
TOKEN = re.compile(r"\S*[^\s,.?!:;]|\S")


class Span(NamedTuple):
    tag: str
    start: int
    end: int


class Tagged(NamedTuple):
    text: str
    spans: list[Span]

    def all(self, tag: str) -> list[str]:
        return [self.text[span.start : span.end] for span in self.spans if span.tag == tag]

    def one(self, tag: str) -> str:
        return " and ".join(self.all(tag))

    def without(self, *tags: str) -> str:
        text = self.text
        for span in reversed(self.spans):
            text = f"{text[: span.start]};{text[span.end :]}" if span.tag in tags else text
        return text


def token_features(text: str, label: str) -> list[dict[str, float]]:
    typed = TOKEN.findall(text)
    plain = [re.sub(r"\d+", "0", re.sub("['’]", "", each.lower())) for each in typed]
    words, rarity = (
        ["<", "<", *plain, ">", ">"],
        ["<", *(int(zipf_frequency(each, "en")) for each in typed), ">"],
    )
    rows = []
    for place, token in enumerate(typed):
        second, before, word, after, later = words[place : place + 5]
        shape = re.sub(
            r"(.)\1+", r"\1", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", re.sub(r"\d", "0", token)))
        )
        near = [
            f"w={word}",
            f"-1={before}",
            f"+1={after}",
            f"-2={second}",
            f"+2={later}",
            f"shape={shape[:5]}",
        ]
        near += [f"-21={second} {before}", f"+12={after} {later}", f"end={word[-3:]}", f"label={label}"]
        near += [f"{offset}rare={rarity[place + offset]}" for offset in range(3)] + [FAMILY_OF[label]]
        around = [f"<{each}" for each in plain[max(0, place - 5) : place]] + [
            f">{each}" for each in plain[place + 1 : place + 6]
        ]
        rows.append(dict.fromkeys(around, 0.25) | dict.fromkeys(near, 0.5))
    return rows


def token_vectors(text: str, embedder: OnnxEmbedder) -> Vectors:
    """Each token as the embedding model reads it there, and how that differs from the whole message."""
    pieces, offsets = embedder.token_vectors(text)
    starts, whole = np.array([start if end else -1 for start, end in offsets]), pieces.mean(axis=0)
    own = [pieces[(token.start() <= starts) & (starts < token.end())] for token in TOKEN.finditer(text)]
    vectors = np.array([each.mean(axis=0) if len(each) else whole for each in own]).reshape(-1, len(whole))
    return np.hstack([vectors - whole, np.broadcast_to(whole, vectors.shape)]) / 4


@dataclass(frozen=True)
class Tagger:
    embedder: OnnxEmbedder
    network: Network

    def tag(self, text: str, label: str) -> Tagged:
        inputs = zip(token_features(text, label), token_vectors(text, self.embedder), strict=True)
        scores = [self.network.logits(*each) for each in inputs]
        path = _best_path(scores)
        if not any(path):  # The first label is "no tag".
            path = _best_path([np.r_[each[0] - EXPECTED.get(label, 0), each[1:]] for each in scores])
        tags = [self.network.labels[each] for each in path]
        spans: list[Span] = []
        for token, tag, before in zip(TOKEN.finditer(text), tags, ["", *tags], strict=False):
            if tag:
                start = spans.pop().start if tag == before else token.start()
                spans.append(Span(tag, start, token.end()))
        return Tagged(text, spans)


def _best_path(scores: list[Vectors]) -> list[int]:
    totals = scores[:1]
    for score in scores[1:]:
        totals.append(score + np.maximum(totals[-1], totals[-1].max() - SWITCH))
    path: list[int] = []
    for total in reversed(totals):
        stays = path and total[path[-1]] >= total.max() - SWITCH
        path.append(path[-1] if stays else int(total.argmax()))
    return path[::-1]
