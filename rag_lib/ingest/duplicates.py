"""Copies, and one document in several formats, count once."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations
from pathlib import PurePosixPath
from zlib import crc32

from rag_lib.documents import Content, Metadata
from rag_lib.manifest import Signature
from rag_lib.readers import READERS, suffix

SKETCH_SIZE = 128
SAME_NAME_OVERLAP = 0.35  # Formulas and tables come out differently from each format.
OTHER_NAME_OVERLAP = 0.7
_TEX_COMMAND = re.compile(r"\\[A-Za-z]+")
_WORD = re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True)
class Candidate:
    path: str
    metadata: Metadata
    signature: Signature
    by_ocr: bool = False


def signature(content: Content) -> Signature:
    text = " ".join(" ".join(block.text for block in content.blocks).split())
    words = _WORD.findall(_TEX_COMMAND.sub(" ", text).lower())
    triples = {crc32(" ".join(words[i : i + 3]).encode()) for i in range(len(words) - 2)}
    return Signature(sha256(text.encode()).hexdigest(), sorted(triples)[:SKETCH_SIZE])


def originals(candidates: list[Candidate]) -> dict[str, str]:
    """For each path that repeats a document, the path that stands for it."""
    ranked = sorted(candidates, key=_preference)
    leader = {candidate.path: index for index, candidate in enumerate(ranked)}

    def root(path: str) -> int:
        index = leader[path]
        return index if ranked[index].path == path else root(ranked[index].path)

    for first, second in _repeats(ranked):
        kept, dropped = sorted((root(first.path), root(second.path)))
        leader[ranked[dropped].path] = kept
    return {path: original for path in leader if (original := ranked[root(path)].path) != path}


def _preference(candidate: Candidate) -> tuple[object, ...]:
    """The most guarded copy leads, so that a copy under another name unlocks nothing."""
    about = candidate.metadata
    format_rank = candidate.by_ocr, list(READERS).index(suffix(candidate.path))  # OCR misspells.
    unsure = (about.category == "other", not about.numbers)
    return (
        not about.is_solution,
        not about.locked_by_default,
        format_rank,
        unsure,
        len(candidate.path),
        candidate.path,
    )


def _repeats(candidates: list[Candidate]) -> Iterator[tuple[Candidate, Candidate]]:
    groups: dict[object, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        about = candidate.metadata
        groups[candidate.signature.text].append(candidate)
        groups[_name(candidate), about.numbers, about.years].append(candidate)
        if about.numbers:
            groups[about.category, about.numbers, about.years, about.is_solution].append(candidate)
    for group in groups.values():
        yield from (pair for pair in combinations(group, 2) if _same_document(*pair))


def _name(candidate: Candidate) -> str:
    return PurePosixPath(candidate.path).stem.casefold()


def _same_document(first: Candidate, second: Candidate) -> bool:
    if first.signature.text == second.signature.text:
        return True
    if first.metadata.is_solution != second.metadata.is_solution:
        return False  # Solutions repeat the problems that they solve.
    other_format = suffix(first.path) != suffix(second.path)
    overlap = _overlap(first.signature.sketch, second.signature.sketch)
    if other_format:
        return overlap >= (SAME_NAME_OVERLAP if _name(first) == _name(second) else OTHER_NAME_OVERLAP)
    # Two versions in one format may differ in just what a student needs, so nearly all must agree.
    return overlap >= 0.95 and len(first.signature.sketch) == SKETCH_SIZE


def _overlap(first: list[int], second: list[int]) -> float:
    """An estimate of the Jaccard index of the two documents' triples."""
    smallest = set(sorted({*first, *second})[:SKETCH_SIZE])
    return len(smallest.intersection(first, second)) / max(1, len(smallest))
