"""Two questions on each definition: name the term, and choose what it means."""

import re
from collections.abc import Iterator

from agents_lib.practice.notes.asking import FEWEST_WRONG, OPTIONS, question, roots
from agents_lib.practice.notes.defining import Definition
from agents_lib.practice.notes.made import Made
from agents_lib.practice.notes.statements import ITEM
from agents_lib.practice.notes.vocabulary import Term, Vocabulary, mentions
from agents_lib.practice.notes.wording import GAP, capitalised, masked, quoted, with_gap, words_in
from core_lib.markup import escape

ALIKE = 0.5  # Two definitions that share this much of their words may be one thing under two names.
LONGEST_OPTION, LONGEST_WHOLE = 32, 48  # Words.
NEAREST = 45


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


def gives_away(stem: str, key: str, wrong: list[str]) -> bool:
    """The right option, and no other, has words of the question."""
    said = roots(stem)
    echo = roots(key) & said
    return bool(echo) and (echo == roots(key) or not any(roots(each) & said for each in wrong))


def _is_surely_not(definition: Definition, other: Definition, vocabulary: Vocabulary) -> bool:
    """The other is no wider or narrower name for the same thing."""
    term, rival = definition.term, other.term
    if term.stems <= rival.stems or rival.stems <= term.stems or roots(term.name) == roots(rival.name):
        return False
    if any(a[:4] == b[:4] for a in term.stems - rival.stems for b in rival.stems - term.stems):
        return False  # As mania is to a manic episode.
    if any(mentions(rival.name, definition.text)) or any(mentions(term.name, other.text)):
        return False
    own, its = definition.stems - term.stems, other.stems - rival.stems
    is_alike = vocabulary.weight(own & its) > ALIKE * min(vocabulary.weight(own), vocabulary.weight(its))
    are_a_pair = term.stems & rival.stems or definition.statement.unit is other.statement.unit
    return (
        not is_alike or (bool(are_a_pair) and definition.text != other.text)
    ) and not vocabulary.are_synonyms(term, rival)


def _name_the_term(definition: Definition, rivals: list[Definition]) -> Iterator[Made]:
    term, stem = definition.term, hiding(definition.term, definition.text)
    is_entry = stem.startswith(f"{GAP}: ")
    names = ((each.term.name if is_entry else each.name_beside(term), each.statement) for each in rivals)
    echo = roots(term.name) & roots(stem)
    wrong = [(capitalised(name), statement) for name, statement in names if name]
    wrong.sort(key=lambda each: bool(echo) and not roots(each[0]) & roots(stem))
    shown = [name for name, _ in wrong[: OPTIONS - 1]]
    if len(shown) < FEWEST_WRONG or gives_away(stem, term.name, shown) or f"said to {GAP}" in stem:
        return
    asks = "Which term is this?" if is_entry else "Which term is defined here?"
    asks += f"\n\n{quoted(capitalised(stem.removeprefix(f'{GAP}: ')))}"
    yield question(
        "term", fact_of(term), definition.statement, asks, capitalised(term.name), wrong, _passage(definition)
    )


def _passage(definition: Definition) -> str:
    """A definition that was an aside is shown in its own sentence."""
    return (
        definition.text
        if len(definition.text) >= len(definition.statement.text)
        else definition.statement.text
    )


def _choose_the_meaning(definition: Definition, rivals: list[Definition]) -> Iterator[Made]:
    term, meaning = definition.term, definition.meaning
    if not _is_an_option(definition):
        return
    size = words_in(meaning)
    fitting = [
        each for each in rivals if _is_an_option(each) and (each.form == "if") == (definition.form == "if")
    ]
    echo = roots(term.name) & roots(meaning)
    # The longest option is the one that is guessed, so they are to be of a length.
    fitting.sort(
        key=lambda each: (
            bool(echo) and echo.isdisjoint(roots(each.meaning)),
            not 0.4 < (3 + words_in(each.meaning)) / (3 + size) < 2.5,
        )
    )
    shown = [each.meaning for each in fitting[: OPTIONS - 1]]
    if len(shown) < FEWEST_WRONG or (echo and not any(echo & roots(each) for each in shown)):
        return
    if definition.form == "if":
        opening = " ".join(definition.text.split("\n")).partition(meaning)[0]
        asks = f"Which completes the definition?\n\n{quoted(f'{opening}{GAP}')}"
    else:
        asks = (
            f"Which of these {'is said to be' if term.is_quality else 'describes'} **{escape(term.name)}**?"
        )
    case = str if definition.form == "if" else capitalised
    wrong = [(case(each.meaning), each.statement) for each in fitting]
    yield question(
        "meaning", fact_of(term), definition.statement, asks, case(meaning), wrong, _passage(definition)
    )


def _choose_the_whole(definition: Definition, rivals: list[Definition]) -> Iterator[Made]:
    """A formal definition seldom comes apart, so it is offered whole, with a gap for its term."""

    def shown(each: Definition) -> str:
        text = " ".join(hiding(each.term, each.text).replace(ITEM, "").split("\n"))
        return text if words_in(text) <= LONGEST_WHOLE and len(text) < 330 and each.form != "entry" else ""

    term, key = definition.term, shown(definition)
    if not key or definition.statement.role != "definition":
        return
    echo = roots(term.name) & roots(key)
    wrong = [(text, each.statement) for each in rivals if (text := shown(each)) and echo <= roots(text)]
    if len(wrong) >= FEWEST_WRONG:
        asks = f"Which of these defines **{escape(term.name)}**?"
        yield question(
            "meaning", fact_of(term), definition.statement, asks, key, wrong, _passage(definition)
        ).model_copy(update={"choices": 3})


def _is_an_option(definition: Definition) -> bool:
    meaning = definition.meaning
    is_whole = masked(meaning).count("(") == masked(meaning).count(")") and not any(
        mentions(definition.term.name, meaning)
    )
    return bool(definition.form) and is_whole and words_in(meaning) <= LONGEST_OPTION and len(meaning) < 260
