"""A plan's objectives, concepts and readings, all drawn from the course's own pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, zip_longest
from typing import TypeVar

from agents_lib.planner.agenda import build_agenda, length_of, units_that_fit
from agents_lib.planner.plan import Brief, Concept, Reading, StudyPlan, Unit
from agents_lib.planner.units import MOST_FOR_A_TOPIC
from agents_lib.practice.notes.made import Defined
from agents_lib.sources import citations_of
from agents_lib.state import Citation
from rag_lib.answers.digest import digest
from rag_lib.course import Course
from rag_lib.documents import Block, Document
from rag_lib.searching.keywords import STOPWORDS, stem, terms
from rag_lib.text.sentences import PLACEHOLDER, sentences
from rag_lib.text.words import tokens, word_count

Item = TypeVar("Item")

MOST_OBJECTIVES = 5
MOST_CONCEPTS = 6
ENOUGH_CONCEPTS = 3
RECURS = 3
ROUTINE = 4
MOST_READINGS = 30
DIGEST_ROOM, LONGEST_MEANING = 3000, 450  # Characters.
_DEFINITION_OF = re.compile(r"^definition(?: of|:) (?:an? |the )?", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:re(?:call|cap|view) of|example of|last (?:lecture|time)|suggested reading)\b", re.IGNORECASE
)
_AIMS = re.compile(r"objectives|outcomes|(?:will|should) be able to", re.IGNORECASE)


def draft_plan(course: Course, brief: Brief, defined: list[Defined]) -> StudyPlan:
    units = units_that_fit(brief)
    left_out = [unit for unit in brief.units if unit not in units]
    weak = [unit.label for unit in units if unit.weak]
    remarks = [f"Your practice so far shows that you most need {_listed(weak)}."] if weak else []
    if left_out:
        remarks.append(f"There is no time for {_listed([unit.label for unit in left_out])}.")
    concepts = {
        c.term.lower(): c for c in _in_turn(_concepts(course, unit, defined, brief.topic) for unit in units)
    }
    if len(units) <= MOST_FOR_A_TOPIC:
        objectives = _in_turn(_objectives(course, unit, brief.topic) for unit in units)
    else:
        objectives = [
            f"Explain the main ideas of {_listed([unit.title for unit in units])}",
            "Define each key concept without your notes",
            "Solve one problem from each lecture without a hint",
        ]
    return StudyPlan(
        topic=brief.topic,
        minutes=length_of(brief),
        days=brief.days,
        lectures=[unit.lecture for unit in units if unit.lecture is not None],
        objectives=list(dict.fromkeys(objectives))[:MOST_OBJECTIVES],
        concepts=list(concepts.values())[:MOST_CONCEPTS],
        readings=[_reading(course, unit) for unit in {u.path: u for u in units[:MOST_READINGS]}.values()],
        agenda=build_agenda(brief),
        remarks=remarks,
    )


def _objectives(course: Course, unit: Unit, topic: str) -> list[str]:
    """The lecture's own, if it states them. Otherwise one for each of its headings."""
    blocks = course.blocks(unit.path)[_document(course, unit).block_range]
    for position, block in enumerate(blocks[:12]):
        if _AIMS.search(block.text) and word_count(block.text) < 15:
            stated = [each.text.lstrip("•◦▪ ") for each in _leading_items(blocks[position + 1 :])]
            if stated:
                return _topic_first(stated, topic)
    headings = _topic_first(_headings(course, unit), topic)[: MOST_OBJECTIVES - 1] or [unit.title]
    aims = [f"Answer: {each}" if each.endswith("?") else f"Explain “{each}”" for each in headings]
    return [*aims, f"Solve a problem on “{unit.title}” without your notes"]


def _leading_items(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind != "text" or not block.level:
            return
        yield block


def _headings(course: Course, unit: Unit) -> list[str]:
    """Without those that many lectures have, such as "Suggested reading"."""
    headings = [entry for entry in course.outline if entry.source == "heading"]
    uses = Counter(entry.topic.lower() for entry in headings)
    here = (
        entry for entry in headings if entry.path == unit.path and unit.lecture in (*entry.lectures, None)
    )
    own = [entry.topic for entry in here if uses[entry.topic.lower()] < ROUTINE]
    names = (_DEFINITION_OF.sub("", heading) for heading in own if not _ASIDE.match(heading))
    distinct = {name.lower(): name for name in names if name.lower() != unit.title.lower()}
    return list(distinct.values()) or _recurring_phrases(course, unit)


def _recurring_phrases(course: Course, unit: Unit) -> list[str]:
    """For a scan, which has no headings: the pairs of words that it repeats and other lectures do not."""
    pairs = Counter(
        pair
        for block in course.blocks(unit.path)
        for pair in pairwise(tokens(block.text))
        if all(len(word) > 3 and word.isalpha() and word not in STOPWORDS for word in pair)
    )
    weight = {
        " ".join(pair): count * min(course.keywords.rarity(stem(word)) for word in pair)
        for pair, count in pairs.items()
        if count >= RECURS
    }
    return sorted(weight, key=lambda phrase: -weight[phrase])[:ENOUGH_CONCEPTS]


def _concepts(course: Course, unit: Unit, defined: list[Defined], topic: str) -> list[Concept]:
    """The terms that the lecture defines, with the sentence that does so. If those are few, its headings."""
    own = [
        each
        for each in defined
        if (each.lecture == unit.lecture if unit.lecture and each.lecture else each.source.path == unit.path)
    ]
    found = {each.term: Concept(term=each.term, meaning=each.sentence, citation=each.source) for each in own}
    named = [set(terms(term)) for term in found]
    headings = [
        each for each in _headings(course, unit) if not any(term <= set(terms(each)) for term in named)
    ]
    others = [each for each in _topic_first(headings, topic) if not each.endswith("?")]
    concepts = [found[term] for term in _topic_first(list(found), topic)]
    concepts += _explained(course, unit, others[: max(0, ENOUGH_CONCEPTS - len(found))])
    return concepts or [Concept(term=unit.title)]


def _explained(course: Course, unit: Unit, headings: list[str]) -> Iterator[Concept]:
    """Each with the lecture's main passage under it, if that is short and can be read without its page."""
    passages = digest(course, _document(course, unit), DIGEST_ROOM) if headings else []
    fit = [each for each in passages if len(each.plain) <= LONGEST_MEANING and PLACEHOLDER not in each.plain]
    for heading in headings:
        own = next((each for each in fit if heading.lower() in each.heading.lower()), None)
        yield (
            Concept(term=heading, meaning=own.plain, citation=citations_of(own)[0])
            if own
            else Concept(term=heading)
        )


def _document(course: Course, unit: Unit) -> Document:
    """The lecture, which may be one of several in its file."""
    parts = course.document(unit.path).units()
    return next((part for part in parts if unit.lecture in part.lectures), parts[0])


def _reading(course: Course, unit: Unit) -> Reading:
    document = _document(course, unit)
    blocks = course.blocks(unit.path)[document.block_range]
    first = next((block for block in blocks if word_count(block.text) > 1), blocks[0])
    citation = Citation(path=unit.path, page=first.page, quote=sentences(first)[0].text, title=document.title)
    return Reading(
        citation=citation, last_page=blocks[-1].page if document.metadata.parts else document.pages
    )


def _topic_first(texts: list[str], topic: str) -> list[str]:
    wanted = set(terms(topic))
    return sorted(texts, key=lambda text: not wanted & set(terms(text)))


def _in_turn(lists: Iterable[list[Item]]) -> list[Item]:
    """The first of each list, then the second of each, so that every lecture has its share."""
    rounds = zip_longest(*islice(lists, MOST_CONCEPTS))
    return [item for item in chain.from_iterable(rounds) if item is not None]


def _listed(labels: list[str]) -> str:
    return "; ".join(labels[:4]) + (f" and {len(labels) - 4} more" if len(labels) > 4 else "")
