"""Where a course defines a topic. In a long course that is seldom where it uses the topic most."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np

from rag_lib.searching.keywords import Words, stem, terms
from rag_lib.text.words import tokens

REACH = 5  # Words on either side of the topic.
_CUES = ("defined", "definition", "called", "referred", "said", "means", "known", "says", "states", "denotes")
_VERBS = ("is", "are", "if")
_FILLER = re.compile(
    r"((and|so|but|now|well|then|also|basically|essentially|specifically|namely|in fact),? )+", re.I
)
_LABEL = re.compile(r"^definition[\d. ]*(\(.*?\))?[.:] ", re.IGNORECASE)
_NAMES = re.compile(
    r"\b(called|known as|termed|referred to as|refer to as|term|define|call( \w+)?|называ\w+)( an?| the)?$"
)
_COPULA = re.compile(
    r"(is (defined|said|when|an?|the|one|given by|what)|are (defined|the|an?)|refers? to|means|states|says|"
    r"(occurs|happens) (when|if)|describes|measures|consists|corresponds to|denotes|это)\b"
)
_GLOSSES = re.compile(r"(property )?(means|says|states) (is )?(that|simply)\b|(we|i) mean\b")
_NOT_THE_SUBJECT = re.compile(r"\b(of|for|with|in|on|to|by|from|whose|between|if|when|or|that)( an?| the)?$")
_FRAME = re.compile(r"\b(what|the (property|concept|notion|idea|process|definition) of|by)( an?| the)?$")
_PARTICULAR = frozenset(("this", "that", "these", "those", "here"))
_PROPERTY_IF = re.compile(r"(is|are) (said to be |called )?(?!an? |the )(\w+ ){1,2}(if|when)\b")
_CONDITION = re.compile(r"(\w+ ){0,2}(if|when|provided)\b")
_IS = re.compile(r"\b(is|are)( said to be| called)?( (?!not|no|an?\b|the)\w+){0,4}$")


def defining_chunks(words: Words, topic: Sequence[str], limit: int) -> list[int]:
    """The chunks in which one sentence has all these terms and a word such as "called", nearest first."""
    index, found = words.index, [words.find(term) for term in topic]
    if not found:
        return []
    sentences = reduce(np.intersect1d, (index.sentence_at[at] for at in found))
    at = np.concatenate(found)
    at = at[np.isin(index.sentence_at[at], sentences)]
    distances = np.arange(1, REACH + 1)
    nearness = np.zeros(len(at))
    for side in (distances, -distances):
        nearness += index.are_among(at[:, None] + side, _CUES) @ (2 / distances)
    nearness += index.are_among(at + 1, _VERBS)
    best = at[np.argsort(-nearness, kind="stable")[: np.count_nonzero(nearness)]]
    return list(dict.fromkeys(index.chunk_at[best].tolist()))[:limit]


def defines(sentence: str, topic: str) -> float:
    """From 0 to 1, how surely the wording says what `topic` is."""
    if re.search(rf"\w \({re.escape(topic)}s?\)", sentence, re.IGNORECASE):
        return 1.0  # It spells out an abbreviation.
    words, wanted = tokens(re.sub(r"\([^()]*\)", " ", _main_clause(sentence, topic))), terms(topic)
    stems = [stem(word) for word in words]
    if not wanted or not set(wanted) <= set(stems):
        return 0.0
    # "A system is stable if" defines "stable system", so the topic may also stand without its last word.
    forms = [wanted, wanted[:-1]] if len(wanted) > 1 else [wanted]
    scores = [0.0]
    for form in forms:
        for start, end in _mentions(stems, form):
            before, after = " ".join(words[:start]), " ".join(words[end:])
            scores.append(1.0 if _IS.search(before) and _CONDITION.match(after) else 0.0)
            scores.append(1.0 if _GLOSSES.match(after) and not terms(_FRAME.sub("", before)[-12:]) else 0.0)
            scores.append(_as_whole_name(before, after) if form is wanted else 0.0)
    return max(scores)


def _main_clause(sentence: str, topic: str) -> str:
    """Without "Said another way," before it, or ", in both cases," between the topic and its verb."""
    sentence = _LABEL.sub("", sentence)
    sentence = sentence[filler.end() :] if (filler := _FILLER.match(sentence)) else sentence
    for aside in (r"^(\w+ ){0,3}\w+, ", r",( [\w-]+){1,7},(?= is| are)"):
        if (found := re.search(aside, sentence)) and not set(terms(topic)) & set(terms(found[0])):
            sentence = sentence.replace(found[0], "", 1)
    return sentence


def _mentions(stems: list[str], form: list[str]) -> list[tuple[int, int]]:
    """Where the terms stand together, with at most two small words among them."""
    starts = [index for index, each in enumerate(stems) if each == form[0]]
    ends = ((start, end) for start in starts for end in range(start + len(form), start + len(form) + 3))
    return [
        (start, end)
        for start, end in ends
        if stems[end - 1 : end] == form[-1:]
        and set(form) <= set(stems[start:end])
        and (len(form) > 1 or end == start + 1)
    ]


def _as_whole_name(before: str, after: str) -> float:
    if _NAMES.search(before):
        return (
            0.5 if terms(" ".join(after.split()[:1])) else 1.0
        )  # "called the X transform" names more than X.
    before, words = _FRAME.sub("", before).strip(), after.split()
    if _NOT_THE_SUBJECT.search(before):
        return 0.0
    if _PROPERTY_IF.match(after):  # "X is stable if" defines stability.
        return 0.0
    gap = next((n for n in range(6) if _COPULA.match(" ".join(words[n : n + 4]))), None)
    if gap is None or (gap and terms(words[0]) and len(words[0]) > 2):
        # It is at least what the sentence is about.
        return 0.4 if not terms(before) and re.match(r"(is|are|\w{3,}s)\b", after) else 0.0
    if _PARTICULAR.intersection(words[:gap]):
        return 0.0
    return (0.7 if gap else 1.0) / (1 + len(terms(before)))
