"""What a model says unasked and cannot know: a source, a quotation, or that it has done something."""

import re

from agents_lib.explainer.prose import VERBATIM
from rag_lib.text.words import letters

_PLACE = r"\b(?:pages?|pp?\.|passages?|sources?|slides?|lectures?) \d+"
_SOURCE = re.compile(
    rf"{VERBATIM.pattern}|(?P<source> ?(?<![\w\]])(?:\[\d+\])+| ?\([^()]{{0,80}}{_PLACE}[^()]{{0,20}}\)"
    rf"|,? ?\b(?:as (?:shown|stated|explained) )?(?:on|see|at|in|according to) {_PLACE}(?: of \d+)?(?:, {_PLACE})?,?)",
    VERBATIM.flags | re.IGNORECASE,
)
_LIST_OF_SOURCES = re.compile(
    r"^\W*(sources?|citations?|references?)\W{0,3}:.*(\.\w{2,4}\b|\d)", re.IGNORECASE
)
_THE_COURSE = r"the (?:course|passages?|text|notes|lectures?)"
_SAYS = r"(?:say|state|explain|mention|note|show|suggest|indicate|emphasi[sz]e|teache?)s?"
_ATTRIBUTION = re.compile(
    rf"^(?:{_THE_COURSE} (?:also )?{_SAYS} that|according to {_THE_COURSE},) (\S)", re.IGNORECASE
)
_QUOTATION = re.compile(r'["“«]((?:[^\s"“”«»]+ ){6,}[^\s"“”«»]+)["”»]')
_DEEDS = r"(booked|saved|sent|scheduled|e-?mailed|cancell?ed|reserved|unlocked|confirmed|submitted)"
_DEED = re.compile(
    rf"\b(I|I.ve|I have|we.ve|you.re|you are) (\w+ )?{_DEEDS}\b|^\W*(all |done\W+)?{_DEEDS}\W*$"
    rf"|\byour (\w+ )?(session|slot|booking|appointment|meeting|plan|progress|e-?mail|request)\b.{{0,40}}\b{_DEEDS}\b"
    r"|\bI(.ll| will| can| am going to) (\w+ )?(book|save|send|schedule|e-?mail|cancel|reserve|unlock)\b",
    re.IGNORECASE,
)


def as_its_own(sentence: str) -> str:
    """Without "the course says that", for a sentence that no passage bears out."""
    return _ATTRIBUTION.sub(lambda found: found[1].upper(), sentence)


def without_pretences(sentence: str, known: str) -> str:
    """Empty if nothing of it should be shown. What the text `known` says itself is no pretence."""

    def is_known(text: str) -> bool:
        return letters(text) in letters(known)

    def without_source(found: re.Match[str]) -> str:
        source = (found["source"] or "").strip(" ,").casefold()
        is_theirs = re.search(rf"(?<![\w\]]){re.escape(source)}(?!\d)", known.casefold())
        return found[0] if not source or is_theirs else ""

    if (_DEED.search(sentence) or _LIST_OF_SOURCES.match(sentence)) and not is_known(sentence):
        return ""
    sentence = _SOURCE.sub(without_source, sentence).strip()
    if VERBATIM.fullmatch(sentence):
        return sentence
    return _QUOTATION.sub(lambda found: found[0] if is_known(found[1]) else found[1], sentence)
