"""Refit the reader's classifier and tagger on data/understanding: `python -m eval.fitting.reader`."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
import typer
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction import DictVectorizer
from threadpoolctl import threadpool_limits

from agents_lib.understanding import classifier, tagger
from agents_lib.understanding.families import FAMILY_OF
from agents_lib.understanding.network import Network
from eval.embedding_cache import CachedEmbedder
from eval.fitting.training_messages import STATES, TAGS, Example, examples, some_states, written_lines
from rag_lib.embeddings import Embedder, OnnxEmbedder, Vectors

VARIANTS = 3
LEAST_USES = 4

Rows = list[dict[str, float]]


class Recipe(NamedTuple):
    hidden: int
    epochs: int
    batch: int
    rate: float
    dropout: float


CLASSIFIER = Recipe(hidden=192, epochs=14, batch=256, rate=0.08, dropout=0.4)
TAGGER = Recipe(hidden=96, epochs=8, batch=512, rate=0.08, dropout=0.25)


def fit_classifier(messages: Sequence[Example], embedder: Embedder, recipe: Recipe = CLASSIFIER) -> Network:
    """Each epoch draws the messages' states afresh. A rare label weighs a little more."""
    rows, labels, chance = (
        [classifier.word_features(each.text) for each in messages],
        list(FAMILY_OF),
        Random(0),
    )
    columns = _columns(rows, [classifier.state_features([each]) for each in STATES])
    allowed = np.array([[label in each.line.labels for label in labels] for each in messages], np.float32)
    shares = allowed / allowed.sum(1, keepdims=True)
    counts = np.maximum(shares.sum(0), 1)
    importance = shares @ (np.median(counts) / counts) ** 0.3
    weights = _fitted(
        columns.transform(rows),
        classifier.VECTOR_WEIGHT * embedder.encode([each.text for each in messages]),
        allowed * importance[:, None],
        recipe,
        lambda: columns.transform(
            classifier.state_features(some_states(each.line, chance)) for each in messages
        ),
    )
    return Network(labels, columns.feature_names_, *weights)


def fit_tagger(messages: Sequence[Example], embedder: OnnxEmbedder, recipe: Recipe = TAGGER) -> Network:
    """On the labels that have spans at all."""
    marked = [each for each in messages if not each.line.coarse and each.line.labels != ("several",)]
    with_spans = {each.line.labels for each in marked if each.spans}
    marked, labels = [each for each in marked if each.line.labels in with_spans], ["", *TAGS.split("|")]
    rows = [row for each in marked for row in tagger.token_features(each.text, each.line.labels[0])]
    tags = [
        next(
            (labels.index(tag) for tag, start, end in spans if token.start() < end and start < token.end()), 0
        )
        for text, spans, _ in marked
        for token in tagger.TOKEN.finditer(text)
    ]
    vectors = np.vstack([tagger.token_vectors(each.text, embedder) for each in marked])
    columns, allowed = _columns(rows, []), np.eye(len(labels), dtype=np.float32)[tags]
    return Network(
        labels, columns.feature_names_, *_fitted(columns.transform(rows), vectors, allowed, recipe)
    )


def _columns(rows: Rows, more: Rows) -> DictVectorizer:
    uses = Counter(name for row in rows for name in row)
    return DictVectorizer(dtype=np.float32).fit(
        [{name: 1 for name in uses if uses[name] >= LEAST_USES}, *more]
    )


def _fitted(
    features: sparse.csr_matrix,
    vectors: Vectors,
    allowed: Vectors,
    recipe: Recipe,
    more_features: Callable[[], sparse.csr_matrix | int] = lambda: 0,
) -> list[Vectors]:
    """Adagrad, with dropout, on the chance of any allowed label. No library's classifier takes a set of labels."""
    random, hidden, labels = np.random.default_rng(0), recipe.hidden, allowed.shape[1]
    shapes = {(features.shape[1], hidden): 0.001, (vectors.shape[1], hidden): 0.05, (hidden,): 0.0}
    shapes |= {(hidden, labels): 0.1, (labels,): 0.0}
    weights = [random.normal(0, scale, shape).astype(np.float32) for shape, scale in shapes.items()]
    squares = [np.full(shape, 0.1, np.float32) for shape in shapes]

    def mask(*shape: int) -> Vectors:
        return (random.random(shape, np.float32) > recipe.dropout).astype(np.float32) / (1 - recipe.dropout)

    for epoch in range(recipe.epochs):
        inputs, rate = features.copy(), recipe.rate * min(1, 2 * (1 - epoch / recipe.epochs))
        inputs.data *= mask(inputs.nnz)
        inputs = inputs + more_features()
        for batch in np.array_split(random.permutation(len(allowed)), max(1, len(allowed) // recipe.batch)):
            used = np.unique(inputs[batch].indices)
            given = (
                inputs[batch][:, used],
                vectors[batch] * mask(len(batch), vectors.shape[1]),
            )
            slopes = _slopes(
                [weights[0][used], *weights[1:]], *given, allowed[batch], mask(len(batch), hidden)
            )
            parts: list[Any] = [used, *[...] * 4]  # Only the features in the batch have a slope.
            for weight, square, slope, part in zip(weights, squares, slopes, parts, strict=True):
                square[part] += slope**2
                weight[part] -= rate * slope / np.sqrt(square[part])
    return weights


def _slopes(
    weights: list[Vectors], features: sparse.csr_matrix, vectors: Vectors, allowed: Vectors, kept: Vectors
) -> list[Vectors]:
    from_features, from_vector, hidden_bias, to_labels, label_bias = weights
    hidden = features @ from_features + vectors @ from_vector + hidden_bias
    active = (hidden > 0) * kept
    hidden *= active
    given = softmax(hidden @ to_labels + label_bias, axis=1)
    wanted = (given + 1e-6) * allowed
    error = (given - wanted / wanted.sum(1, keepdims=True)) * allowed.max(1, keepdims=True)
    back = error @ to_labels.T * active
    return [features.T @ back, vectors.T @ back, back.sum(0), hidden.T @ error, error.sum(0)]


def main() -> None:
    """Refit the weights that are shipped."""
    threadpool_limits(1)  # A sum's rounding depends on how many threads share it.
    lines, embedder = written_lines(), OnnxEmbedder()
    messages = list(examples(lines, VARIANTS))
    fit_classifier(messages, CachedEmbedder(embedder)).save(classifier.WEIGHTS)
    fit_tagger(messages, embedder).save(tagger.WEIGHTS)
    note_what_was_fitted_on(len(messages), len(lines), embedder)


def note_what_was_fitted_on(messages: int, lines: int, embedder: Embedder) -> None:
    note = (
        f"{classifier.WEIGHTS.name} and {tagger.WEIGHTS.name} were fitted on {messages:,} messages, from {lines:,} "
        f"model-written lines in data/understanding and the tuning halves of data/questions, with {embedder.name}."
    )
    classifier.WEIGHTS.with_name("fitted.txt").write_text(f"{note}\n", "utf-8")
    print(note)


if __name__ == "__main__":
    typer.run(main)
