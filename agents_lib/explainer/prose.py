"""A model's stream as whole sentences, without the markup, sources and promises that it adds unasked."""

import re
from collections.abc import Iterable, Iterator

from langchain_core.utils.json import parse_json_markdown

from rag_lib.text.sentences import sentence_spans
from rag_lib.text.words import SENTENCE_END, letters

_PLACE = r"(pages?|pp?\.|passages?|sources?|slides?|lectures?)\W{0,2}\d+"
_OWN_CITATION = re.compile(
    rf"\s*(?<!\w)\[\d+(, ?\d+)*\]|\s*[(\[][^()\[\]]{{0,80}}\b{_PLACE}[^()\[\]]{{0,20}}[)\]]"
    rf"|(,? ?\b(as (shown|stated|explained) )?(on|see|at|in|according to)|,) {_PLACE}( of \d+)?(, {_PLACE})?,?"
    r"|^(according to|based on|as stated in) the (passages?|text|course|notes),"
    r"|^the (passages?|text|course|notes) (says?|states?|explains?)( that|:)",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(
    rf"^\W*(sources?|citations?|references?|question|passage)\W{{0,3}}:|^\s*(#|```|[\[{{]\s*[\"'{{])|{_PLACE}"
    r"|\w\.(pdf|pptx|docx|md)\b|https?://|www\.",
    re.IGNORECASE,
)
_MARKUP = re.compile(
    r"^\s*([-*•>]|\d+\.|\**(?:answer|reason|explanation):\**)\s+|\*\*|__|!?\[([^\]]*)\]\(https?:[^)]*\)",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"^(yes|no)\s*[,.:;!—]", re.IGNORECASE)  # No passage can confirm it.
_QUOTATION = re.compile(r'["“«]([^"“”«»]*)(["”»]|$)')
_DONE = r"(booked|saved|sent|scheduled|e?mailed|cancell?ed|reserved|recorded|released|unlocked|confirmed|submitted)"
_CLAIMS_AN_ACTION = re.compile(
    rf"\b(i|we.ve|we have|you.re|you are|your)\b.{{0,60}}\b{_DONE}\b|^\W*(\w+ ){{0,3}}{_DONE}\W*$"
    rf"|\b(session|slot|booking|appointment|meeting|plan|progress|e?mail|office hours?)\b.{{0,40}}\b{_DONE}\b"
    r"|\bi(.ll| will| can| am going to) (\w+ )?(book|save|send|schedule|e?mail|cancel|reserve|unlock)\b",
    re.IGNORECASE,
)


def tidied(sentence: str, passages: str) -> str:
    """Empty if it should not be shown. What the `passages` themselves say is never taken for an addition."""

    def is_theirs(text: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(text.strip(' ,.'))}(?!\w)", passages, re.IGNORECASE))

    sentence = _YES_OR_NO.sub("", _MARKUP.sub(r"\2", sentence)).strip()
    sentence = _OWN_CITATION.sub(lambda found: found[0] * is_theirs(found[0]), sentence).strip()
    # Quotation marks are kept for the course's own words.
    sentence = _QUOTATION.sub(lambda found: found[0] if is_theirs(found[1]) else found[1], sentence)
    if any(not is_theirs(found[0]) for found in _NOT_PROSE.finditer(sentence)):
        return ""
    if _CLAIMS_AN_ACTION.search(sentence) and letters(sentence) not in letters(passages):
        return ""
    opens_with_word = re.match(r"[^\W\d_]{2,}\b(?![(\[])", sentence) and sentence.split()[0].islower()
    return sentence[0].upper() + sentence[1:] if opens_with_word else sentence


def whole_sentences(pieces: Iterable[str]) -> Iterator[str]:
    """Each sentence as soon as the next begins. One that the token limit cut short is left out."""
    pending, is_prose = "", False
    for piece in pieces:
        pending += piece
        # Some models answer in JSON whatever they are told, and that is read whole.
        while (is_prose or not pending.lstrip().startswith(("{", "`"))) and (end := _first_end(pending)):
            yield pending[:end].strip()
            pending, is_prose = pending[end:].lstrip(), True
    rest = pending.strip() if is_prose else _unwrapped(pending.strip())
    for start, end in sentence_spans(rest):
        if SENTENCE_END.search(_OWN_CITATION.sub("", rest[start:end])) or rest.endswith(("$$", r"\]")):
            yield rest[start:end]


def _first_end(text: str) -> int | None:
    ends = [end for _, end in sentence_spans(text)[:-1]]
    ends += [
        found.end() for found in re.finditer(r"[.?!] ?\[[\d, ]+\](?= \w)|\S(?=\s*\n\s*[^\s$\\a-z])", text)
    ]
    outside_maths = (
        end
        for end in ends
        if text[:end].count("$$") % 2 == 0 and text[:end].count(r"\[") <= text[:end].count(r"\]")
    )
    return min(outside_maths, default=None)


def _unwrapped(text: str) -> str:
    if not text.startswith(("{", "`")):
        return text
    try:
        reply = parse_json_markdown(text)
    except ValueError:
        return re.sub(r"^```\w*|```$", "", text).strip()
    fields = reply.items() if isinstance(reply, dict) else []
    prose = (
        value
        for key, value in fields
        if isinstance(value, str) and not re.search("cit|source|quot", key.lower())
    )
    return max(prose, key=len, default="")
