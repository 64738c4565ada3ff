"""Where in a course the files of an uploaded archive go."""

import re
from posixpath import join, split

from rag_lib.ingest.label_words import CERTAIN
from rag_lib.ingest.labels import read_labels
from rag_lib.storing.manifest import Source

ENOUGH_TO_TELL = 3


def folder_for(archive: str, top: str, paths: list[str], known: dict[str, Source]) -> str:
    """A whole course goes at the top. A part, such as `Week 3.zip` or `Solutions.zip`, keeps its name as a folder.

    `top` is the folder that the archive wraps around its `paths`.
    """
    parent, name = split(archive)
    stem = re.sub(r"(\.tar)?\.\w+$", "", name)
    names = list(dict.fromkeys(filter(None, [stem if not top or _says_what_it_holds(stem) else "", top])))
    named = join(parent, *names)
    held = [known[path] for path in (join(parent, each) for each in paths) if path in known]
    is_first = all(source.package == archive for source in known.values())
    is_again = any(source.package == archive for source in held)
    is_newer = len(held) >= ENOUGH_TO_TELL and 2 * len(held) > len(paths)
    is_whole = is_first or is_again or is_newer or name.lower().endswith((".imscc", ".mbz"))
    return parent if is_whole and not any(map(_says_what_it_holds, names)) else named


def _says_what_it_holds(name: str) -> bool:
    labels = read_labels(name)
    is_certain = any(word in CERTAIN for word in re.findall(r"[^\W\d_]+", name.lower()))
    return labels.is_solution or bool(labels.category and (is_certain or labels.numbers))
