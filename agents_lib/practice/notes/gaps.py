"""Gaps in a claim: for the term that it is about, or for a word whose opposite would make it false."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from agents_lib.practice.notes.asking import (
    FEWEST_WRONG,
    MOST_WRONG,
    cues,
    echoed,
    question,
    rivalling,
    roots,
    setting,
    shows_its_kind,
)
from agents_lib.practice.notes.claims import VERBS, Claim
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.naming import LONGEST_TYPED, hiding, nearness
from agents_lib.practice.notes.opposites import amounts, opposed
from agents_lib.practice.notes.vocabulary import GIVEN_A_NAME, Term, Vocabulary, mentions
from agents_lib.practice.notes.wording import SYMBOL, capitalised, with_gap

ALSO_SAID = 0.5  # If the course says this much of a claim about another term, that may be right as well.
FEWEST_CLUES = 4
_IS_SUBJECT = re.compile(
    r"(?:(?:In|For) [\w -]{3,30},? )?(?:[Tt]he |[Aa]n? )?|(?:According to|By|In|With) the "
)
_PREDICATE = re.compile(
    rf"(?: {SYMBOL}+| \([A-Z]+\))?(?: by {SYMBOL}+)?(?:,| (?:{VERBS}|[a-z]{{3,}}(?<![su])s(?= (?:the|an?) ))) "
)
_DEED = re.compile(r"([\w-]+ )?(?!equation)\w{3,}(ing|ation|sition|ity)")
_IS_NAMED = re.compile(
    r".*\b(?:called|known as|referred to as|given by|using|requires|uses|by) (?:the |an? )?"
)


def contrast_questions(claim: Claim, vocabulary: Vocabulary) -> Iterator[Made]:
    role = claim.statement.role
    measured = amounts(claim.prose) if role in ("summary", "result", "definition") else iter(())
    for start, end, others in islice(
        chain(measured, opposed(claim.prose, vocabulary, is_stated=role == "result")), 1
    ):
        key, statement = claim.text[start:end], claim.statement
        # A bullet's later sentences go on from its first.
        is_placed = claim.named or statement.opens_paragraph or not statement.is_item
        if (
            is_placed
            and claim.prose[0] != SYMBOL
            and claim.is_general(claim.prose)
            and key not in claim.context
        ):
            stem = setting(statement, [key, *others]) + claim.shown(with_gap(claim.text, start, end))
            yield question(
                "contrast",
                claim.fact,
                statement,
                f"Which fills the gap?\n\n{stem}",
                key,
                [(each, statement) for each in others],
                doubt=0.05 * (len(echoed(key, stem)) > max(len(echoed(each, stem)) for each in others)),
            )


def name_questions(claim: Claim, vocabulary: Vocabulary) -> Iterator[Made]:
    """A name that it gives in passing is typed, since the course may have no others of its kind."""
    found = GIVEN_A_NAME.search(claim.prose)
    if not (found and found[1] and (term := vocabulary.term(found[1], claim.statement))):
        return
    stem, said = claim.shown(hiding(term, claim.text)), f"{claim.context} {claim.prose}"
    has_a_synonym = re.search(rf"\balso\b|{re.escape(term.name)},? or ", said)
    is_described = len(roots(said) - roots(term.name)) > FEWEST_CLUES + 1 and not said.strip().startswith(
        "There"
    )
    if (
        is_described
        and not has_a_synonym
        and 2 * len(echoed(term.name, stem)) <= len(term.key) <= LONGEST_TYPED
    ):
        yield question("term", claim.fact, claim.statement, f"Name the term.\n\n{stem}", term.name)


def gap_questions(claim: Claim, vocabulary: Vocabulary) -> Iterator[Made]:
    """The term is what the claim is about, or what it names. In a theorem it may be any whole phrase."""
    statement, is_formal = claim.statement, claim.statement.role in ("definition", "result")
    for named in sorted(
        claim.named if claim.is_general(claim.prose) else (), key=lambda each: -len(each.key)
    ):
        found = next(mentions(named.name, claim.prose))
        term = Term(found[0], statement=statement)
        before, after, clues = (
            claim.prose[: found.start()],
            claim.prose[found.end() :],
            claim.stems - term.stems,
        )
        is_central = _is_subject(before, after) or (_is_named(before, after) and not statement.is_spoken)
        if not (is_central or (is_formal and _is_whole_phrase(before, after))):
            continue
        if len(clues) < FEWEST_CLUES - 2 * is_formal or vocabulary.density(clues) < 0.5:
            continue
        kin = _kin(term, vocabulary, deeds=is_central)
        family = sorted(kin or _alike(term, vocabulary) * is_formal, key=lambda each: -nearness(term, each))
        rivals = list(
            islice((each for each in family if _is_surely_not(term, each, clues, vocabulary)), MOST_WRONG)
        )
        stem = hiding(term, claim.text)
        wrong = rivalling(
            f"{claim.context} {stem}",
            term.name,
            [(capitalised(each.name), each.statement) for each in rivals],
        )
        has_a_peer = any(each.key[-1] == term.key[-1] for each in rivals) or not shows_its_kind(
            stem, term.name
        )
        if wrong and has_a_peer and not cues(term.name) <= cues(stem):
            asks = f"Which term fills the gap?\n\n{setting(statement, [term.name])}{claim.shown(stem)}"
            yield question(
                "gap", claim.fact, statement, asks, capitalised(term.name), wrong, doubt=0.05 * (not kin)
            )
            return


def _is_subject(before: str, after: str) -> bool:
    is_set_off = bool(re.match("According|By|In the|With", before))
    return (
        bool(_IS_SUBJECT.fullmatch(before) and _PREDICATE.match(after))
        and after.startswith(",") == is_set_off
    )


def _is_named(before: str, after: str) -> bool:
    return bool(_IS_NAMED.fullmatch(before) and re.match(r"[.,](?! and| or)| (of|to) ", after))


def _is_whole_phrase(before: str, after: str) -> bool:
    """It is no part of a longer name or of a list, and does not merely set the scene."""
    opens = re.search(r"\b(an?|the|are|for|through) $", before) and not re.search(
        r"^(In|For|As with) \w+ $|(,|\band|\bor) \w+ $", before
    )
    return bool(opens and re.match(r"[.]|, (?!and|or)| (in|to|of|if|with|is) ", after))


def _alike(term: Term, vocabulary: Vocabulary) -> list[Term]:
    return [each for each in vocabulary.named if each.is_plural == term.is_plural and not each.is_quality]


def _kin(term: Term, vocabulary: Vocabulary, *, deeds: bool) -> list[Term]:
    """Other kinds of the same thing, as their last word says. Failing those, other things that are done."""
    alike = _alike(term, vocabulary)
    kinds = [
        each for each in alike if len(each.key) > 1 and each.key[-1] == term.key[-1] and each.key != term.key
    ]
    if len(term.key) > 1 and len(kinds) >= FEWEST_WRONG:
        return kinds
    return (
        [each for each in alike if _DEED.fullmatch(each.name)] if deeds and _DEED.fullmatch(term.name) else []
    )


def _is_surely_not(term: Term, other: Term, clues: frozenset[str], vocabulary: Vocabulary) -> bool:
    own, its = roots(term.name), roots(other.name)
    if own <= its or its <= own or other.stems - term.stems <= clues or vocabulary.are_synonyms(term, other):
        return False
    return not vocabulary.is_wider(term, other) and not vocabulary.says_too(
        vocabulary.using(other), clues, ALSO_SAID
    )
