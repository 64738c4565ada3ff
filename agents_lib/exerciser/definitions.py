"""Multiple-choice questions made from the sentences in which the lectures define their terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from agents_lib.exerciser.problem import WHOLE, Problem, Scheme, Solution
from agents_lib.exerciser.scope import topic_of
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.documents import Block, Document
from rag_lib.keywords import terms
from rag_lib.sentences import Sentence, sentences
from rag_lib.text import word_count

BLANK = "⋯⋯"
OPTIONS = 4
MARKS = 2
_TERM = r"(?P<term>[^\W\d_][\w’'-]*(?: [^\W\d_][\w’'-]*){0,3}?)"
_LABEL = re.compile(
    r"(?:[\d.]+ )?Definition(?: [\d.]+)?(?: ?\((?P<bracketed>[^)]+)\)[.:]?|(?: of|:) (?:an? |the )?(?P<named>[^.:]+)[.:]?$|[.:])"
)
_NAMING = (
    re.compile(
        rf"\b(?:is|are) (?:\w+ly |also |often )?(?:called|known as|termed|referred to as) (?:an? |the )?{_TERM}[.]$"
    ),
    re.compile(rf"^(?:An? |The )?{_TERM} (?:is defined as|is defined to be|refers to) "),
)
_WORTH_READING = re.compile("Definition|called|known as|termed|referred to|refers to|defined")
_LEANS_ON_CONTEXT = re.compile(
    r"^\W*(and|but|so|or|now|then|thus|hence|also|it|its|they|their|such|here|well|in fact|[a-z])\b"
    r"|\b(this|these|that's|those|above|below|following|figure|latter|former|i|we|we'll|you)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Definition:
    term: str
    sentence: str
    blanked: str
    lecture: int | None
    source: Citation

    @property
    def id(self) -> str:
        return f"definition:{self.term.lower()}"


def definitions(course: Course) -> list[Definition]:
    """Each term once, where it is first defined."""
    found: dict[tuple[str, ...], Definition] = {}
    for document in sorted(course.documents("lecture"), key=lambda document: document.lectures or (999,)):
        for definition in _defined_in(document, course.blocks(document.path)):
            found.setdefault(tuple(terms(definition.term)), definition)
    return list(found.values())


def question(
    course: Course, definition: Definition, others: Sequence[Definition], form: str
) -> tuple[Problem, Scheme]:
    """In the form `term` the student names what is defined; in the form `meaning`, picks its definition."""
    choices = _choices(definition, others)
    if form == "term":
        statement = f"Which term fills the gap?\n\n> {escape(definition.blanked)}"
    else:
        statement = f"Which of these is about **{escape(definition.term)}**?"
    right = choices.index(definition)
    wrong = [letter for place, letter in enumerate(ascii_uppercase[: len(choices)]) if place != right]
    problem = Problem(
        id=f"{definition.id}?{form}",
        origin="definition",
        title="From the definitions" + (f" in lecture {definition.lecture}" if definition.lecture else ""),
        topic=topic_of(course, definition.lecture, definition.source.title),
        lecture=definition.lecture,
        statement=statement,
        options=[each.term if form == "term" else each.blanked for each in choices],
        marks=MARKS,
        difficulty=1,
        wording=definition.blanked if form == "term" else definition.term,
    )
    return problem, Scheme(
        keys={WHOLE: [ascii_uppercase[right]]},
        solutions={WHOLE: Solution(text=f"> {escape(definition.sentence)}", source=definition.source)},
        hints=[f"It is not {letter}." for letter in Random(definition.id).sample(wrong, len(wrong) - 1)],
    )


def _choices(definition: Definition, others: Sequence[Definition]) -> list[Definition]:
    """The wrong ones come from the nearest lectures, and none may be a narrower name for the right one."""
    random, own = Random(definition.id), set(terms(definition.term))
    distinct = [
        other
        for other in others
        if not (own <= set(terms(other.term)) or own >= set(terms(other.term)))
        and other.sentence != definition.sentence
    ]
    distinct.sort(
        key=lambda other: abs((other.lecture or 0) - (definition.lecture or 0)) + 2 * random.random()
    )
    choices = [definition, *distinct[: OPTIONS - 1]]
    return random.sample(choices, len(choices))


def _defined_in(document: Document, blocks: Sequence[Block]) -> Iterator[Definition]:
    announced = ""
    for block in blocks:
        label = _LABEL.match(block.text)
        if label:
            announced = (label["bracketed"] or label["named"] or "").strip()
        if block.kind == "text" and (announced or block.marks or _WORTH_READING.search(block.text)):
            for sentence in sentences(block):
                if label and len(sentence.text) <= label.end():
                    continue
                term, announced = announced or _term_named(sentence), ""
                if definition := term and _definition(term, sentence, document, block):
                    yield definition


def _term_named(sentence: Sentence) -> str:
    if naming := next(filter(None, (pattern.search(sentence.text) for pattern in _NAMING)), None):
        return naming["term"]
    if len(sentence.bold) == 1 and re.fullmatch(_TERM, term := sentence.bold[0].strip()):
        defining = rf"^(An? |The )?{re.escape(term)} (is|are) (an?|the) |\b(is|be|called) (an? |the )?{re.escape(term)} (if|when)"
        return term if re.search(defining, sentence.text) else ""
    return ""


def _definition(term: str, sentence: Sentence, document: Document, block: Block) -> Definition | None:
    """None unless the sentence stands on its own, and names the term so that it can be blanked."""
    shown = _LABEL.sub("", sentence.shown).strip()
    blanked = re.sub(
        rf"(?<![\w-]){re.escape(term)}(?:e?s)?(?![\w-])(?: \([A-Z]+\))?", BLANK, shown, flags=re.IGNORECASE
    )
    blanked = re.sub(rf"\b([Aa])n? {BLANK}", rf"\1(n) {BLANK}", blanked)
    whole = shown.endswith(".") and not sentence.garbled and 7 <= word_count(blanked) <= 50
    if (
        not whole
        or BLANK not in blanked
        or not terms(term)
        or _LEANS_ON_CONTEXT.search(re.sub("^A ", "", shown))
    ):
        return None
    source = Citation(path=document.path, page=block.page, quote=sentence.text, title=document.title)
    return Definition(term, shown, blanked, next(iter(document.lectures), None), source)
