"""A question as the terms to look for, and the kind of answer that it wants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from math import log

import numpy as np

from rag_lib.searching.abbreviations import abbreviations
from rag_lib.searching.keywords import STOPWORDS, Positions, Words, phrases, stem, terms
from rag_lib.searching.ordinary_words import commonness
from rag_lib.text.symbols import spelt_out
from rag_lib.text.words import tokens

MOST_TERMS = 24
ASKING_WEIGHT = 0.15
SHORT_TOPIC = 4  # Terms.
# Words with which any question is put. One counts in full where the course joins it to its neighbour.
ASKING = frozenset(
    terms(
        """whats wats hows whys difference differ different vs versus compare mean meaning stand explain tell
        exactly actually really right yes correct ok okay please pls u im m t d dont cant doesnt isnt get got thing
        stuff like basically even bother simple words work happen formula equation define definition would could
        way point deal sense make need use know understand kind sort wait hi hey also still called ppl something
        someone always give show example idea remind supposed"""
    )
)
KINDS = {
    "what": r"^\W*(what( is|s|'s|’s| are| does)|define|explain|who|что)\b|\b(mean|meaning|stand for|definition)\b",
    "why": r"\b(why|how come|reason)\b",
    "when": r"\b(when|conditions?)\b",
    "property": r"^\W*(when is|what makes|what does it mean (for|that|if|when))\b",
    "formula": r"\b(formula|equation|expression|calculat|comput)",
    "whether": r"\b(right|correct|yes|true)\W*$|^\W*(is|are|does|do|can|so)\b",
    "list": r"\b(types|kinds|stages|steps|phases|parts|components|properties|factors|assumptions|examples)\b",
    "compare": r"\b(vs|versus|differences?|differ|different|compared?|same (thing )?as)\b",
}
_KIND_CUES = {kind: re.compile(cue, re.IGNORECASE) for kind, cue in KINDS.items()}
_BETWEEN_SIDES = re.compile(
    r"\b(?:vs\.?|versus|from|than|same (?:thing )?as|compared (?:to|with))\s|\b(and|or)\s"
)

Wording = tuple[str, ...]  # Stems, which must all be there.


@dataclass(frozen=True, eq=False)
class Term:
    """`wordings` are the other ways in which a line may have it. `word` is as the student typed it.

    `chunks` are those that have it in any wording. With none, its weight is 0.
    """

    word: str
    stem: str
    weight: float
    wordings: tuple[Wording, ...]
    chunks: Positions


@dataclass(frozen=True)
class Question:
    """`pairs` has the course's uses of each two words of the topic that stand together in the question."""

    text: str
    terms: list[Term]
    kinds: frozenset[str]
    pairs: list[int]
    searched: int  # How many chunks there are to find it in.

    @property
    def topic(self) -> list[Term]:
        return [term for term in self.terms if term.stem not in ASKING] or self.terms


def read_question(text: str, words: Words, synonyms: Sequence[Sequence[str]] = ()) -> Question:
    """`synonyms` are groups of phrases that mean the same."""
    said = {stem(word): word for word in tokens(spelt_out(text)) if word not in STOPWORDS}
    rarest = sorted(said, key=lambda term: commonness(said[term]))[:MOST_TERMS]
    said = {term: word for term, word in said.items() if term in rarest}
    wordings: dict[str, list[Wording]] = {term: [] for term in said}
    in_order = _stems(text)
    for group in [*abbreviations(text, words).items(), *synonyms]:
        forms = [tuple(terms(phrase)) for phrase in group]
        used = (form for phrase, form in zip(group, forms, strict=True) if _stems(phrase) in in_order)
        for term in said.keys() & {term for form in used for term in form}:
            wordings[term] += [form for form in forms if form and all(len(words.find(each)) for each in form)]
    together = (pair for pair in phrases(text)[: 2 * MOST_TERMS] if STOPWORDS.isdisjoint(pair))
    pairs = {(stem(first), stem(second)): len(words.find_phrase(first, second)) for first, second in together}
    joined = {term for pair, uses in pairs.items() if uses > 1 for term in pair}
    has_topic = not ASKING.issuperset(said)

    found = []
    for term, word in said.items():
        share = ASKING_WEIGHT if has_topic and term in ASKING and term not in joined else 1
        chunks = reduce(np.union1d, (_chunks_with(each, words) for each in {(term,), *wordings[term]}))
        weight = share * log(1 + words.chunk_count / len(chunks)) if len(chunks) else 0
        found.append(Term(word, term, weight, tuple(wordings[term]), chunks))
    kinds = {kind for kind, cue in _KIND_CUES.items() if cue.search(text)}
    is_bare = len(said.keys() - ASKING) <= SHORT_TOPIC and kinds <= {"what"}
    if is_bare and (kinds or STOPWORDS.isdisjoint(tokens(text)[:1])):
        kinds.add("define")
    return Question(
        text,
        found,
        frozenset(kinds),
        [n for pair, n in pairs.items() if ASKING.isdisjoint(pair)],
        words.chunk_count,
    )


def sides_of(text: str) -> list[str]:
    """The two things that it compares, or none. "Even and odd signals" gives "even signals" and "odd signals"."""
    if not _KIND_CUES["compare"].search(text):
        return []
    clauses = (clause for clause in re.split(r"[,?:;]| - ", text) if _BETWEEN_SIDES.search(clause))
    clause = next(clauses, "")
    cut = min(_BETWEEN_SIDES.finditer(clause), key=lambda found: bool(found[1]), default=None)
    if cut is None:
        return []
    first, second = (
        [word for word in part.split() if set(terms(word)) - ASKING]
        for part in (clause[: cut.start()], clause[cut.end() :])
    )
    return (
        [" ".join(first + second[-1:] * (len(first) < len(second))), " ".join(second)]
        if first and second
        else []
    )


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, tokens(text)))} "


def _chunks_with(wording: Wording, words: Words) -> Positions:
    each = (words.index.chunk_at[words.find(term)].astype(np.intp) for term in wording)
    return reduce(np.intersect1d, (chunks[np.diff(chunks, prepend=-1) > 0] for chunks in each))
