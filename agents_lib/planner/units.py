"""Which parts of the course a plan covers."""

from collections.abc import Iterable

from agents_lib.planner.plan import Unit
from agents_lib.state import Relevance
from rag_lib.course import Course
from rag_lib.documents import Document
from rag_lib.probe import LONGEST_TOPIC, probe_topic
from rag_lib.scope import TEACHING

MOST_FOR_A_TOPIC = 3
NO_SUBJECT = Relevance(purpose="plan", topic="", question="", in_scope=True)


def units_for(course: Course, relevance: Relevance) -> list[Unit]:
    """The most important first."""
    if lectures := relevance.named_lectures or relevance.lectures[:MOST_FOR_A_TOPIC]:
        return lecture_units(course, lectures)
    if not relevance.topic:
        return []
    found = probe_topic(course, relevance.topic[:LONGEST_TOPIC], "resources", k=8, within=TEACHING).passages
    close = {each.path: each.title for each in found if each.score >= 0.85 * found[0].score}
    return [Unit(title=title, path=path) for path, title in close.items()][:MOST_FOR_A_TOPIC]


def lecture_units(course: Course, lectures: Iterable[int]) -> list[Unit]:
    """A file that holds two lectures is read for both, so both stay."""
    documents = course.documents("lecture")
    units = []
    for number in lectures:
        if files := [document for document in documents if number in document.lectures]:
            units.append(Unit(title=course.lectures[number], lecture=number, path=_main(course, files).path))
    return units


def whole_course(course: Course) -> list[Unit]:
    files = course.documents("lecture") or course.documents("other")
    return lecture_units(course, course.lectures) or [
        Unit(title=each.title, path=each.path) for each in files
    ]


def _main(course: Course, files: list[Document]) -> Document:
    """Notes or slides before a transcript: the file with the most headings."""
    return max(files, key=lambda each: sum(block.kind == "heading" for block in course.blocks(each.path)))
