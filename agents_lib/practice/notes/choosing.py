"""Which claims are asked about. They are the least sure source, so they only make up what a lecture lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from agents_lib.practice.notes.claims import Claim, claims_in
from agents_lib.practice.notes.endings import cut, ending_questions
from agents_lib.practice.notes.gaps import contrast_questions, gap_questions, name_questions
from agents_lib.practice.notes.guessing import Guesser
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.pairs import pair_questions
from agents_lib.practice.notes.statements import Statement, role_of
from agents_lib.practice.notes.vocabulary import Vocabulary

ENOUGH = 12  # Questions on a lecture.
FEWEST = 6  # What is only spoken, or is in a long chapter, is used up to this.
CHAPTER = 200  # Sentences. Longer prose is mostly illustration, if it has a summary.
SAME = 0.6  # Two claims that share this much of their words are one.


def claim_questions(
    vocabulary: Vocabulary, guesser: Guesser, covered: set[Statement], counts: Counter[int | None]
) -> Iterator[Made]:
    """`covered` statements have their questions already, and `counts` says how many each lecture has."""
    summed_up = _summed_up(vocabulary.statements)

    def is_wanted(statement: Statement) -> bool:
        enough = FEWEST if statement.is_spoken or statement.lecture in summed_up else ENOUGH
        return statement.role in ("definition", "result") or counts[statement.lecture] < enough

    statements = [each for each in vocabulary.statements if each not in covered and is_wanted(each)]
    for whole in (claim for each in statements for claim in claims_in(each, vocabulary, whole=True)):
        if is_wanted(whole.statement) and (whole.statement.lecture not in summed_up or _is_a_law(whole)):
            for question in pair_questions(whole):
                counts[question.lecture] += 1
                yield question
    claims = [claim for each in statements for claim in claims_in(each, vocabulary)]
    claims.sort(key=lambda claim: -_merit(claim, vocabulary))
    # A lecture on one example has no endings that another's could be taken for.
    general = (each for each in claims if role_of(each.statement.unit.title) != "example")
    cuts = {claim: halves for claim in general if (halves := cut(claim, vocabulary))}
    endings = [each for each in cuts.values() if not each.claim.statement.is_spoken] or list(cuts.values())
    guesser.read(text for each in cuts.values() for text in (each.opening, each.ending))
    asked: dict[int | None, list[frozenset[str]]] = defaultdict(list)
    for each in covered:
        asked[each.lecture].append(each.stems)
    opposed: set[tuple[int | None, str]] = set()
    for claim in claims:
        lecture, stems = claim.statement.lecture, claim.stems
        if not is_wanted(claim.statement) or any(
            len(stems & each) > SAME * len(stems | each) for each in asked[lecture]
        ):
            continue
        if lecture in summed_up and not _is_a_principle(claim):
            continue
        is_short = counts[lecture] < FEWEST
        is_open = lecture not in summed_up or _is_a_law(claim)
        contrasts = contrast_questions(claim, vocabulary) if is_open else ()
        made = [each for each in contrasts if (lecture, each.key) not in opposed]
        opposed |= {(lecture, each.key) for each in made}
        made += list(gap_questions(claim, vocabulary)) or name_questions(claim, vocabulary)
        if claim in cuts and lecture not in summed_up and (is_short or not made):
            made += ending_questions(cuts[claim], endings, vocabulary, guesser)
        counts[lecture] += sum(each.doubt <= 0 for each in made)
        asked[lecture] += [stems] * bool(made)
        yield from made


def _is_a_principle(claim: Claim) -> bool:
    """A long chapter is full of cases, with their numbers and their names, and of talk about them."""
    is_a_case = re.search(r"\d|(?<=. )[A-Z][a-z]|\b(useful|most|other|axis|so,)", claim.prose)
    return not is_a_case and (bool(claim.named) or claim.statement.role == "summary")


def _is_a_law(claim: Claim) -> bool:
    """It names its own condition or kind. A chapter's other claims hold only of the case under discussion."""
    is_general = re.match(r"(If|When|As|An?|Higher|Lower) ", claim.prose) and not claim.context
    return bool(is_general) and _is_a_principle(claim)


def _summed_up(statements: list[Statement]) -> set[int | None]:
    prose = Counter(each.lecture for each in statements if not (each.is_item or each.is_spoken))
    return {each.lecture for each in statements if each.role == "summary" and prose[each.lecture] > CHAPTER}


def _merit(claim: Claim, vocabulary: Vocabulary) -> float:
    """What is stated as a result or summed up comes first, and what is only spoken last."""
    statement = claim.statement
    by_role = {"result": 9, "summary": 6}.get(statement.role, 0)
    return by_role + min(len(claim.named), 2) + 3 * vocabulary.density(claim.stems) - 4 * statement.is_spoken
