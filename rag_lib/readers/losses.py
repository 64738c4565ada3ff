"""How much of a file a reader lost, by a second and cruder extraction that knows nothing of structure."""

import re
from collections.abc import Callable
from contextlib import suppress
from zipfile import BadZipFile

from core_lib.decoding import decode_text
from rag_lib.documents import Content
from rag_lib.readers import UnreadableError, suffix
from rag_lib.readers.markdown import printed
from rag_lib.readers.package import Element, Package
from rag_lib.text.words import clean

MANY_WORDS = 10
MANY_SHARE = 0.1

_WORD = re.compile(r"(?<![\w\\])[^\W\d_]{4,}(?!-\s*\n)(?!\w)")
_MARKUP = re.compile(
    r"\A\s*---\n.*?\n---|<!--.*?(-->|\Z)|<(?P<tag>script|style)\b.*?(</(?P=tag)>|\Z)|</?[A-Za-z][^<>\n]*>|\]\([^()]*\)|!\[[^]]*|&\w+;"
    r"|\{[%{:#.][^\n]*?\}|\w+://\S+|^ *(```|:::|\[[^]\n]+\]: \S+$)[^\n]*",
    re.DOTALL | re.MULTILINE,
)


def lost_share(path: str, data: bytes, content: Content) -> float:
    """The share of the file's distinct words that are in no block, or 0 if they are few.

    What is left out on purpose, such as hidden text and speaker notes, is not counted.
    """
    kept = " ".join([content.title, *(block.text for block in content.blocks)]).casefold()
    words = set(_WORD.findall(clean(_crude_text(path, data, content)).casefold()))
    # A word may have been joined to its neighbour or to the rest of itself, so the few left are sought again.
    missing = words - set(re.findall(r"[^\W\d_]+", kept))
    lost = len(missing) if len(missing) > 2000 else sum(word not in kept for word in missing)
    return lost / len(words) if lost >= max(MANY_WORDS, MANY_SHARE * len(words)) else 0


def _crude_text(path: str, data: bytes, content: Content) -> str:
    if any(block.words for block in content.blocks):
        return ""  # OCR read it because its own text is missing or is gibberish.
    with suppress(UnreadableError, BadZipFile):  # A damaged part that the reader had no need of.
        return _CRUDE.get(suffix(path), _unmarked)(data)
    return ""


def _pdf(data: bytes) -> str:
    from rag_lib.pdf.access import open_pdf

    with open_pdf(data) as pdf:
        step = min(max(pdf.page_count // 3, 1), 10)  # A sample, as every page would add half to the time.
        return "\n".join(page.get_text() for page in pdf.pages(step // 2, None, step))


def _docx(data: bytes) -> str:
    from rag_lib.readers.word import WordFile

    document = WordFile(data)
    parts = [document.body, *document.parts("footnotes"), *document.parts("endnotes")]
    inserted = (_html(each) for each in document.inserted_files())
    return "\n".join([*map(_paragraphs, parts), *inserted])


def _pptx(data: bytes) -> str:
    from rag_lib.readers.slides import shown_slides

    return "\n".join(_paragraphs(slide[1]) for slide in shown_slides(Package(data)) if slide)


def _paragraphs(part: Element) -> str:
    pieces = part.iter("p", "br", "tab", "oMath", "t")
    return "".join(piece.text or "" if piece.tag == "t" else " " for piece in pieces)


def _html(data: bytes) -> str:
    from bs4 import BeautifulSoup

    from rag_lib.readers.html import main_text

    return main_text(BeautifulSoup(data, "html.parser")).get_text(" ")


def _epub(data: bytes) -> str:
    book = Package(data)
    return "\n".join(_html(book.read(name)) for name in book.names if re.search(r"\.x?html?$", name))


def _notebook(data: bytes) -> str:
    import nbformat

    cells = nbformat.reads(decode_text(data), as_version=4).cells
    return _MARKUP.sub(" ", printed("\n".join(cell.source for cell in cells)))


def _latex(data: bytes) -> str:
    from rag_lib.readers.latex_source import prepared

    return re.sub(r"\\[A-Za-z]+\*?(\[[^]]*\])?(\{[^{} ]*\})*", " ", prepared(decode_text(data)).body)


def _rst(data: bytes) -> str:
    return re.sub(r"^\s*(\.\. |:[\w-]+:).*|:[\w:]+:|<[^<>]*>", " ", decode_text(data), flags=re.MULTILINE)


def _subtitles(data: bytes) -> str:
    """What follows each line of times, up to the next empty line."""
    cues = re.findall(r"-->.*\n((?:.+\n?)*)", "\n".join(decode_text(data).splitlines()))
    return _MARKUP.sub(" ", "\n".join(cues))


def _unmarked(data: bytes) -> str:
    return _MARKUP.sub(" ", printed(decode_text(data)))


_CRUDE: dict[str, Callable[[bytes], str]] = {
    ".pdf": _pdf,
    ".docx": _docx,
    ".pptx": _pptx,
    ".html": _html,
    ".htm": _html,
    ".epub": _epub,
    ".ipynb": _notebook,
    ".tex": _latex,
    ".rst": _rst,
    ".srt": _subtitles,
    ".vtt": _subtitles,
}
