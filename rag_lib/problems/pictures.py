"""The pictures that a problem links to, on a sheet that has no pages to show."""

import re
from collections.abc import Sequence

from rag_lib.documents import Block

_LINK = re.compile(
    r"!\[[^\]]*\]\(<?([^)\s>]+)|<img\b[^>]*\bsrc=[\"']([^\"']+)|\\includegraphics(?:\[[^\]]*\])?\{([^}]+)"
)


def linked_pictures(source: str, blocks: Sequence[Block], first: int, last: int) -> list[str]:
    """Links that stand between block `first` and the block after `last`, as written in the source."""
    if not _LINK.search(source):
        return []
    starts = [0]
    for block in blocks[: last + 2]:  # In order, since many blocks open with the same words.
        words = re.findall(r"[^\W\d_]{3,}", block.text)[:3]
        found = re.compile(r"[\s\S]{0,40}?".join(words)).search(source, starts[-1]) if words else None
        starts.append(found.start() + 1 if found else starts[-1])
    end = starts[last + 2] if last + 1 < len(blocks) else len(source)
    return [link[link.lastindex or 0] for link in _LINK.finditer(source, starts[first + 1], end)]
