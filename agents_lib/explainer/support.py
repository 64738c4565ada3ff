"""Whether a passage supports a model's sentence, contradicts it, or does not speak of it.

The sentence is aligned, word by word, with the passages' closest. No model is asked. In doubt it is the
model's own, which is left standing without a mark.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations, product
from typing import Literal

from agents_lib.explainer.lexicon import OPPOSITES, Word, formulas, keys, spelling, statements, words

RUN = 3  # Sentences of a passage that may support one of the model's together.
FEWEST_WORDS = 3
SUPPORTED, RESTATED = 0.8, 0.85  # Shares of a sentence's words, each weighed by its rarity.
LONGEST_SWAP = 2  # Words. A longer difference is one statement left out and another put in.

Words = Sequence[Word]


@dataclass(frozen=True)
class Verdict:
    """`source` is the closest sentence of the passage at the place `passage`."""

    standing: Literal["supported", "contradicted", "own"]
    passage: int = 0
    source: str = ""


def check(sentence: str, passages: Sequence[str]) -> Verdict:
    """`passages` are Markdown."""
    said = words(sentence)
    options = [(place, at) for place, each in enumerate(passages) for at in range(len(statements(each)))]
    if len(keys(said)) < FEWEST_WORDS or not options:
        return Verdict("own")

    def closeness(option: tuple[int, int]) -> tuple[float, float]:
        found = words(statements(passages[option[0]])[option[1]])
        return _share(said, keys(found)), _aligned(said, found).ratio()

    place, at = max(options, key=closeness)
    lines = statements(passages[place])
    found = words(lines[at])
    swaps = list(_swaps(said, found))
    flipped = {one.key for new, old in swaps for one, two in product(new, old) if _exclude(one, two)}
    turns = len(flipped) + (_is_denied(said, found) != _is_denied(found, said))
    if swaps or turns:
        is_all_else_same = all(flipped & keys(new) for new, _ in swaps)
        restates = _share(said, keys(found) | flipped) >= RESTATED and is_all_else_same
        # Two turns may make a right inference: a lower price, and so a higher demand.
        is_one_turn = turns == 1 and not all(any(word.is_negated for word in each) for each in (said, found))
        return Verdict("contradicted", place, lines[at]) if restates and is_one_turn else Verdict("own")
    runs = (" ".join(lines[max(0, start) : start + RUN]) for start in range(at - RUN + 1, at + 1))
    is_supported = (
        max(_share(said, keys(words(run))) for run in runs) >= SUPPORTED
        and all(word.key in keys(words(passages[place])) for word in said if word.is_exact)
        and all(spelling(each) in spelling(passages[place]) for each in formulas(sentence))
        and not _exchanges_roles(said, found)
    )
    return Verdict("supported", place, lines[at]) if is_supported else Verdict("own")


def _share(said: Words, found: set[str]) -> float:
    weights = {word.key: word.weight for word in said}
    return sum(weight for key, weight in weights.items() if key in found) / sum(weights.values())


def _aligned(said: Words, found: Words) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [word.key for word in said], [word.key for word in found], autojunk=False)


def _swaps(said: Words, found: Words) -> Iterator[tuple[Words, Words]]:
    """Words that stand where the source has others, with those others."""
    for tag, start, end, first, last in _aligned(said, found).get_opcodes():
        new, old = said[start:end], found[first:last]
        is_between = start and end < len(said)
        if not is_between:  # At either end, only what touches the common words has taken a place.
            old = old[:LONGEST_SWAP] if start else old[-LONGEST_SWAP:]
        is_opposed = any(_exclude(*pair) for pair in product(new, old))
        is_new = keys(old) - keys(said)
        if tag == "replace" and len(new) <= LONGEST_SWAP and (is_opposed or is_new):
            yield new, old


def _exclude(one: Word, other: Word) -> bool:
    return OPPOSITES.get(one.key) == other.key or (one.key[0].isdigit() and other.key[0].isdigit())


def _is_denied(these: Words, others: Words) -> bool:
    """Whether one of these is negated, that the others have and do not negate."""
    affirmed = keys(others) - keys(word for word in others if word.is_negated)
    return any(word.is_negated and word.key in affirmed for word in these)


def _exchanges_roles(said: Words, found: Words) -> bool:
    """As "B exceeds A" does for "A exceeds B". Two parts may change places, but not around a third."""
    mine, theirs = ([word.key for word in text] for text in (said, found))
    order = [theirs.index(key) for key in mine if mine.count(key) == theirs.count(key) == 1]
    return any(first > second > third for first, second, third in combinations(order[:40], 3))
