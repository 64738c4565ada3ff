"""How alike two files are: copies, formats and versions of one document."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import combinations
from pathlib import PurePosixPath
from unicodedata import normalize
from zlib import crc32

from rag_lib.documents import Block, Content, Metadata
from rag_lib.readers import READERS, suffix
from rag_lib.storing.history import Stay
from rag_lib.storing.manifest import Signature, Source
from rag_lib.text.words import letters, tokens

SKETCH_SIZE = 128
# Shares of two files' word triples.
TRACE = 0.2  # Enough, where their names say that they are one.
SAME_NAME_OVERLAP = 0.35  # Formulas and tables come out differently from each format.
HALF = 0.5
OTHER_NAME_OVERLAP = 0.7
NEARLY_ALL = 0.8
LEAST_SAMPLE = 4  # Fewer triples than this say nothing of a share.
LEAST_ESTIMATE = 10  # Likewise, where they stand for many more.
_TEX_COMMAND = re.compile(r"\\[A-Za-z]+")
_WORD = re.compile(r"[^\W\d_]{3,}")
_VERSION_MARK = re.compile(
    r"\(\d+\)$|(?<![^\W_])"
    r"(?:(?:v|ver|version|rev)\W?\d+|copy(?: of)?|new|updated?|revised|edited|corrected|fixed)(?![^\W_])"
)


def signature(content: Content) -> Signature:
    text = " ".join(" ".join(block.text for block in content.blocks).split())
    words = _WORD.findall(_TEX_COMMAND.sub(" ", text).lower())
    triples = {crc32(" ".join(words[i : i + 3]).encode()) for i in range(len(words) - 2)}
    return Signature(sha256(text.encode()).hexdigest(), sorted(triples)[:SKETCH_SIZE])


def overlap(first: Stay, second: Stay) -> float:
    """An estimate of the Jaccard index of the two files' triples."""
    if first.text and first.text == second.text:
        return 1
    smallest = set(sorted({*first.sketch, *second.sketch})[:SKETCH_SIZE])
    return len(smallest.intersection(first.sketch, second.sketch)) / max(1, len(smallest))


def share(part: Stay, whole: Stay) -> float:
    """An estimate of how much of one file is in another."""
    sample = _comparable(set(part.sketch), whole)
    least = LEAST_SAMPLE if len(sample) == len(part.sketch) else LEAST_ESTIMATE
    return len(sample.intersection(whole.sketch)) / len(sample) if len(sample) >= least else 0


def only_in(first: Stay, second: Stay, others: list[Stay]) -> set[int]:
    """A sample of the triples that two files share with each other, and with none of the others."""
    shared = set(first.sketch) & set(second.sketch)
    for other in others:
        if not shared.isdisjoint(other.sketch):
            is_alike = share(first, other) >= HALF
            shared = (_comparable(shared, other) if is_alike else shared) - set(other.sketch)
    return shared


def _comparable(triples: set[int], file: Stay) -> set[int]:
    """Those that would be in the file's sketch if they were in the file."""
    return {triple for triple in triples if len(file.sketch) < SKETCH_SIZE or triple <= file.sketch[-1]}


def adds_nothing(blocks: list[Block], others: list[Block]) -> bool:
    """Whether every word and number of `blocks` stands in `others`, however each is laid out."""
    stream = letters(" ".join(block.text for block in others))
    return all(letters(block.text) in stream for block in blocks)


def stem(path: str) -> str:
    return normalize("NFC", PurePosixPath(path).stem).casefold()


def bare_name(path: str) -> str:
    """A file's name without its format, or a mark of its version such as "v2" or "(1)"."""
    return " ".join(tokens(_VERSION_MARK.sub(" ", stem(path)))) or stem(path)


def are_labelled_apart(first: Stay, second: Stay) -> bool:
    """As two sheets made from one template are, or a sheet and its solutions."""
    one, other = first.about, second.about
    stated = ((one.numbers, other.numbers), (one.years, other.years))
    return one.is_solution != other.is_solution or any(a and b and a != b for a, b in stated)


def is_sheet_of(sheet: Stay, solutions: Stay) -> bool:
    """Solutions repeat the problems that they solve, and that is no reason to withhold those."""
    is_sheet = sheet.about.category in ("assignment", "exam") and not sheet.about.is_solution
    return is_sheet and solutions.about.is_solution and share(solutions, sheet) < NEARLY_ALL


def preference(source: Source, about: Metadata) -> tuple[object, ...]:
    """Of files that are equally new, the least stands for their document. Pages can be shown; OCR misspells."""
    formats = [*READERS, suffix(source.path)]
    by_ocr = bool(source.reading and source.reading.by_ocr)
    unsure = (about.category == "other", not about.numbers)
    guarded = (not about.is_solution, not about.locked_by_default)
    return (*guarded, by_ocr, formats.index(suffix(source.path)), unsure, len(source.path), source.path)


def repeats(files: Iterable[Stay]) -> Iterator[tuple[Stay, Stay]]:
    """The pairs that are one document by their content alone."""
    groups: dict[object, list[Stay]] = defaultdict(list)
    for file in files:
        if file.signature:
            about = file.about
            groups[file.text].append(file)
            groups[stem(file.path), about.numbers, about.years].append(file)
            if about.numbers:
                groups[about.category, about.numbers, about.years, about.is_solution].append(file)
    for group in groups.values():
        yield from (pair for pair in combinations(group, 2) if _same_document(*pair))


def _same_document(first: Stay, second: Stay) -> bool:
    if first.text == second.text:
        return True
    if first.about.is_solution != second.about.is_solution:
        return False
    if suffix(first.path) != suffix(second.path):
        same_name = stem(first.path) == stem(second.path)
        return overlap(first, second) >= (SAME_NAME_OVERLAP if same_name else OTHER_NAME_OVERLAP)
    # Two variants in one format may differ in just what a student needs, so nearly all must agree.
    return overlap(first, second) >= 0.95 and len(first.sketch) == SKETCH_SIZE
