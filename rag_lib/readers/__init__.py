"""A file's bytes to its `Content`. Each format's library is imported only when such a file is met."""

from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import PurePosixPath

from core_lib.decoding import UnknownEncodingError
from rag_lib.documents import Content
from rag_lib.readers.headings import with_headings

# In order of preference, when one document comes in several formats: pages can be shown.
READERS = {
    ".pdf": "pdf:read_pdf",
    ".pptx": "slides:read_pptx",
    ".md": "markdown:read_markdown",
    ".markdown": "markdown:read_markdown",
    ".rmd": "markdown:read_markdown",
    ".qmd": "markdown:read_markdown",
    ".ipynb": "notebook:read_notebook",
    ".docx": "word:read_docx",
    ".html": "html:read_html",
    ".htm": "html:read_html",
    ".epub": "epub:read_epub",
    ".rst": "restructured:read_rst",
    ".tex": "latex:read_latex",
    ".vtt": "subtitles:read_subtitles",
    ".srt": "subtitles:read_subtitles",
    ".txt": "plain:read_plain",
}


class UnreadableError(Exception):
    """Says why a file could not be read, and what would mend it."""


def version() -> str:
    """Part of the index's fingerprint. Raise it when the readers or the metadata rules give other results."""
    return "2" + " with OCR" * has_ocr()


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def ocr_advice() -> str:
    """What to add to the reason for a page without text."""
    return "; OCR found no print to read" if has_ocr() else "; to read scans, install the `ocr` extra"


def ocr_seconds(path: str, data: bytes) -> float:
    """How much longer a file may take if it is a scan: a minute for a page, of 20 kB at the least."""
    return 60 * len(data) / 20_000 if suffix(path) == ".pdf" and has_ocr() else 0


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def read(path: str, data: bytes) -> Content:
    if not data:
        raise UnreadableError("the file is empty")
    module, function = READERS[suffix(path)].split(":")
    reader = getattr(import_module(f"{__name__}.{module}"), function)
    try:
        content = reader(data)
    except UnreadableError:
        raise
    except MemoryError as error:
        raise UnreadableError("reading it takes too much memory: split it") from error
    except UnknownEncodingError as error:
        raise UnreadableError("its text encoding cannot be told for sure: save it as UTF-8") from error
    except Exception as error:  # Parsers raise anything on a damaged file, which must cost only itself.
        raise UnreadableError(f"it is damaged, or is not a {suffix(path)} file: save it afresh") from error
    return replace(content, blocks=with_headings(content.blocks))
