"""Whether a passage supports a model's sentence. In doubt it does not: a wrong citation costs more."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from agents_lib.explainer.excerpts import Excerpt
from agents_lib.state import Citation
from rag_lib.keywords import STOPWORDS, stem
from rag_lib.sentences import sentence_spans
from rag_lib.text import letters, tokens

LEAST_SHARED = 0.7  # Of the sentence's content words, in the passage's order.
FEWEST_WORDS = 3
_NEGATION = re.compile(
    r"\b(not|no|never|none|nor|neither|cannot|without|unless|не|нет)\b|n['’]t\b", re.IGNORECASE
)
_NUMBER = re.compile(r"(?:(?<![\w)\]])[-−])?\d+(?:[.,]\d+)?")
_OPERATOR = re.compile(r"[<>≤≥≠+/]|\\(?:leq?|geq?|neq?)\b")
# Words that turn a claim around. One that the passage lacks is never a harmless rewording.
_DECISIVE = frozenset(
    map(
        stem,
        "more less fewer most least higher lower greater smaller larger longer shorter faster slower above below "
        "before after inside outside increase decrease rise fall raise reduce always only all every sometimes "
        "positive negative left right maximum minimum twice half double zero one two three four five ten first "
        "second last same different opposite true false".split(),  # noqa: SIM905
    )
)
_GLUE = frozenset(
    map(
        stem,
        "also thus therefore simply basically essentially words means called known refers defined example instance way".split(),
    )  # noqa: SIM905
)


@dataclass(frozen=True)
class _Claim:
    words: list[str]
    negations: int
    symbols: set[str]

    @classmethod
    def of(cls, text: str) -> "_Claim":
        bare = re.sub(r"\\[A-Za-z]+", " ", text)
        words = [stem(word) for word in tokens(bare) if word not in STOPWORDS or stem(word) in _DECISIVE]
        symbols = {symbol.replace("−", "-") for symbol in _NUMBER.findall(text) + _OPERATOR.findall(text)}
        return cls([word for word in words if word not in _GLUE], len(_NEGATION.findall(text)), symbols)


def supporting(sentence: str, evidence: list[Excerpt]) -> Citation | None:
    """A citation of the sentence or two that say what this one does."""
    claim = _Claim.of(sentence)
    best: tuple[float, Citation | None] = (0, None)
    for excerpt in evidence if len(claim.words) >= FEWEST_WORDS else []:
        for shown, quote in _windows(excerpt):
            share = _shared(claim, _Claim.of(shown))
            if share >= LEAST_SHARED and share > best[0]:
                best = share, excerpt.citation.model_copy(update={"quote": quote})
    return best[1]


def _windows(excerpt: Excerpt) -> list[tuple[str, str]]:
    """Each sentence and each pair, as the model saw it and as the page has it."""
    quote = excerpt.citation.quote
    spans = sentence_spans(excerpt.plain)
    windows = [excerpt.plain[spans[i][0] : spans[i + n][1]] for n in (0, 1) for i in range(len(spans) - n)]
    return [(window, window if window in quote and letters(window) else quote) for window in windows]


def _shared(claim: _Claim, source: _Claim) -> float:
    novel = set(claim.words) - set(source.words)
    prefixed = any(
        a != b and a.endswith(b) and len(b) > 3
        for word in novel
        for other in source.words
        for a, b in ((word, other), (other, word))
    )
    if claim.negations != source.negations or claim.symbols - source.symbols or novel & _DECISIVE or prefixed:
        return 0
    matcher = SequenceMatcher(None, claim.words, source.words, autojunk=False)
    for change, start, end, source_start, source_end in matcher.get_opcodes():
        # A word or two put in the place of others is how a fact gets changed.
        if (
            change == "replace"
            and end - start <= 2
            and (source_end - source_start <= 2 or claim.words[start] not in source.words)
        ):
            return 0
    return sum(block.size for block in matcher.get_matching_blocks()) / len(claim.words)
