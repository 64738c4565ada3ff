"""The lectures inside one file, such as a term's notes, a book, or a README that holds the whole course."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from rag_lib.documents import Block, Part
from rag_lib.ingest.label_words import NUMERALS
from rag_lib.text.words import word_count

TEACHING_WORDS = 12  # A lecture has at least a sentence or two that teach.
AMPLE_WORDS = 200  # More than a syllabus says of one lecture.
LINE_WORDS = 16

# In order of preference, since a chapter or a week may hold several lectures. With each, how many it takes:
# "Class 1" to "Class 3" may be of levers.
_UNITS = {
    r"lecture|lec\.?|лекция|vorlesung": 2,
    r"chapter|глава|kapitel": 2,
    r"session|lesson": 2,
    r"week|unit|module|неделя": 2,
    r"class|day|topic|тема": 5,
}
_NUMBER = rf"(?P<number>\d{{1,3}}|{'|'.join(NUMERALS)})(?!\w|[.–-]\d)"
_BARE_NUMBER = re.compile(r"(?P<number>\d{1,3})[.:)]? +(?P<rest>\D.*)")
_LOOKS_BACK = re.compile(
    r"\b(recap|review|revisited|summary|preview|reminder|last time|next time)\b", re.IGNORECASE
)
_ENDS_WITH_A_PAGE = re.compile(r"(\. ?){3,} *\d+$")
_AROUND_A_BOOK = re.compile(
    r"\W*((table of )?contents|preface|foreword|acknowledge?ments?|copyright|dedication|cover|title page|about the|"
    r"appendi(x|ces)|bibliography|references|glossary|index|notes|colophon|licen[cs]e|part [\divx]+)\b",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(
    r"\b(we(’ll|'ll| will)? (cover|discuss|introduce|study|learn|look|explore|examine|review|begin|continue|talk)|"
    r"(you|students|we)(’ll|'ll| will)|this (lecture|week|session|class|module|unit)|today|readings?|read|slides|"
    r"due|homework|chapters? \d|pp?\. ?\d|topics)\b|^\W*(an? )?(introduction|overview|review|how to)\b|\(\d{4}\)",
    re.IGNORECASE,
)
_RULES = re.compile(
    r"\b(syllabus|office hours|grad(es?|ing)|due|midterm|exams?|homework|prerequisites?|attendance|instructor)\b",
    re.IGNORECASE,
)


class _Start(NamedTuple):
    block: int
    number: int
    topic: str


def find_parts(
    blocks: list[Block], *, is_book: bool, is_syllabus: bool, is_numbered: bool
) -> tuple[Part, ...]:
    """None for one lecture, even if it recaps another, and none for a list of lectures.

    In a file that `is_numbered` itself, lessons or days count its own sections.
    """
    units = list(_UNITS.items())[: 2 if is_numbered else None]
    candidates = [starts for unit, least in units if len(starts := _labelled(blocks, unit)) >= least]
    for starts in map(_in_order, candidates + (_book_chapters(blocks) if is_book else [])):
        lectures = list(_lectures(blocks, starts))
        taught = [_teaching_words(blocks[part.first + 1 : part.last + 1]) for part in lectures]
        if _teach(taught, AMPLE_WORDS if is_syllabus else TEACHING_WORDS):
            return tuple(sorted([*lectures, *_syllabus(blocks, lectures)], key=lambda part: part.first))
    return ()


def _teach(words: list[int], enough: int) -> bool:
    """Of only two, a much shorter one is a recap or a trailer."""
    if len(words) == 2:
        return min(words) >= max(enough, max(words) / 5)
    return len(words) > 2 and median(words) >= enough


def _labelled(blocks: list[Block], unit: str) -> list[_Start]:
    """Headings such as "Lecture 2", and such lines at the top of a page."""
    code = r"(?:[\w .]{1,20}[:,–—|-] *|[\d.]+ +)?"  # The course's, or the number that LaTeX gives a section.
    label = re.compile(rf"\W*{code}(?:{unit}) *[#№]? *{_NUMBER}(?P<rest>.*)", re.IGNORECASE)
    starts = []
    for index, block in enumerate(blocks):
        opens_a_page = (
            block.page and block.kind == "text" and (index < 3 or blocks[index - 3].page != block.page)
        )
        short = len(block.text.split()) <= LINE_WORDS and not block.text.endswith(".") and not block.level
        found = label.match(block.text) if block.kind == "heading" or (opens_a_page and short) else None
        if found and not _ENDS_WITH_A_PAGE.search(block.text):
            number = NUMERALS.get(found["number"].lower()) or int(found["number"])
            starts.append(_Start(index, number, found["rest"]))
    looking_back = [start for start in starts if _LOOKS_BACK.search(blocks[start.block].text)]
    own = {start.number for start in starts if start not in looking_back}
    # Among many, "Lecture 7: Review" is a lecture.
    return [
        start for start in starts if start not in looking_back or (len(own) > 1 and start.number not in own)
    ]


def _book_chapters(blocks: list[Block]) -> list[list[_Start]]:
    """The top headings that recur: by their own numbers, or else counted."""
    by_level = defaultdict(list)
    for index, block in enumerate(blocks):
        if block.kind == "heading" and not _AROUND_A_BOOK.match(block.text):
            by_level[block.level].append(index)
    top = next((by_level[level] for level in sorted(by_level) if len(by_level[level]) > 1), [])
    numbered = [
        _Start(index, int(found["number"]), found["rest"])
        for index in top
        if (found := _BARE_NUMBER.match(blocks[index].text))
    ]
    worded = [
        index for index, end in pairwise([*top, len(blocks)]) if _teaching_words(blocks[index + 1 : end])
    ]
    return [numbered, [_Start(index, number, blocks[index].text) for number, index in enumerate(worded, 1)]]


def _in_order(starts: list[_Start]) -> list[_Start]:
    """The longest rising run. A table of contents rises too, but leaves no room between its entries."""
    if len(starts) > 2 and all(one.number > other.number for one, other in pairwise(starts)):
        return starts  # The newest first.
    runs: list[list[_Start]] = []
    for before, start in zip([None, *starts], starts, strict=False):
        for run in runs:
            if start.number > run[-1].number:
                run.append(start)
        if before is None or start.number < before.number:
            runs.append([start])

    def merit(run: list[_Start]) -> tuple[int, int]:
        return len(run), min((other.block - one.block for one, other in pairwise(run)), default=0)

    return max(runs, key=merit, default=[])


def _lectures(blocks: list[Block], starts: list[_Start]) -> Iterator[Part]:
    for start, end in zip(starts, [*(each.block for each in starts[1:]), len(blocks)], strict=False):
        opening, following = blocks[start.block], blocks[start.block + 1 : end]
        named_below = not word_count(start.topic) and following and following[0].kind == "heading"
        title = f"{opening.text.rstrip(' :.')}: {following[0].text}" if named_below else opening.text
        after = (
            index
            for index in range(start.block + 2, end)
            if blocks[index].kind == opening.kind == "heading"
            and _leaves_the_lectures(blocks[index], opening)
        )
        yield Part("lecture", start.number, title, start.block, next(after, end) - 1)


def _leaves_the_lectures(heading: Block, lecture: Block) -> bool:
    """The levels of a PDF's or a deck's headings are too rough to tell by themselves."""
    apart = _RULES.search(heading.text) or _AROUND_A_BOOK.match(heading.text)
    if heading.page:
        return bool(apart) and heading.level <= lecture.level == 1
    return heading.level < lecture.level or (heading.level == lecture.level and bool(apart))


def _syllabus(blocks: list[Block], lectures: list[Part]) -> Iterator[Part]:
    """What lies outside the lectures, where it speaks of how the course is run."""
    firsts = [0, *(part.last + 1 for part in lectures)]
    for first, end in zip(firsts, [*(part.first for part in lectures), len(blocks)], strict=True):
        prose = " ".join(block.text for block in blocks[first:end])
        cues = {cue[0].lower() for cue in _RULES.findall(prose)}
        if len(cues) > word_count(prose) // 300 or len(cues) > 3:
            yield Part("syllabus", None, "Syllabus", first, end - 1)


def _teaching_words(blocks: list[Block]) -> int:
    """The words of statements, and not of those that only announce topics, readings or dates."""
    count = 0
    for block in (block for block in blocks if block.kind == "text"):
        for sentence in re.split(r"(?<=[.?!。])\s+", block.text):
            words = word_count(sentence)
            states = words >= 4 and (sentence.endswith((".", "。")) or words >= 8 or len(blocks) > 12)
            is_a_list = sentence.count(",") + sentence.count(";") > words / 3
            count += words * (states and not is_a_list and not _ANNOUNCES.search(sentence))
    return count
