"""Complete the claim. It is cut where what it is about ends, and the wrong endings are other claims'."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from agents_lib.practice.notes.asking import (
    OPTIONS,
    question,
    rivalling,
    roots,
    setting,
)
from agents_lib.practice.notes.claims import VERBS, Claim
from agents_lib.practice.notes.guessing import Guesser
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.vocabulary import Term, Vocabulary
from agents_lib.practice.notes.wording import GAP, masked, words_in
from rag_lib.searching.keywords import terms

Form = Literal["clause", "thing", "deed", "aim"]

FEWEST_WORDS, MOST_WORDS = 3, 30
ALIKE = 0.45
RARE = 4  # The weight of a word that is in one statement of fifty.
FAIR_LEAD = 0.08
MOST_TRIED = 14  # Wrong endings, among which one must echo the opening as the right one does.
_SAYS = re.compile(rf"\b(?:{VERBS})\b")
_LINKS = (
    r"(?:is|are|(?:can|must|will) be)(?: \w+ly| always| just| therefore| often)?"
    r"(?: (?:[a-z]+ed|given|thought|written|equal|equivalent|proportional)(?: \w+ly)? (?:by|to|with|as|of|"
    r"on|in|into|from|through))?|"
    r"(?:will |can |then )?(?:corresponds? to|consists? of|results? in|leads? to|reduces? to|"
    rf"depends?(?: only)? on|{VERBS})"
)
_STATES_THAT = re.compile(
    r"^.*? (?:states|says|means|holds|specifies|tells us|implies|assumes|ensures|indicates|"
    r"has the property|identifies the fact|is the requirement|condition (?:to|"
    r"for) \w+ is)(?: simply)? that,? (?!if|even|for|when)"
)
_PROVIDED_THAT = re.compile(
    r"^.{20,}?,? (?:provided (?:only )?that|as long as|if and only if|only if|(?<!that )(?<!, )if|"
    r"because(?! of)|since),? (?!.* then\b)"
)
_IF_THEN = re.compile(
    r"^(?:[^,]*, |.* that )?(?:[Ii]f|[Ww]hen|[Oo]nce|As the) .*?(?:,? then:?\s|"
    r", (?=(?:the|an?|its|there|all|any) (?!.* then )))"
)
_IS_WHAT = re.compile(
    rf"^.{{3,}}? (?:{_LINKS}) (?=(?:an?|the|twice|half) |[a-z]{{4,}}ing (?:the|an?|each|one|[A-Z]) |"
    r"(?!terms)[a-z]+s of |one (?:which|that) )"
)
_IN_ORDER_TO = re.compile(
    r"^.{8,}? (?:is|are|be) (?:\w+ly |often )?(?:used|designed|introduced|chosen) to |"
    r"^.{8,}? (?:attempts?|tends?|serves?|aims?) to |^.{15,}? is to (?!the|an?\b)"
)
_BY_DOING = re.compile(r"^.{15,}? by (?=(?:first |simply )?[a-z]{3,}ing )")
# Each matches a claim's opening. Endings of one form can stand in for one another, as far as grammar goes.
_CUTS: list[tuple[Form, re.Pattern[str]]] = [
    ("clause", _STATES_THAT),
    ("clause", _PROVIDED_THAT),
    ("clause", _IF_THEN),
    ("thing", _IS_WHAT),
    ("aim", _IN_ORDER_TO),
    ("deed", _BY_DOING),
]
_EMPTY = re.compile(
    r"^(they|it|its|the opposite|the same|when|exactly|so|as)\b|\b(importan\w+|useful\w*|essential|major|"
    r"common\w*|key|choice|basis|concept|notion|many|several|certain|this|these)\b"
)
_LEADS_NOWHERE = re.compile(
    r"\b((there|it) (is|are|must be)|followed by|(no|not) (\w+ )?(has|have)|(in|de)crease[sd]( by)?|"
    r"stretches|compresses|improves|chosen to|will (\w+ )?have) $|(?<!each )\bother\b"
)
_GOES_ON = re.compile(r", (and|while|whereas|but) (?!an? )|\b(and|but) (it|thus)\b|\b(if|otherwise|called)\b")
_IN_A_CLAUSE = re.compile(
    r"\b(that|which|whose|who|where|when|if|since|because|although|while|whereas|as|and|or|but)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cut:
    claim: Claim
    form: Form
    opening: str
    ending: str

    @cached_property
    def about(self) -> frozenset[str]:
        return frozenset(terms(masked(self.opening)))

    @cached_property
    def roots(self) -> set[str]:
        return roots(f"{self.claim.context} {self.opening}")

    @cached_property
    def names(self) -> set[Term]:
        return {each for each in self.claim.named if each.stems <= self.about}

    @cached_property
    def says(self) -> frozenset[str]:
        return frozenset(terms(masked(self.ending)))


def cut(claim: Claim, vocabulary: Vocabulary) -> Cut | None:
    """Where its ending is a whole of some form, and could be offered as another claim's."""
    for form, pattern in _CUTS:
        if not (found := pattern.match(claim.prose)):
            continue
        made = Cut(claim, form, claim.text[: found.end()], claim.text[found.end() :].rstrip("."))
        if _is_whole(form, found[0], claim.prose[found.end() :]) and vocabulary.density(made.says) >= (
            0.25 if made.names else 0.4
        ):
            return made
    return None


def _is_whole(form: Form, head: str, rest: str) -> bool:
    if head.count("(") != head.count(")") or not FEWEST_WORDS <= words_in(rest) <= MOST_WORDS:
        return False
    if "\n" in rest or _EMPTY.search(rest) or _LEADS_NOWHERE.search(head):
        return False
    if form == "clause":
        return bool(_SAYS.search(rest))
    # The cut is after the sentence's own verb, and the ending has none of its own.
    main = re.sub(r"\w+ as $|\w+ and \w+|, [^,]+,|^As ", "", head).rpartition(", ")[2]
    has_a_verb = _SAYS.search(re.split(r"\b(?:that|which|whose|where|when|whether|as|after)\b", rest)[0])
    return not (_IN_A_CLAUSE.search(main) or has_a_verb or _GOES_ON.search(rest))


def _is_worth_asking(own: Cut, vocabulary: Vocabulary) -> bool:
    claim, news = own.claim, len(roots(own.ending) - own.roots) + ("$" in own.ending)
    # On a slide, "the filter" and "$W$" are whatever the picture shows.
    is_anchored = claim.statement.role in ("summary", "result") or not (
        claim.statement.is_item or "$" in claim.text
    )
    is_about_something = own.names or (
        is_anchored and len(own.about) > 1 and vocabulary.density(own.about) >= 0.3
    )
    says_something = news > 2 or (news == 2 and words_in(own.opening) < 9)
    return bool(is_about_something) and says_something and claim.is_general(masked(own.opening).strip())


def ending_questions(own: Cut, cuts: list[Cut], vocabulary: Vocabulary, guesser: Guesser) -> Iterator[Made]:
    if not _is_worth_asking(own, vocabulary):
        return
    statement, said = own.claim.statement, own.roots
    echo = len(said & roots(own.ending))

    def merit(other: Cut) -> float:
        apart = abs((other.claim.statement.lecture or 0) - (statement.lecture or 0))
        lengths = sorted((words_in(own.ending), words_in(other.ending)))
        are_alike = (own.opening.split()[-1] == other.opening.split()[-1]) + (
            ("$" in own.ending) == ("$" in other.ending)
        )
        return (
            0.7 * are_alike
            + 2 / (1 + apart / 2)
            + 2 * lengths[0] / lengths[1]
            + 4 * guesser.likeness(own.opening, other.ending)
            + 1.5 * min(echo, len(said & roots(other.ending)))
        )

    fitting = sorted((each for each in cuts if each.form == own.form), key=lambda each: -merit(each))
    rivals: list[Cut] = []
    for each in fitting:
        is_new = all(len(each.says & other.says) < 0.7 * len(each.says) for other in rivals)
        if is_new and _is_surely_not(own, each, vocabulary):
            rivals.append(each)
        if len(rivals) == MOST_TRIED:
            break
    hidden = [" ".join(own.says - own.about), *_initials(own.ending, vocabulary)]
    stem = setting(statement, hidden) + own.claim.shown(own.opening + GAP)
    wrong = [(each.ending, each.claim.statement) for each in rivals]
    if wrong := rivalling(f"{own.claim.context} {own.opening}", own.ending, wrong):
        lead = guesser.lead(own.opening, own.ending, (text for text, _ in wrong[: OPTIONS - 1]))
        yield question(
            "ending",
            own.claim.fact,
            statement,
            f"Which completes the statement?\n\n{stem}",
            own.ending,
            wrong,
            doubt=lead - FAIR_LEAD,
        )


def _initials(text: str, vocabulary: Vocabulary) -> list[str]:
    """The terms that its abbreviations stand for."""
    return [each.name for each in vocabulary.named if len(each.initials) > 2 and each.initials in text]


def _is_surely_not(own: Cut, other: Cut, vocabulary: Vocabulary) -> bool:
    """It is said of something else, it is unlike the right ending, and the course nowhere says it of this."""
    weight = vocabulary.weight
    if other.claim.statement is own.claim.statement or not other.says - own.about:
        return False
    # What a lecture says of its subject in one place it may well be saying, in other words, in another.
    are_apart = (
        own.claim.statement.is_item and own.names and other.names and own.names.isdisjoint(other.names)
    )
    if other.claim.statement.lecture == own.claim.statement.lecture and not are_apart:
        return False
    if any(
        weight(a & b) > ALIKE * min(weight(a), weight(b))
        for a, b in ((own.says, other.says), (own.about, other.about))
    ):
        return False
    # What follows from the same condition, or from the right ending, follows from this opening too.
    if own.form == "clause" and any(weight([each]) > RARE for each in other.about & (own.about | own.says)):
        return False
    if any(each.stems <= own.says & other.says for each in set(own.claim.named) - own.names):
        return False
    return not any(
        vocabulary.says_too(vocabulary.using(term), other.says - own.about, 0.7) for term in own.names
    )
