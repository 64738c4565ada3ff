"""A file of text that would take many minutes to index is refused at once. It is a data set or a log."""

import re

from rag_lib.readers import READERS, suffix

MAX_TEXT_MB = 10  # Some three long textbooks.
MAX_MARKUP_MB = 40
TOO_MUCH_TEXT = f"it has over the limit of {MAX_TEXT_MB} MB of text: split it, or skip it in course.toml"

_PACKED = (".pdf", ".pptx", ".docx", ".epub")  # Their readers have limits of their own.
_MOSTLY_MARKUP = (".html", ".htm", ".ipynb")
_PICTURES = [re.compile(start + rb"[\w+/=\\]*") for start in (rb";base64,", rb'"image/\w+": ?"')]


def why_too_long(path: str, data: bytes) -> str | None:
    """Before it is read. Pictures that are written into it do not count."""
    kind = suffix(path)
    limit = MAX_MARKUP_MB if kind in _MOSTLY_MARKUP else MAX_TEXT_MB
    if kind not in READERS or kind in _PACKED or len(data) <= limit * 2**20:
        return None
    pictures = sum(found.end() - found.start() for pattern in _PICTURES for found in pattern.finditer(data))
    if len(data) - pictures <= limit * 2**20:
        return None
    return f"it is over the limit of {limit} MB for a {kind} file: split it, or skip it in course.toml"
