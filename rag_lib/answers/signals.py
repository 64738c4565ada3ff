"""What speaks for each line, in and beside the best chunks, being the one that answers."""

import re
from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from rag_lib.answers.defining import defines
from rag_lib.answers.question import SHORT_TOPIC, Question
from rag_lib.documents import Hit
from rag_lib.embeddings import Embedder
from rag_lib.searching.corpus import Corpus, ranges
from rag_lib.searching.keywords import Mask, Positions, terms, word_spans
from rag_lib.text.symbols import is_symbol, spelt_out
from rag_lib.text.traits import Trait
from rag_lib.word_scores import Floats

HITS, WIDENED = 20, 8  # So many chunks are read, and the neighbours of so many.
MOST_WORDS = 64
MOST_DEFINITIONS = 30  # Lines whose wording is read closely.
_TRAIT_BITS = np.array(list(Trait))[:, None]
_TRAIT_NAMES = [str(trait.name).lower() for trait in Trait]
# The traits that count for more under each kind of question.
_SUITED = {
    "what": ("defines", "bracketed"),
    "why": ("cause",),
    "when": ("condition",),
    "property": ("definition",),
    "formula": ("equation", "formula", "numbers"),
    "whether": ("contrast",),
    "list": ("enumerates", "item"),
    "compare": ("contrast",),
    "define": (
        "definition",
        "before_definition",
        "whole_heading",
        "bold_term",
        "first_use",
        "under_result",
        "covers",
    ),
}


class Candidates:
    """The lines of some chunks, in the course's order."""

    def __init__(self, corpus: Corpus, hits: Sequence[Hit], also: Sequence[int] = ()) -> None:
        """`also` are further chunks' numbers, which rank as the last hit does."""
        read = {hit.number for hit in hits[:HITS]} | set(also)
        beside = {
            n for hit in hits[:WIDENED] for n in (hit.number - 1, hit.number + 1) if _is_by(corpus, n, hit)
        }
        self.corpus, self.chunks = corpus, np.array(sorted(read | beside), dtype=np.intp)
        self.lines = corpus.lines_in(self.chunks)
        self._sizes = np.diff(corpus.first_line)[self.chunks]
        self.chunk = np.repeat(np.arange(len(self.chunks)), self._sizes)  # Each line's, within `chunks`.
        self._hits = hits
        # Lines of different documents lie far apart on this scale.
        self.position = self.lines + 100 * corpus.owner[self.chunks][self.chunk]
        self.follows = np.diff(self.position, prepend=-2) == 1

        # The words of the same chunks, whose sentences are a chunk's headings and then its lines.
        starts = corpus.keywords.sentence_starts
        sentences = ranges(*(corpus.first_line[self.chunks + step] + self.chunks + step for step in (0, 1)))
        self._at = ranges(starts[sentences], starts[sentences + 1])
        self._lengths = starts[sentences + 1] - starts[sentences]
        self._starts = np.cumsum(self._lengths) - self._lengths
        self._own = np.arange(len(self.lines)) + self.chunk + 1
        self._heading = (np.cumsum(self._sizes + 1) - self._sizes - 1)[self.chunk]
        self._terms = corpus.keywords.term_at[self._at]

    def ranked_by(self, hits: Sequence[Hit]) -> "Candidates":
        """The same lines, as another search found them."""
        other = copy(self)
        other._hits = hits
        return other

    def signals(self, question: Question, embedder: Embedder) -> dict[str, Floats]:
        found = self.form | self._of_hits() | self._of_terms(question) | self._of_meaning(question, embedder)
        found["agreement"] = self._agreement(12 * found["similarity"] + 2 * found["near"])
        for kind, names in _SUITED.items():
            found |= {f"{kind}: {name}": found[name] * (kind in question.kinds) for name in names}
        return found

    @cached_property
    def form(self) -> dict[str, Floats]:
        column = {name: values[self.lines] for name, values in self.corpus.lines.items()}
        found = dict(zip(_TRAIT_NAMES, (column["traits"] & _TRAIT_BITS > 0).astype(float), strict=True))
        kinds = [self.corpus.units[unit].metadata for unit in self.corpus.owner[self.chunks]]
        return found | {
            "length": np.log(column["end"] - column["start"] + 10),
            "words": np.log1p(column["words"]),
            "after_heading": self.before(found["heading"]),
            "after_colon": self.before(found["introduces"]),
            "lecture": np.array([each.category == "lecture" for each in kinds], float)[self.chunk],
            "sheet": np.array([each.category in ("assignment", "exam") for each in kinds], float)[self.chunk],
        }

    def before(self, values: Floats) -> Floats:
        """Each line's neighbour's value."""
        return np.concatenate(([0], values[:-1])) * self.follows

    def after(self, values: Floats) -> Floats:
        return np.concatenate(((values * self.follows)[1:], [0]))

    def _of_hits(self) -> dict[str, Floats]:
        floor = min(hit.similarity for hit in self._hits)
        rank = {hit.number: place for place, hit in reversed(list(enumerate(self._hits)))}
        ranks = np.array([rank.get(number, len(self._hits)) for number in self.chunks.tolist()])[self.chunk]
        return {
            "similarity": np.array([*(hit.similarity for hit in self._hits), floor])[ranks],
            "rank": np.log1p(ranks),
        }

    def _of_terms(self, question: Question) -> dict[str, Floats]:
        index, asked = self.corpus.keywords, question.terms
        weights = np.array([term.weight for term in asked])
        shares, weights = weights / (weights.sum() or 1), weights / (np.sqrt(weights.sum()) or 1)
        matches = self._terms == np.array([index.number(term.stem) for term in asked], int).reshape(-1, 1)
        held = np.logical_or.reduceat(matches, self._starts, axis=1)
        for row, term in zip(held, asked, strict=True):
            for wording in term.wordings:
                row |= np.all([self._holding(self._terms == index.number(each)) for each in wording], axis=0)
        own, heading = held[:, self._own], held[:, self._heading]

        last = np.maximum.accumulate(np.where(own, self.position, -1000), axis=1)
        upcoming = np.minimum.accumulate(np.where(own, self.position, 10**8)[:, ::-1], axis=1)[:, ::-1]
        back, ahead = np.zeros((2, *own.shape))
        back[:, 1:] = np.exp(-0.3 * np.minimum(self.position[1:] - last[:, :-1] - 1, 50))
        ahead[:, :-1] = np.exp(-0.45 * np.minimum(upcoming[:, 1:] - self.position[:-1] - 1, 50))
        near = np.maximum(np.maximum(own, 0.8 * np.maximum(back, heading)), 0.6 * ahead)

        pairs = self._holding(np.concatenate(([False], (matches[:-1, :-1] & matches[1:, 1:]).any(axis=0))))
        bold = np.array([_among(self.chunks, index.chunks_stressing(term.stem)) for term in asked], bool)
        heading_terms = np.add.reduceat(index.is_term[self._at] * 1, self._starts)[self._heading]
        covers = (shares @ own) ** 2
        return {
            "own": weights @ own,
            "back": weights @ back,
            "ahead": weights @ ahead,
            "near": weights @ near,
            "covers": covers,
            "near_covers": (shares @ near) ** 2,
            "rarest": near[weights.argmax()] if asked else covers,
            "in_heading": weights @ heading,
            "whole_heading": np.minimum(1, heading.sum(axis=0) / np.maximum(1, heading_terms))
            * (shares @ heading),
            "pair": pairs[self._own].astype(float),
            "pair_before": self.before(pairs[self._own].astype(float)),
            "bold_term": shares
            @ (bold.reshape(len(asked), len(self.chunks))[:, self.chunk] & own)
            * self.form["bold"],
            "definition": (definition := self._defining(question, covers)),
            "before_definition": self.after(definition),  # "That effect is called aliasing."
            "symbol_explained": self._explains_a_symbol(question, own),
            "first_use": shares @ self._first_uses(question),
        }

    def _holding(self, words: Mask) -> Mask:
        """Which sentences have any of these words."""
        return np.logical_or.reduceat(words, self._starts)

    def _first_uses(self, question: Question) -> Mask:
        """A term is explained where its document first uses it."""
        found = [_among(self.lines, self.corpus.first_uses(term.stem)) for term in question.terms]
        return np.array(found, bool).reshape(-1, len(self.lines))

    def _explains_a_symbol(self, question: Question, own: Mask) -> Floats:
        """ "The constant μ is known as ...", "where N is ...": the rest of the question only says where to look."""
        found = np.zeros(len(self.lines))
        for term, holding in zip(question.terms, own, strict=True):
            if "what" in question.kinds and is_symbol(term.word):
                told = re.compile(
                    rf"\b{term.word}\b[^a-z]{{0,12}}(is|are|denotes?|represents|stands)\b", re.IGNORECASE
                )
                for place in np.flatnonzero(holding * (1 - self.form["formula"]))[:MOST_DEFINITIONS]:
                    is_told = told.search(spelt_out(self.corpus.text(self.lines[place])))
                    found[place] = max(found[place], (1 + bool(is_told) + self.form["defines"][place]) / 3)
        return found

    def _defining(self, question: Question, covers: Floats) -> Floats:
        found, words = np.zeros(len(self.lines)), [term.word for term in question.topic]
        if len(words) <= SHORT_TOPIC:
            # "When is a matrix singular?" asks what a singular matrix is.
            turned = words[-1:] + words[:-1] if "property" in question.kinds else words
            topics = {" ".join(words), " ".join(turned)}
            likeliest = np.argsort(-covers - self.form["defines"] / 10, kind="stable")[:MOST_DEFINITIONS]
            for place in likeliest[covers[likeliest] > 0.6]:
                text = spelt_out(self.corpus.text(self.lines[place]))
                found[place] = max(defines(text, topic) for topic in topics)
        return found

    def _of_meaning(self, question: Question, embedder: Embedder) -> dict[str, Floats]:
        """How near the line is to the question, and each of the question's words to the nearest of its own."""
        spans = word_spans(question.text)[:MOST_WORDS] or [(0, len(question.text))]
        (vector,), (asked,) = embedder.encode_with_codes([question.text], [spans])
        counts = self.corpus.lines["codes"][self.lines]
        if not asked.size or not counts.any():
            return {}
        codes, coded = self.corpus.codes(self.chunks, asked.shape[1]), counts > 0
        firsts = (np.cumsum(counts) - counts)[coded]
        known = {term.stem: term.weight for term in question.terms if term.weight}
        unknown = max(known.values(), default=1)
        weights = np.array([known.get(next(iter(terms(question.text[a:b])), ""), unknown) for a, b in spans])

        differing = np.zeros((len(asked), len(codes)), np.uint16)
        for theirs, ours in zip(_columns(codes), _columns(asked), strict=True):
            differing += np.bitwise_count(ours[:, None] ^ theirs)
        nearest = np.zeros((len(asked), len(self.lines)))
        nearest[:, coded] = 1 - np.minimum.reduceat(differing, firsts, axis=1) / (4 * asked.shape[1])
        in_chunk = np.maximum.reduceat(nearest, np.cumsum(self._sizes) - self._sizes, axis=1)[:, self.chunk]
        words, chunk_words = (weights @ each / weights.sum() for each in (nearest, in_chunk))

        line = np.zeros(len(self.lines))
        signs = 2 * np.unpackbits(codes[firsts], axis=1)[:, : len(vector)].astype(np.float32) - 1
        line[coded] = signs @ vector / np.sqrt(len(vector))
        # A formula has no code, and means what its chunk does.
        typical = np.bincount(self.chunk, line) / np.maximum(1, np.bincount(self.chunk, coded))
        line = np.where(coded, line, typical[self.chunk])
        words = np.where(coded, words, 0.6 * chunk_words)
        return {
            "meaning": line,
            "meaning_before": np.where(self.follows, self.before(line), line),
            "meaning_after": np.where(self.after(line) != 0, self.after(line), line),
            "word_meaning": words,
            "chunk_word_meaning": chunk_words,
        }

    def centrality(self) -> Floats:
        """From 0 to 1, how much of each line the others have too."""
        shared = self._agreement(np.zeros(len(self.lines)))
        return shared / (shared.max() or 1)

    def _agreement(self, guess: Floats) -> Floats:
        """The other likely lines' use of this line's words. A course says its main points again."""
        index, likely = self.corpus.keywords, np.zeros(len(self._starts))
        likely[self._own] = np.exp((guess - guess.max()) / 1.5)
        is_term = index.is_term[self._at]
        own = np.repeat(likely / likely.sum(), self._lengths) * is_term
        shared = np.minimum(0.3, np.bincount(self._terms, own)[self._terms] - own) * is_term
        return (np.add.reduceat(shared, self._starts) / np.sqrt(self._lengths + 10))[self._own]


def _among(numbers: Positions, ascending: Positions | list[int]) -> Mask:
    """As `np.isin`, which is far slower on so few."""
    return np.searchsorted(ascending, numbers, "right") > np.searchsorted(ascending, numbers)


def _is_by(corpus: Corpus, number: int, hit: Hit) -> bool:
    return 0 <= number < len(corpus.chunks) and corpus.owner[number] == corpus.owner[hit.number]


def _columns(codes: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray((codes if codes.shape[1] % 8 else codes.view(np.uint64)).T)
