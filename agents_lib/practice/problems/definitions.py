"""Multiple-choice questions made from the sentences in which the lectures define their terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from agents_lib.practice.problems.placing import topic_of
from agents_lib.practice.problems.problem import WHOLE, Problem, Scheme, Solution
from agents_lib.state import Citation
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.documents import Block, Document
from rag_lib.searching.keywords import terms
from rag_lib.text.sentences import Sentence, sentences
from rag_lib.text.words import word_count

BLANK = "[…]"
OPTIONS = 4
MARKS = 2
REACH = 3  # How many sentences after a label such as "Definition of X" may be the one that defines X.
_TERM = r"(?P<term>[^\W\d_][\w’'-]*(?: [^\W\d_][\w’'-]*){0,3}?)"
_LABEL = re.compile(
    r"(?:[\d.]+ )?Definition(?: [\d.]+)?"
    r"(?: ?\((?P<bracketed>[^)]+)\)[.:]?|(?: of|:) (?:an? |the )?(?P<named>[^.:]+)[.:]?$|[.:])"
)
_CALLED = r"(?:is|are) (?:\w+ly |also |often )?(?:called|known as|termed|referred to as)"
_NAMING = (
    re.compile(rf"\b{_CALLED} (?:an? |the )?{_TERM}[.]$"),
    re.compile(rf"^(?:An? |The (?:term |word )?)?{_TERM} (?:is defined as|is defined to be|refers to) "),
)
_IS_A = re.compile(rf"(?:An? |The )?{_TERM} (?:is|are) (?:an?|the) ")
_IS_IF = re.compile(rf"\b(?:is|be|called) (?:an? |the )?{_TERM} (?:if|when)\b")
_WORTH_READING = re.compile("Definition|called|known as|termed|referred to|refers to|defined")
_LEANS_ON_CONTEXT = re.compile(
    r"^\W*(and|but|so|or|now|then|thus|hence|also|it|its|they|their|such|here|well|in fact|in addition|"
    r"in other words|"
    r"that|another|one of|expressed|[a-z])\b|\b(this|these|that's|those|above|below|following|figure|"
    r"latter|former|resulting|i|we|you|what(?:'s| is| are)|used is)\b",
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
    for document in sorted(course.units("lecture"), key=lambda document: document.lectures or (999,)):
        for definition in _defined_in(document, course.blocks(document.path)[document.block_range]):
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
        options=[_in_sentence_case(each.term) if form == "term" else each.blanked for each in choices],
        marks=MARKS,
        difficulty=1,
        wording=definition.blanked if form == "term" else definition.term,
    )
    return problem, Scheme(
        keys={WHOLE: [ascii_uppercase[right]]},
        solutions={WHOLE: Solution(text=f"> {escape(definition.sentence)}", source=definition.source)},
        hints=[f"It is not {letter}." for letter in Random(definition.id).sample(wrong, len(wrong) - 1)],
    )


def _in_sentence_case(term: str) -> str:
    """So that no option stands out. A symbol, like the z of z-plane, keeps its case."""
    return term if term[1:2] == "-" else term[0].upper() + term[1:]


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
    announced, reach, heading = "", 0, ""
    for block in blocks:
        if label := _LABEL.match(block.text):
            announced, reach = (label["bracketed"] or label["named"] or "").strip(), REACH
        elif block.kind == "heading":
            reach, heading = 0, block.text
        promising = reach or block.marks or _IS_A.match(block.text) or _WORTH_READING.search(block.text)
        for sentence in sentences(block) if block.kind == "text" and promising else []:
            names = [announced] * bool(reach and announced) + [_term_named(sentence, heading)]
            # "A strictly dominated strategy" is defined by saying when a strategy "is strictly dominated".
            names += [
                found["term"]
                for found in _IS_IF.finditer(sentence.text)
                if reach and found["term"] in announced
            ]
            made = (_definition(name, sentence, document, block) for name in names if name)
            definition = next(filter(None, made), None)
            reach = 0 if definition else max(0, reach - 1)
            if definition:
                yield definition


def _term_named(sentence: Sentence, heading: str) -> str:
    """ "X is a ..." defines X only if X is in bold, or is what the section is about."""
    if naming := next(filter(None, (pattern.search(sentence.text) for pattern in _NAMING)), None):
        return naming["term"]
    found = _IS_A.match(sentence.text) or _IS_IF.search(sentence.text)
    return found["term"] if found and terms(found["term"]) in map(terms, (heading, *sentence.bold)) else ""


def _definition(term: str, sentence: Sentence, document: Document, block: Block) -> Definition | None:
    """None unless the sentence stands on its own, and names the term so that it can be blanked."""
    shown = _LABEL.sub("", sentence.shown).strip()
    blanked = re.sub(
        rf"(?<![\w-]){re.escape(term)}(?:e?s)?(?![\w-])(?: \([A-Z]+\))?", BLANK, shown, flags=re.IGNORECASE
    )
    blanked = re.sub(rf"\b([Aa])n? {re.escape(BLANK)}", rf"\1(n) {BLANK}", blanked)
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
