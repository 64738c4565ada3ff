"""Typos mended with the course's own words."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rag_lib.searching.keywords import STOPWORDS, Words, stem
from rag_lib.searching.ordinary_words import commonness
from rag_lib.text.words import tokens

# On the Zipf scale, where 3 is once in a million words and each step is tenfold.
NO_WORD = 1.6  # Rarer than this, a spelling that the course lacks is taken for a slip.
SURELY_A_WORD = 3.0  # Between the two it must be a well-known misspelling: far rarer than its mend.
FAR_RARER = 1.5
MAX_MENDS = 8
_LONG_WORD = re.compile(r"(?<!\w)[^\W\d_]{4,30}(?!\w)")


def corrected(text: str, words: Words) -> str:
    """Only what `words` holds is offered, so a near miss never spells out a word of a locked file."""
    written = dict.fromkeys(word.casefold() for word in _LONG_WORD.findall(text))
    absent = [word for word in written if word not in STOPWORDS and not len(words.find(stem(word)))]
    suspects = [word for word in absent if commonness(word) < SURELY_A_WORD][:MAX_MENDS]
    mends = {word: _parted(word, words) or _nearest(word, words) for word in suspects}
    said = tokens(text)
    mends |= {word: _in_its_phrase(word, said, words) for word in absent[:MAX_MENDS] if not mends.get(word)}
    return _LONG_WORD.sub(lambda match: mends.get(match[0].casefold()) or match[0], text)


def _in_its_phrase(word: str, said: list[str], words: Words) -> str | None:
    """Even an ordinary word is a slip if one letter makes it a phrase of the course's with its neighbour."""
    place = said.index(word) if word in said else len(said)
    found: set[str] = set()
    for side in (-1, 1):
        if 0 <= place + side < len(said) and (neighbour := said[place + side]) not in STOPWORDS:
            beside = words.index.spelling_at[words.find(stem(neighbour)) - side]
            found.update(words.index.spellings[each] for each in set(beside.tolist()))
    near = (each for each in sorted(found - STOPWORDS) if each[0] == word[0] and len(each) != len(word))
    return next((each for each in near if OSA.distance(word, each, score_cutoff=1) <= 1), None)


def _parted(word: str, words: Words) -> str | None:
    """Two words run together, as in "lowpass" for a course that writes "low-pass"."""
    halves = ((word[:cut], word[cut:]) for cut in range(1, len(word) - 2))
    phrases = (pair for pair in halves if STOPWORDS.isdisjoint(pair) and len(words.find_phrase(*pair)) > 1)
    return next(map(" ".join, phrases), None)


def _nearest(word: str, words: Words) -> str | None:
    is_slip = commonness(word) < NO_WORD
    if not is_slip and len(word) < 7:  # Short words lie close together: "freer" is no "free".
        return None
    edits = 2 if is_slip and len(word) >= 9 else 1
    near = process.extract(word, words.index.spellings, scorer=OSA.distance, score_cutoff=edits, limit=None)
    ranked = [
        (distance, -uses, spelling)
        for spelling, distance, _ in near
        if (uses := len(words.find(stem(spelling))))
        and ((is_slip and distance == 1) or spelling[0] == word[0])
        and (is_slip or commonness(spelling) >= commonness(word) + FAR_RARER)
    ]
    return min(ranked)[-1] if ranked else None
