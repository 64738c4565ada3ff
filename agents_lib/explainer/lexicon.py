"""A sentence as the words that carry its meaning. The lists are of general English, and of no subject."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from agents_lib.explainer.prose import VERBATIM, sentences
from rag_lib.searching.keywords import STOPWORDS, stem
from rag_lib.searching.ordinary_words import commonness
from rag_lib.text.symbols import spelt_out

# Words on one side of a bar say the same.
_OPPOSED = """
increase rise rose raise grow higher greater larger bigger more above exceed high large big amplify \
| decrease fall fell drop reduce lower smaller lesser less fewer below shrink decay low small attenuate
maximum highest largest greatest maximize maximise | minimum lowest smallest least minimize minimise
fast faster quick quicker quickly rapidly | slow slower slowly
long longer | short shorter
wide wider widen broad broader stretch expand | narrow narrower compress
strong stronger strongly | weak weaker weakly
before earlier | after later
first | last
past | future
inside | outside
left | right
positive | negative
same identical | different differ distinct
true | false
add | subtract
multiply | divide
double twice | half halve
better best | worse worst
always all every | sometimes some
necessary | sufficient
continuous | discrete
input | output
< | >
"""
_SIDES = [
    [[stem(word) for word in side.split()] for side in line.split("|")]
    for line in _OPPOSED.strip().split("\n")
]
SAME_AS = {word: side[0] for pair in _SIDES for side in pair for word in side}
OPPOSITES = {one[0]: other[0] for pair in _SIDES for one, other in (pair, pair[::-1])}

_COUNTING = "zero one two three four five six seven eight nine ten"
NUMBERS = {word: str(value) for value, word in enumerate(_COUNTING.split()) if word != "one"} | {
    "second": "2",
    "third": "3",
}
NEGATORS = frozenset(
    [
        "not",
        "no",
        "never",
        "none",
        "nor",
        "neither",
        "cannot",
        "without",
        "nobody",
        "nothing",
        "не",
        "нет",
        "без",
    ]
)

# What a tutor wraps a fact in.
_FRAME = """
yes actually also basically essentially exactly precisely really simply specifically indeed therefore thus hence
however whereas instead rather contrast mean meant call known refer define definition describe say state word
idea fact thing way kind case example instance reason key main given make take use happen occur involve
passage course mention according whose assume one would could may might must need require whether
"""
FRAME = frozenset(map(stem, _FRAME.split()))
_LINK = re.compile(
    r"\W*((?:this|that|these|those|such|so|therefore|thus|hence|consequently|the reason|as a result)\b\W+\w+)"
)
_OPENS_CLAUSE = {*",;:", "but", "because", "since", "while", "whereas", "which", "so", "if", "when", "and"}
_SIGNS = {r"\\leq?\b|≤": "<", r"\\geq?\b|≥": ">", r"n['’]t\b": " not", r"\\infty|∞": " infinite ", "−": "-"}
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|[,;:<>]")
_NEGATIVE_PREFIX = re.compile(
    r"^(un|non|in(?=finit|depend|dist|elast|valid|correct|stab|act|compl))(?=\w{4})"
)
COMMON = 3.5  # On the Zipf scale.


class Word(NamedTuple):
    """Words with one `key` mean the same. One that `is_exact`, such as a number, has no paraphrase."""

    key: str
    weight: float
    is_negated: bool
    is_exact: bool


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[Word, ...]:
    found, negated = [], False
    for token in _TOKEN.findall(_plain(text)):
        base = _NEGATIVE_PREFIX.sub("", token)
        base = base if commonness(base) >= COMMON else token
        key = NUMBERS.get(token) or SAME_AS.get(stem(base), stem(base))
        if token in NEGATORS or token in _OPENS_CLAUSE:
            negated = token in NEGATORS
        elif key in OPPOSITES or not (token in STOPWORDS or key in FRAME):
            weight = min(3, max(1, 6.5 - commonness(token)))
            found.append(Word(key, weight, negated != (base != token), key in OPPOSITES or key[0].isdigit()))
    return tuple(found)


def link(sentence: str) -> str:
    """The opening that ties it to what was said before, as "this means" does. That tie is a claim too."""
    found = _LINK.match(sentence.casefold())
    return found[1] if found else ""


def keys(these: Iterable[Word]) -> set[str]:
    return {word.key for word in these}


@lru_cache(maxsize=256)
def statements(passage: str) -> tuple[str, ...]:
    return tuple(re.sub(r"^\s*(- |\d+[.)] )|(?<!\\)\*\*", "", each).strip() for each in sentences(passage))


def formulas(text: str) -> list[str]:
    return [found[found.lastgroup or 0] for found in VERBATIM.finditer(text)]


def spelling(text: str) -> str:
    """What a formula has in common in TeX and in print."""
    return re.sub(r"[^\w=<>+-]|_", "", _plain(text))


def _plain(text: str) -> str:
    for sign, plainer in _SIGNS.items():
        text = re.sub(sign, plainer, text)
    return spelt_out(text).casefold()
