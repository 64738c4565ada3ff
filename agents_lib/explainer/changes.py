"""The ways in which a rewording changes a fact. Each function looks for one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from rapidfuzz import fuzz

from agents_lib.explainer.claims import Unit
from agents_lib.explainer.comparison import Comparison, clause_of, keys
from agents_lib.explainer.lexicon import COPULA, HEDGES, LIMITS, LINKS, PLAIN_VERBS, SCALE_OF, UNIVERSAL

SHARED_PER_NEW_WORD = 4
COMMON_ZIPF = 3.5  # Three uses in a million words.
LONGEST_PIVOT, LONGEST_SIDE = 4, 5


def has_new_quantity(c: Comparison) -> bool:
    """A lone symbol may come from anywhere in the passage. "One" is as often a pronoun as a number."""
    symbols = {letter for unit in c.passage if unit.is_formula for letter in unit.key if letter.isalpha()}
    return any(
        any(each.is_formula for each in c.left_out(unit))
        if unit.key in symbols or unit.text.casefold() == "one"
        else unit.is_formula
        for unit in c.new
    )


def has_new_direction(c: Comparison) -> bool:
    """Alone among these words, "every" may be added: a definition's "a signal" means every one."""
    for unit in (each for each in c.claim if each.key in SCALE_OF):
        said = Counter(each.key for each in clause_of(unit, c.claim))
        found = Counter(each.key for each in c.closest(unit, c.source))
        omitted = {SCALE_OF.get(key) for key in found - Counter(each.key for each in c.claim)}
        if unit.key not in {*c.shared, UNIVERSAL} or (
            unit.key in said - found and SCALE_OF[unit.key] in omitted
        ):
            return True
    return False


def drops_a_limit(c: Comparison) -> bool:
    """Leaves out the "most" or "usually" of a clause that it restates."""
    hedged = any(unit.key in HEDGES for unit in c.claim)
    return not hedged and any(
        each.key in LIMITS for unit in c.claim for each in c.left_out(unit) if c.likeness(unit, each)
    )


def differs_in_negation(c: Comparison) -> bool:
    """The first shared word under a negation, in either text, must be negated in the other."""
    common = ({unit.key for unit in c.claim} & {unit.key for unit in c.source}) - LINKS
    heads = []
    for text in (c.claim, c.source):
        for scope in _negated_runs(text):
            heads += [unit for unit in scope if unit.key in common][:1]
            if not common & {unit.key for unit in scope} and (text is c.claim or _is_affirmed(c, scope)):
                return True
    for unit in c.claim:
        found = c.counterparts(unit)
        agrees = any(each.negated == unit.negated for each in found)
        # "The overshoot does not shrink" agrees with "it does not shrink the overshoot".
        is_subject = not unit.negated and any(each.negated for each in clause_of(unit, c.claim))
        if any(each in heads for each in [unit, *found]) and not agrees and not is_subject:
            return True
    return False


def affirms_a_denial(c: Comparison) -> bool:
    """Says, with little added, just what some sentence of the passage denies."""
    said, denials = keys(c.claim), map(keys, _negated_runs(c.passage))
    is_denied = any(len(denied) > 1 and denied <= said and len(said - denied) <= 2 for denied in denials)
    return is_denied and not any(unit.negated for unit in c.claim)


def _negated_runs(text: Sequence[Unit]) -> list[list[Unit]]:
    runs = groupby((unit for unit in text if unit.key != COPULA), lambda unit: (unit.clause, unit.negated))
    return [list(run) for (_, negated), run in runs if negated]


def _is_affirmed(c: Comparison, scope: list[Unit]) -> bool:
    """The source says only "B is not", and the claim speaks of B with no negation."""
    subject = keys(clause_of(scope[0], c.source)) & c.shared
    return bool(subject) and not keys(scope) and not any(unit.negated for unit in c.claim)


def has_new_terms(c: Comparison) -> bool:
    """An everyday verb may be added to a clause of the source, if none of its terms has made way for it."""
    new = [unit for unit in c.new if unit.is_term and unit.key not in keys(c.passage)]
    return SHARED_PER_NEW_WORD * len(new) > len(c.shared) or any(
        not _is_everyday_verb(unit.text)
        or len(keys(clause_of(unit, c.claim)) & c.shared) < 2
        or any(each.is_term for each in c.left_out(unit))
        for unit in new
    )


def _is_everyday_verb(word: str) -> bool:
    from wordfreq import zipf_frequency

    root = re.sub(r"(ing|e?[sd]|e)$", "", word)
    return word.islower() and zipf_frequency(f"{root}ing", "en") >= COMMON_ZIPF


def takes_anothers_place(c: Comparison) -> bool:
    """A word from elsewhere has joined a clause of the source, and one of its kind has left."""
    for unit in c.claim:
        is_at_home = any(each.key == unit.key for each in c.closest(unit, c.source))
        is_borrowed = not unit.is_plain and not is_at_home and unit.key in keys(c.passage)
        if is_borrowed and any(each.is_formula == unit.is_formula for each in c.left_out(unit)):
            return True
    return False


def fills_anothers_slot(c: Comparison) -> bool:
    """A term stands between the very words that another has in the source, and beside neither of them there."""
    said, found = ([None, *text, None] for text in (c.claim, c.source))
    source = [unit and unit.key for unit in found]
    pairs = set(pairwise(source))
    slots = {(source[at - 1], source[at + 1]) for at, unit in enumerate(found) if unit and unit.is_term}
    for at, unit in enumerate(said):
        if unit and unit.is_term:
            left, right = (each and each.key for each in (said[at - 1], said[at + 1]))
            if (left, right) in slots and not pairs & {(left or "", unit.key), (unit.key, right or "")}:
                return True
    return False


def swaps_a_modifier(c: Comparison) -> bool:
    """Says "pure strategies" for "mixed strategies", or "linear search" where the source's other search is meant."""
    modifiers = {
        (one.key, two.key) for one, two in pairwise(c.source) if one.is_term and one.clause == two.clause
    }
    for one, two in pairwise(c.claim):
        if one.clause != two.clause or one.key in LINKS | PLAIN_VERBS or not two.is_term:
            continue
        replaced = any(key == two.key and before not in c.shared for before, key in modifiers)
        if one.is_plain and replaced and not _is_everyday_verb(one.text) and not one.text.endswith("ly"):
            return True
        quantities = [unit for unit in clause_of(one, c.claim) if unit.is_formula and unit.key in c.shared]
        homes = [keys(clause_of(found, c.source)) for unit in quantities for found in c.counterparts(unit)]
        is_bare = homes and all(two.key in home and one.key not in home for home in homes)
        if (one.key, two.key) in modifiers and is_bare:
            return True
    return False


def mixes_two_statements(c: Comparison) -> bool:
    """Says "poles inside give growth", from "poles inside give decay, and poles outside give growth"."""
    for unit in c.claim:
        if unit.key in c.shared:
            beside, own = keys(clause_of(unit, c.claim)), c.likeness(unit, c.counterparts(unit)[0])
            rivals = (each for each in c.source if each.key not in beside and _are_rivals(unit, each))
            if any(c.likeness(unit, rival) > own for rival in rivals):
                return True
    return False


def _are_rivals(one: Unit, other: Unit) -> bool:
    """Two points of one scale, two quantities, or terms as alike as "mitosis" and "meiosis"."""
    if one.key in SCALE_OF:
        return SCALE_OF[one.key] == SCALE_OF.get(other.key)
    if one.is_formula:
        return other.is_formula and len(one.key + other.key) > 2 * one.key.isalpha()
    return other.is_term and fuzz.ratio(one.key, other.key) >= 60


def exchanges_roles(c: Comparison) -> bool:
    """Says "B exceeds A" for "A exceeds B". Only "is", or a verb turned passive, lets its sides change places."""
    common = {unit.key for unit in c.claim} & {unit.key for unit in c.source}
    common -= {COPULA} if c.recast else set()
    claim = [unit.key for unit in c.claim if unit.key in {*common, "if"}]
    source = [unit.key for unit in c.source if unit.key in common]
    for start, end in _pivots(len(claim)):
        pivot, left, right = claim[start:end], claim[start - 1], claim[end]
        if pivot == [COPULA] or "if" in pivot[1:] or not {left, right} <= c.shared:
            continue
        if c.recast & set(pivot):
            left, right = right, left
        reach = 1 if pivot[-1] == COPULA else LONGEST_SIDE
        sides = [
            (source[max(0, at - reach) : at], source[at + len(pivot) : at + len(pivot) + reach])
            for at in range(len(source))
            if source[at : at + len(pivot)] == pivot
        ]
        as_said = any(before[-1:] == [left] and right in after for before, after in sides)
        crossed = any(left in after and right in before and left not in before for before, after in sides)
        if crossed and not as_said:
            return True
    return False


def _pivots(length: int) -> Iterator[tuple[int, int]]:
    for start in range(1, length - 1):
        yield from ((start, end) for end in range(start + 1, min(start + LONGEST_PIVOT + 1, length)))


CHANGES: dict[str, Callable[[Comparison], bool]] = {
    "a number or formula differs": has_new_quantity,
    "a direction or degree differs": has_new_direction,
    "a limit is dropped": drops_a_limit,
    "a negation differs": differs_in_negation,
    "the passage denies it": affirms_a_denial,
    "it has a term that the passage lacks": has_new_terms,
    "a term takes another's place": takes_anothers_place,
    "a term fills another's slot": fills_anothers_slot,
    "a modifier differs": swaps_a_modifier,
    "it mixes two statements": mixes_two_statements,
    "two terms change places": exchanges_roles,
}
