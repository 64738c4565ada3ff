"""Flashcards: a term, a result, a heading or the notes' own question in front, and the passage behind."""

import re
from collections.abc import Iterator
from itertools import groupby

from agents_lib.practice.notes.asking import citation, is_a_topic, setting, topic_in
from agents_lib.practice.notes.claims import VERBS, Claim
from agents_lib.practice.notes.defining import Definition
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.naming import fact_of
from agents_lib.practice.notes.statements import ITEM, Statement
from agents_lib.practice.notes.vocabulary import Vocabulary, mentions
from agents_lib.practice.notes.wording import is_finished, quoted, stands_alone, unlinked, words_in
from core_lib.markup import escape
from rag_lib.text.sentences import PLACEHOLDER

ROOM, MOST_ROOM = (
    380,
    800,
)  # Characters behind a card: a passage ends with the statement that passes the first.
FEWEST_WORDS = 8
FIRST_BLOCKS = 4
RECALL = "\n\nRecall the main points."
_NEEDS_A_FIGURE = re.compile(r"\[link\]|\b(Figure|Table) \d|\b(previous|next) slide")
_IS_ONLY_TALK = re.compile(
    r"\b(this|last|next|previous) (lecture|chapter|section|time)|\b[Ww]e(.ll| will| now| can now)\b|^Let.?s?\b"
)


def term_card(definition: Definition) -> Made:
    statement, term = definition.statement, definition.term
    asks = (
        f"What does it mean to be **{escape(term.name)}**?"
        if term.is_quality
        else f"Define **{escape(term.name)}**."
    )
    is_an_aside = len(definition.text) < len(statement.text)
    return _card(fact_of(term), asks, [statement], statement.text if is_an_aside else definition.text)


def section_cards(
    statements: list[Statement], defining: set[Statement], vocabulary: Vocabulary
) -> Iterator[Made]:
    """One for each result that is stated, and for each section or slide that does not open with a definition."""
    has_maths = any("$" in each.whole for each in statements)
    for _, group in groupby(statements, key=lambda each: (each.headings, each.role, each.name)):
        first, *_ = section = list(group)
        heading = topic_in(first.heading)
        if first.role == "result" and (name := first.name or heading * is_a_topic(heading)):
            passage = _passage([each for each in section if each.first == first.first])
            asks = f"State **{escape(name)}**."
        elif not (first.role or first.place or first.is_spoken) and is_a_topic(heading):
            passage = _passage(_from_the_point(section, vocabulary))
            if (
                first.first > FIRST_BLOCKS
                and any(each.text == PLACEHOLDER for each in section)
                and not has_maths
            ):
                continue  # It is a scan, whose headings are often scraps of its figures.
            above = setting(first, unlike=heading) if words_in(heading) < 3 else ""
            asks = f"{above}**{escape(heading)}**" + RECALL * (not heading.endswith("?"))
        else:
            continue
        if passage and passage[0] not in defining:
            yield _card(first.name or heading, asks, passage)


def claim_card(claim: Claim, following: list[Statement]) -> Made | None:
    """For notes with no headings to speak of: what they say about the term that a claim begins with."""
    opening = re.sub(r"^(In|For|With) [^,]*, ", "", claim.prose)
    opening = re.split(rf"\b(?:{VERBS})\b", opening)[0][:60]
    term = max(
        (each for each in claim.named if any(mentions(each.name, opening))),
        key=lambda each: len(each.key),
        default=None,
    )
    if (
        not term
        or claim.context
        or claim.prose.startswith(("We ", "If ", "When ", "Since ", "As "))
        or not (passage := _passage([claim.statement, *following]))
    ):
        return None
    return _card(fact_of(term), f"What do the notes say about **{escape(term.name)}**?", passage)


def opening_card(statements: list[Statement], vocabulary: Vocabulary) -> Iterator[Made]:
    """For a lecture that has no other."""
    if passage := _passage(
        _from_the_point(
            [each for each in statements if each.role != "aside"], vocabulary, reach=len(statements)
        )
    ):
        title = topic_in(passage[0].unit.title)
        yield _card(title, f"**{escape(title)}**\n\nWhat is it about?", passage)


def _from_the_point(section: list[Statement], vocabulary: Vocabulary, reach: int = 4) -> list[Statement]:
    """From its first statement that says something, if that comes soon."""
    for place, each in enumerate(section[:reach]):
        is_a_formula = each.block.kind == "formula" and "=" in each.text and not place
        says_something = words_in(each.whole) > 3 and stands_alone(unlinked(each.text), personal=True)
        if is_a_formula or (
            says_something and not _IS_ONLY_TALK.search(each.text) and vocabulary.is_legible(each.text)
        ):
            return section[place:]
    return []


def _passage(statements: list[Statement]) -> list[Statement]:
    """As many as fill the room, from one page. Empty if they say too little, or end in the air."""
    passage: list[Statement] = []
    for each in statements:
        size = sum(len(other.whole) for other in passage)
        if any(each.first <= other.end for other in passage if other.items):
            continue
        if size > ROOM or (
            passage
            and (
                _NEEDS_A_FIGURE.search(each.text)
                or size + len(each.whole) > MOST_ROOM
                or each.block.page != passage[0].block.page
            )
        ):
            break
        passage.append(each)
    while passage and (
        not is_finished(passage[-1].whole)
        or passage[-1].text.endswith("?")
        or passage[-1].text == PLACEHOLDER
    ):
        passage.pop()
    text = " ".join(each.whole for each in passage)
    return passage if (words_in(text) >= FEWEST_WORDS or "=" in text) and len(text) < 2 * MOST_ROOM else []


def _card(fact: str, asks: str, passage: list[Statement], text: str = "") -> Made:
    first = passage[0]
    for place, each in enumerate([] if text else passage):
        gap = "\n" + ITEM * each.is_item if each.opens_paragraph or passage[place - 1].formulas else " "
        text += (gap if place else ITEM * (each.is_item and len(passage) > 1)) + (
            each.whole if place else unlinked(each.whole)
        )
    source = citation(first).model_copy(update={"see_page": PLACEHOLDER in text})
    span = (first.first, passage[-1].end) if source.see_page else None
    return Made(
        kind="card",
        fact=fact.casefold(),
        lecture=first.lecture,
        asks=asks,
        passage=quoted(text),
        source=source,
        span=span,
    )
