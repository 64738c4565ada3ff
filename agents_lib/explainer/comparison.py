"""A model's sentence set beside the course's, with spellings of one thing made the same."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from agents_lib.explainer.claims import RELATION_SIGN, Unit, units
from agents_lib.explainer.lexicon import LINKS, PLAIN_VERBS
from rag_lib.searching.keywords import stem

_NEGATIVE_AFFIX = re.compile(r"^(non|un|in|im|ir|dis|не)(?=.{4})|(?<=.{4})less$")
_ENDING = re.compile(
    r"(ili[sz]es?|ility|le|ly|ity|is|ut?ion|[ct]?ation|ion|ve[sd]?|ving|ing|ed|al|ic(al)?|ness|ce|[teys])$"
)
_PASSIVE = re.compile(r"\b(?:is|are|was|were|be) (?:\w+ly )?(\w+(?:ed|en|wn)|set|made|built) [^,.]*\bby\b")


def keys(these: Iterable[Unit]) -> set[str]:
    return {unit.key for unit in these if not unit.is_plain}


def clause_of(unit: Unit, text: Sequence[Unit]) -> list[Unit]:
    return [each for each in text if each.clause == unit.clause]


@dataclass(frozen=True)
class Comparison:
    """`claim` is the model's sentence, `source` a run of a passage's, and `passage` all of that passage."""

    claim: Sequence[Unit]
    source: Sequence[Unit]
    passage: Sequence[Unit]
    recast: frozenset[str]  # Verbs that are passive in only one of the two.

    @classmethod
    def of(cls, sentence: str, run: str, passage: str) -> "Comparison":
        claim, source = _unprefixed(units(sentence), units(run)), _unprefixed(units(run), units(sentence))
        claim = [_respelt(unit, source) for unit in claim]
        # An everyday word that both use may be a term here: a system's state, the work that a force does.
        terms = ({unit.key for unit in claim} & {unit.key for unit in units(passage)}) - LINKS - PLAIN_VERBS
        texts = [
            [replace(unit, is_plain=False) if unit.key in terms else unit for unit in text]
            for text in (claim, source, units(passage))
        ]
        return cls(texts[0], texts[1], texts[2], _passives(sentence) ^ _passives(run))

    @cached_property
    def shared(self) -> set[str]:
        return keys(self.claim) & keys(self.source)

    @cached_property
    def new(self) -> list[Unit]:
        return [unit for unit in self.claim if unit.key not in self.shared and not unit.is_plain]

    def likeness(self, said: Unit, found: Unit) -> int:
        """How many keys, besides `said`'s own, its clause shares with that of `found` in the source."""
        return len((keys(clause_of(said, self.claim)) - {said.key}) & keys(clause_of(found, self.source)))

    def closest(self, said: Unit, among: Sequence[Unit]) -> list[Unit]:
        """Those of the source's units whose clauses are most like `said`'s."""
        scores = [self.likeness(said, each) for each in among]
        return [each for each, score in zip(among, scores, strict=True) if score == max(scores)]

    def counterparts(self, said: Unit) -> list[Unit]:
        return self.closest(said, [each for each in self.source if each.key == said.key])

    def left_out(self, said: Unit) -> list[Unit]:
        """What the claim omits from the clause of the source that `said`'s restates."""
        return [
            each
            for each in self.closest(said, self.source)
            if each.key not in self.shared and not each.is_plain
        ]


def _passives(text: str) -> frozenset[str]:
    return frozenset(unit.key for verb in _PASSIVE.findall(text) for unit in units(verb))


def _unprefixed(these: Sequence[Unit], others: Sequence[Unit]) -> list[Unit]:
    """Reads "unstable" as "not stable", where the other text has only "stable"."""
    known = keys(others)

    def bare(unit: Unit) -> Unit:
        if unit.key in known or not unit.is_term:
            return unit
        base = next((each.key for each in units(_NEGATIVE_AFFIX.sub("", unit.text.casefold()))), "")
        return replace(unit, key=base, negated=not unit.negated) if base in known else unit

    return list(map(bare, these))


def _respelt(unit: Unit, source: Sequence[Unit]) -> Unit:
    """As the source has it, if it is a part of an equation there, or a word of one family: stable, stability."""
    if any(unit.key == other.key for other in source):
        return unit
    side = re.compile(f"(^|{RELATION_SIGN}){re.escape(unit.key)}($|{RELATION_SIGN})")
    for other in source:
        if unit.is_formula and other.is_formula and side.search(other.key):
            return replace(unit, key=other.key)
        if unit.is_term and other.is_term and _roots(unit) & _roots(other):
            return replace(unit, key=other.key)
    return unit


def _roots(unit: Unit) -> set[str]:
    word = unit.text.casefold().replace("iz", "is")
    return {root for root in (word, stem(word), _ENDING.sub("", word)) if len(root) > 3}
