"""What a lecture would have a student remember, likeliest first."""

import re
from collections.abc import Iterator

from agents_lib.explainer.choosing import Chooser, readability
from agents_lib.explainer.excerpts import Statement, statements
from rag_lib.course import Course
from rag_lib.documents import Document
from rag_lib.filters import matching
from rag_lib.keywords import terms
from rag_lib.outline import heading_topics
from rag_lib.text import word_count

READABLE = -0.5
SETTING_WORDS = 7
HEADINGS_TRIED = 12
BOILERPLATE_AFTER = 3  # A heading in more files than this is their template's, and no topic.

_LABEL = re.compile(r"(definition|theorem|lemma)\b[\s\d.]*(?:\(([^)]+)\)|of (?:an? |the )?(.+))?[.:]?", re.I)
_SUMMARY = re.compile(r"\b(summary|conclusions?|key (points|ideas)|takeaways)\b", re.IGNORECASE)
_NAMING = re.compile(
    r"\b(?:is|are)(?: \w+ly| often| sometimes)? (?:called|known as|termed|referred to as) (?:the |an? )?"
    r"((?:[^\W\d][\w-]+ ){0,3}[^\W\d][\w-]+)[.,;:]"
)

Keyed = tuple[str, Statement]


def key_statements(course: Course, title: str, files: list[Document]) -> Iterator[Keyed]:
    """Labelled results, what is said of each heading, sentences that name a term, and the summary."""
    every = [
        statement
        for file in files
        for blocks in [course.blocks(file.path)]
        for statement in statements(file, blocks, 0, len(blocks))
    ]
    yield from _labelled(every)
    for source in (_by_heading(course, title, files), _naming(every), _summary(every)):
        yield from ((topic, seed) for topic, seed in source if readability(seed) > READABLE)


def _labelled(every: list[Statement]) -> Iterator[Keyed]:
    for index, statement in enumerate(every):
        if label := _LABEL.fullmatch(statement.label.lstrip("0123456789. ")):
            # A definition may open with its setting, in a few words of their own.
            near = (each for each in every[index : index + 3] if each is statement or not each.label)
            seed = next((each for each in near if word_count(each.sentence.text) > SETTING_WORDS), statement)
            term = label[2] or label[3] or next(iter(seed.sentence.bold), label[1])
            yield term.strip(" .:"), seed


def _summary(every: list[Statement]) -> Iterator[Keyed]:
    inside = False
    for statement in every:
        inside = bool(_SUMMARY.search(statement.label)) if statement.label else inside
        if inside:
            yield "", statement


def _by_heading(course: Course, title: str, files: list[Document]) -> Iterator[Keyed]:
    headings = (topic for file in files for topic, _ in heading_topics(course.blocks(file.path)))
    own = [
        re.sub(r"^definition of (an? |the )?", "", topic, flags=re.IGNORECASE).strip(" .:")
        for topic in dict.fromkeys(headings)
        if sum(entry.topic == topic for entry in course.outline) <= BOILERPLATE_AFTER
    ]
    where = matching(path=[file.path for file in files])
    for topic in [*own[:HEADINGS_TRIED], title]:
        hits, wanted = course.search(topic, 4, where), set(terms(topic))
        leads = Chooser(course, topic, "define", hits, []).leads()[:3] if hits else []
        # A heading misread from a scan, or one that names no subject, has no sentence that uses its words.
        yield from ((topic, lead) for lead in leads if len(wanted & set(lead.terms)) > len(wanted) / 2)


def _naming(every: list[Statement]) -> Iterator[Keyed]:
    for statement in every:
        if named := _NAMING.search(statement.sentence.text):
            yield named[1], statement
