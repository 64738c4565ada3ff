"""Two questions on each definition: name the term, and choose what it means."""

import re
from collections.abc import Iterator

from agents_lib.practice.notes.asking import cues, question, rivalling, roots
from agents_lib.practice.notes.defining import Definition
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.statements import ITEM
from agents_lib.practice.notes.vocabulary import Term, Vocabulary, mentions
from agents_lib.practice.notes.wording import GAP, capitalised, masked, quoted, with_gap, words_in
from core_lib.markup import escape

ALIKE = 0.5  # Two definitions that share this much of their words may be one thing under two names.
LONGEST_OPTION, LONGEST_WHOLE = 32, 48  # Words.
LONGEST_TYPED = 3  # Words.
CLOSE, NEAREST = 10, 45


def naming_questions(
    definition: Definition, glossary: list[Definition], vocabulary: Vocabulary
) -> Iterator[Made]:
    others = sorted(glossary, key=lambda other: -nearness(definition.term, other.term))
    rivals = [each for each in others[:NEAREST] if _is_surely_not(definition, each, vocabulary)]
    yield from _name_the_term(definition, rivals)
    yield from list(_choose_the_meaning(definition, rivals)) or _choose_the_whole(definition, rivals)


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


def _name_the_term(definition: Definition, rivals: list[Definition]) -> Iterator[Made]:
    """It is typed where any options would give it away, as when only one of them could be a kind of market."""
    term, stem = definition.term, hiding(definition.term, definition.text)
    is_entry = stem.startswith(f"{GAP}: ")
    if cues(term.name) <= cues(stem) or f"said to {GAP}" in stem:
        return
    rivals = (
        sorted(rivals[:CLOSE], key=lambda each: each.is_counted != definition.is_counted) + rivals[CLOSE:]
    )
    names = ((each.term.name if is_entry else each.name_beside(term), each.statement) for each in rivals)
    wrong = rivalling(stem, term.name, [(capitalised(name), statement) for name, statement in names if name])
    if not wrong and (
        len(term.key) > LONGEST_TYPED or " and " in term.name or not cues(term.name) & cues(stem)
    ):
        return
    asks = (
        "Name the term."
        if not wrong
        else "Which term is this?"
        if is_entry
        else "Which term is defined here?"
    )
    asks += f"\n\n{quoted(capitalised(stem.removeprefix(f'{GAP}: ')))}"
    key = capitalised(term.name) if wrong else term.name
    yield question("term", fact_of(term), definition.statement, asks, key, wrong, _passage(definition))


def _passage(definition: Definition) -> str:
    """A definition that was an aside is shown in its own sentence."""
    return (
        definition.text
        if len(definition.text) >= len(definition.statement.text)
        else definition.statement.text
    )


def _choose_the_meaning(definition: Definition, rivals: list[Definition]) -> Iterator[Made]:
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
    if wrong := rivalling(said, meaning, [(case(each.meaning), each.statement) for each in fitting]):
        yield question(
            "meaning", fact_of(term), definition.statement, asks, case(meaning), wrong, _passage(definition)
        )


def _choose_the_whole(definition: Definition, rivals: list[Definition]) -> Iterator[Made]:
    """A formal definition seldom comes apart, so it is offered whole, with a gap for its term."""

    def shown(each: Definition) -> str:
        text = " ".join(hiding(each.term, each.text).replace(ITEM, "").split("\n"))
        is_fit = words_in(text) <= LONGEST_WHOLE and len(text) < 330 and f"said to {GAP}" not in text
        return text if is_fit and not text.startswith(f"{GAP}:") else ""

    term, key = definition.term, shown(definition)
    if not key or definition.statement.role != "definition":
        return
    if wrong := rivalling(
        term.name, key, [(text, each.statement) for each in rivals if (text := shown(each))]
    ):
        asks = f"Which of these defines **{escape(term.name)}**?"
        made = question(
            "meaning", fact_of(term), definition.statement, asks, key, wrong, _passage(definition)
        )
        yield made.model_copy(update={"choices": 3})


def _is_an_option(definition: Definition) -> bool:
    meaning = definition.meaning
    is_whole = masked(meaning).count("(") == masked(meaning).count(")") and not any(
        mentions(definition.term.name, meaning)
    )
    return bool(definition.form) and is_whole and words_in(meaning) <= LONGEST_OPTION and len(meaning) < 260
