"""What a sentence's wording shows: that it defines, gives an example, leans on another, or is only talk."""

import re
from functools import lru_cache

from rag_lib.keywords import stem, terms
from rag_lib.text import tokens


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


LABEL = _cue(
    r"(definition|theorem|lemma|corollary|proposition|property|(worked )?example|определение|теорема|пример)"
    r"(\s+[\d.]+)?(\s*\(.*\))?[.:]?$"
)
DEFINITION_LABEL = _cue(r"definition|определение")
RESULT_LABEL = _cue(r"\b(definition|theorem|lemma|proposition|определение|теорема)\b")
EXAMPLE_LABEL = _cue(r"\b(example|пример)")
CAPTION = _cue(r"(fig(ure|\.)|table|transparency)\s*\d")
EXAMPLE = _cue(
    r".{0,28}\b(for (example|instance)|an example|e\.g\.|например)|(let us |let.s |now )?(consider|suppose|imagine)\b"
)
LEANS_BACK = _cue(
    r"(this|that|these|those|it|its|they|their|he|she|his|her|such|thus|so|hence|therefore|then|and|but|also|here|"
    r"however|otherwise|similarly|likewise|conversely|instead|in (other words|this|that|contrast|particular)|"
    r"for (example|instance)|as a result|the (same|latter|former|reason|resulting)|он[аои]?|это\w*|поэтому)\b"
)
ANNOUNCES = _cue(
    r"\b(we(.ll| can now| will| shall| are going to|.re going to| want to)|i(.ll| will|.m going to| want to|.d like)|"
    r"let(.s| me| us)|before we|in lecture \d|"
    r"(next|last|previous|this|today.s) (lecture|chapter|time|section|series|theorem)|"
    r"we (defined|described|proved|saw|discussed|introduced|talked|looked)|you (will|should) be able|"
    r"(shown|illustrated) in figure|copyright|licen[sc]e|https?)\b"
)
# A lecturer pointing at the board, which a reader cannot see.
POINTS = _cue(
    r"\b(here|below|above[.,]|all right|ok(ay)?|now|well,|i (show|indicate|have)\w*|i.ve|that.s|over to|this one)(\b|$)"
)
SETS_A_TASK = _cue(
    r"(be able to|explain|describe|identify|define|discuss|understand|evaluate|analy[sz]e|contrast|list)\b"
)

# Speech opens most sentences with these, and they lean on nothing.
FILLER = _cue(r"((and|so|but|now|well|then|also|basically|essentially|specifically|namely|in fact),? )+")
ASIDE = _cue(
    r"\b(i|you (might|may|can) (just )?(want|think|recall)|as you.ll|by the way|keep in mind)\b(?![.)(\[])"
)

ASKS_FOR_A_LIST = _cue(
    r"\b(types|kinds|forms|stages|steps|phases|parts|components|properties|characteristics|features|functions(?= of)|"
    r"causes|factors|symptoms|assumptions|axioms|advantages|disadvantages|benefits|sources)\b"
)
ENUMERATES = _cue(r"(:|\b(are|includes?|including|namely)\b)[^,.]+,([^,.]{1,50},)* [^,.]{0,50}\b(and|or) ")
COUNTS = _cue(r"\b(two|three|four|five|six|seven|eight|several|following)( \w+){0,2} \w+s\b")

SPEECH = 0.3  # Of `talkiness`.

_SPOKEN = re.compile(r"\b(And|So|Now|Well|OK|I|here|that.s|we.ve)\b")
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


@lru_cache(maxsize=4096)
def talkiness(paragraph: str) -> float:
    """From 0 for written notes to 1 for a transcript of someone at the board."""
    return min(1.0, 25 * len(_SPOKEN.findall(paragraph)) / max(25, len(paragraph.split())))


def leans_back(sentence: str, paragraph: str) -> bool:
    if talkiness(paragraph) > SPEECH and (filler := FILLER.match(sentence)):
        sentence = sentence[filler.end() :]
    return bool(LEANS_BACK.match(sentence))


def is_chatter(sentence: str, paragraph: str) -> bool:
    return talkiness(paragraph) > SPEECH and bool(ASIDE.search(sentence) or POINTS.search(sentence))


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
    sentence = sentence[filler.end() :] if (filler := FILLER.match(sentence)) else sentence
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
