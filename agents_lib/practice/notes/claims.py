"""What the notes assert in general, in words that need nothing else on their page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from agents_lib.practice.notes.statements import Statement
from agents_lib.practice.notes.vocabulary import Term, Vocabulary, mentions
from agents_lib.practice.notes.wording import (
    SYMBOL,
    capitalised,
    is_finished,
    masked,
    quoted,
    stands_alone,
    unlinked,
    words_in,
)
from rag_lib.searching.keywords import terms

FEWEST_WORDS, MOST_WORDS = 6, 50
EXAMPLE_REACH = 40  # Statements.
VERBS = (
    "is|are|has|have|says|states|means|tells|can|cannot|must|will|does|do|becomes?|remains?|corresponds?|"
    "consists?|represents?|requires?|"
    "gives?|produces?|causes?|depends?|uses|maps|allows?|reduces?|increases|decreases|determines?|improves?|"
    "approaches|specifies|expresses|converges|results? in|leads? to|occurs?|equals|implies|generates|provides|"
    "removes|introduces|contains|describes|measures|controls|stretches|compresses|adds|computes|estimates|"
    "attempts?|tends?|approximates|attenuates|prevents|creates|yields|stores|converts|carries|binds|"
    "releases|returns|rises|falls|raises|lowers"
)
_VERB = re.compile(rf"\b(?:{VERBS}|reduce|(?<=, )the \w+er)\b")
_LEAD_IN = re.compile(
    r"(?:(?:thus|hence|consequently|therefore|correspondingly|alternatively|in principle|"
    r"for example(?=, (?!the|an?\b|in\b))|somewhat \w+ly|as a result|more specifically|that is|i\.e\.|"
    r"this (?:implies|means) that),? )+|"
    r"(?:[^,;]*, )?[^,;]*\b(?:we|differences?|distinction|consequence|relationship|important|property|conclusion)\b"
    r"[^,;]*? (?:is|showed|see|saw|recognize|note|recall|know|follows|consequence of)(?: the fact)? that ",
    re.IGNORECASE,
)
_PADDING = re.compile(
    r", (?:in effect|in fact|in essence|of course|then|however|for example|as we \w+(?: \w+)?),|"
    r" in fact\b| again(?= )|^(?:Once )?[Aa]gain, |^In (?:effect|its most general \w+), (?:then, )?"
)
_BREAK = re.compile(
    r"[;,] that is,? |: (?=for |the |if |when )|; (?:in other words, |furthermore, )?|"
    r", and (?:consequently|thus|hence|therefore) |, whereas |"
    rf", and (?=(?:the|an?|as the) (?:[\w-]+ ){{1,6}}(?:{VERBS})\b)"
)
# The writer speaks of the lecture, of the past, or of what may be.
_IDLE_TALK = re.compile(
    r"\b(interesting|convenient\w*|easy|easier|easily|straightforward|obvious\w*|powerful|crucial|issues?|aspects?|"
    r"notation|key concept|as \w+ noted|variety|a number of|various|might|may|could|would|perhaps|"
    r"probably|was|were|had|did|(?<![\d.])\d[\d,]{2,}|\d+(?=%)|"
    r"discuss\w*|illustrat\w+|demonstrat\w+|shown?|shows|seen?|develop(ed)?|role|^another|similar\w*|"
    r"in addition(?! to)|continues? to|the term|too(?=\.)|(?-i:[A-Z])(?=\.$)|"
    r"already|now|next|later|etc|as follows|closely related|things?|motivation|denotes?|vice versa|the same for|"
    r"(first|second|third|last) (case|stage|step|part|type)|(?-i:I)|me|my|you|your|our|us(?<!tells us)|let|"
    r"we(?! (have|multiply|add|take|know|assume|require|need|increase|decrease|reduce|use|apply|can)\b))\b|[!“”\"]",
    re.IGNORECASE,
)
_LEANS = re.compile(
    r"\b(this|these|(the|a) resulting)\b(?= [a-z-]{4,})(?! (?:is|case|lecture|means|leads|results|becomes)\b)",
    re.IGNORECASE,
)
_SPEECH = re.compile(
    r"\b(well|okay|ok|kind of|sort of|going to|so|of [a-z]|sub|omega|capital|prime|"
    r"particular|expression|term|curve|top|bottom|little|namely|important|very|"
    r"that (is|was|will|has|would|can)|(of|in|on|with|to|is|by|from|and|for|at) (that|those))\b|that['’]s\b|\d\d",
    re.IGNORECASE,
)
_OPENS_AN_EXAMPLE = re.compile(
    r"(Let us |Let.s |We will |If we )?(now )?(consider|suppose|imagine|assume|investigate)|As an example",
    re.IGNORECASE,
)
_OF_ONE_CASE = re.compile(r" this (?!it follows|definition|theorem|property|result)")
_TELLS = re.compile(
    r"(?!That|It|What|Which)([\w-]+ ){1,4}((says|states|means|tells us) that|is said to be \w+ if|"
    r"is one (which|that))\b"
)
_ONE_THING = re.compile(rf"(There |With the |The ([\w-]+ ){{1,2}}({VERBS})\b|\w+ed on )")
_UNNAMED = re.compile(rf"(?:With [^,]*, t|T)he (\w+) (?:{VERBS})\b")
_FOLLOWS = re.compile(r"[=-]*>|[⇒⟹∴]")
_GENERIC = re.compile(r"((For|If|When|If we have) )?([Aa]n?|[Aa]ll|[Aa]ny|[Ee]very|Not all) ")


@dataclass(frozen=True)
class Claim:
    """`named` are the terms in it that the course gives as names."""

    statement: Statement
    text: str
    named: tuple[Term, ...]
    context: str = ""  # The sentence before it, if it needs that.

    @property
    def fact(self) -> str:
        """Its opening words: notes say one thing in several ways, but begin each alike."""
        return " ".join(terms(self.prose)[:4])

    def shown(self, text: str) -> str:
        """`text` is its own, with a gap."""
        return quoted(f"{self.context} {text}".strip())

    @cached_property
    def prose(self) -> str:
        return masked(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(terms(self.prose))

    def is_general(self, subject: str) -> bool:
        """It is about a named thing or a kind of thing, and not "the filter" of some example."""
        names = [found for term in self.named for found in mentions(term.name, subject)]
        if self.statement.is_spoken:
            return bool(_TELLS.match(self.prose) or (_GENERIC.match(subject) and self.named))
        if not self.context and (thing := _UNNAMED.match(self.prose)):
            return any(any(mentions(term.name, thing[1])) for term in self.named)
        return bool(
            names
            or self.context
            or self.statement.role in ("summary", "result")
            or not _ONE_THING.match(self.prose)
        )


def claims_in(statement: Statement, vocabulary: Vocabulary, *, whole: bool = False) -> Iterator[Claim]:
    """One for each of its clauses that could be a sentence, or one for the `whole` of it."""
    is_stated = statement.role == "result" and statement.place < 2
    is_ended = statement.text.endswith(".") or statement.is_item or statement.bold
    if (
        statement.role in ("aside", "example")
        or statement.block.kind != "text"
        or _goes_on(statement)
        or _is_in_an_example(statement)
    ):
        return
    if not is_stated and (statement.formulas or statement.items or not is_ended):
        return
    for place, clause in enumerate([statement.whole] if is_stated else _clauses(statement.text, whole=whole)):
        context = _context(statement, vocabulary) if _LEANS.search(clause) and not place else ""
        if is_stated and (before := statement.before) and before.text.startswith(("Let ", "In ", "Suppose ")):
            context = before.text
        if _is_fit(
            _LEANS.sub("the", clause) if context else clause, statement, is_stated
        ) and vocabulary.is_legible(clause):
            yield Claim(statement, clause, vocabulary.named_in(clause), context)


def _goes_on(statement: Statement) -> bool:
    """From the line before, which has its condition: after an arrow, or where a scan cut a sentence."""
    is_cut = statement.before and re.search(r" (the|an?|of)$", statement.before.whole)
    return statement.opens_paragraph and bool(is_cut or _FOLLOWS.match(statement.block.text))


def _is_in_an_example(statement: Statement) -> bool:
    """One in prose ends with its paragraph. One that is worked in symbols may run to the end of the section."""
    earlier, has_maths = statement.before if statement.role != "result" else None, "$" in statement.whole
    while earlier and earlier.place >= statement.place - EXAMPLE_REACH:
        has_maths = has_maths or "$" in earlier.whole
        if _OPENS_AN_EXAMPLE.match(earlier.text) and (earlier.first == statement.first or has_maths):
            return True
        earlier = earlier.before
    return False


def _clauses(text: str, *, whole: bool = False) -> Iterator[str]:
    text = unlinked(_PADDING.sub("", text))
    breaks = [] if whole else [each.span() for each in _BREAK.finditer(masked(text))]
    if re.match(r"(If|When|For|With) ", text):  # Its later clauses may hold only on that condition.
        text, breaks = text[: breaks[0][0]] if breaks else text, []
    for (_, start), (end, _) in zip([(0, 0), *breaks], [*breaks, (len(text), 0)], strict=True):
        clause = text[start:end]
        while (lead_in := _LEAD_IN.match(masked(clause))) and not _OF_ONE_CASE.search(lead_in[0]):
            clause = unlinked(capitalised(clause[lead_in.end() :]))
        yield capitalised(clause).rstrip(".;") + "."


def _context(statement: Statement, vocabulary: Vocabulary) -> str:
    """The sentence before it in its paragraph, if that can be shown to say what "this" is."""
    before = statement.before
    if not before or before.first != statement.first or statement.is_spoken or before.formulas:
        return ""
    *_, clause = _clauses(before.text)
    is_fit = stands_alone(clause, personal=True) and FEWEST_WORDS <= words_in(clause) <= MOST_WORDS
    return clause if is_fit and vocabulary.is_legible(clause) else ""


def _is_fit(clause: str, statement: Statement, is_stated: bool) -> bool:
    prose = masked(clause)
    if not (FEWEST_WORDS <= words_in(clause) <= MOST_WORDS and is_finished(clause.rstrip("."))):
        return False
    if not stands_alone(capitalised(clause), personal=True) or (
        statement.is_spoken and _SPEECH.search(prose)
    ):
        return False
    if statement.is_spoken and _TELLS.match(prose):
        return True
    verb = _VERB.search(prose)
    is_a_caption = not verb or re.search(
        r"^Of |^(If|When|(In|For) [^,]*,) (it|they|their) |^[^,]*\b(in which|that results| if)\b|i\.e\.",
        prose[: verb.start()],
    )
    return is_stated or not (is_a_caption or _IDLE_TALK.search(prose) or prose.count(SYMBOL) > len(prose) / 2)
