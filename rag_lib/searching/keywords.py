"""Where each word of a course stands: in which sentence, chunk and document, and beside which word."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import count, pairwise
from math import log
from statistics import fmean

import numpy as np
import Stemmer
from numpy.typing import NDArray

from rag_lib.documents import Chunk, Document
from rag_lib.text.stopwords import STOPWORDS
from rag_lib.text.symbols import spelt_out
from rag_lib.text.words import tokens

__all__ = ["STOPWORDS", "KeywordIndex", "Mask", "Scores", "Words", "language_of", "phrases", "stem", "terms"]

Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

_WORD = re.compile(r"[^\W_]+")
_PIECE = re.compile(rf"{_WORD.pattern}|[\1\0]")
# Plurals that scholars use and the stemmer does not know, and a person whom it takes for a lecture.
_SINGULARS = dict(
    pair.split(":")
    for pair in """equilibria:equilibrium spectra:spectrum maxima:maximum minima:minimum optima:optimum
    criteria:criterion phenomena:phenomenon automata:automaton matrices:matrix vertices:vertex indices:index
    hypotheses:hypothesis nuclei:nucleus stimuli:stimulus radii:radius bacteria:bacterium
    lecturer:teacher lecturers:teacher""".split()  # noqa: SIM905
)
_BREAKS = _END_OF_CHUNK, _END_OF_LINE = "\0", "\1"
_NOWHERE: Positions = np.array([], dtype=np.intp)


def language_of(word: str) -> str:
    """By its script alone."""
    return "ru" if "а" <= word[0] <= "ё" else "en"


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    word = _SINGULARS.get(word, word).replace("ability", "able")  # The stemmer joins only long ones.
    return Stemmer.Stemmer(language_of(word), 0).stemWord(word)  # One each: they hold state.


def terms(text: str) -> list[str]:
    return [stem(word) for word in tokens(spelt_out(text)) if word not in STOPWORDS]


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where the words stand that are no stop words."""
    return [word.span() for word in _WORD.finditer(text) if word[0].casefold() not in STOPWORDS]


def phrases(text: str) -> list[tuple[str, str]]:
    """Each distinct pair of neighbouring words, unless both are stop words."""
    return [
        pair for pair in dict.fromkeys(pairwise(tokens(spelt_out(text)))) if not STOPWORDS.issuperset(pair)
    ]


def _without_breaks(text: str) -> str:
    return text.replace(_END_OF_CHUNK, " ").replace(_END_OF_LINE, " ")


def _key(word: str) -> str:
    """A stop word is kept apart from any stem that is spelt like it: "cans" is not "can"."""
    return f" {word}" if word in STOPWORDS else stem(word)


class KeywordIndex:
    """The course as one row of words. A position is a place in that row.

    Its sentences are each chunk's headings, and then each of its lines.
    """

    def __init__(self, documents: Sequence[Document], chunks: Sequence[Chunk], owner: Positions) -> None:
        self.owner = owner
        sentences = ([f"{chunk.above} {chunk.heading}", *chunk.line_texts()] for chunk in chunks)
        texts = (_END_OF_LINE.join(map(_without_breaks, each)) for each in sentences)
        pieces = _PIECE.findall("".join(spelt_out(text) + _END_OF_CHUNK for text in texts).casefold())

        spellings: dict[str, int] = defaultdict(count(len(_BREAKS)).__next__, zip(_BREAKS, count()))
        spelt = np.fromiter(map(spellings.__getitem__, pieces), dtype=np.int32, count=len(pieces))
        self.spellings = list(spellings)
        self._ids: dict[str, int] = {}
        ids = np.array([self._ids.setdefault(_key(word), len(self._ids)) for word in spellings], np.int32)
        self.term_at = ids[spelt]
        self._by_term = np.argsort(self.term_at, kind="stable")
        self._starts = np.cumsum([0, *np.bincount(self.term_at, minlength=len(self._ids))])

        ends_chunk, ends_sentence = spelt == 0, spelt < len(_BREAKS)
        self.chunk_at = np.cumsum(ends_chunk, dtype=np.int32) - ends_chunk
        self.sentence_at = np.cumsum(ends_sentence, dtype=np.int32) - ends_sentence
        self.chunk_of_sentence = self.chunk_at[ends_sentence]
        self.sentence_starts = np.concatenate(([0], np.flatnonzero(ends_sentence) + 1))
        self.is_term = is_term = (
            np.array([word not in STOPWORDS for word in spellings])[spelt] & ~ends_sentence
        )
        self.initials = np.array([ord(word[0]) for word in spellings], np.int32)[spelt]
        self.spelling_at = spelt
        self.sentence_lengths = np.bincount(self.sentence_at, is_term)
        self.document_lengths = np.bincount(owner[self.chunk_at[is_term]], minlength=len(documents))

        self._within = lru_cache(maxsize=16)(lambda allowed: Words(self, np.frombuffer(allowed, bool)))
        self._stressed = defaultdict(list)
        for number, chunk in enumerate(chunks):
            for term in set(terms(chunk.stressed)):
                self._stressed[term].append(number)

    def within(self, allowed: Mask) -> "Words":
        """The same object for the same documents, as it keeps what it has found."""
        return self._within(allowed.tobytes())

    def rarity(self, term: str) -> float:
        """Inverse document frequency among the chunks, highest for a term that is not there at all."""
        holding = np.count_nonzero(np.diff(self.chunk_at[self.positions(term)], prepend=-1))
        return log(1 + len(self.owner) / (holding + 0.5))

    def number(self, term: str) -> int:
        """As in `term_at`."""
        return self._ids.get(term, -1)

    def positions(self, term: str) -> Positions:
        if (number := self._ids.get(term)) is None:
            return _NOWHERE
        return self._by_term[self._starts[number] : self._starts[number + 1]]

    def phrase_positions(self, first: str, second: str) -> Positions:
        keys = _key(first), _key(second)
        left, right = map(self.positions, keys)
        if not len(left) or not len(right):
            return _NOWHERE
        if len(left) <= len(right):  # The rarer word is looked up, and the other one checked beside it.
            return left[self.term_at[left + 1] == self._ids[keys[1]]]
        return right[self.term_at[right - 1] == self._ids[keys[0]]] - 1

    def are_among(self, positions: Positions, words: Iterable[str]) -> Mask:
        """Whether the word at each position is a form of one of these."""
        wanted = [self._ids.get(_key(word), -1) for word in words]
        return (self.term_at.take(positions, mode="clip")[..., None] == wanted).any(axis=-1)

    def chunks_stressing(self, term: str) -> list[int]:
        return self._stressed.get(term, [])


class Words:
    """The words of some documents only, so that nothing a reader may not see sways what they are shown."""

    def __init__(self, index: KeywordIndex, allowed: Mask) -> None:
        self.index, self.allowed = index, allowed
        self._chunks = allowed.take(index.owner)
        self._found: dict[str, Positions] = {}
        self._phrases = lru_cache(maxsize=4096)(lambda *pair: self.visible(index.phrase_positions(*pair)))
        self._shares: dict[tuple[str, ...], float] = {}

    @cached_property
    def chunk_count(self) -> int:
        return int(self._chunks.sum())

    @cached_property
    def length(self) -> int:
        """In terms."""
        return int(self.index.document_lengths[self.allowed].sum())

    def find(self, term: str) -> Positions:
        if self.index.number(term) < 0:  # Not kept, since there is no end to what may be typed.
            return _NOWHERE
        if term not in self._found:
            self._found[term] = self.visible(self.index.positions(term))
        return self._found[term]

    def find_phrase(self, first: str, second: str) -> Positions:
        """`first` and `second` are words, not stems."""
        return self._phrases(first, second)

    def share_of(self, wanted: tuple[str, ...]) -> float:
        """The answer is kept, so ask for few lists."""
        if wanted not in self._shares:
            self._shares[wanted] = fmean(len(self.find(term)) > 0 for term in wanted)
        return self._shares[wanted]

    def stresses(self, term: str) -> bool:
        return bool(self._chunks[self.index.chunks_stressing(term)].any())

    def visible(self, positions: Positions) -> Positions:
        return positions.compress(self._chunks.take(self.index.chunk_at.take(positions)))
