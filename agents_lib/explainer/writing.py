"""The written answer: a model's prose, let out sentence by sentence as each is checked."""

import re
from collections.abc import Callable, Iterable, Iterator

from langchain_core.utils.json import parse_json_markdown

from agents_lib.explainer.excerpts import Excerpt
from agents_lib.explainer.support import supporting
from agents_lib.sources import reference
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.sentences import sentence_spans
from rag_lib.text import SENTENCE_END, letters, word_count

OWN_WORDS_NOTE = "Italics are the model's own words, which the course's passages did not confirm."
MAX_SENTENCES = 12
_OWN_CITATION = re.compile(
    r"\s*(\[(?:\d+(?:, ?\d+)*)\](?<!\w\[\d\])|[(\[][^()\[\]]{0,80}\b(pages?|pp?\.|passages?|source|slide)\W{0,2}\d+[^()\[\]]{0,20}[)\]]"
    r"|,? ?\b(on|see|at|in) (page|p\.|passage|slide) ?\d+( of \d+)?)",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"^\s*(#+|[-*•]|\d+\.|answer:)\s+|\*\*|__|!?\[([^\]]*)\]\(https?:[^)]*\)", re.IGNORECASE)
_DONE = r"(booked|saved|sent|scheduled|e?mailed|cancell?ed|reserved|recorded|released|unlocked|confirmed|submitted|updated)"
_CLAIMS_AN_ACTION = re.compile(
    rf"\b(i|we|i.ve|we.ve|you.re|you are|your)\b.{{0,60}}\b{_DONE}\b|^\W*(\w+ ){{0,3}}{_DONE}\W*$"
    rf"|\b(session|slot|booking|appointment|meeting|plan|progress|e?mail)\b.{{0,40}}\b{_DONE}\b",
    re.IGNORECASE,
)


class Draft:
    """Holds everything back until one sentence is supported, so that a wholly unsupported reply is never seen."""

    def __init__(self, evidence: list[Excerpt], show: Callable[[str], None]) -> None:
        self.citations: list[Citation] = []
        self.text = ""
        self._evidence, self._show = evidence, show
        self._shown = 0
        self._seen: list[str] = []
        self._has_own_words = False

    def add(self, sentence: str) -> None:
        sentence = _OWN_CITATION.sub("", _MARKUP.sub(r"\2", sentence)).strip()
        if not word_count(sentence) or letters(sentence) in self._seen or len(self._seen) == MAX_SENTENCES:
            return
        self._seen.append(letters(sentence))
        citation = supporting(sentence, self._evidence)
        if _CLAIMS_AN_ACTION.search(sentence) and not (
            citation and letters(sentence) in letters(citation.quote)
        ):
            return
        if citation is None:
            self._has_own_words = True
            self._append(f"*{escape(sentence)}* ")
            return
        if citation not in self.citations:
            self.citations.append(citation)
        self._append(f"{escape(sentence)} \\[{self._places().index(reference(citation)) + 1}\\] ")

    def finish(self, read_on: str) -> None:
        sources = "\n".join(f"{number}. {place}" for number, place in enumerate(self._places(), start=1))
        closing = ["**Sources**", sources, OWN_WORDS_NOTE * self._has_own_words, read_on]
        self._append("\n\n" + "\n\n".join(filter(None, closing)))

    def _places(self) -> list[str]:
        return list(dict.fromkeys(map(reference, self.citations)))

    def _append(self, text: str) -> None:
        self.text += text
        if self.citations:
            self._show(self.text[self._shown :])
            self._shown = len(self.text)


def whole_sentences(pieces: Iterable[str]) -> Iterator[str]:
    """Each sentence as soon as the next begins. One that the token limit cut short is left out."""
    pending, count = "", 0
    for piece in pieces:
        pending += piece
        if pending.lstrip().startswith(("{", "`")) and not count:
            continue  # Some models answer in JSON whatever they are told, and that is read whole.
        while (end := _first_end(pending)) is not None:
            yield pending[:end]
            pending, count = pending[end:].lstrip(), count + 1
    rest = _unwrapped(pending.strip())
    for start, end in sentence_spans(rest):
        if SENTENCE_END.search(_OWN_CITATION.sub("", rest[start:end])) or rest.endswith("$") or not count:
            yield rest[start:end]


def _first_end(text: str) -> int | None:
    ends = [end for _, end in sentence_spans(text)[:-1]]
    ends += [found.end() for found in re.finditer(r"[.?!] ?\[[\d, ]+\](?= \w)|\S(?=\s*\n\s*[^\s$\\])", text)]
    return min((end for end in ends if text[:end].count("$$") % 2 == 0), default=None)


def _unwrapped(text: str) -> str:
    if not text.startswith(("{", "`")):
        return text
    try:
        reply = parse_json_markdown(text)
    except ValueError:
        return text.strip("`")
    prose = (
        (value for key, value in reply.items() if isinstance(value, str) and "cit" not in key.lower())
        if isinstance(reply, dict)
        else []
    )
    return max(prose, key=len, default="")


def without_thinking(pieces: Iterable[str], on_thinking: Callable[[str], None]) -> Iterator[str]:
    """The reply after any `<think>` block, which some servers leave in it."""
    opening, closing = "<think>", "</think>"
    pieces, pending = iter(pieces), ""
    for piece in pieces:
        pending = (pending + piece).lstrip()
        if not opening.startswith(pending):
            break
    if pending.startswith(opening):
        pending = pending.removeprefix(opening)
        while closing not in pending and (more := next(pieces, None)) is not None:
            on_thinking(pending[: -len(closing)])
            pending = pending[-len(closing) :] + more
        thought, _, pending = pending.partition(closing)
        on_thinking(thought)
    yield pending
    yield from pieces
