"""Which corrections apply to which files, so that one made to a file covers its document."""

from collections import defaultdict
from glob import has_magic
from pathlib import PurePosixPath

from rag_lib.ingest.corrections import Correction, MadeCorrection
from rag_lib.ingest.duplicates import preference
from rag_lib.ingest.identity import Lineage
from rag_lib.locks import matches, named
from rag_lib.storing.history import Stay
from rag_lib.storing.manifest import Source


def handed_down(made: list[MadeCorrection], lineages: list[Lineage]) -> list[MadeCorrection]:
    """With copies for each document that has split from another, or taken another in."""
    copies = [
        each.model_copy(update={"document": lineage.id})
        for lineage in lineages
        for each in made
        if each.document in lineage.parents and each.document != lineage.id
    ]
    return [*(copy for copy in copies if copy not in made), *made]


def attach(
    corrections: list[Correction], lineages: list[Lineage], sources: dict[str, Source]
) -> dict[str, list[Correction]]:
    """Each path's corrections, in order."""
    files = {file.path: file for lineage in lineages for file in lineage.files}
    documents = {lineage.id: lineage.files for lineage in lineages}
    attached: dict[str, list[Correction]] = defaultdict(list)
    for correction in corrections:
        if isinstance(correction, MadeCorrection) and correction.document:
            covered = documents.get(correction.document, [])
        else:
            paths = {path: files[path] for path in named(correction.match, files)}
            paths = paths or _moved(correction.match, list(files.values()))
            covered = list(paths.values())
            if len(paths) == 1 and _is_by_name(correction.match, *paths):
                covered = _widened(correction, covered[0], documents[covered[0].document], sources)
        for file in covered:
            attached[file.path].append(correction)
    return attached


def _moved(pattern: str, files: list[Stay]) -> dict[str, Stay]:
    """The files that had this name, by their paths then. To leave a folder or a wildcard is to leave it."""
    former = {path: file for file in files for path in file.formerly}
    paths = [] if has_magic(pattern) and pattern not in former else named(pattern, former)
    return {path: former[path] for path in paths if _is_by_name(pattern, path)}


def _is_by_name(pattern: str, path: str) -> bool:
    name, last = PurePosixPath(path).name, PurePosixPath(pattern).name
    is_a_format = PurePosixPath(last).stem == "*"
    return not is_a_format and matches(last, name)


def _widened(correction: Correction, file: Stay, files: list[Stay], sources: dict[str, Source]) -> list[Stay]:
    """To leave out a copy is not to leave out what it is a copy of."""
    if correction.skip is None:
        return files
    best = min(files, key=lambda each: preference(sources[each.path], each.about))
    return files if file is best and not isinstance(correction, MadeCorrection) else [file]
