"""What every kind of question shares: its setting, its options, and the place that it cites."""

import re
from collections.abc import Iterable, Sequence

from agents_lib.practice.notes.made import Kind, Made, Option
from agents_lib.practice.notes.statements import Statement, role_of
from agents_lib.practice.notes.wording import GAP, masked, quoted
from agents_lib.state import Citation
from core_lib.markup import MATHS, escape
from rag_lib.answers.excerpts import findable
from rag_lib.searching.keywords import terms
from rag_lib.text.sentences import PLACEHOLDER
from rag_lib.text.words import BULLET, tokens, wordiness

OPTIONS, FEWEST_WRONG, MOST_WRONG = 4, 2, 5
ROOT, CUE = 5, 4  # Letters. Words that begin with the same ones are akin, or give each other away.
Wrong = tuple[str, Statement]
_SYMBOL = re.compile(r"\\?[A-Za-z]+(?:_\w|_\{[^{}]*\}|\^[*+])")


_TITLE = re.compile(r"^(.*?\b(lecture|chapter|week|unit) ?\d+|[\d.]+ )\W*", re.IGNORECASE)


def question(
    kind: Kind,
    fact: str,
    statement: Statement,
    asks: str,
    key: str,
    wrong: Sequence[Wrong] = (),
    passage: str = "",
    doubt: float = 0,
) -> Made:
    """Each wrong option comes with the statement that it is from."""
    path = statement.unit.path
    options = [Option(text=text, path="" if its.unit.path == path else its.unit.path) for text, its in wrong]
    return Made(
        kind=kind,
        fact=fact,
        doubt=doubt,
        lecture=statement.lecture,
        asks=asks,
        key=key,
        wrong=options[:MOST_WRONG],
        choices=min(OPTIONS, len(options) + 1) if options else 0,
        passage=quoted(passage or statement.whole),
        source=citation(statement),
    )


def citation(statement: Statement) -> Citation:
    block, printed = statement.block, BULLET.sub("", statement.printed)
    has_maths = block.box and ("$" in statement.text or PLACEHOLDER in statement.text)
    return Citation(
        path=statement.unit.path,
        page=block.page,
        quote=(findable(printed) if has_maths else "") or printed,
        title=statement.unit.title,
        see_page=PLACEHOLDER in statement.whole,
        seconds=block.seconds,
    )


def roots(text: str) -> set[str]:
    return {stem[:ROOT] for stem in terms(masked(text))}


def setting(statement: Statement, hidden: Iterable[str] = (), unlike: str = "") -> str:
    """The heading that it stands under, as a paragraph, unless that has a word of what is `hidden`."""
    secret = roots(" ".join(hidden))
    fit = (
        heading
        for heading in (topic_in(each) for each in [*reversed(statement.headings[-2:]), statement.unit.title])
        if is_a_topic(heading)
        and heading not in (unlike, heading.upper())
        and secret.isdisjoint(roots(heading))
    )
    return next((f"*{escape(heading)}*\n\n" for heading in fit), "")


def topic_in(title: str) -> str:
    """Without "Lecture 3:"."""
    return _TITLE.sub("", title) or title


def is_a_topic(heading: str) -> bool:
    """It says what its section is about, and is no scrap of a scan."""
    prose = masked(heading)
    is_general = role_of(heading) in ("aside", "summary") or re.fullmatch(
        r"(?i)((some|more|worked|main|an?) )?(examples?|definitions?|theorem|introduction|motivation|notation|"
        r"remarks?|notes?|comments|properties|terminology|background|discussion|[a-z]+ly|in .*)[ \d.]*",
        heading,
    )
    return (
        not is_general
        and 3 < len(heading) < 90
        and wordiness(prose) >= 0.6
        and heading[0].isupper()
        and not re.search(r"-$| is$|^\w+'[A-Z]", heading)
    )


def cues(text: str) -> set[str]:
    """What a guesser matches between a question and an option: the beginnings of words, and a formula's symbols."""
    symbols = {each for maths in MATHS.finditer(text) for each in _SYMBOL.findall(maths[0])}
    return {stem[:CUE] for stem in terms(masked(text))} | symbols


def echoed(text: str, stem: str) -> set[str]:
    """The cues that it shares with a question. One word within another is one, as "stable" is in "unstable"."""
    words, said = ([word for word in tokens(masked(each)) if len(word) > ROOT] for each in (text, stem))
    within = {
        min(own, its, key=len)[:CUE]
        for own in words
        for its in said
        if own != its and (own.endswith(its) or its.endswith(own))
    }
    return cues(text) & cues(stem) | within


def rivalling(stem: str, key: str, wrong: list[Wrong]) -> list[Wrong]:
    """In their order, but led by one that echoes the question as the key does. Empty if none does."""
    echo = echoed(key, stem)
    rival = next((each for each in wrong if echo <= echoed(each[0], stem)), None)
    return (
        [rival, *(each for each in wrong if each is not rival)]
        if rival and len(wrong) >= FEWEST_WRONG
        else []
    )


def shows_its_kind(stem: str, name: str) -> bool:
    """The question has the name's last word, or a verb that suits only such a thing: a law "states that"."""
    is_told = re.search(rf"{GAP}[^,.]{{0,25}} (states|holds|says|asserts|predicts) that", stem)
    return " " in name and bool(is_told or echoed(name.split()[-1], stem))
