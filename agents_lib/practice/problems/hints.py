"""Hints in steps: the instructor's own, then the lectures' idea and example. None is read off a solution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents_lib.explainer.choosing import Chooser
from agents_lib.explainer.excerpts import Statement
from agents_lib.model import ModelError
from agents_lib.practice.problems.catalogue import Catalogue
from agents_lib.practice.problems.placing import prose
from agents_lib.practice.problems.problem import Problem, Scheme
from agents_lib.practice.problems.turn import Turn
from agents_lib.sources import reference
from agents_lib.state import Citation, Purpose
from core_lib.markup import escape
from rag_lib.filters import matching
from rag_lib.keywords import terms
from rag_lib.problems import asks_something

NUDGE_WORDS = 45
SUBJECT_WORDS = 4
_SPOKEN = re.compile(
    r"^(And|So|Now|Well|But|OK|Because|Clearly)\b"
    r"|\b(I|[Yy]ou|[Ll]et's|sort of|kind of|of course|this|these)\b"
)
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
    definition = catalogue.definition_for(subject, problem.lecture)
    if definition:
        recall = f"Recall this, from {reference(definition.source)}:\n\n> {escape(definition.sentence)}"
        yield Hint(recall, definition.source)
    # A problem that is mostly a figure says little, and then its topic is the best guide.
    purpose: Purpose = "explain" if len(subject.split()) >= SUBJECT_WORDS else "define"
    question = subject if purpose == "explain" else problem.topic
    lectures = [problem.lecture] if problem.lecture else []
    hits = course.search(f"{problem.topic}: {subject}", 8, matching(category="lecture", lecture=lectures))
    chooser = Chooser(course, question, purpose, hits, lectures)
    said = definition.source.quote if definition else ""
    leads = sorted((each for each in chooser.leads() if each.sentence.text != said), key=_drawbacks)
    if not leads:
        return
    yield _quoting("This bears on it, in", leads[0])
    examples = [each for each in chooser.examples(leads[0]) if each.block != leads[0].block][:1]
    if examples and not _drawbacks(examples[0]):
        yield _quoting("Follow the example that begins like this, in", examples[0])
    used = [each.block for each in (leads[0], *examples)]
    if further := next((each for each in leads if each.block not in used and not _drawbacks(each)), None):
        yield _quoting("You may also need this, from", further)


def nudge(turn: Turn, problem: Problem, hint: Hint) -> str:
    """A model's question that ties the reading to the problem. It is dropped if it works anything out."""
    if not (turn.model and hint.reading):
        return ""
    try:
        asked = turn.model.write("hint", problem=problem.wording[:1500], passage=hint.reading.quote).strip()
    except ModelError:
        turn.model_failed = True
        return ""
    given = set(re.findall(r"\d+", f"{problem.wording} {hint.reading.quote}"))
    one_question = re.fullmatch(r"[^.?!=<>]+\?", asked) and len(asked.split()) <= NUDGE_WORDS
    return (
        f"Ask yourself: {escape(asked)}" if one_question and set(re.findall(r"\d+", asked)) <= given else ""
    )


def _subject(problem: Problem, part: str) -> str:
    """The words of the stem and of this part, less those that any problem has."""
    text = problem.wording
    for label, other in problem.parts.items():
        text = text.replace(other, "") if part and label != part else text
    return " ".join(
        word for word in prose(text).split() if len(word) > 2 and set(terms(word)) - _IN_ANY_PROBLEM
    )


def _drawbacks(statement: Statement) -> int:
    """Lectures set exercises too, transcripts chat, and a sentence may be nothing without its formula."""
    text = statement.sentence.text
    return (
        asks_something(text)
        + bool(_SPOKEN.search(text))
        + (statement.sentence.garbled or not text.endswith("."))
    )


def _quoting(lead_in: str, statement: Statement) -> Hint:
    sentence, document = statement.sentence, statement.document
    reading = Citation(
        path=document.path,
        page=statement.block.page,
        quote=sentence.text,
        title=document.title,
        see_page=sentence.garbled,
    )
    return Hint(f"{lead_in} {reference(reading)}:\n\n> {escape(sentence.shown)}", reading)
