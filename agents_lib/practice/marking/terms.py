"""Short answers in words. A different word may be a synonym, so only a known contrast is called wrong."""

import re
import unicodedata

from rapidfuzz.distance import DamerauLevenshtein

from agents_lib.practice.marking.verdict import Mark, correct, incorrect, unsure

# Each line holds meanings that exclude one another; the words of one meaning are joined by slashes.
_CONTRASTS = """
    yes/true/y/t/yeah/yep/yup no/false/n/f/nope/nah
    increase/increasing/increased/rise/rising decrease/decreasing/decreased/fall/falling unchanged/constant
    converge/convergent diverge/divergent
    positive negative
    even odd
    high low band
    higher/greater/larger/bigger lower/smaller
    more less
    maximum/max minimum/min
    left right
    up/upward down/downward
    above below
    inside outside
    before after
    always sometimes never
    open closed
    strong weak
    strictly weakly
    fast slow
    faster slower
    long short
    real imaginary
    continuous discrete
    concave convex
    horizontal vertical
    parallel perpendicular series
    north south east west
    solid liquid gas
    acid/acidic base/basic/alkaline
    accept reject
    necessary sufficient
    first/1st/i/1 second/2nd/ii/2 third/3rd/iii/3 fourth/4th/iv/4
"""
YES_OR_NO = 0  # The first contrast, and the only one that leaves no third way.
_OPPOSED_PREFIXES = (
    ("hyper", "hypo"), ("endo", "exo"), ("homo", "hetero"), ("micro", "macro"), ("over", "under"),
    ("inter", "intra"), ("pre", "post"), ("in", "ex"), ("im", "ex"),
)  # fmt: skip
_NEGATING = ("non", "un", "in", "im", "ir", "il", "a", "an")
_CONTRARY = ("anti", "dis", "counter")  # Not merely "not": an anticausal system is one kind of non-causal.
_ONLY_LOOK_NEGATED = {"inflammable", "invaluable", "inhabitable", "around", "await", "arise"}
_SPELLING = ((r"(?<=...)our$", "or"), (r"(?<=..[iy])s(?=e$|ed$|ing$|ation$)", "z"), (r"(?<=.[tb])re$", "er"))


def _singular(word: str) -> str:
    return re.sub(r"(?<=...)(?<![siu])s$", "", re.sub(r"(?<=..)ies$", "y", word))


_MEANINGS = {
    _singular(word): (contrast, meaning)
    for contrast, line in enumerate(_CONTRASTS.strip().splitlines())
    for meaning, synonyms in enumerate(line.split())
    for word in synonyms.split("/")
}


def mark_term(key: str, answer: str) -> Mark:
    if len(key) <= 2 and key != answer and key.lower() == answer.lower() and key.lower() not in _MEANINGS:
        return unsure("It differs from the key in its capital letters, which may matter.")
    key_words, answer_words = words(key), words(answer)
    if not (key_words and answer_words):
        return unsure()
    if _run_together(key_words) == _run_together(answer_words):
        return correct()
    (key_denied, key_words), (answer_denied, answer_words) = _undenied(key_words), _undenied(answer_words)
    same = _same_meaning(key_words, answer_words, denied=key_denied or answer_denied)
    if same is not None:
        return (
            correct()
            if same == (key_denied == answer_denied)
            else incorrect("It says otherwise than the key.")
        )
    if DamerauLevenshtein.normalized_similarity("".join(key_words), "".join(answer_words)) >= 0.8:
        return unsure("It is spelt almost like the key, but may be another word.")
    return unsure()


def words(text: str) -> list[str]:
    """Without case, accents, articles, plurals or British spellings. Signs that may matter are kept."""
    text = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    text = re.sub(
        r"(?<=[^\W\d])-(?=\w)|'s\b", " ", re.sub(r"\b(?:is|are|does|do)(?:n'?t| not)\b", "not", text)
    )
    text = re.sub(r"\b(anti|un|counter) ", r"\1", text)
    found = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+|[^\s.,!\"']", text)
    found = [word for word in found[:-1] if word not in ("the", "a", "an")] + found[-1:]
    found = [_singular(word) for word in found]
    for british, american in _SPELLING:
        found = [re.sub(british, american, word) for word in found]
    return found


def _run_together(found: list[str]) -> str:
    return "".join(f" {word} " if word[0].isdigit() else word for word in found)


def _undenied(found: list[str]) -> tuple[bool, list[str]]:
    denials = sum(word in ("not", "non") for word in found)
    if len(found) > 1 and denials == 1:
        return True, [word for word in found if word not in ("not", "non")]
    return False, found


def _same_meaning(key: list[str], answer: list[str], *, denied: bool) -> bool | None:
    """True for the same, False for the opposite, None if it cannot be known."""
    if _run_together(key) == _run_together(answer):
        return True
    differing = [pair for pair in zip(key, answer, strict=False) if pair[0] != pair[1]]
    if len(key) != len(answer) or len(differing) != 1:
        return None
    shorter, longer = sorted(differing[0], key=len)
    prefix = longer.removesuffix(shorter) if len(shorter) > 3 and longer not in _ONLY_LOOK_NEGATED else None
    if prefix in _NEGATING:
        return False
    if shorter in _MEANINGS and _MEANINGS[shorter] == _MEANINGS.get(longer):
        return True
    if _MEANINGS.get(shorter, (1,))[0] == _MEANINGS.get(longer, (1,))[0] == YES_OR_NO:
        return False
    # "Not low" need not mean "high", so a contrast says nothing once either side is denied.
    return False if not denied and (prefix in _CONTRARY or _contrast(shorter, longer)) else None


def _contrast(one: str, other: str) -> bool:
    if one[0].isdigit() and other[0].isdigit():
        return float(one) != float(other)
    if one in _MEANINGS and other in _MEANINGS:
        return _MEANINGS[one][0] == _MEANINGS[other][0]
    return any(
        first.startswith(a) and second.startswith(b) and first[len(a) :] == second[len(b) :]
        for a, b in _OPPOSED_PREFIXES
        for first, second in ((one, other), (other, one))
    )
