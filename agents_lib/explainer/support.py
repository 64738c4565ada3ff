"""Whether a passage supports a model's sentence, contradicts it, or does not speak of it.

The sentence is aligned, word by word, with the passages' closest. No model is asked. In doubt it is the
model's own, which is left standing without a mark.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations, product
from typing import Literal

from agents_lib.explainer.lexicon import OPPOSITES, Word, formulas, keys, link, spelling, statements, words

RUN = 3  # Sentences of a passage that may support one of the model's together.
FEWEST_WORDS = 3
IN_RUN, IN_PASSAGE = 0.8, 0.9  # Shares of a sentence's words, each weighed by its rarity.
RESTATED = 0.8  # The share that must be the source's, in order, for a change to be a contradiction.
LONGEST_SWAP = 2  # Words. A longer difference is one statement left out and another put in.
TERM, JARGON = 1.7, 2.5  # Weights: of words rarer than one in 15,000, and in 100,000.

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
    if _contradicts(said, found):
        return Verdict("contradicted", place, lines[at])
    runs = (" ".join(lines[max(0, start) : start + RUN]) for start in range(at - RUN + 1, at + 1))
    is_supported = (
        max(_share(said, keys(words(run))) for run in runs) >= IN_RUN
        and _share(said, keys(words(passages[place]))) >= IN_PASSAGE
        and all(
            word.key in keys(words(passages[place]))
            for word in said
            if word.is_exact or word.weight >= JARGON
        )
        and all(spelling(each) in spelling(passages[place]) for each in formulas(sentence))
        and link(sentence) in ("", link(lines[at]))
        and _is_denied(said, found) == _is_denied(found, said)
        and not (any(_swaps(said, found)) or _exchanges_roles(said, found))
    )
    return Verdict("supported", place, lines[at]) if is_supported else Verdict("own")


def _contradicts(said: Words, found: Words) -> bool:
    """It keeps the source's words and their order, but for one turn. Two turns may make a right inference."""
    swaps = list(_swaps(said, found))
    flipped = {one.key for new, old in swaps for one, two in product(new, old) if _exclude(one, two)}
    denials = [[word.key for word in each if word.is_negated][:1] for each in (said, found)]
    turns = len(flipped) + sum(key in keys(said) & keys(found) for first in denials for key in first)
    in_order = sum(block.size for block in _aligned(said, found).get_matching_blocks()) + len(flipped)
    return (
        turns == 1
        and not all(denials)
        and in_order >= RESTATED * len(said)
        and all(keys(new) <= flipped | keys(found) and flipped & keys(new) for new, _ in swaps)
    )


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
        # An everyday word in another's place is most often a synonym, and a term is not.
        is_another = keys(old) - keys(said) and any(word.weight >= TERM or word.is_exact for word in new)
        is_alike = len(new) <= LONGEST_SWAP and len(old) <= LONGEST_SWAP + is_opposed
        if tag == "replace" and is_alike and (is_opposed or is_another):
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
