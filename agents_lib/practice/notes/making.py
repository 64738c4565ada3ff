"""All that is made from a course's lectures."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from agents_lib.practice.notes.asking import citation
from agents_lib.practice.notes.cards import RECALL, claim_card, opening_card, section_cards, term_card
from agents_lib.practice.notes.choosing import claim_questions
from agents_lib.practice.notes.claims import claims_in
from agents_lib.practice.notes.defining import Definition, definitions_in
from agents_lib.practice.notes.examples import example_questions
from agents_lib.practice.notes.formulas import formula_questions, formulas_in
from agents_lib.practice.notes.guessing import Guesser
from agents_lib.practice.notes.lists import is_closed, list_questions
from agents_lib.practice.notes.made import Defined, Made, Notes
from agents_lib.practice.notes.naming import fact_of, naming_questions
from agents_lib.practice.notes.statements import Statement, statements_of
from agents_lib.practice.notes.steps import step_questions
from agents_lib.practice.notes.vocabulary import Vocabulary
from rag_lib.documents import Block, Document
from rag_lib.embeddings import Embedder

FEWEST_QUESTIONS, MOST_DOUBT = 5, 0.2  # A lecture with fewer also gets its least doubtful ones.
FEWEST_CARDS = 6  # A lecture with fewer also gets cards on its claims.
SAME_BACK = 80  # Cards whose backs begin with this many characters in common test one thing.


def made_from(units: Iterable[tuple[Document, Sequence[Block]]], embedder: Embedder) -> Notes:
    """Each unit comes with the blocks of its file."""
    ordered = sorted(units, key=lambda pair: (pair[0].lectures or (10**6,), pair[0].path))
    read = [statements_of(*pair) for pair in ordered]
    vocabulary = Vocabulary(list(chain(*read)))
    glossary = _each_once(chain(*(definitions_in(each, vocabulary) for each in read)))
    vocabulary.learn(each.term for each in glossary)

    guesser = Guesser(embedder)
    questions = _distinct(_on_what_is_set_out(read, glossary, vocabulary, guesser))
    facts = {each.fact for each in questions}
    asked_about = {each.statement for each in glossary if fact_of(each.term) in facts}
    questions += claim_questions(vocabulary, guesser, asked_about, _sure(questions))
    defined = [
        Defined(
            term=each.term.name,
            sentence=" ".join(each.text.split("\n")),
            lecture=each.statement.lecture,
            source=citation(each.statement),
        )
        for each in glossary
    ]
    return Notes(made=[*_without_doubtful(questions), *_cards(read, glossary, vocabulary)], defined=defined)


def _sure(questions: list[Made]) -> Counter[int | None]:
    return Counter(each.lecture for each in questions if each.doubt <= 0)


def _without_doubtful(questions: list[Made]) -> Iterator[Made]:
    counts = _sure(questions)
    yield from (each for each in questions if each.doubt <= 0)
    for each in sorted(questions, key=lambda each: each.doubt):
        if 0 < each.doubt <= MOST_DOUBT and counts[each.lecture] < FEWEST_QUESTIONS:
            counts[each.lecture] += 1
            yield each


def _on_what_is_set_out(
    read: list[list[Statement]], glossary: list[Definition], vocabulary: Vocabulary, guesser: Guesser
) -> Iterator[Made]:
    yield from naming_questions(glossary, vocabulary, guesser)
    for statements in read:
        formulas = list(formulas_in(statements, vocabulary))
        yield from chain(*(formula_questions(each, formulas, vocabulary) for each in formulas))
        yield from chain(step_questions(statements), example_questions(statements))
    closed = list(filter(is_closed, vocabulary.statements))
    yield from chain(*(list_questions(each, closed) for each in closed))


def _cards(read: list[list[Statement]], glossary: list[Definition], vocabulary: Vocabulary) -> list[Made]:
    defining = {each.statement for each in glossary}
    sections = chain(*(section_cards(each, defining, vocabulary) for each in read))
    cards = _distinct(map(term_card, glossary))
    cards += _new_beside(cards, sections)
    for statements in sorted(filter(None, read), key=lambda each: each[0].is_spoken):
        lecture = statements[0].lecture
        if (room := FEWEST_CARDS - sum(each.lecture == lecture for each in cards)) > 0:
            found = (
                claim_card(
                    claim, [other for other in statements[place + 1 : place + 4] if other.first == each.first]
                )
                for place, each in enumerate(statements)
                if each not in defining
                for claim in islice(claims_in(each, vocabulary), 1)
                if claim.is_general(claim.prose)
            )
            cards += _new_beside(cards, filter(None, found))[:room]
        if lecture is not None and all(each.lecture != lecture for each in cards):
            cards += opening_card(statements, vocabulary)
    return sorted(cards, key=_dealing_order)


def _dealing_order(card: Made) -> tuple[int, bool, str, int]:
    """A lecture's terms and results come before its mere headings."""
    return card.lecture or 10**6, card.asks.endswith(RECALL), card.source.path, card.source.page or 0


def _new_beside(cards: list[Made], more: Iterable[Made]) -> list[Made]:
    """Those with a front and a back that their lecture has on no other card."""
    backs = {(each.lecture, each.passage[:SAME_BACK]): each for each in cards}
    return [
        each
        for each in _distinct([*cards, *more])[len(cards) :]
        if backs.setdefault((each.lecture, each.passage[:SAME_BACK]), each) is each
    ]


def _distinct(made: Iterable[Made]) -> list[Made]:
    """Slides that build up repeat themselves, and so do a lecture's several files."""
    found: dict[tuple[object, ...], Made] = {}
    for each in made:
        found.setdefault(
            (each.kind, each.fact, each.key * (each.kind == "list"), each.kind == "card" and each.lecture),
            each,
        )
    return list(found.values())


def _each_once(definitions: Iterable[Definition]) -> list[Definition]:
    """Where it is first defined."""
    found: dict[tuple[str, ...], Definition] = {}
    for each in definitions:
        found.setdefault(each.term.key, each)
    spelt_out = {each.term.initials for each in found.values()}
    return [each for each in found.values() if each.term.name not in spelt_out]
