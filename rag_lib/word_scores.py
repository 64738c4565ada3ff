"""How well each chunk's words match a query, at five scales from one sentence to the whole document."""

from math import log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rag_lib.searching.keywords import Words, phrases, terms

Floats = NDArray[np.float64]

TYPICAL_SENTENCE = 10  # Terms.
DOCUMENT_PRIOR = 500  # Terms' worth of the whole course with which a document's own counts are smoothed.


class WordScores(NamedTuple):
    """Each has a number for every chunk, divided so that it grows only slowly with the query's length."""

    sentence: Floats
    """BM25 of the chunk's best sentence. Terms that cluster in few documents count more: they are topics."""
    passage: Floats
    """The rarity of the terms that the chunk has at all."""
    stressed: Floats
    """The rarity of those that it sets in bold, as authors do where they define one."""
    document: Floats
    """How much likelier the query is under the chunk's document than under the course (Dirichlet's model)."""
    phrases: Floats
    """BM25 of the chunk's document for the query's pairs of neighbouring words."""


def word_scores(words: Words, query: str) -> WordScores:
    index = words.index
    passage, stressed, sentence = np.zeros((3, len(index.owner)))
    in_sentence, document = np.zeros(len(index.sentence_lengths)), np.zeros(len(words.allowed))
    found = {term: at for term in dict.fromkeys(terms(query)) if len(at := words.find(term))}
    total_rarity = total_weight = 0.0
    for term, at in found.items():
        chunks = index.chunk_at[at]
        holding, _ = _runs(chunks)
        documents, in_documents = _runs(index.owner[chunks])
        sentences, repeats = _runs(index.sentence_at[at])
        rarity = _rarity(len(holding), words.chunk_count)
        weight = rarity * log(1 + len(at) / len(documents))
        lengths = index.sentence_lengths[sentences] / TYPICAL_SENTENCE

        passage[holding] += rarity
        stressed[index.chunks_stressing(term)] += rarity
        in_sentence[sentences] += weight * _saturated(repeats, lengths, k1=0.6, b=0.4)
        document[documents] += np.log1p(in_documents * words.length / (DOCUMENT_PRIOR * len(at)))
        total_rarity, total_weight = total_rarity + rarity, total_weight + weight

    matched = np.flatnonzero(in_sentence)
    np.maximum.at(sentence, index.chunk_of_sentence[matched], in_sentence[matched])
    document -= len(found) * np.log1p(index.document_lengths / DOCUMENT_PRIOR)
    scale = sqrt(total_rarity) or 1
    return WordScores(
        sentence / (sqrt(total_weight) or 1),
        passage / scale,
        stressed / scale,
        document[index.owner] / (sqrt(len(found)) or 1),
        _phrase_scores(words, query)[index.owner] / max(scale, 1),
    )


def _phrase_scores(words: Words, query: str) -> Floats:
    index, count = words.index, int(words.allowed.sum())
    lengths = index.document_lengths * count / max(1, words.length)
    scores = np.zeros(len(words.allowed))
    for phrase in phrases(query):
        if len(at := words.find_phrase(*phrase)):
            documents, repeats = _runs(index.owner[index.chunk_at[at]])
            saturated = _saturated(repeats, lengths[documents], k1=1.2, b=0.75)
            scores[documents] += _rarity(len(documents), count) * saturated
    return scores


def _rarity(holding: int, among: int) -> float:
    return log(1 + (among - holding + 0.5) / (holding + 0.5))


def _saturated(repeats: NDArray[np.intp], relative_lengths: Floats, k1: float, b: float) -> Floats:
    return repeats / (repeats + k1 * (1 - b + b * relative_lengths))


def _runs(ascending: NDArray[np.integer]) -> tuple[NDArray[np.integer], NDArray[np.intp]]:
    """The distinct values and their counts, without the sort that `np.unique` would repeat."""
    edges = np.concatenate(([True], ascending[1:] != ascending[:-1], [True])).nonzero()[0]
    return ascending[edges[:-1]], edges[1:] - edges[:-1]
