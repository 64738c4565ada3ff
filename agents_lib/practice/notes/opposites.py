"""Words of a claim that have opposites, any of which would make it false."""

import re
from collections.abc import Iterator

from agents_lib.practice.notes.vocabulary import Vocabulary

# A line's first two exclude one another, and a third excludes both. With ">", only the first is ever the key.
_ANYWHERE = """
    increases / decreases / does not change
    rises / falls / does not change
    reduces > increases / does not change
    we reduce > we increase / we do not change
    improves / worsens / does not change
    stretches / compresses / does not change
    amplifies / attenuates
    amplified / attenuated
    stretched / compressed
    greater than / less than / equal to
    larger than / smaller than / equal to
    higher than / lower than / the same as
    faster than / slower than
    inside the / outside the / on the
    left half / right half
    to the left / to the right
    best possible / worst possible
    at least one > exactly one / at most one
    at most one > at least one / exactly one
    no player > every player
    twice the > half the / four times the
    half the > twice the / a quarter of the
    directly proportional / inversely proportional
    fewer > more
    always > never / only sometimes
    Not all > All / No
    does not depend on > depends on
    dependent on / independent of
    sum of > product of / ratio of
    high frequencies / low frequencies
    derivative of / integral of
    product of > sum of / ratio of
    numerator / denominator
    real part / imaginary part
"""
# These count only where they are what comes of something.
_DEGREES = """
    higher / lower
    larger / smaller
    greater > smaller
    wider / narrower
    broader / narrower
    faster / slower
"""
# These count only as what something is said to be.
_QUALITIES = """
    even / odd
    positive / negative / zero
    concave / convex / linear
    continuous / discrete
    horizontal / vertical
"""
# Anyone knows that an error is minimized and a profit maximized, so these count only in a theorem.
_EXTREMES = "minimizes / maximizes\nminimises / maximises\nminimum / maximum\nminima / maxima"
_AFTER_WILL = "increase / decrease / not change\nrise / fall / not change"
_IS = re.compile(r"\b(is|are|be|remains?|becomes?)( always| also| an?)? $")
_RESULTS = re.compile(
    r"(\b(is|are|be|becomes?|looks?|(leads?|leading) to|results? in|means|causes?|ha(s|ve)|(?<=s )for)( an?)?|, the) $"
)
_WILL = re.compile(r"\b(will|must|is used to) $")
_NEGATING = [("", each) for each in ("un", "in", "non", "non-", "a")]
_PREFIXES = [
    tuple(pair.split("/"))
    for pair in "low/high up/down over/under left/right micro/macro hyper/hypo endo/exo homo/hetero inter/intra".split()  # noqa: SIM905
]
_QUALITY = re.compile(r"(able|al|ar|ic|ite|ased|ant|ent|ous)$")
_HEDGED = re.compile(
    r"\b(can(?! (\w+ly )?be)|often|sometimes|usually|typically|not|either|whether|or|no longer|without|vice versa)\b"
)


def _table(lines: str) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for line in lines.strip().splitlines():
        words = [each.strip() for each in re.split("[/>]", line)]
        for key in words[: 1 if ">" in line else 2]:
            table.setdefault(key, [each for each in words if each != key])
    return table


_TABLES = [
    (_table(lines), lead)
    for lines, lead in (
        (_ANYWHERE, None),
        (_EXTREMES, None),
        (_DEGREES, _RESULTS),
        (_QUALITIES, _IS),
        (_AFTER_WILL, _WILL),
    )
]
_ANY = re.compile(
    rf"(?<![\w-])({'|'.join(sorted((key for table, _ in _TABLES for key in table), key=len, reverse=True))})(?![\w-])"
)


def opposed(prose: str, vocabulary: Vocabulary, *, is_stated: bool) -> Iterator[tuple[int, int, list[str]]]:
    """Where each stands, and its opposites. The last comes first: a condition is seldom what is claimed."""
    for found in reversed(list(_ANY.finditer(prose))):
        before, after = prose[: found.start()], prose[found.end() :]
        table, lead = next(each for each in _TABLES if found[0] in each[0])
        others = table[found[0]]
        is_paired = re.search(rf"\b{others[0].split()[0]}\b", f"{before[-22:]} {after[:22]}")
        is_a_noun = found[0].endswith("s") and (
            re.match(r" (in|of|to)\b", after) or before.endswith(("the ", "of "))
        )
        is_uncompared = lead is _RESULTS and after == "." and not re.search(r"\b[Tt]he \w+er\b", before)
        if is_uncompared or (found[0] in _EXTREMES and not is_stated):
            continue
        is_hedged = _HEDGED.search(before + after) or re.search(r"\band $", before)
        if (not lead or lead.search(before)) and not (
            is_paired or is_a_noun or is_hedged or after.startswith(" more")
        ):
            yield *found.span(), others
    yield from _by_prefix(prose, vocabulary)


def are_opposites(one: str, other: str) -> bool:
    is_listed = any(table.get(one, [])[:1] == [other] for table, _ in _TABLES)
    return is_listed or any(
        first.startswith(own) and len(first) > len(own) + 3 and second == its + first.removeprefix(own)
        for first, second in ((one, other), (other, one))
        for own, its in (*_PREFIXES, *_NEGATING)
    )


def amounts(prose: str) -> Iterator[tuple[int, int, list[str]]]:
    """Its one measurement, if it has just one, and multiples of that among which it is not always the middle."""
    found = re.search(
        r"(?<![\w.-])\d+(?:\.(\d+))?(?= (?:dB|[kMG]?Hz|bits|ms|[cmk]?m|k?g|seconds|degrees)\b)", prose
    )
    if found and float(found[0]) and len(re.findall(r"[\d.]*\d", prose)) == 1:
        factors = [(0.5, 2, 4), (0.25, 0.5, 2), (2, 3, 4)][len(prose) % 3]
        yield *found.span(), [f"{round(float(found[0]) * each, len(found[1] or '0')):g}" for each in factors]


def _by_prefix(prose: str, vocabulary: Vocabulary) -> Iterator[tuple[int, int, list[str]]]:
    """The course's own pairs, such as stable and unstable, or lowpass and highpass."""
    for found in reversed(
        list(re.finditer(r"(?<![\w-])(?!constant)[a-z-]{6,}", prose))
        if not re.search(r"\b(not|either|or|too)\b", prose, re.IGNORECASE)
        else []
    ):
        word, before = found[0], prose[: found.start()]
        is_said_to_be = (
            _IS.search(before)
            and _QUALITY.search(word)
            and re.match(r"[.,;]| (for|if|and|function|in|with|since)\b", prose[found.end() :])
        )
        pairs = [
            *_PREFIXES,
            *(_NEGATING if is_said_to_be or re.search(r"(called|known as|referred to as) $", before) else ()),
        ]
        for own, other in (*pairs, *(pair[::-1] for pair in pairs)):
            stem = word.removeprefix(own)
            is_a_pair = (
                word.startswith(own)
                and len(stem) > 3
                and all(map(vocabulary.is_its_own, (word, other + stem)))
            )
            if is_a_pair and prose.lower().count(stem) == 1:
                yield *found.span(), [other + stem]
