"""Hints in steps: the instructor's own, then the lectures' idea and example. None is read off a solution."""

from collections.abc import Iterator
from dataclasses import dataclass

from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.definitions import Definition
from agents_lib.practice.problems.placing import prose
from agents_lib.practice.problems.problem import Problem, Scheme
from agents_lib.sources import citations_of, quotation, reference
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.answers.answering import settle
from rag_lib.answers.scoring import gather, score
from rag_lib.scope import EVIDENCE
from rag_lib.searching.filters import matching
from rag_lib.searching.keywords import terms

ROOM = 1700  # Characters, for all of a problem's passages.
MOST_PASSAGES = 3
_IN_ANY_PROBLEM = frozenset(
    terms(
        "consider suppose assume let find determine compute calculate obtain show sketch plot give given "
        "following figure shown below part repeat problem question answer justify explain"
        " value case points marks"
    )
)
LAST_RESORT = (
    "Write down what is given and what is asked, in the lecture's own terms. "
    "Then try the smallest special case, and see what carries over."
)


@dataclass(frozen=True)
class Hint:
    text: str
    reading: Citation | None = None


def hints_for(catalogue: Catalogue, problem: Problem, scheme: Scheme, part: str) -> list[Hint]:
    own = [Hint(text) for text in scheme.hints]
    if problem.origin == "definition":  # Its reading would be its answer.
        return own
    from_lectures = list(readings(catalogue, problem, part))
    return own + from_lectures[:1] if own else [*from_lectures, Hint(LAST_RESORT)]


def readings(catalogue: Catalogue, problem: Problem, part: str = "") -> Iterator[Hint]:
    course, subject = catalogue.course, _subject(problem, part)
    definition = _definition_for(catalogue, subject, problem.lecture)
    if definition:
        recall = f"Recall this, from {reference(definition.source)}:\n\n> {escape(definition.sentence)}"
        yield Hint(recall, definition.source)
    # A problem that is mostly a figure says little, and then its topic is the best guide.
    question, where = f"{problem.topic}: {subject}", matching(category="lecture", lecture=problem.lecture)
    if not (hits := course.search(question, EVIDENCE, where)):
        return
    scored = score(course, *gather(course, question, hits, where))
    given = scored.already_in(f"{definition.sentence if definition else ''} {problem.wording}")
    # Lectures set exercises too, and one of those is no help with another.
    scored = scored.favouring(-2 * scored.signals["sets_a_task"]).avoiding(given)
    for place, passage in enumerate(
        settle(course, scored, ROOM).excerpts[: MOST_PASSAGES - bool(definition)]
    ):
        lead_in = (
            "Follow this example"
            if passage.has_example
            else "You may also need this"
            if place
            else "This bears on it"
        )
        yield Hint(f"{lead_in}:\n\n{quotation(passage)}", citations_of(passage)[0])


def _definition_for(catalogue: Catalogue, text: str, lecture: int | None) -> Definition | None:
    """Of the lecture's terms that the text uses, the most specific."""
    said, rarity = set(terms(text)), catalogue.course.keywords.rarity
    used = [each for each in catalogue.defined if each.lecture == lecture and set(terms(each.term)) <= said]
    return max(used, key=lambda each: sum(map(rarity, terms(each.term))), default=None)


def _subject(problem: Problem, part: str) -> str:
    """The words of the stem and of this part, less those that any problem has."""
    text = problem.wording
    for label, other in problem.parts.items():
        text = text.replace(other, "") if part and label != part else text
    return " ".join(
        word for word in prose(text).split() if len(word) > 2 and set(terms(word)) - _IN_ANY_PROBLEM
    )
