"""Two questions on each definition: name the term, and choose what it means."""

import re
from collections.abc import Iterator
from functools import partial

from agents_lib.practice.notes.asking import (
    OPTIONS,
    Wrong,
    cues,
    echoed,
    question,
    rivalling,
    roots,
    shows_its_kind,
)
from agents_lib.practice.notes.defining import Definition
from agents_lib.practice.notes.guessing import Guesser
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.statements import ITEM
from agents_lib.practice.notes.vocabulary import Term, Vocabulary, mentions
from agents_lib.practice.notes.wording import GAP, capitalised, masked, quoted, with_gap, words_in
from core_lib.markup import escape
from rag_lib.searching.ordinary_words import commonness
from rag_lib.text.words import tokens

ALIKE = 0.5  # Two definitions that share this much of their words may be one thing under two names.
LONGEST_OPTION, LONGEST_WHOLE = 32, 48  # Words.
LONGEST_TYPED = 3  # Words.
CLOSE, NEAREST = 10, 45
FEWEST_CLUES = 5  # Words that say something. A shorter description may be true of other things too.
FAIR_NAME, FAIR_MEANING = 0.12, 0.05  # How much likelier than the rest the right one may sound.
EVERYDAY = 3.2  # On the Zipf scale.
AKIN = 0.3  # Names that are this alike are of one kind.
SAME = 0.65  # Meanings that are this alike may be one, unless their names set them apart.


def naming_questions(glossary: list[Definition], vocabulary: Vocabulary, guesser: Guesser) -> Iterator[Made]:
    guesser.read(text for each in glossary for text in (each.term.name, _clue(each)))

    def remoteness(term: Term, other: Definition) -> float:
        return -nearness(term, other.term) - 4 * guesser.likeness(term.name, other.term.name)

    for own in glossary:
        others = sorted(glossary, key=partial(remoteness, own.term))
        rivals = [
            each
            for each in others[:NEAREST]
            if _is_surely_not(own, each, vocabulary)
            and (
                own.term.stems & each.term.stems
                or "$" in own.text
                or guesser.likeness(_clue(own), _clue(each)) < SAME
            )
        ]
        yield from _name_the_term(own, rivals, guesser)
        yield from list(_choose_the_meaning(own, rivals, guesser)) or _choose_the_whole(own, rivals, guesser)


def _clue(definition: Definition) -> str:
    return definition.meaning or hiding(definition.term, definition.text).replace(GAP, "")


def fact_of(term: Term) -> str:
    return " ".join(term.key)


def nearness(term: Term, other: Term) -> float:
    """How easily a student could take one for the other. What is taught later may not be known yet."""
    own, its = term.statement, other.statement
    ahead = (its.lecture or 0) - (own.lecture or 0)
    in_one_file = own.unit is its.unit
    return (
        (1.5 + 1.5 / (1 + abs(own.first - its.first) / 8)) * in_one_file
        + 2 / (1 + abs(ahead))
        - 0.7 * (ahead > 0)
        + (2 * (term.key[-1] == other.key[-1]) + 0.5 * bool(term.stems & other.stems)) / (1 + abs(ahead) / 3)
        - 0.3 * abs(len(term.key) - len(other.key))
    )


def hiding(term: Term, text: str) -> str:
    """With a gap for each mention of the term, and for its initials."""
    for found in reversed(list(mentions(term.name, masked(text)))):
        aside = re.match(r" \((?:or [^()]*|[^() ]{1,12})\)|,? or [\w -]{3,30},", text[found.end() :])
        text = with_gap(text, found.start(), found.end() + (aside.end() if aside else 0))
    return re.sub(rf"\b{re.escape(term.initials)}s?\b", GAP, text) if len(term.initials) > 2 else text


def _is_surely_not(definition: Definition, other: Definition, vocabulary: Vocabulary) -> bool:
    """The other is no wider or narrower name for the same thing."""
    term, rival = definition.term, other.term
    if term.stems <= rival.stems or rival.stems <= term.stems or roots(term.name) == roots(rival.name):
        return False
    if any(a[:4] == b[:4] for a in term.stems - rival.stems for b in rival.stems - term.stems):
        return False  # As mania is to a manic episode.
    if vocabulary.is_wider(rival, term) and definition.statement.role != "definition":
        return False
    if any(mentions(rival.name, definition.text)) or any(mentions(term.name, other.text)):
        return False
    own, its = definition.stems - term.stems, other.stems - rival.stems
    is_alike = vocabulary.weight(own & its) > ALIKE * min(vocabulary.weight(own), vocabulary.weight(its))
    are_a_pair = term.stems & rival.stems or definition.statement.unit is other.statement.unit
    return (
        not is_alike or (bool(are_a_pair) and definition.text != other.text)
    ) and not vocabulary.are_synonyms(term, rival)


def _name_the_term(definition: Definition, rivals: list[Definition], guesser: Guesser) -> Iterator[Made]:
    """It is typed where the options would give it away, as when only one of them is a kind of market."""
    term, stem = definition.term, hiding(definition.term, definition.text)
    if len(echoed(term.name, stem)) >= len(cues(term.name)) or re.search(f"said to {GAP}|{GAP} or ", stem):
        return
    is_entry = stem.startswith(f"{GAP}: ")
    wrong, doubt = _other_names(definition, stem, rivals, guesser)
    asks = "Which term is this?" if is_entry else "Which term is defined here?"
    is_labelled = definition.statement.role == "definition"
    is_typable = len(term.key) <= LONGEST_TYPED and " and " not in term.name and not _is_slight(definition)
    is_defined = definition.form in ("is", "if") or is_labelled or not _is_telling(term)
    if (
        doubt > 0
        and is_typable
        and (is_defined or not wrong)
        and 2 * len(echoed(term.name, stem)) <= len(term.key)
    ):
        asks, wrong, doubt = "Name the term.", [], 0 if is_defined else 0.1
    elif not wrong or (_is_slight(definition) and is_labelled and not definition.form):
        return
    doubt = max(doubt, 0.15 * _is_slight(definition))
    asks += f"\n\n{quoted(capitalised(stem.removeprefix(f'{GAP}: ')))}"
    key = capitalised(term.name) if wrong else term.name
    yield question("term", fact_of(term), definition.statement, asks, key, wrong, _passage(definition), doubt)


def _is_telling(term: Term) -> bool:
    """The embedder knows what a ribosome is, but the word says nothing to one who does not."""
    return any(commonness(word) > EVERYDAY for word in tokens(term.name))


def _is_slight(definition: Definition) -> bool:
    return "$" not in definition.text and len(definition.stems - definition.term.stems) < FEWEST_CLUES


def _other_names(
    definition: Definition, stem: str, rivals: list[Definition], guesser: Guesser
) -> tuple[list[Wrong], float]:
    """With the doubt that they leave. One must be of the term's kind, and one sound as likely as it does."""
    term, clue = definition.term, _clue(definition)
    close = sorted(rivals[:CLOSE], key=lambda each: each.is_counted != definition.is_counted)
    names = {
        capitalised(name): each
        for each in close + rivals[CLOSE:]
        if (name := each.term.name if stem.startswith(f"{GAP}: ") else each.name_beside(term))
    }
    wrong = rivalling(stem, term.name, [(name, each.statement) for name, each in names.items()])
    if not (shown := [names[name].term for name, _ in wrong[: OPTIONS - 1]]):
        return [], 1
    has_a_peer = any(
        each.key[-1] == term.key[-1]
        or (guesser.likeness(term.name, each.name) > AKIN and not shows_its_kind(stem, term.name))
        for each in shown
    )
    # Few names can stand in "the set of ___" or "the ___ of labour", or be a sentence's verb.
    is_embedded = definition.statement.role != "definition" and re.search(
        rf"{GAP} of (?!an? |the )|[a-z]{{4}}s {GAP}, which", stem
    )
    lead = guesser.lead(clue, term.name, (each.name for each in shown)) * _is_telling(term)
    return wrong, max(min(lead - FAIR_NAME, 0.2), 0.1 * (not has_a_peer), 0.2 * bool(is_embedded))


def _passage(definition: Definition) -> str:
    """A definition that was an aside is shown in its own sentence."""
    return (
        definition.text
        if len(definition.text) >= len(definition.statement.text)
        else definition.statement.text
    )


def _choose_the_meaning(definition: Definition, rivals: list[Definition], guesser: Guesser) -> Iterator[Made]:
    term, meaning, is_a_condition = definition.term, definition.meaning, definition.form == "if"
    if not _is_an_option(definition):
        return
    fitting = [each for each in rivals if _is_an_option(each) and (each.form == "if") == is_a_condition]
    # The longest option is the one that is guessed, so they are to be of a length.
    fitting.sort(key=lambda each: not 0.4 < (3 + words_in(each.meaning)) / (3 + words_in(meaning)) < 2.5)
    if is_a_condition:
        said = " ".join(definition.text.split("\n")).partition(meaning)[0]
        asks = f"Which completes the definition?\n\n{quoted(said + GAP)}"
    else:
        said = term.name
        asks = (
            f"Which of these {'is said to be' if term.is_quality else 'describes'} **{escape(term.name)}**?"
        )
    case = str if is_a_condition else capitalised
    options = {case(each.meaning): each for each in fitting}
    yield from _among_meanings(definition, asks, said, case(meaning), options, OPTIONS, guesser)


def _among_meanings(
    definition: Definition,
    asks: str,
    said: str,
    key: str,
    options: dict[str, Definition],
    choices: int,
    guesser: Guesser,
) -> Iterator[Made]:
    """`said` is what the question says that an option might echo."""
    term = definition.term
    distinct = [
        (text, each.statement)
        for text, each in options.items()
        if not any(other != text and other[1:] in text for other in options)
    ]
    if wrong := rivalling(said, key, distinct):
        shown = [options[text] for text, _ in wrong[: choices - 1]]
        lead = guesser.lead(term.name, _clue(definition), map(_clue, shown)) * _is_telling(term)
        has_a_peer = any(guesser.likeness(term.name, each.term.name) > AKIN for each in shown)
        doubt = max(
            lead - FAIR_MEANING, 0.1 * (not has_a_peer), 0.15 * (choices < OPTIONS and _is_slight(definition))
        )
        made = question(
            "meaning", fact_of(term), definition.statement, asks, key, wrong, _passage(definition), doubt
        )
        yield made.model_copy(update={"choices": min(choices, made.choices)})


def _choose_the_whole(definition: Definition, rivals: list[Definition], guesser: Guesser) -> Iterator[Made]:
    """A formal definition seldom comes apart, so it is offered whole, with a gap for its term."""

    def shown(each: Definition) -> str:
        text = " ".join(hiding(each.term, each.text).replace(ITEM, "").split("\n"))
        is_fit = words_in(text) <= LONGEST_WHOLE and len(text) < 330 and f"said to {GAP}" not in text
        return text if is_fit and not text.startswith(f"{GAP}:") else ""

    term, key = definition.term, shown(definition)
    if not key or definition.statement.role != "definition":
        return
    # A plural gap shows in its verb.
    options = {
        text: each for each in rivals if each.term.is_plural == term.is_plural and (text := shown(each))
    }
    asks = f"Which of these defines **{escape(term.name)}**?"
    yield from _among_meanings(definition, asks, term.name, key, options, OPTIONS - 1, guesser)


def _is_an_option(definition: Definition) -> bool:
    meaning = definition.meaning
    is_whole = masked(meaning).count("(") == masked(meaning).count(")") and not any(
        mentions(definition.term.name, meaning)
    )
    is_one_thing = bool(definition.form) and " and " not in definition.term.name
    return is_one_thing and is_whole and words_in(meaning) <= LONGEST_OPTION and len(meaning) < 260
