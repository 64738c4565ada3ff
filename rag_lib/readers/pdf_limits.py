"""A small PDF can unpack to gigabytes. Its drawing commands are measured before any is carried out."""

import pymupdf
from pymupdf import mupdf

from rag_lib.readers import UnreadableError

MAX_STREAM_MB = 100  # A scatter plot of a million points has about 50.
MAX_UNPACKED_MB = 1000


def check_unpacked_size(pdf: pymupdf.Document) -> None:
    streams = {
        xref
        for page in pdf.pages()
        for xref in (*page.get_contents(), *(form[0] for form in page.get_xobjects()))
    }
    document, total = mupdf.pdf_specifics(pdf.this), 0
    for xref in filter(pdf.xref_is_stream, streams):
        size = _unpacked_size(document, xref)
        total += size
        if size > MAX_STREAM_MB * 2**20 or total > MAX_UNPACKED_MB * 2**20:
            raise UnreadableError(
                f"it unpacks to over {MAX_UNPACKED_MB} MB, or {MAX_STREAM_MB} MB for one page: "
                "split it, or save its figures as pictures"
            )


def _unpacked_size(document: mupdf.PdfDocument, xref: int) -> int:
    """Counted without being kept, and only until it passes the limit."""
    try:
        return mupdf.fz_skip(mupdf.pdf_open_stream_number(document, xref), MAX_STREAM_MB * 2**20 + 1)
    except mupdf.FzErrorBase:  # A damaged stream costs its page, and not the file.
        return 0
