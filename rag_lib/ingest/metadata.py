"""What a file is: from its name, then its folders, and where those are silent from its own title."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeVar

from rag_lib.documents import Category, Content, Metadata
from rag_lib.ingest.labels import Labels, read_labels
from rag_lib.ingest.parts import find_parts
from rag_lib.ingest.solutions import shows_solutions
from rag_lib.ingest.titles import title_for
from rag_lib.outline import listed_topics
from rag_lib.withholding.topics import labels_given

TITLE_LINES = 5
TITLE_WORDS = 16
_BODY = re.compile(r"[.?!:]$|__|^(Answer|Submit|Write|Show) ")  # An instruction or a sentence, and no title.
_FORM_FIELD = re.compile(r"(\w+ )?(name|id|number|date|section)\b[^:_]{0,12}(:|:? ?__.*)$", re.IGNORECASE)
_TITLE_FIELD = re.compile(
    r"(?:course |module )?title ?[:|] (.+?)(?= (?:author|instructor):|$)", re.IGNORECASE
)
_EXAM_RULE = re.compile(r"\btime (allowed|limit)\b|\bdo not (turn|open) (over|th)", re.IGNORECASE)
_DURATION = re.compile(r"\btime (allowed|limit)\b.{0,30}\b(min(ute)?s?|hours?|hrs?)\b", re.IGNORECASE)
LONGEST_RULE = 60  # Words. A paragraph of prose may well speak of a time limit.
# A folder of "Homework and solutions" holds both, so each file must speak for itself.
_AND_SOLUTIONS = re.compile(
    r"(?<!hints)(?<!hints )(?:[ _-]and[ _-]| ?& ?)(?:solutions|answers|keys)$", re.IGNORECASE
)
_NO_CONTENT = Content("", [])

T = TypeVar("T")


def describe(path: str, content: Content = _NO_CONTENT, title: str = "") -> Metadata:
    """`title`, when the instructor gives one, is believed before the file's name."""
    file = PurePosixPath(path)
    whole = _as_a_whole(file, content, title)
    return (
        whole
        if whole.locked_by_default or whole.category == "assignment"
        else _in_parts(whole, file, content, title)
    )


def _in_parts(whole: Metadata, file: PurePosixPath, content: Content, title: str) -> Metadata:
    """A name such as "Lecture 4" or "Syllabus" is believed before the headings in the file."""
    named = read_labels(title or file.stem)
    own = _as_a_whole(file, _NO_CONTENT, title).numbers
    parts = find_parts(
        content.blocks,
        is_book=file.suffix.lower() == ".epub",
        is_syllabus=named.category == "syllabus",
        is_numbered=len(own) == 1,
    )
    numbers = tuple(sorted(part.number for part in parts if part.number is not None))
    lesson_plans = any(read_labels(name).category == "other" for name in (*file.parent.parts, file.stem))
    if not parts or lesson_plans or (named.numbers and not set(numbers) <= set(named.numbers)):
        return whole
    if own and numbers[0] < own[0]:  # Week 3's "Lecture 1" is the week's first, and not the course's.
        return whole
    of_a_part = any(content.title in part.title for part in parts if part.number is not None)
    title = title or title_for([] if of_a_part else [content.title], file, "lecture")
    return replace(
        whole, category="lecture", numbers=numbers, chapter=named.chapter, title=title, parts=parts
    )


def _as_a_whole(file: PurePosixPath, content: Content, title: str) -> Metadata:
    folders = (_AND_SOLUTIONS.sub("", folder) for folder in reversed(file.parent.parts))
    names = [labels_given(name, content.blocks) for name in (*filter(None, [title]), file.stem, *folders)]
    lines = _title_lines(content)
    titles = [labels_given(line, content.blocks) for line in lines]
    category = "exam" if _is_exam_paper(content, names, titles) else _category(file, names, titles)
    if _is_front_page(file, content) and not shows_solutions(content, "other"):
        return Metadata("syllabus", title=title or title_for([content.title], file, "syllabus"))
    everywhere = names + titles
    is_solution = _named_solution(category, names, titles) or shows_solutions(content, category)
    if is_solution and category == "other":
        category = "assignment"
    return Metadata(
        category=category,
        numbers=_numbers(category, names, titles),
        chapter=_first(labels.chapter for labels in everywhere),
        term=_first(labels.term for labels in everywhere),
        years=_first(labels.years for labels in (everywhere if category == "exam" else names)) or (),
        exam_kind=_first(labels.exam_kind for labels in everywhere) if category == "exam" else None,
        is_solution=is_solution,
        title=title or title_for(_stated_titles(content, lines, titles, category), file, category),
    )


def _is_front_page(file: PurePosixPath, content: Content) -> bool:
    """The course's README, or an index page that lists the lectures."""
    name = file.stem.lower()
    listing = name in ("readme", "index") and bool(listed_topics(content.blocks, ""))
    return listing or (name == "readme" and len(file.parts) == 1)


def _is_exam_paper(content: Content, names: list[Labels], titles: list[Labels]) -> bool:
    """One that opens with an exam's rules, and is headed as an exam or is not named as anything else."""
    rules = [block.text for block in content.blocks[: 3 * TITLE_LINES] if _EXAM_RULE.search(block.text)]
    named = _first(labels.category for labels in [*titles, *names])
    if named:
        return named == "exam" and bool(rules)
    return any(len(text.split()) <= LONGEST_RULE or _DURATION.search(text) for text in rules)


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)


def _title_lines(content: Content) -> list[str]:
    """The title, and the short lines at the head of the first page that may continue it."""
    opening = [
        block
        for block in content.blocks[: 2 * TITLE_LINES]
        if block.page == content.blocks[0].page and not _FORM_FIELD.match(block.text)
    ]
    lines = []
    for block in opening[:TITLE_LINES]:
        if block.seconds is not None:
            break
        if len(block.text.split()) > TITLE_WORDS or (block.kind == "text" and _BODY.search(block.text)):
            break
        lines.append(block.text)
    return list(dict.fromkeys(filter(None, [content.title, *lines])))


def _stated_titles(content: Content, lines: list[str], labels: list[Labels], category: Category) -> list[str]:
    """A line that numbers the file, the reader's title, a line that says what it is, and its opening headings."""
    rows = {block.text for block in content.blocks[: 2 * TITLE_LINES] if block.kind == "row"}
    own = {
        line: each
        for line, each in zip(lines, labels, strict=True)
        if each.category == category and line not in rows
    }
    numbering = [line for line, each in own.items() if each.numbers]
    saying = [line for line in own if not _BODY.search(line)]
    headings = [block.text for block in content.blocks[:3] if block.kind == "heading" and block.text in lines]
    fields = (_TITLE_FIELD.match(block.text) for block in content.blocks[:TITLE_LINES])
    named = [field[1] for field in fields if field]
    return [*numbering, content.title, *saying, *headings, *named]


def _category(file: PurePosixPath, names: list[Labels], titles: list[Labels]) -> Category:
    own, *folders = names
    firm_titles = [
        t
        for t in titles
        if t.numbers or t.is_solution or t is titles[0] or t.category in ("exam", "syllabus")
    ]
    stated = _first(labels.category for labels in [own, *folders])
    titled = _first(labels.category for labels in firm_titles)
    enclosing = _first(labels.category for labels in folders)
    if stated == "lecture" and "other" in (enclosing, titled):
        return "other"  # A lesson plan is about a lecture, and is not one.
    if _filed_as_exam(own, folders):
        return "exam"
    if titled == "exam" and not own.category and titles[0].category == "exam" and own.guess != "lecture":
        return "exam"
    if not stated and not titled and file.suffix.lower() == ".pptx" and own.guess:
        return "lecture"  # Slides on "Hypothesis tests" or "Exercise physiology" are neither.
    if not stated and not titled and any(labels.is_solution or labels.may_be_solution for labels in names):
        return "assignment"
    is_spoken = file.suffix.lower() in (".srt", ".vtt")
    fallback: Category = "lecture" if is_spoken or (titles and titles[0].chapter) else "other"
    return stated or titled or _first(labels.guess for labels in names) or fallback


def _filed_as_exam(own: Labels, folders: list[Labels]) -> bool:
    """ "Quizzes/Lecture 3" is a quiz on it. But "Midterm" or "Exam 1" may hold all that is taught before it."""
    folder = next((labels for labels in folders if labels.category), Labels())
    if folder.category != "exam":
        return False
    if own.numbers and (folder.numbers or folder.topical or folder.exam_kind in ("midterm", "final")):
        return sum(labels.only_exams for labels in folders) > 1
    return folder.only_exams or (own.category == "lecture" and not own.numbers)


def _numbers(category: Category, names: list[Labels], titles: list[Labels]) -> tuple[int, ...]:
    if category in ("syllabus", "other"):
        return ()

    def stated(labels: list[Labels]) -> tuple[int, ...] | None:
        return _first(each.numbers for each in labels if each.category == category)

    own, *folders = names
    chapter = _first((labels.chapter,) for labels in titles[:1] if labels.chapter)
    weeks = _first(folder.loose_numbers for folder in folders) if category != "exam" else None
    # A bare number in the name may be a chapter's or a week's, so the title's "Lecture 4" outranks it.
    return stated(names) or stated(titles) or own.loose_numbers or own.numbers or chapter or weeks or ()


def _named_solution(category: Category, names: list[Labels], titles: list[Labels]) -> bool:
    """A lecture may be on buffer solutions. For any other file, a name that ends so is believed."""
    solves_a_sheet = any(each.is_solution and each.category in ("assignment", "exam") for each in titles)
    if solves_a_sheet or any(labels.is_solution for labels in names):
        return True
    if category == "lecture" and any(labels.category == "lecture" for labels in names + titles):
        return False
    titled = any(each.is_solution for each in titles) or any(each.may_be_solution for each in titles[:1])
    marked = titled or any(labels.filled_in for labels in names)
    return any(labels.may_be_solution for labels in names) or (marked and category in ("assignment", "exam"))
