"""The terms that a lecture defines, each with the words that say what it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from agents_lib.practice.notes.statements import Statement, role_of
from agents_lib.practice.notes.vocabulary import Term, Vocabulary, mentions
from agents_lib.practice.notes.wording import (
    SYMBOL,
    capitalised,
    is_finished,
    masked,
    points_elsewhere,
    stands_alone,
    unlinked,
    words_in,
)
from rag_lib.searching.keywords import terms

Form = Literal["", "is", "if", "entry", "aside"]

REACH = 3  # How many statements after "Definition of X" may be the one that defines X.
FEWEST_WORDS, MOST_WORDS = 6, 60
_ARTICLE = r"(?:(?:[Aa]n?|[Tt]he) )?"
_ADVERB = r"(?:(?:\w+ly|also|often|sometimes|now) )?"
_CALLED = r"(?:called|call|known as|termed|referred to as|refer to as|said to be|называ[её]тся)"
_ASIDE = rf"(?: \([^()]*\)| {SYMBOL}+|,? or (?!an? )(?:the )?[\w -]{{3,30}},?)*"
_NAME = r"[^\W\d_][\w’'-]*(?: [^\W\d_][\w’'-]*){0,3}?"

_NAMES = (
    re.compile(
        rf"\b(?:is|are|what’s|what's) {_ADVERB}{_CALLED} {_ARTICLE}({_NAME})(?= \(|[.,;]|$| if | since |"
        r" because | and (?:is|will) )"
    ),
    re.compile(
        rf"^{_ARTICLE}(?:term |word )?({_NAME})(?: \([^()]*\))? (?:(?:is|are) defined (?:as|to be)|refers? to|— это) "
    ),
    re.compile(
        r"^An? (?:[\w-]+ ){1,3}(?:is|are) (?:said to be |called )?((?!not)[a-z-]{5,}(?: [a-z]{5,})?) if "
    ),
)
_BY_KIND = re.compile(rf"An? ({_NAME}) is an? (?:[\w-]+ ){{1,4}}(?:that|which|whose|in which|of) ")
_WE_DEFINE = re.compile(rf"\b[Ww]e define (?:an?|the) ({_NAME}) (?:as|to be) ")
_SUBJECT = re.compile(rf"^{_ARTICLE}({_NAME}){_ASIDE} (?:is|are) (?:an?|the) ")
_ENTRY = re.compile(r"[“\"]?([^\W\d_][\w’'/ -]{1,40}?(?: \([^()]{1,25}\))?)[”\"]?(?::| [-–—=]|—) +(?=\S)")
_OPENING = re.compile(
    rf"(?:(?:In|For|Given|On|Within|According to) [^,.]{{3,70}}[,.]? )?{_ARTICLE}(?:term )?"
)
_IS = re.compile(
    rf"{_ASIDE}(?: (?:of|for|in|on) [^,.]{{2,45}}?)?(?:, (?:on the other hand|however|then|in contrast),)? "
    rf"(?:(?:is|are) {_ADVERB}(?:defined as |defined to be |(?=(?:an?|the|any|one|those) ))|refers? to |"
    r"means (?!that)|— это )"
)
_DESCRIBES = re.compile(
    rf"{_ASIDE}(?: on \w+)? (?:occurs?|happens?|arises?|exists?|describes?|involves?|consists?|states|"
    r"means|holds that|says|measures|"
    r"asserts|proposes|focuses|is (?:when|characterized|defined|given|calculated|responsible|concerned)|"
    r"are (?:[a-z]+ )?[a-z]+s (?:that|who|which|of|in|to|[a-z]+ed))\b"
)
_APPOSITIVE = re.compile(
    r"(?: \([^()]*\))?(?:, which (?:is|are|refers to|means) |: )(?=(?:an?|the) )|, (?=(?:an?|the) )"
)
_GLOSSED = re.compile(
    r", (?:where(?! [“\"])|in which|whereby|which (?:is|are|means|occurs) (?!an? |the |not |also |\w+ed ))[^,;]{30,}"
)
_NAMED = re.compile(rf",? (?:(?:is|are) (?:what is )?|that is )?{_ADVERB}{_CALLED} {_ARTICLE}$")
_PREDICATE = re.compile(rf"\b(?:is|are|be|called|call(?: {SYMBOL}+)?) {_ARTICLE}$")
_CONDITION = re.compile(
    rf"{_ASIDE}(?: to [^,.]{{3,40}}?| property)?,? (?:if and only if|if|when|whenever)\b:?\s*(?!.* then:)"
)
_REFERS_BACK = re.compile(r"(?:This|These|Such|That)(?: [\w-]+){0,4} (?:is|are) ")
_PRAISE = re.compile(
    r"\b(important|useful|common\w*|popular|famous|essential|crucial|major|powerful|interesting|well.known|"
    r"example|key|good|great|of the most|particular|convenient|widely|practical|similar|related|another|same|"
    r"opposite|subject|focus|topic|word)\b"
)


@dataclass(frozen=True)
class Definition:
    """`text` holds the term. With a `form`, `meaning` is the part of it that could be offered as an option."""

    term: Term
    text: str
    statement: Statement
    form: Form = ""
    meaning: str = ""

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(terms(masked(self.text)))

    def name_beside(self, term: Term) -> str:
        """Its term as an option beside that one. Empty if its grammar would rule it out."""
        own = self.term
        if own.is_quality != term.is_quality or f"said to {own.name}" in self.text:
            return ""
        if own.is_plural == term.is_plural:
            return own.name
        takes_an_s = self.is_counted and " of " not in own.name and own.name[-1] not in "smxh"
        return re.sub(r"(?<![aeo])y$", "ie", own.name) + "s" if takes_an_s else ""

    @cached_property
    def is_counted(self) -> bool:
        return bool(re.search(rf"\b[Aa]n? {re.escape(self.term.name)}", self.text))


def definitions_in(statements: list[Statement], vocabulary: Vocabulary) -> Iterator[Definition]:
    entries = {
        each: entry for each in statements if (entry := _ENTRY.match(each.prose)) and each.opens_paragraph
    }
    listed = {each for each in entries if each.before in entries and each.is_item}
    listed |= {each.before for each in listed if each.before}
    # With no bold to go by, as in a transcript, "An X is a Y that ..." is taken at its word.
    labelled, is_plain = "", not any(each.bold for each in statements)
    for statement in statements:
        labelled = labelled if statement.place else ""
        if statement.role == "aside" or (statement.role == "example" and not statement.bold):
            continue
        is_listed = statement in listed or statement.role == "definition"
        if statement in entries and (found := _entry(statement, entries[statement], is_listed, vocabulary)):
            labelled = statement.name
            yield found
            continue
        announced = statement.name if statement.role == "definition" and statement.place < REACH else ""
        for name, is_announced in _names(statement, "" if announced == labelled else announced, is_plain):
            if found := _definition(statement, name, is_announced, vocabulary):
                labelled = announced or labelled
                yield found


def _opened(text: str) -> str:
    """A definition follows from nothing, so a "So" before it is only a way of beginning."""
    return capitalised(
        re.sub(r"^So(?! far),? |, (on the other hand|however|in contrast),(?= )", "", unlinked(text))
    )


def _names(statement: Statement, announced: str, is_plain: bool) -> Iterator[tuple[str, bool]]:
    """What it may define, and whether a label says that it does."""
    is_labelled = statement.role == "definition" and statement.place < REACH
    # Words in bold that run over the end of a line are two stretches.
    bold = [" ".join(statement.bold)] if " ".join(statement.bold) in statement.text else statement.bold
    names = [re.sub(r" ?\(.*|[.,:;]$", "", each) for each in bold if each]
    names += [found[1] for pattern in _NAMES if (found := pattern.search(_opened(statement.prose)))]
    if is_plain and (found := _BY_KIND.match(_opened(statement.prose))):
        names.append(found[1])
    if is_labelled and (
        announced or not statement.name
    ):  # Once the label's term is found, the rest explains it.
        names += [
            found[1] for pattern in (_SUBJECT, _WE_DEFINE) if (found := pattern.search(statement.prose))
        ]
    if announced:
        # "A strictly dominated strategy" is defined by saying when a strategy "is strictly dominated".
        words = announced.split()
        forms = [announced, *(" ".join(words[:end]) for end in range(len(words) - 1, 0, -1))]
        said = (_as_said(form, statement.prose, is_whole=form == announced) for form in forms)
        if name := next(filter(None, said), None):
            yield name, True
            return
    elif statement.place < 2:
        titles = statement.headings[-2 if is_labelled else -1 :]
        names += [re.sub(r" ?\(.*", "", each) for each in titles if not role_of(each) and " " in each]
    is_labelled = is_labelled and bool(
        re.search(rf"\b(defined?|{_CALLED}|is an?|is the|if)\b", statement.prose)
    )
    yield from ((name, is_labelled) for name in {name.lower(): name for name in names}.values())


def _as_said(name: str, prose: str, *, is_whole: bool) -> str:
    """In any form of the same words. Part of a name counts only as what a thing "is"."""
    stems, words = [each[:7] for each in terms(name)], list(re.finditer(r"[\w’'-]+", prose))
    for first, last in zip(words, words[len(name.split()) - 1 :], strict=False):
        said = prose[first.start() : last.end()]
        is_bare = not re.match(r" (?!if|when)\w", prose[last.end() :])
        fits = is_whole or (is_bare and _PREDICATE.search(prose[: first.start()]))
        if stems and fits and [each[:7] for each in terms(said)] == stems and terms(first[0]):
            return said
    return ""


def _entry(
    statement: Statement, found: re.Match[str], is_listed: bool, vocabulary: Vocabulary
) -> Definition | None:
    """As in a glossary, or in terse notes: "Term: what it is"."""
    name, meaning = re.sub(r" \(.*", "", found[1]), statement.text[found.end() :]
    meaning = "\n".join([re.sub(r"^(This is|It is|It[’']s|It) ", "", meaning), *statement.formulas])
    term = vocabulary.term(name, statement, is_entry=True)
    has_words = len(set(terms(masked(meaning))) - set(terms(name))) >= 2 and not re.search(
        r"\d[:/]\d|@|^\W*\d", meaning
    )
    if not (term and has_words and words_in(meaning) <= MOST_WORDS and is_finished(meaning)):
        return None
    is_a_phrase = bool(re.match(r"(an?|the) ", meaning))
    is_taught = is_listed or (statement.bold and is_a_phrase and vocabulary.density(term.stems))
    if not is_taught or points_elsewhere(meaning) or not vocabulary.is_legible(statement.text):
        return None
    if any(mentions(name, meaning)):  # The sentence after the name says it again, and is read by itself.
        return None
    form: Form = "" if "\n" in meaning else "is" if is_a_phrase else "entry"
    return Definition(term, f"{name}: {meaning}", statement, form, meaning.rstrip(".; "))


def _definition(
    statement: Statement, name: str, is_announced: bool, vocabulary: Vocabulary
) -> Definition | None:
    """A statement that a label announces defines its term in any words. Another must have a definition's shape."""
    lines = _opened(statement.whole if statement.formulas or is_announced else statement.text).split("\n")
    text = "\n".join(lines[:2] if is_announced and statement.formulas[1:] else lines)
    prose = masked(text)
    shapes = [(each, _shape(text, prose, *each.span())) for each in mentions(name, prose)]
    if not (fitting := [each for each in shapes if each[1] or is_announced]):
        return None
    mention, shape = fitting[0]
    form, meaning = shape or ("", "")
    before = prose[: mention.start()]
    is_said_to_be = (
        _PREDICATE.search(before) and not re.search(r"\b(an?|the) $", before) and mention[0][-1] != "s"
    )
    is_quality = bool(is_said_to_be) and (form == "if" or "said to" in prose or is_announced)
    if not (term := vocabulary.term(mention[0], statement, is_quality=is_quality)):
        return None
    if _REFERS_BACK.match(text) and _NAMED.search(before):
        return _with_what_it_names(term, text, vocabulary)
    if form == "if" and is_finished(meaning.rstrip(":")):
        text, meaning = text.rstrip(":"), meaning.rstrip(":")
    elif form == "aside":
        text, form = f"{term.name}: {meaning}", "is"
    found = Definition(term, text, statement, form if is_finished(meaning) else "", meaning.rstrip(".; "))
    if is_announced:
        return _as_announced(found, has_shape=bool(shape))
    return found if is_finished(meaning) and _says_what_it_is(found, vocabulary) else None


def _with_what_it_names(term: Term, text: str, vocabulary: Vocabulary) -> Definition | None:
    """ "This is called X" needs the sentence before it."""
    statement, before = term.statement, term.statement.before
    if (
        not before
        or before.last < statement.first - 1
        or statement.is_spoken
        or not (is_finished(text) or statement.formulas)
        or points_elsewhere(text.partition(" ")[2])
    ):
        return None
    named = unlinked(before.whole)
    if named.startswith("You ") or not (
        _is_fit(named, before, vocabulary) and vocabulary.is_legible(statement.text)
    ):
        return None
    return Definition(term, named + ("\n" if before.formulas else " ") + text, statement)


def _as_announced(found: Definition, *, has_shape: bool) -> Definition | None:
    """With the sentence that sets its scene, as in "Let G be a game."."""
    statement, text, before = found.statement, found.text, found.statement.before
    if not (has_shape or statement.formulas or statement.items) and re.match(r"We (can|will|now)\b", text):
        return None
    if not statement.name and len(found.term.key) == 1 and text.startswith("The "):
        return None  # It is the first condition of a definition whose term is the slide's title.
    while before and before.first == statement.first and words_in(before.text) < MOST_WORDS / 2:
        text, before = f"{before.text} {text}", before.before
    is_whole = not points_elsewhere(text.replace("the following", "")) and is_finished(text)
    return (
        replace(found, text=text) if is_whole and FEWEST_WORDS <= words_in(text) <= 1.5 * MOST_WORDS else None
    )


def _says_what_it_is(found: Definition, vocabulary: Vocabulary) -> bool:
    statement, meaning = found.statement, found.meaning
    # "The phase is a linear function of $x$" is said of one system, and defines nothing.
    is_of_one_case = "$" in meaning and len(found.term.key) == 1 and found.text.startswith("The ")
    if (
        is_of_one_case
        or _PRAISE.search(" ".join(meaning.split()[:5]))
        or (statement.is_spoken and not found.form)
    ):
        return False
    if re.match(r"(We|You|There)\b|.*\bs?he is ", found.text) or (
        not found.term.is_quality and re.fullmatch(r"\w+(ed|able)", found.term.name)
    ):
        return False
    # A sentence that only names its term in passing must say more than one that is all meaning.
    fewest = 3 if meaning else 4
    says_enough = (
        statement.formulas or len(set(terms(masked(meaning or found.text))) - found.term.stems) >= fewest
    )
    return bool(says_enough) and _is_fit(found.text, statement, vocabulary)


def _is_fit(text: str, statement: Statement, vocabulary: Vocabulary) -> bool:
    return (
        stands_alone(capitalised(text), personal=not statement.is_spoken)
        and is_finished(text)
        and FEWEST_WORDS <= words_in(text) <= MOST_WORDS
        and vocabulary.is_legible(statement.text)
    )


def _shape(text: str, prose: str, start: int, end: int) -> tuple[Form, str] | None:
    """How the words around a mention define it, if they do."""
    before, is_subject = prose[:start], bool(_OPENING.fullmatch(prose[:start]))
    if is_subject and (found := _IS.match(prose, end)):
        return "is", _first_clause(text[found.end() :])
    if (_PREDICATE.search(before) or prose.startswith(" property", end)) and (
        found := _CONDITION.match(prose, end)
    ):
        return ("if", " ".join(text[found.end() :].split("\n"))) if not is_subject else None
    if (
        (found := _NAMED.search(before))
        and not _PRAISE.search(before)
        and re.match(r" \(|[.,;—]|$| (since|because|or|of|and) |\n", prose[end:])
    ):
        is_plain = re.match(r" (is|are) ", found[0]) and not re.search(
            r"(?i)[,;:—]|\b(is|are|when|if|it)\b", before[: found.start()]
        )
        return ("is", text[: found.start()]) if is_plain else ("", "")
    if (is_subject and _DESCRIBES.match(prose, end)) or _GLOSSED.match(prose, end):
        return "", ""
    if re.match(r"An? \w+ has an? $", before) and re.match(r"( in [^,]{5,60})? (if|when) ", prose[end:]):
        return "", ""
    if (found := _APPOSITIVE.match(prose, end)) and not text[start:end].istitle():
        meaning = _first_clause(text[found.end() :])
        if found[0] != ", " and not is_subject and "what" not in before:
            return "aside", meaning
        if is_subject and (aside := re.match(r"([^,]+), (?:is|are|was|can|has|[a-z]+(?:s|ed))\b", meaning)):
            return "aside", aside[1]
    return None


def _first_clause(text: str) -> str:
    ending = re.search(
        r";|, (?:and (?:it|they|an?|the|(?:[\w-]+ ){0,3}(?:is|are|refers))|while|whereas) |"
        r" and (?:can|is|includes) |—|\n| \(e\.g",
        masked(text),
    )
    return text[: ending.start()] if ending else text
