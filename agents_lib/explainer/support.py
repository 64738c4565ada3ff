"""Whether a passage supports a model's sentence. In doubt it does not: a wrong citation costs more.

The sentence is set beside the closest run of a passage's sentences. It may reorder them, shorten them and
use everyday synonyms, but show none of the `CHANGES`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel
from rapidfuzz import fuzz

from agents_lib.explainer.changes import CHANGES
from agents_lib.explainer.claims import units
from agents_lib.explainer.comparison import Comparison, keys
from agents_lib.state import Citation
from rag_lib.text.sentences import sentence_spans
from rag_lib.text.words import letters

RUN_SENTENCES = 3
FEWEST_SHARED = 2
RESTATES = 0.5  # The share of a sentence's words that makes it an attempt to say what the source says.
MOST_UNITS = 80


class Evidence(BaseModel):
    """A passage as a model reads it. Its citation quotes all of it."""

    text: str
    citation: Citation


@dataclass(frozen=True)
class Verdict:
    """`source` and its `citation` are what the sentence restates, rightly or not, if it restates anything."""

    objection: str = ""
    source: str = ""
    citation: Citation | None = None

    @property
    def is_supported(self) -> bool:
        return not self.objection


def check(sentence: str, evidence: Sequence[Evidence]) -> Verdict:
    if len(units(sentence)) > MOST_UNITS:
        return Verdict(objection="it is too long to check")
    options = [
        (Comparison.of(sentence, run, excerpt.text), run, excerpt)
        for excerpt in evidence
        for run in _runs(excerpt.text)
    ]
    # Only the closest wording is judged. A looser one might lack the very word that was changed.
    best = max(options, key=lambda option: (len(option[0].shared), -len(option[0].source)), default=None)
    if best is None or len(best[0].shared) < FEWEST_SHARED:
        return Verdict(objection="it is not in the passages")
    comparison, run, excerpt = best
    changes = (name for name, is_found in CHANGES.items() if is_found(comparison))
    objection = "" if comparison.claim == comparison.source else next(changes, "")
    if objection and len(comparison.shared) < RESTATES * len(keys(comparison.claim)):
        return Verdict(objection)
    return Verdict(objection, run, _narrowed(excerpt.citation, run))


def _runs(text: str) -> Iterator[str]:
    spans = sentence_spans(text)
    for more in range(RUN_SENTENCES):
        yield from (text[spans[i][0] : spans[i + more][1]] for i in range(len(spans) - more))


def _narrowed(citation: Citation, run: str) -> Citation:
    """The page's own text of just these sentences. A passage shows them with their formulas tidied."""
    quote = citation.quote
    spans = [
        (start, end)
        for start, end in sentence_spans(quote)
        if fuzz.partial_ratio(letters(quote[start:end]), letters(run)) >= 90
    ]
    return citation.model_copy(update={"quote": quote[spans[0][0] : spans[-1][1]]}) if spans else citation
