"""What a part asks for. One short key can mark it only if that is one thing, with one right answer."""

import re
from dataclasses import dataclass

from core_lib.markup import MATHS
from rag_lib.problems.asking import ORDER, prose_of, sentences_of
from rag_lib.text.words import word_count

_ASIDE = re.compile(r"\W*(?:hint|note|recall|remember)\b", re.IGNORECASE)
# These say how to answer, and ask for nothing more.
_MANNER = re.compile(
    r"(?:\b(?:and|then) )?(?:(?:briefly|please|carefully) )?(?:"
    r"(?:justify|explain|prove|support|verify|check)"
    r"(?: briefly| why(?: or why not)?| your \w+| it| this| how you \w+)?"
    r"(?: briefly| in \w+ \w+)?(?=[.)]|$)|why(?: or why not)?\?|"
    r"answer (?:yes or no|true or false)[^.]*|"
    r"show (?:all )?(?:of )?(?:your|the) \w+|"
    r"give (?:a |your )?(?:\w+ )?reasons?\b[^.]*|(?:give|express|state|report|write|leave) (?:your|the) (?:\w+ )?"
    r"(?:answers?|results?) [^.]*(?:\.\d[^.]*)?)",
    re.IGNORECASE,
)
_WANTS_A_VALUE = re.compile(
    r"calculate|compute|determine|evaluate|find|obtain|solve|convert|count|give|state|simplify|differentiate|"
    r"integrate|expand|factor\w*|express|write|name|identify|decide|balance|answer|fill|complete|classify"
)
_OPEN_ENDED = re.compile(
    r"\b(?:examples?|counter-?example|why|how (?:would|does|do|can|could|might|is|are)|your own|of your choice|"
    r"(?:give|find|name|exhibit|state|write(?: down)?|identify|determine) "
    r"(?:one|any|some|two|three|"
    r"an? (?!(?:\w+ )?(?:expression|formula|equation)))|"
    r"(?:a|one) (?:possible|suitable)|roughly|from the (?:graph|plot))",
    re.IGNORECASE,
)
_SEVERAL = re.compile(
    r"\b(?:and|as well as) (?:also |hence )?(?:the|its|their|his|her|an?|what|how|which|where|when|whether|for|at|is|"
    r"does|if)\b|\b(?:each|both|respectively|all|if (?:so|not|it is|yes|no))\b|"
    r"(?<!between )\bX,? and X\b|(?<!of )\bX, X\b|"
    r"^\W*\w+ (?:the |its |is the |are the )?(?:[\w-]+ ){0,3}[\w-]+(?:,| and) "
    r"(?!if|given|assum|where|when|using|X|in |(?-i:[A-H])\b)\w|"
    r"^what are\b",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(
    r"(?:^|[,:] |\) )(?:is|are|does|do|did|can|could|will|would|should|was|were|has|have|must)\b[^?]*\?", re.I
)
_TRUE_OR_FALSE = re.compile(r"\btrue (?:or|/) ?false\b|\btrue/false\b|\bT ?/ ?F\b", re.IGNORECASE)
# Any other verb is known by the object that follows it.
_ANOTHER_ORDER = re.compile(
    r"(?!(?:consider|suppose|assume|imagine|let|take|use|treat|ignore|neglect|given|for|from|with|without|when|"
    r"where|while|after|before|during|under|over|between|about|then|thus|hence|here|since|because|although|and|but|"
    r"now|today|all|both|half|once|until|near|above|below|inside|throughout|\w+(?:ing|ed|ly))\b)"
    r"[a-z]{3,} (?:the|an?|each|your|these|them|its)\b",
    re.IGNORECASE,
)
# Each part is then to be done once for each case.
_SETS_CASES = re.compile(
    r"\b(?:for|of) (?:each|both|all)\b(?! (?:part|question))|\(i\) .*\(ii\) ", re.IGNORECASE
)
_NAMES_IT = re.compile(r"\b(?:(?:solve|expression|equation|formula)s? for|values? of) $", re.IGNORECASE)
_ONLY_MENTIONS = re.compile(
    r"(?<!what )(?<!expression )(?<!equation )"
    r"\b(?:of|for|on|at|to|by|in|from|with|when|if|given|where|that|and|let|is|has)"
    r"(?: (?:the|an?)(?: (?!of )[\w-]+){0,3})? $",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Asked:
    requests: list[str]
    is_inherited: bool  # The part asks nothing itself, and the stem asks it of each part.
    text: str
    context: str  # With the stem.
    symbols: list[str]  # Of what it asks for, such as $H(z)$, if it names that so.

    @classmethod
    def of(cls, part: str, stem: str = "") -> "Asked":
        own = requests_in(part)
        text = part if own else f"{stem} {part}"
        return cls(
            own or requests_in(stem),
            bool(stem) and not own,
            text,
            f"{stem} {part}",
            _symbols(part if own else stem),
        )

    @property
    def is_true_or_false(self) -> bool:
        return bool(_TRUE_OR_FALSE.search(self.text))

    @property
    def is_yes_or_no(self) -> bool:
        return any(
            (_YES_OR_NO.search(each) or re.search(r"\b(?:whether|determine if)\b", each, re.IGNORECASE))
            and not re.search(r" or (?!not)", each)
            for each in self.requests
        )

    @property
    def is_open_ended(self) -> bool:
        """It wants a proof, a sketch or prose, or many answers are right."""
        if self.is_true_or_false:
            return False
        verbs = [each.split()[0].lower().strip(":.,") for each in self.requests if "?" not in each]
        return not all(map(_WANTS_A_VALUE.fullmatch, verbs)) or self.has_many_answers

    @property
    def has_many_answers(self) -> bool:
        return any(map(_OPEN_ENDED.search, self.requests))

    @property
    def is_several_things(self) -> bool:
        prose = prose_of(self.text)
        has_sub_parts = re.search(
            r"(?:^| )\(?(?:i[.)] .* \(?ii|1[.)] .* \(?2)[.)] |• .* • |[.:] \(a\) .* \(b\) ", prose
        )
        is_of_each = not self.is_inherited and re.search(
            r"\b(?:each|following (?:\w+ ){0,3}\w+[^su]s\b)", " ".join(self.requests)
        )
        stem = "" if self.is_inherited else prose_of(self.context.removesuffix(self.text))
        return (
            bool(has_sub_parts or is_of_each or _SETS_CASES.search(stem))
            or len(self.requests) > 1 + self.is_true_or_false
        )

    @property
    def is_surely_one_thing(self) -> bool:
        if self.is_several_things or self.is_open_ended or not (self.requests or word_count(self.text) > 2):
            return False
        requests = [re.sub(r"\beach\b", "", each) if self.is_inherited else each for each in self.requests]
        return self.is_true_or_false or not any(map(_SEVERAL.search, requests))


def _symbols(text: str) -> list[str]:
    """In "the mean of $y$, $E(y)$", the first only says whose mean it is."""
    return [
        found[found.lastgroup or 0].partition("=")[0]
        for sentence in filter(requests_in, sentences_of(text))
        for found in MATHS.finditer(sentence)
        if _NAMES_IT.search(sentence, 0, found.start())
        or not _ONLY_MENTIONS.search(sentence, 0, found.start())
    ]


def requests_in(text: str) -> list[str]:
    """Each order or question, from its verb or question word on."""
    found: list[str] = []
    for sentence in sentences_of(prose_of(text)):
        if _ASIDE.match(sentence):
            break
        sentence = _MANNER.sub("", sentence)
        if "?" in sentence:
            opening = re.search(r"(?<=[,:] )(?:what|which|how)\b", sentence, re.IGNORECASE)
            leads = opening and not re.match(r"(?:\w+ ){0,2}(?:what|which|how)\b", sentence, re.IGNORECASE)
            found += re.findall(r"[^?]+\?", sentence[opening.start() if opening and leads else 0 :])
        else:
            orders = [sentence[order.start("verb") :] for order in ORDER.finditer(sentence)]
            found += orders or [sentence] * bool(_ANOTHER_ORDER.match(sentence))
    return [each.strip() for each in found]
