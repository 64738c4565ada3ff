"""Which lectures teach which topic, from a syllabus, calendar or README and from the lectures themselves."""

import re
from collections.abc import Iterator

from rag_lib.documents import CELL_SEPARATOR, Block, OutlineEntry, Part
from rag_lib.text.words import word_count, wordiness

MIN_LISTED = 3  # Fewer entries than this are a passing mention, and no outline.
TOPIC_WORDS = 25

_LECTURE = r"(?:lectures?|lec\.?|class(?:es)?|ses(?:sions?)?|лекци[яи])"
_NUMBERS = r"L?\d{1,3}(?:\s*(?:[-–,&]|to|and)\s*L?\d{1,3})*"
_LABEL_FIRST = re.compile(rf"\W*{_LECTURE}\s*#?({_NUMBERS})\s*(?:\(.*?\))?\s*[:.)–—|-]\s*(.+)", re.IGNORECASE)
_LABEL_LAST = re.compile(rf"\W*(.+?)\s*[(:,–—-]\s*{_LECTURE}\s*({_NUMBERS})\)?\.?$", re.IGNORECASE)
_LIST_ITEM = re.compile(r"(\d{1,3})[.)]\s+(.+)")
_LIST_HEADING = re.compile(
    r"\blecture(s|\s+(notes|topics|slides|schedule|list|outline))|лекци[ий]", re.IGNORECASE
)
_NUMBER_COLUMN = re.compile(rf"{_LECTURE}\s*(#|no\.?|numbers?|\(s\))?|[#№]", re.IGNORECASE)
_TOPIC_COLUMN = re.compile(r"topic|title|subject|content|theme|тем[аы]", re.IGNORECASE)
_TITLE_LABEL = re.compile(
    rf"^.*?\b(?:{_LECTURE}|chapter|week|unit|глава)\s*{_NUMBERS}\b(?:\s*\([^()]*\d[^()]*\))?\W*|^\d+(?:[.-]\d+)*\W+",
    re.IGNORECASE,
)
_STRUCTURAL = re.compile(
    r"((an?|the|worked|common|further|key|today.s|last|next|learning|more|final)\s+)*"
    r"(recap|summary|outline|overview|introduction|examples?|exercises?|proof|solutions?|references|review|"
    r"conclusions?|mistakes|reading|objectives|lecture|agenda|contents|announcements|ideas|points|questions)\W*\d*"
    r"|(figure|table|transparency|demonstration|example)\s.*",
    re.IGNORECASE,
)


def topic_of(title: str) -> str:
    """A title or heading without its label: "Lecture 4: Convolution" gives "Convolution"."""
    return _TITLE_LABEL.sub("", title, count=1).strip()


def listed_topics(blocks: list[Block], path: str) -> list[OutlineEntry]:
    """The first of a table, labelled lines and a numbered list that gives each lecture's topics."""
    for reader in (_table, _labelled_lines, _numbered_list):
        entries = [
            OutlineEntry(topic.strip(" ."), lectures, "syllabus", path, block.page)
            for numbers, topic, block in reader(blocks)
            if word_count(topic) and len(topic.split()) <= TOPIC_WORDS and (lectures := _expand(numbers))
        ]
        firsts = [entry.lectures[0] for entry in entries]
        # Numbers that start again each week count that week's meetings, and not the course's lectures.
        if len(entries) >= MIN_LISTED and firsts.count(min(firsts)) <= max(1, len(entries) // 5):
            return entries
    return []


def heading_topics(blocks: list[Block]) -> list[tuple[str, int | None]]:
    """The headings that name a topic, and not a part of any lecture such as its summary, with their pages."""
    topics: dict[str, tuple[str, int | None]] = {}
    for block in blocks:
        topic = topic_of(block.text) if block.kind == "heading" else ""
        if wordiness(topic) > 0.7 and not topic.endswith(":") and not _STRUCTURAL.fullmatch(topic):
            topics.setdefault(topic.lower(), (topic, block.page))
    return list(topics.values())


def part_topics(blocks: list[Block], parts: tuple[Part, ...], path: str) -> list[OutlineEntry]:
    """The topics of a file that holds several lectures, each with its own lecture's number."""
    entries = []
    for part in parts:
        own = blocks[part.first : part.last + 1]
        if part.number is None:
            entries += listed_topics(own, path)
            continue
        if word_count(title := topic_of(part.title)):
            entries.append(OutlineEntry(title, (part.number,), "title", path, own[0].page))
        entries += [
            OutlineEntry(topic, (part.number,), "heading", path, page)
            for topic, page in heading_topics(own[1:])
        ]
    return entries


def _expand(numbers: str) -> tuple[int, ...]:
    ranges = re.findall(r"(\d+)(?:\s*(?:[-–]|to)\s*L?(\d+))?", numbers)
    return tuple(n for first, last in ranges for n in range(int(first), int(last or first) + 1))


def _table(blocks: list[Block]) -> Iterator[tuple[str, str, Block]]:
    columns = None
    for block in blocks:
        cells = [cell.strip() for cell in re.split(rf"{re.escape(CELL_SEPARATOR)}|\t", block.text)]
        number = next((i for i, cell in enumerate(cells) if _NUMBER_COLUMN.fullmatch(cell)), None)
        topic = next((i for i, cell in enumerate(cells) if _TOPIC_COLUMN.search(cell)), None)
        if number is not None and topic is not None:
            columns = number, topic
        elif block.kind == "heading":
            columns = None
        elif columns and len(cells) > max(columns):
            numbers = re.sub(rf"^{_LECTURE}\s*", "", cells[columns[0]], flags=re.IGNORECASE)
            if re.fullmatch(_NUMBERS, numbers):
                yield numbers, cells[columns[1]], block


def _labelled_lines(blocks: list[Block]) -> Iterator[tuple[str, str, Block]]:
    for block in blocks:
        if found := _LABEL_FIRST.match(block.text):
            yield found[1], found[2], block
        elif found := _LABEL_LAST.match(block.text):
            yield found[2], found[1], block


def _numbered_list(blocks: list[Block]) -> Iterator[tuple[str, str, Block]]:
    about_lectures = False
    for block in blocks:
        if block.kind == "heading":
            about_lectures = bool(_LIST_HEADING.search(block.text))
        elif about_lectures and block.level <= 1 and (item := _LIST_ITEM.match(block.text)):
            yield item[1], item[2], block
