"""Which of a model's sentences may reach a student who has yet to solve the problem.

It never reads a locked solution: a sentence that was dropped for matching one would give it away too.
Instead it passes no value, formula or conclusion that the student does not already have.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from rag_lib.searching.keywords import terms

LONGEST = 60  # Words.
SHORTEST_FORMULA = 4  # Anything shorter is found in a problem by chance.

_LAYOUT = re.compile(
    r"\\(?:left|right|text\w*|math\w+|[dt]?frac|cdot|begin|end)\b|[\s$\\{}()\[\]_*·,.;:?!\"“”'’]"
)
_GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)
}
_SPELLINGS = str.maketrans(_GREEK | {"−": "-", "–": "-"})
_VALUE = re.compile(
    r"(?<![^\W\d])(?<![_\d])(?<!_\{)\d|[=<>≈≤≥+−^∞√½⅓¼¾]|\\(?:[dt]?frac|sqrt|infty|[lg]eq?|approx)\b"
    r"|(?<![a-z]{2})-(?![a-z]{3})|/(?![a-z]{2})|(?<![a-z]{3})/|\w,\w|\(\w{1,4},"
    r"|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty|hundred|thousand|million|half|halves|thirds|quarters?|fifths?|twice|unity|infinity)\b(?!-[a-z])",
    re.IGNORECASE,
)
_SYMBOL = re.compile(r"[\\$_\[\]]|^\W*[^\Wa]\W*$|\w\(")
_CONCLUDES = re.compile(
    r"\b(?:answer|result|solution|value)s? (?:\w+ )?(?:is|are|would be|will be|being)\b"
    r"|(?:\b(?:is|are|was|looks?|seems?)|['’](?:s|re)) (?:\w+ly |indeed )?(?:correct|right)\b(?![ -]\w*(?:sided|hand))"
    r"|\b(?:yes|exactly right|well done|therefore|hence|thus|actually|in fact|indeed|one[ -]third|a third of)\b"
    r"|\b(?:is|are|be|equals?|equal to|of) one\b(?! (?:of|player|another))|\b(?:option|choice|letter) \(?[a-h]\b",
    re.IGNORECASE,
)
_PRESUMES = re.compile(
    r"(?:^|\b(?:explain|see|show) )why\b|^\w+n['’]t\b|, (?:\w+n['’]t \w+|right|no|correct)\?"
    r"|\b(?:since|because|the fact that|(?:given|knowing|now|see|notice|note|reali[sz]e|agree|conclude|show"
    r"|verify|confirm|prove) that)\b",
    re.IGNORECASE,
)
_CORRECTS = re.compile(
    r"\b(?:should|must|ought to) (?:be|have been|get|equal|read)\b|\bcorrect \w+ is\b", re.I
)
_PREDICATE = re.compile(
    r"\b(?:is|are)(?:n['’]t| not)? (?:an? |the |\w+ly )?(?:non-?|un)?([\w-]+)", re.IGNORECASE
)
_OF_ANY_MISTAKE = frozenset(terms("wrong incorrect mistake error step"))


def compact(text: str) -> str:
    """What a formula has in common as TeX, as printed and as typed."""
    return _LAYOUT.sub("", unicodedata.normalize("NFKC", text).lower().translate(_SPELLINGS))


@dataclass(frozen=True)
class Guard:
    """`step` is the student's own, and is under discussion. Nothing in `unsaid` may be named."""

    problem: str
    passage: str = ""
    step: str = ""
    unsaid: Sequence[str] = ()
    asks: str = ""  # The problem or, failing that, the student's words.

    def passes_question(self, sentence: str) -> bool:
        return (
            sentence.endswith(("?", "\uff1f")) and not _PRESUMES.search(sentence) and self._passes(sentence)
        )

    def passes_reason(self, sentence: str) -> bool:
        """Where the problem asks whether a thing is stable, to say that it is or is not would answer it."""
        claimed = set(terms(" ".join(_PREDICATE.findall(sentence))))
        settles = claimed & set(terms(self.asks)) - _OF_ANY_MISTAKE or _CORRECTS.search(sentence)
        return not settles and not sentence.endswith("?") and self._passes(sentence)

    def _passes(self, sentence: str) -> bool:
        names_one = any(
            re.search(rf"(?<!\w){re.escape(each)}(?!\w)", sentence, _case(each)) for each in self.unsaid
        )
        if names_one or _CONCLUDES.search(sentence) or len(sentence.split()) > LONGEST:
            return False
        return all(self._is_given(*each) for each in _values_in_place(sentence))

    def _is_given(self, before: str, maths: str, after: str) -> bool:
        """A bare number may be the result though the problem has it too, so it needs its word: "player 2"."""
        own, problem = compact(maths), compact(self.problem)
        is_formula = (
            len(own) >= SHORTEST_FORMULA and re.search(r"[a-z]", own) and re.search(r"[=<>+^/-]", own)
        )
        phrases = [compact(before) + own] * bool(terms(before)) + [own + compact(after)] * bool(terms(after))
        return (
            _holds(compact(self.step), own)
            or any(_holds(problem, phrase) for phrase in phrases)
            or bool(is_formula and (_holds(problem, own) or _holds(compact(self.passage), own)))
        )


def values(text: str) -> list[str]:
    """Its numbers and formulas. A mere name, such as `x[n]`, is neither."""
    return [value for _, value, _ in _values_in_place(text)]


def _values_in_place(text: str) -> list[tuple[str, str, str]]:
    """Each between the word before it and the word after."""
    runs = [[""], *(list(run) for _, run in groupby(text.split(), _is_maths)), [""]]
    places = (place for place, run in enumerate(runs) if any(map(_VALUE.search, run)))
    return [(runs[place - 1][-1], " ".join(runs[place]), runs[place + 1][0]) for place in places]


def _is_maths(word: str) -> bool:
    return bool(_VALUE.search(word) or _SYMBOL.search(word))


def _holds(text: str, piece: str) -> bool:
    """Not as part of a longer number."""
    before, after = (r"(?<!\d)" * piece[:1].isdigit()), r"(?!\d)" * piece[-1:].isdigit()
    return bool(piece and re.search(before + re.escape(piece) + after, text))


def _case(text: str) -> int:
    return re.IGNORECASE if len(text) > 1 else 0
