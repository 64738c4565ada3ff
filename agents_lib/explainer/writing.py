"""The written answer: a model's prose, let out sentence by sentence as each is checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from agents_lib.explainer.claims import units
from agents_lib.explainer.prose import tidied, whole_sentences
from agents_lib.explainer.quoting import Explanation
from agents_lib.explainer.support import Evidence, check
from agents_lib.model import Model, ModelError
from agents_lib.sources import citations_of, reference
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.text.lines import statements
from rag_lib.text.sentences import sentence_spans
from rag_lib.text.words import letters, word_count

OWN_WORDS_NOTE = "Italics are the model's own words, which the course's passages did not confirm."
MAX_SENTENCES = 12
# Bytes track tokens across alphabets better than characters. These leave room for one routing call in 2,000.
PASSAGE_BYTES, QUESTION_BYTES = 2400, 600


@dataclass(frozen=True)
class Line:
    """`supported`: the model's sentence, cited. `replaced`: the course's, in place of one that was like it
    but did not pass. `own`: the model's, on something that the passages do not speak of."""

    text: str
    standing: Literal["supported", "replaced", "own"]
    citation: Citation | None = None

    @property
    def markdown(self) -> str:
        return {"supported": "{}", "replaced": "“{}”", "own": "*{}*"}[self.standing].format(escape(self.text))


class Draft:
    """Holds everything back until one sentence is supported, so that a wholly unsupported reply is never seen."""

    def __init__(self, evidence: Sequence[Evidence], show: Callable[[str], object] = lambda _: None) -> None:
        self.lines: list[Line] = []
        self.text = ""
        self._evidence, self._show = evidence, show
        self._passages = " ".join(excerpt.text for excerpt in evidence)
        self._shown = 0
        self._said: set[str] = set()
        self._restated: set[str] = set()  # The course's sentences that have been given, in any words.
        self._quoted: set[str] = set()
        self._place = ""

    @property
    def citations(self) -> list[Citation]:
        """None until the model has a sentence of its own supported."""
        if not any(line.standing == "supported" for line in self.lines):
            return []
        cited = [line.citation for line in self.lines if line.citation]
        return [citation for index, citation in enumerate(cited) if citation not in cited[:index]]

    def add(self, sentence: str) -> None:
        sentence = tidied(sentence, self._passages)
        if not word_count(sentence) or letters(sentence) in self._said or len(self.lines) == MAX_SENTENCES:
            return
        verdict = check(sentence, self._evidence)
        self._said.add(letters(sentence))
        if verdict.citation is None and self.lines:
            self._write(Line(sentence, "own"))
        elif verdict.citation is None:
            # The first sentence is taken for the answer, so it is never left unconfirmed.
            if not all(unit.is_plain for unit in units(sentence)):
                lead = self._evidence[0]
                self._quote(lead.text[: statements(lead.text)[0][1]], lead.citation)
        elif not verdict.is_supported:
            if not _sentences_of(verdict.source) <= self._restated:
                self._quote(verdict.source, verdict.citation)
        elif not _sentences_of(verdict.source) <= self._quoted:
            self._restated |= _sentences_of(verdict.source)
            self._write(Line(sentence, "supported", verdict.citation))

    def finish(self, read_on: str) -> None:
        note = OWN_WORDS_NOTE * any(line.standing == "own" for line in self.lines)
        self._append("\n\n".join([self._signature, *filter(None, [note, read_on])]))

    def _quote(self, source: str, citation: Citation) -> None:
        self._quoted |= _sentences_of(source)
        self._restated |= self._quoted
        self._write(Line(source, "replaced", citation))

    def _write(self, line: Line) -> None:
        """Sentences from one page make a paragraph, which ends by naming it."""
        place = reference(line.citation) if line.citation else ""
        gap = "" if not self.lines else " " if place == self._place else f"{self._signature}\n\n"
        self.lines.append(line)
        self._place = place
        self._append(gap + line.markdown)

    @property
    def _signature(self) -> str:
        return self._place and f" — {self._place}"

    def _append(self, text: str) -> None:
        self.text += text
        if self.citations and len(self.text) > self._shown:
            self._show(self.text[self._shown :])
            self._shown = len(self.text)


def _sentences_of(text: str) -> set[str]:
    return {text[start:end] for start, end in sentence_spans(text)}


def write_answer(
    model: Model,
    question: str,
    evidence: Sequence[Evidence],
    *,
    brief: bool = False,
    emit: Callable[[dict[str, str]], object] = lambda _: None,
) -> Draft:
    """One call. `emit` gets each checked piece of text, and any thinking. The draft is left to `finish`."""
    draft = Draft(evidence, show=lambda text: emit({"text": text}))
    messages = model.messages(
        "explain",
        passages="\n\n".join(f"Passage: {excerpt.text}" for excerpt in evidence),
        question=question.encode(errors="replace")[-QUESTION_BYTES:].decode(errors="ignore"),
        length=2 if brief else 4,
    )
    pieces: list[str] = []
    model.stream(messages, pieces.append, lambda thought: emit({"thinking": thought}))
    sentences = 0
    for sentence in whole_sentences(pieces):
        draft.add(sentence)
        sentences += 1
    if not sentences:  # As when a reasoning model spends all its tokens on thinking.
        raise ModelError("the reply had no whole sentence")
    return draft


def evidence_for(explanation: Explanation) -> list[Evidence]:
    evidence, room = [], PASSAGE_BYTES
    for excerpt in explanation.excerpts:
        for citation, text in zip(citations_of(excerpt), excerpt.pages, strict=True):
            if text and (size := len(text.encode())) <= room:
                evidence.append(Evidence(text=text, citation=citation.model_copy(update={"quote": text})))
                room -= size
    return evidence
