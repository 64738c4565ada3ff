"""A sentence as the words and formulas that carry its meaning, so that two wordings can be compared."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from agents_lib.explainer.lexicon import LINKS, NEGATORS, NUMBERS, PLAIN, SAME_AS, SCALE_OF
from core_lib.markup import MATHS
from rag_lib.searching.keywords import STOPWORDS, stem
from rag_lib.text.sentences import PLACEHOLDER, sentence_spans
from rag_lib.text.words import tokens

RELATION_SIGN = "[=<>≤≥≠≈]"
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), plainer)
    for pattern, plainer in [
        (re.escape(PLACEHOLDER), ";"),
        (r"\bcan['’]t\b", "cannot"),
        (r"n['’]t\b", " not"),
        (r"['’](s|re|ll|ve|d)\b", ""),
        (r"\b(if and only if|(exactly|precisely) (when|if))\b", "if only"),
        (r"\b(as|so) long as\b", "if"),
        (r"\b(rather than|instead of)\b", ", not"),
        (r"\bnot (only|just)\b|\bno matter\b|\bin short\b|\bthat is,|\bmore (precisely|simply)\b", ""),
        (r"\b(ends?|ended|makes?|made|sets?|shows?|builds?|sums?|takes?|looks?|look \w+( \w+)?) up\b", ""),
        (r"\b(adds?|added|speeds?|lines?) up\b|\b(slows?|breaks?|broken|writes?) down\b", r"\1\2"),
        (r"\bat least\b", "atleast"),
        (r"\bat most\b", "atmost"),
        (r"\bunchanged\b|\b(stays?|remains?) the same\b", "not change,"),
        (r"\bat all\b|^(yes|no)[,:;]", ""),
        (r" ?(%|\bper ?cent\b)", " percent"),
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"\bnon-?(?=[^\W\d]{4})", "non"),
        # A condition or a reason goes last, so that the order of the clauses tells which is which.
        (r"^((?:if|when|whenever|because|since)\b[^,]+), (?:then )?(.+?)\W?$", r"\2 \1"),
        (r"^([^,;]+), (?:so|and so|therefore|which is why) (?!that)([^;]+?)\W?$", r"\2, because \1"),
    ]
]
_OPENS_CLAUSE = {",", "and", "but", "while", "whereas", "because", "since", "so", "which", "и", "а", "но"}
_SYMBOLIC = re.compile(r"[\d=<>≤≥≠≈+−*∗/^_|∞±×·⋅√∫∑²³¹⁰-ₜα-ωΑ-Ω]|\w[(\[]|^-\w$|^-$|^[b-zB-HJ-Z]$")
_WORDS_JOINED = re.compile(r"[^\W\d_]{3,}(/[^\W\d_]{2,})+|[^\W_]+(-[^\W\d_]{3,})+")
_RAISED = re.compile("[²³¹⁰-ⁿ]+")
_SIGNS = str.maketrans("−–∗", "--*", " ()[]{}_·⋅×\\")


@dataclass(frozen=True)
class Unit:
    """A word or a formula. Units with one `key` mean the same."""

    key: str
    text: str
    clause: int
    negated: bool
    is_formula: bool = False
    is_plain: bool = False

    @property
    def is_term(self) -> bool:
        return not self.is_formula and not self.is_plain and self.key not in SCALE_OF


@lru_cache(maxsize=512)
def units(text: str) -> tuple[Unit, ...]:
    found: list[Unit] = []
    clause, negated, previous = 0, False, ""
    for piece, is_formula in (
        each for start, end in sentence_spans(text) for each in _pieces(text[start:end])
    ):
        word = "" if is_formula else piece.casefold()
        if word == "," and previous == "not" and found:  # "A is stable, but B is not."
            found.append(Unit("so", "so", clause, negated=True, is_plain=True))
        if word in _OPENS_CLAUSE:
            clause, negated = clause + 1, False
        if word == "which" and found:
            found.append(replace(found[-1], clause=clause, negated=False))
        if is_formula or word in NUMBERS:
            found.append(Unit(NUMBERS.get(word, piece), piece, clause, negated, is_formula=True))
        elif word in NEGATORS:
            negated = word in ("nor", "unless", "ни") or not negated
        elif key := _key(word):
            negated = negated and key != "if"
            found.append(Unit(key, piece, clause, negated, is_plain=key in PLAIN and key not in SCALE_OF))
        previous = word
    return tuple(found)


def _key(word: str) -> str:
    """Empty for a word that carries no meaning of its own."""
    key = "" if word == "," else SAME_AS.get(stem(word), stem(word))
    return key if word not in STOPWORDS or key in SCALE_OF or key in LINKS else ""


def _pieces(sentence: str) -> Iterator[tuple[str, bool]]:
    """Words, formulas, and a comma for each pause. The flag marks a formula."""
    sentence = MATHS.sub(lambda maths: _as_printed(maths[maths.lastgroup or 0]), sentence)
    for pattern, plainer in _REWORDINGS:
        sentence = pattern.sub(plainer, sentence)
    spaced = re.sub(r"[,;:.!?]+(?=\s|$)|—|\s–\s", " , ", sentence + " ,")
    for is_formula, run in groupby(spaced.split(), key=_is_symbolic):
        if not is_formula:
            yield from ((word, False) for piece in run for word in _words(piece))
        elif formula := _RAISED.sub(r"^\g<0>", "".join(run)).strip("\"'“”"):
            yield unicodedata.normalize("NFKC", formula).translate(_SIGNS) or formula, True


def _words(piece: str) -> list[str]:
    if piece == ",":
        return [piece]
    return [word.capitalize() if piece.lstrip('(“"')[:1].isupper() else word for word in tokens(piece)]


def _is_symbolic(piece: str) -> bool:
    bare = piece.strip('()"“”')
    return bool(_SYMBOLIC.search(bare)) and not _WORDS_JOINED.fullmatch(bare)


def _as_printed(tex: str) -> str:
    """TeX as a PDF would give it, in one piece. The underscore marks it as a formula, and is dropped later."""
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        printed = LatexNodes2Text().latex_to_text(tex)
    except (IndexError, ValueError, KeyError, TypeError, AttributeError):  # A macro without its arguments.
        printed = tex
    return re.sub(r"(^|,)", r"\1 _", "".join(printed.split())).replace(", _", " , _")
