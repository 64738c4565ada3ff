"""Whether a sentence means anything away from its page, and how it is shown in a question."""

import re

from core_lib.markup import MATHS, escape
from rag_lib.text.sentences import PLACEHOLDER
from rag_lib.text.words import word_count

GAP = "______"
SYMBOL = "§"  # Stands for each character of a formula.

_CITED = re.compile(
    r" ?\((?:see |e\.g\., )?(?:\[link\]|Figure [\d.]+|[A-Z][^()]*, (?:\d{4}[a-z]?|n\.d\.)[^()]*)\)|"
    r",? as (?:\w+ ){0,2}(?:shown|summarized|illustrated) in (?:\[link\]|(?:Figure|Table) [\d.]*\d)"
)
_FILLER = re.compile(
    r"(?:(?:and|but|now|well|ok|however|moreover|furthermore|also|additionally|finally|first(?:ly)?|second(?:ly)?|"
    r"third|next|specifically|basically|essentially|importantly|generally|more generally|in general|in fact|"
    r"in addition|in particular|further|equivalently|to remind you|in contrast|by contrast|"
    r"on the other hand|of course|simply put|put simply|"
    r"said another way|in other words|by definition|briefly|formally|similarly|conversely|likewise),\s|"
    r"(?:and|but|however|in other words|i\.e\.)\s|(?:note|recall|remember|notice) that |"
    r"(?:note|side note|recall|important|conclusion|problem|remark|key idea|nb):\s|"
    r"as (?:\w+ ){1,4}(?:in the lecture|earlier|before|above), |as (?:explained|discussed|"
    r"you learned) in [^,]+, |recall from .*? that )+",
    re.IGNORECASE,
)
_OPENS_ON_CONTEXT = re.compile(
    r"(so|or|then|thus|hence|therefore|consequently|as a (result|consequence)(?=,)|also|it|its|they|their|he|she|his|"
    r"her|that|those|both|each of|another|other|others|one|again|instead|rather|otherwise|still|yet|where|"
    r"for (example|instance)|as an example|e\.g|i\.e|suppose|assume|assuming|imagine|consider|let|say|"
    r"think|try|see|watch|visit|read|use|using|in (that|both|either)|there is another|what|"
    r"the (first|second|third|new|same|other|rest|result\w*|goal|idea))\b",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(this|these|here|former|latter|such(?! (as|that|a way)\b)|(the|as|[a-z]+ed|shown|see) (above|"
    r"below)(?! (the|an?|half|some|\d))|"
    r"(above|below)[,.:)]|previous(ly)? (?!time|stage|sample)|earlier|paragraph|dashed|aforementioned|"
    r"figures?|fig|table|"
    r"transparency|lectures?|chapters?|sections?|slides?|textbook|course|homework|exam|video|(?<!for )examples?|"
    r"(that|which) case|respectively|matlab|http\w*|www|credit:)\b|\[link\]|\]\[|\(\d\)|\?|\.\.\.|…|--",
    re.IGNORECASE,
)
_THAT_ONE = re.compile(r"(?:\b(?:at|of|in|to|for|with|if) that|^That) (?!the\b|an?\b|it\b|of\b)([a-z]+)")
_PERSONAL = re.compile(r"\b(I|[Ww]e|[Yy]ou|[Yy]our|[Oo]ur|us|me|my|[Ll]et)\b")
_DANGLES = re.compile(r"(:|,|\b(the|a|an|of|by|as|is|are|to|and|or|that|if|with|in|for|then|following))$")


def masked(text: str) -> str:
    """Of the same length, so that a place in one is a place in the other."""
    return MATHS.sub(lambda maths: SYMBOL * len(maths[0]), text) if "$" in text else text


def tidied(text: str) -> str:
    """Without references to other works and to figures."""
    return _CITED.sub("", text).strip()


def unlinked(text: str) -> str:
    """Without the words that only tie it to the sentence before."""
    filler = _FILLER.match(text)
    return capitalised(text[filler.end() :]) if filler else text


def capitalised(text: str) -> str:
    """A symbol, like the z of z-plane or the p of pH, keeps its case."""
    return text if re.match(r".[-A-Z\[(]|[b-z] ", text) else text[:1].upper() + text[1:]


def stands_alone(text: str, *, personal: bool = False) -> bool:
    """`personal` allows "we" and "you"."""
    prose = masked(text)
    return not (
        _OPENS_ON_CONTEXT.match(prose)
        or points_elsewhere(text)
        or (not personal and _PERSONAL.search(prose))
        or re.match(r"[a-z]{2}", prose)
    )


def points_elsewhere(text: str) -> bool:
    prose = masked(text)
    is_unsaid = any(each[1][:4] not in prose[: each.start()] for each in _THAT_ONE.finditer(prose))
    is_cut = PLACEHOLDER in text or prose.count("(") != prose.count(")")
    return bool(_POINTS_ELSEWHERE.search(prose)) or is_unsaid or is_cut


def is_finished(text: str) -> bool:
    return not _DANGLES.search(text)


def words_in(text: str) -> int:
    """A formula counts as one."""
    prose = masked(text)
    return word_count(prose) + len(re.findall(f"{SYMBOL}+", prose))


def with_gap(text: str, start: int, end: int) -> str:
    """The article before the gap says nothing of what fills it."""
    return re.sub(r"\b([Aa])n? $", r"\1(n) ", text[:start]) + GAP + text[end:]


def quoted(text: str) -> str:
    """Markdown for a statement's lines, any of which may be an item."""
    lines = [
        ("- " if line.startswith("• ") else "") + escape(line.removeprefix("• ").replace(GAP, "\0"))
        for line in text.split("\n")
    ]
    joined = "\n>\n".join(f"> {line}" for line in lines)
    return re.sub(r"(?m)^(> - .*)\n>\n(?=> - )", r"\1\n", joined).replace("\0", GAP)
