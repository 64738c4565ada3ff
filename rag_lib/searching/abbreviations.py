"""What a course's abbreviations stand for, from the initials of its own phrases."""

from collections import Counter

import numpy as np

from rag_lib.searching.keywords import STOPWORDS, Words, stem
from rag_lib.searching.ordinary_words import commonness
from rag_lib.text.words import tokens

LETTERS = range(2, 6)
ORDINARY = 3.8  # On the Zipf scale. A commoner word is an abbreviation only in capitals.
RECURS = 3
MOST_WORDS = 40


def abbreviations(text: str, words: Words) -> dict[str, str]:
    """Those that the text uses or spells out, each with its long form."""
    said = tokens(text)[:MOST_WORDS]
    found = {}
    for word in said:
        is_short = len(word) in LETTERS and word.isalpha() and word not in STOPWORDS
        if (
            is_short
            and (commonness(word) < ORDINARY or word.upper() in text)
            and (long := _long_form(word, words))
        ):
            found[word] = long
    for start, first in enumerate(said):
        for run in (said[start : start + size] for size in LETTERS if start + size <= len(said)):
            short = "".join(word[0] for word in run)
            if STOPWORDS.isdisjoint((first, run[-1], short)) and len(words.find(stem(short))) > 1:
                long = _long_form(short, words) if len(words.find_phrase(*run[:2])) else ""
                found |= {short: long} if list(map(stem, long.split())) == list(map(stem, run)) else {}
    return found


def _long_form(short: str, words: Words) -> str:
    """The phrase with these initials that stands just before it, or else a long one that often recurs."""
    index, size = words.index, len(short)

    def spell_it(starts: np.ndarray) -> np.ndarray:
        for offset, letter in enumerate(short):
            starts = starts[index.initials.take(starts + offset, mode="clip") == ord(letter)]
        return starts[index.is_term[starts] & index.is_term.take(starts + size - 1, mode="clip")]

    starts, least = spell_it(words.find(stem(short)) - size), 1
    if not len(starts) and size > 2:
        starts, least = words.visible(spell_it(np.flatnonzero(index.initials == ord(short[0])))), RECURS
    runs = Counter(map(tuple, index.spelling_at[starts[:, None] + np.arange(size)].tolist()))
    for run, count in runs.most_common(1):
        long = [index.spellings[word] for word in run]
        return " ".join(long) if count >= least and short not in long and min(map(len, long)) > 1 else ""
    return ""
