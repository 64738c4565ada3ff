"""What speaks for the chosen lines being the answer, and not only the nearest that the course has."""

from collections.abc import Sequence
from functools import reduce
from math import log1p

import numpy as np

from rag_lib.answers.question import KINDS, Question
from rag_lib.answers.scoring import Scored
from rag_lib.searching.keywords import Positions
from rag_lib.searching.ordinary_words import commonness

# Signals of lines. Some count by their mean under the lines' chances, and some by their highest.
_MEANS = """near_covers covers rarest similarity pair back whole_heading agreement definition symbol_explained
    enumerates announces lecture sheet spoken meaning word_meaning chunk_word_meaning the_item another_item
    expected unexpected the_day heads_it"""
_HIGHEST = ("similarity", "meaning", "word_meaning", "chunk_word_meaning")
SHORT_COURSE, MOST_SCALE = 60, 8  # Chunks.
JARGON = 4.6  # On the Zipf scale: rarer words name what a question is about.


def evidence(scored: Scored, runs: Sequence[Positions]) -> dict[str, float]:
    chances, question, signals = scored.chances.clip(0), scored.question, scored.signals
    found = {name: float(chances @ signals[name]) for name in _MEANS.split() if name in signals}
    found |= {f"highest {name}": float(signals[name].max()) for name in _HIGHEST if name in signals}
    found |= {f"asks {kind}": float(kind in question.kinds) for kind in (*KINDS, "define")}
    is_syllabus = "expected" in signals  # Its weights were fitted on texts as short as it is.
    scale = 1 if is_syllabus else min(MOST_SCALE, max(1, SHORT_COURSE / question.searched))
    found["defined"] = found["asks define"] * max(found["definition"], float(chances @ signals["bold_term"]))
    return (
        found
        | _familiarity(question, scale)
        | {"shown": float(chances[np.concatenate(runs)].sum()), "bias": 1.0}
    )


def _familiarity(question: Question, scale: float) -> dict[str, float]:
    """A course comes back to what it teaches, and names in one place what it only mentions.

    Counts are multiplied by `scale`, since a few pages of notes come back to nothing.
    """
    topic = sorted(question.topic, key=lambda term: commonness(term.word))
    chunks = [term.chunks for term in topic] or [np.zeros(0, np.intp)]
    uses = scale * np.array(list(map(len, chunks)))
    zipf = np.array([max(2, commonness(term.word)) for term in topic] or [JARGON])
    surprise, jargon = (6.5 - zipf).clip(0.3) ** 2, (JARGON - zipf).clip(0)
    pairs = [scale * each for each in question.pairs] or [3]  # A question with none is taken as middling.
    return {
        "terms": log1p(len(topic)),
        "missing": float(surprise @ (uses == 0) / surprise.sum()),
        "scarce": float(surprise @ (1 / (1 + uses)) / surprise.sum()),
        "missing jargon": min(5, float(jargon @ (uses == 0))),
        "scarce jargon": min(5, float(jargon @ ((uses > 0) / uses.clip(1)))),
        "fewest uses": log1p(uses.min()),
        "rarest two together": log1p(scale * len(reduce(np.intersect1d, chunks[:2]))),
        "all together": log1p(scale * len(reduce(np.intersect1d, chunks))),
        "fewest uses of a pair": log1p(min(pairs)),
        "most uses of a pair": log1p(max(pairs)),
    }
