"""What a line's form and wording show, whatever its subject: that it defines, announces, or leans on another."""

import re
from enum import IntFlag, auto

from rag_lib.documents import Block


class Trait(IntFlag):
    HEADING = auto()
    FORMULA = auto()
    UNSHOWN = auto()  # A drawing's labels, or a formula that is legible only on its page.
    ITEM = auto()
    OPENS_PARAGRAPH = auto()
    BOLD = auto()
    ASKS = auto()
    INTRODUCES = auto()
    EQUATION = auto()
    DIGITS = auto()
    NUMBERS = auto()  # Working with particular values.
    SCRAP = auto()  # A few words that make no sentence.
    BRACKETED = auto()
    CAUSE = auto()
    CONDITION = auto()
    CONTRAST = auto()
    DEFINES = auto()
    ENUMERATES = auto()
    EXAMPLE = auto()
    CAPTION = auto()
    ANNOUNCES = auto()
    SETS_A_TASK = auto()
    POINTS = auto()
    LEANS_BACK = auto()
    SPOKEN = auto()
    UNDER_RESULT = auto()
    UNDER_EXAMPLE = auto()
    UNDER_SUMMARY = auto()
    UNDER_ASIDE = auto()


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# A line has the trait if it has any of the words.
_BY_WORD = {
    Trait.CAUSE: _words("because since reason therefore thus hence otherwise consequently consequence due"),
    Trait.CONDITION: _words("if when only must provided unless require requires required"),
    Trait.CONTRAST: _words("not no however but never cannot although while whereas instead unlike"),
    Trait.DEFINES: _words(
        "called refers referred known defined define means denote denotes termed называется"
    ),
    Trait.POINTS: _words(
        "here below okay ok now well i"
    ),  # A lecturer at the board, which a reader cannot see.
}
_BY_SIGN = {
    Trait.ASKS: r"\?$",
    Trait.INTRODUCES: r":$",
    Trait.EQUATION: r"=",
    Trait.DIGITS: r"\d",
    Trait.NUMBERS: r"= ?\(?[-−]?(?:[3-9]|\d[.\d]\d?)[\d.]*\s*(?:[,.);]|$)|\d\d.*\d\d.*\d\d",
    Trait.BRACKETED: r" \(\w",
    Trait.ENUMERATES: r", [^,.]{1,40},[^.]{0,80} (?:and|or) ",
}
_BY_OPENING = {
    Trait.CAPTION: r"(fig(ure|\.)|table|transparency)\s*[\d:]|(?-i:[A-Z]{5,}) \d+\.\d+$",
    Trait.EXAMPLE: r".{0,28}\b(for (example|instance)|an example|e\.g\.|например)|"
    r"(let us |let.s |now )?(consider|suppose|imagine|(worked )?example)\b",
    Trait.ANNOUNCES: r".{0,60}\b(we(.ll| will| shall|.re going to| want to)|i(.ll| will|.m going to| want to|.d like)|"
    r"let(.s| me)|(next|last|previous|this|today.s) (lecture|chapter|time|section)|"
    r"we (defined|described|proved|saw|discussed|introduced|talked|looked)|you (will|should) be able|"
    r"shown in figure|copyright|licen[sc]e|terms of use|https?)\b",
    Trait.SETS_A_TASK: r"(be able to|explain|describe|identify|define|discuss|understand|evaluate|analy[sz]e|"
    r"contrast|list|show that|find|determine|sketch|prove)\b",
    Trait.LEANS_BACK: r"((and|so|but|now|well),? )?(this|that|these|those|it|its|they|their|he|she|his|her|such|"
    r"thus|hence|therefore|then|however|otherwise|similarly|conversely|instead|i\.e|but|so|"
    r"in (other words|this|that|contrast)|as a result|the (same|latter|former|reason)|он[аои]?|это\w*|поэтому)\b",
}
_BY_HEADING = {
    Trait.UNDER_RESULT: r"\b(definition|theorem|lemma|proposition|corollary|law|rule|определение|теорема)\b",
    Trait.UNDER_EXAMPLE: r"\b(example|пример)",
    Trait.UNDER_SUMMARY: r"\b(summary|conclusions?|key (points|ideas|concepts)|takeaways)\b",
    Trait.UNDER_ASIDE: r"\b(recap|outline|agenda|objectives|last (lecture|time)|today|reading|references|"
    r"announcements|proof|exercises|practice)\b",
}
_SIGNS, _OPENINGS, _HEADINGS = (
    [(int(trait), re.compile(pattern, re.IGNORECASE)) for trait, pattern in table.items()]
    for table in (_BY_SIGN, _BY_OPENING, _BY_HEADING)
)
_LABEL = re.compile(
    r"(definition|theorem|lemma|corollary|proposition|(worked )?example|proof)\b", re.IGNORECASE
)
_SPEECH = re.compile(r"\b(And|So|Now|Well|OK|I|here|that.s|we.ve)\b")
SPEECH_SHARE = 0.012  # Of a document's words. Transcripts have three times that, and written notes a third.


def of_line(text: str, words: set[str]) -> int:
    """`text` is without its bullet, and `words` are all of its words in lower case."""
    found = sum(int(trait) for trait, cues in _BY_WORD.items() if not cues.isdisjoint(words))
    found += sum(trait for trait, sign in _SIGNS if sign.search(text))
    return found + sum(trait for trait, opening in _OPENINGS if opening.match(text))


def under(heading: str) -> int:
    return sum(trait for trait, cue in _HEADINGS if cue.search(heading))


def label_of(block: Block) -> str:
    """A paragraph may carry its own heading: "Definition 2.1 (limit). A function ..."."""
    found = _LABEL.match(block.text)
    return found[0] if found else ""


def is_speech(blocks: list[Block]) -> bool:
    sample = " ".join(block.text for block in blocks[:200])[:20_000]
    return len(_SPEECH.findall(sample)) > max(3, SPEECH_SHARE * sample.count(" "))
