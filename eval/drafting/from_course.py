"""Questions from a course's own text: from its definitions and headings by rule, and in students' words by a model."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from random import Random

from agents_lib.model import Model
from agents_lib.practice.problems.from_notes import made_in
from eval.drafting.facts import Draft, Facts, Statement
from rag_lib.searching.keywords import terms
from rag_lib.text.traits import Trait

ASKING = ("what is {}?", "explain {}", "define {}", "what does {} mean?")
HEADING_TERMS = range(1, 6)
OPENING = 3  # The statements under a heading, of which any may say what it is about.
MOST_HEADED = 3  # Files. A heading that more have, such as "Introduction", names no topic.
TELLING_TERMS = 6
_LABEL = re.compile(r"^(?:(?:\w+ )?\d[\d.]*\W*\s)?(?:definition(?: of|:) (?:an? |the )?)?", re.IGNORECASE)
_ASIDE = Trait.UNDER_ASIDE | Trait.UNDER_EXAMPLE | Trait.UNDER_SUMMARY
_LEANS = Trait.LEANS_BACK | Trait.POINTS | Trait.EXAMPLE | Trait.NUMBERS | Trait.INTRODUCES | Trait.SCRAP
_NEEDS_THE_PAGE = re.compile(
    r"\b(passage|sentence|excerpt|the text|the notes|mentioned|above)\b", re.IGNORECASE
)


def from_definitions(facts: Facts) -> Iterator[Draft]:
    found, random = made_in(facts.course).defined, Random(0)
    for each in random.sample(found, len(found)):
        yield Draft(random.choice(ASKING).format(each.term), [each.sentence])


def from_headings(facts: Facts) -> Iterator[Draft]:
    """Only where the text under a heading opens on its subject."""
    sections: dict[tuple[str, ...], list[list[Statement]]] = defaultdict(list)
    for _, section in groupby(facts.statements, lambda each: (each.path, each.section)):
        opening = list(islice(section, OPENING))
        sections[tuple(terms(_subject(opening[0])))].append(opening)
    for named, openings in Random(0).sample(list(sections.items()), len(sections)):
        first, said = openings[0][0], [each for opening in openings for each in opening]
        said = [
            each for each in said if not each.traits & Trait.INTRODUCES
        ]  # Its fact comes after the colon.
        is_a_topic = len(named) in HEADING_TERMS and len({each.path for each in said}) <= MOST_HEADED
        on_it = [each.text for each in said if len(set(named) & set(terms(each.text))) >= len(named) / 2]
        if is_a_topic and on_it and not first.traits & _ASIDE and "$" not in first.heading:
            subject = _subject(first)
            yield Draft(subject if subject.endswith("?") else f"explain {subject}", on_it[:OPENING])


def from_model(facts: Facts, model: Model) -> Iterator[Draft]:
    """The fact is chosen first, so that the key is the course's and only the question is the model's."""
    statements = facts.statements
    for number in Random(0).sample(range(len(statements)), len(statements)):
        each = statements[number]
        stands_alone = not each.traits & (_LEANS | Trait.UNDER_ASIDE | Trait.UNDER_EXAMPLE)
        if stands_alone and len(terms(each.text)) >= TELLING_TERMS and facts.key(each.text, ""):
            before = " ".join(
                other.text for other in statements[max(0, number - 2) : number] if other[1:4] == each[1:4]
            )
            title = facts.course.document(each.path).title
            said = model.write(
                "draft_question", topic=f"{title}. {each.heading}", before=before, fact=each.text
            )
            question = said.strip().partition("\n")[0].removeprefix("Question:").strip(' "')
            is_usable = terms(question) and not _NEEDS_THE_PAGE.search(question)
            yield Draft(question, [each.text] if is_usable else [])


def _subject(statement: Statement) -> str:
    subject = _LABEL.sub("", statement.heading).strip(" .:")
    return subject.lower() if subject.isupper() and " " in subject else subject
