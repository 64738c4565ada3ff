"""Which document each file is, and which of a document's files is the newest.

A file is traced to an earlier one by its content, or failing that by its path. Files that come from one
document stay together unless an edit has made them two.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import IntEnum
from hashlib import sha256
from itertools import combinations, count
from pathlib import PurePosixPath

from rag_lib.ingest import duplicates as alike
from rag_lib.ingest.corrections import Correction, corrected
from rag_lib.ingest.duplicates import bare_name, overlap
from rag_lib.ingest.intake import is_bank
from rag_lib.ingest.metadata import describe
from rag_lib.locks import named
from rag_lib.readers import suffix
from rag_lib.storing.history import History, Stay, present
from rag_lib.storing.manifest import Source

# Whether the file with the first key says nothing that the one with the second does not.
AddsNothing = Callable[[str, str], bool]
ONE_SITTING = 3600  # Seconds. Files that are saved or copied within it may come in any order.


class Link(IntEnum):
    """How a file is traced to an earlier one, surest first."""

    UNCHANGED = 0
    SAME_CONTENT = 1
    EDITED = 2
    MOVED_AND_EDITED = 3
    SAME_PATH = 4
    NEW = 5


@dataclass(frozen=True)
class Lineage:
    """A document's files. It inherits the locks of its `forebears`, and the corrections of its `parents`."""

    id: str
    files: list[Stay]
    parents: list[str]
    forebears: set[str]


@dataclass(frozen=True)
class _Traced:
    file: Stay
    source: Source
    link: Link
    origin: Stay | None


def identify(
    course: str,
    sources: dict[str, Source],
    history: History,
    filed: list[Correction],
    adds_nothing: AddsNothing,
    now: datetime,
) -> list[Lineage]:
    files = {path: as_stay(source, now) for path, source in sorted(sources.items())}
    past = _Past(history, files)
    traced = {
        path: _Traced(file, sources[path], *past.trace(file, sources[path])) for path, file in files.items()
    }
    relabelled = dict(files)  # As `course.toml` has them: it may show two files to be one.
    for correction in filed:
        for path in named(correction.match, files):
            relabelled[path] = replace(files[path], about=corrected(relabelled[path].about, [correction]))
    pairs = [*alike.repeats(files.values()), *_kin(traced)]
    if relabelled != files:
        pairs += alike.repeats(relabelled.values())
    groups = [sorted((traced[path] for path in group), key=_sureness) for group in _connected(files, pairs)]

    lineages, known, taken = [], {stay.document for stay in history}, set[str]()
    newest = 1 + max((stay.revision for stay in history), default=0)
    for group in sorted(groups, key=lambda group: _sureness(group[0])):
        origins = [each.origin.document for each in group if each.origin]
        document = next((each for each in origins if each not in taken), None)
        document = document or _new_id(course, group[0].file.path, known | taken)
        taken.add(document)
        revisions = {each.file.path: _revision(each, group, past, newest, adds_nothing) for each in group}
        members = [
            replace(
                each.file,
                document=document,
                revision=max(
                    revisions[other.file.path] for other in group if _is_same(each.file, other.file)
                ),
                modified=each.origin.modified
                if each.origin and each.link == Link.UNCHANGED
                else each.file.modified,
                formerly=past.former_paths(each),
            )
            for each in group
        ]
        overwritten = (past.at(each.file.path) for each in group if each.link > Link.SAME_CONTENT)
        forebears = {*origins, *(stay.document for stay in overwritten if stay)}
        lineages.append(Lineage(document, members, list(dict.fromkeys(origins)), forebears))
    return lineages


def continued(history: History, lineages: list[Lineage], now: datetime) -> History:
    """The history, with the files that have left it marked, and those that have come added."""
    files = {(file.document, file.path, file.key): file for lineage in lineages for file in lineage.files}
    kept = [
        stay if stay.left else files.pop((stay.document, stay.path, stay.key), replace(stay, left=now))
        for stay in history
    ]
    return [*kept, *files.values()]


def as_stay(source: Source, now: datetime) -> Stay:
    about = source.reading.guess if source.reading else describe(source.path)
    signature = source.reading.signature if source.reading else None
    modified = int(source.stamp.split(":")[1]) / 1e9 if source.stamp else now.timestamp()
    return Stay("", source.path, source.key, replace(about, parts=()), signature, modified=modified)


class _Past:
    def __init__(self, history: History, files: dict[str, Stay]) -> None:
        self.before, self._files = present(history), files
        latest_last = sorted(history, key=lambda stay: not stay.left)
        self._by_path = {stay.path: stay for stay in latest_last}
        self._by_content = {mark: stay for stay in latest_last for mark in _marks(stay)}
        self._moved = {
            mark: stay
            for stay in self.before.values()
            if not self._is_still_there(stay)
            for mark in _marks(stay)
        }
        remaining = {stay.document for stay in self.before.values()}
        marks = {mark for file in files.values() for mark in _marks(file)}
        self._lost = [
            stay
            for stay in reversed(latest_last)
            if not (stay.left and stay.document in remaining) and marks.isdisjoint(_marks(stay))
        ]

    def at(self, path: str) -> Stay | None:
        return self._by_path.get(path)

    def trace(self, file: Stay, source: Source) -> tuple[Link, Stay | None]:
        here = self.before.get(file.path)
        if here and self._is_still_there(here):
            return Link.UNCHANGED, here
        for known in (self._moved, self._by_content):
            if same := next((known[mark] for mark in _marks(file) if mark in known), None):
                return Link.SAME_CONTENT, same
        if source.replaces in self.before:
            return Link.EDITED, self.before[source.replaces]
        if here and overlap(file, here) >= alike.TRACE:
            return Link.EDITED, here
        if lost := [stay for stay in self._lost if _may_have_become(stay, file)]:
            return Link.MOVED_AND_EDITED, max(lost, key=lambda stay: overlap(file, stay))
        return (Link.SAME_PATH, self.at(file.path)) if self.at(file.path) else (Link.NEW, None)

    def former_paths(self, traced: _Traced) -> tuple[str, ...]:
        origin = traced.origin
        if not origin or origin.path == traced.file.path:
            return origin.formerly if origin else ()
        return () if origin.path in self._files else tuple(dict.fromkeys([*origin.formerly, origin.path]))

    def _is_still_there(self, stay: Stay) -> bool:
        file = self._files.get(stay.path)
        return bool(file and (file.key == stay.key or (file.text and file.text == stay.text)))


def _marks(file: Stay) -> list[str]:
    """What names its content. Two pictures, or two empty files, are not one document for being equal."""
    return [mark for mark in (file.key, file.text) if mark] if file.text or is_bank(file.path) else []


def _is_same(first: Stay, second: Stay) -> bool:
    return first is second or bool(first.text and first.text == second.text)


def _may_have_become(lost: Stay, file: Stay) -> bool:
    if is_bank(lost.path) or is_bank(file.path):
        return is_bank(lost.path) and is_bank(file.path) and not lost.left
    if not (lost.text and file.text) or alike.is_sheet_of(file, lost) or alike.is_sheet_of(lost, file):
        return False
    likeness = overlap(lost, file)
    return likeness >= alike.HALF or (
        likeness >= alike.TRACE and bare_name(lost.path) == bare_name(file.path)
    )


def _kin(traced: dict[str, _Traced]) -> Iterator[tuple[Stay, Stay]]:
    """The pairs that are one document by where they came from."""
    by_origin, by_name = defaultdict(list), defaultdict(list)
    for each in traced.values():
        if each.file.text:
            by_name[bare_name(each.file.path)].append(each)
            if each.origin:
                by_origin[each.origin.document].append(each)
            if each.source.replaces in traced and traced[each.source.replaces].file.text:
                yield each.file, traced[each.source.replaces].file
    for groups, belong in ((by_origin, _stay_together), (by_name, _is_new_version)):
        for group in groups.values():
            yield from ((one.file, other.file) for one, other in combinations(group, 2) if belong(one, other))


def _stay_together(one: _Traced, other: _Traced) -> bool:
    first, second = one.file, other.file
    untouched = all(
        each.link <= Link.SAME_CONTENT
        and each.origin
        and each.origin.about.is_solution == each.file.about.is_solution
        for each in (one, other)
    )
    if alike.are_labelled_apart(first, second) and not untouched:
        return False
    if bare_name(first.path) != bare_name(second.path):
        return overlap(first, second) >= (alike.SAME_NAME_OVERLAP if untouched else alike.NEARLY_ALL)
    side_by_side = _folder(first) == _folder(second) and suffix(first.path) != suffix(second.path)
    return side_by_side or overlap(first, second) >= alike.TRACE


def _is_new_version(one: _Traced, other: _Traced) -> bool:
    """Two folders may each hold a syllabus, for two classes. Two that come at once have no order."""
    first, second = one.file, other.file
    near = _folder(first) == _folder(second) or one.source.added or other.source.added
    in_turn = (one.link == Link.NEW) != (other.link == Link.NEW)
    if not near or not in_turn or alike.are_labelled_apart(first, second):
        return False
    return overlap(first, second) >= alike.HALF


def _folder(file: Stay) -> PurePosixPath:
    return PurePosixPath(file.path).parent


def _connected(paths: Iterable[str], pairs: Iterable[tuple[Stay, Stay]]) -> list[set[str]]:
    group_of = {path: {path} for path in paths}
    for first, second in pairs:
        if group_of[first.path] is not group_of[second.path]:
            joined = group_of[first.path] | group_of[second.path]
            group_of |= dict.fromkeys(joined, joined)
    return list({id(group): group for group in group_of.values()}.values())


def _sureness(traced: _Traced) -> tuple[Link, str]:
    return traced.link, traced.file.path


def _new_id(course: str, path: str, used: set[str]) -> str:
    ids = (sha256(f"{course}/{path}{'/' * attempt}".encode()).hexdigest()[:16] for attempt in count())
    return next(each for each in ids if each not in used)


def _revision(
    traced: _Traced, group: list[_Traced], past: _Past, newest: int, adds_nothing: AddsNothing
) -> int:
    file, origin, here = traced.file, traced.origin, past.before.get(traced.file.path)
    if origin and traced.link <= Link.SAME_CONTENT:
        reverted = traced.link == Link.SAME_CONTENT and here and here.document == origin.document
        return newest if reverted or traced.source.replaces else origin.revision
    standing = [each.origin for each in group if each.origin and each.link <= Link.SAME_CONTENT]
    if all(each.link == Link.NEW for each in group):
        return newest + _is_ahead(file, [each.file for each in group if each is not traced], adds_nothing)
    if here or traced.link == Link.MOVED_AND_EDITED or not standing:
        return newest
    # It is a further file of a document that the course has.
    revision = max(stay.revision for stay in standing)
    current = [stay for stay in standing if stay.revision == revision]
    for stay in current:
        is_other_format = suffix(stay.path) != suffix(file.path)
        if is_other_format and adds_nothing(file.key, stay.key) and adds_nothing(stay.key, file.key):
            return revision
    is_older = not traced.source.added and file.modified < min(stay.modified for stay in current)
    return revision - 1 if is_older else newest


def _is_ahead(file: Stay, others: list[Stay], adds_nothing: AddsNothing) -> bool:
    """Of files that come at once, a source that was edited after the rest were made from it."""
    if not others or suffix(file.path) == ".pdf":
        return False
    return all(
        file.modified > other.modified + ONE_SITTING and not adds_nothing(file.key, other.key)
        for other in others
    )
