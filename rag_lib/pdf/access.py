"""The one way to open a PDF."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import pymupdf

MUPDF = RLock()  # PyMuPDF is not safe to call from two threads.

pymupdf.TOOLS.mupdf_display_errors(False)  # It would print them on standard output, amid the JSON.


@contextmanager
def open_pdf(data: bytes) -> Iterator[pymupdf.Document]:
    with MUPDF:
        try:
            with pymupdf.open(stream=data, filetype="pdf") as document:
                yield document
        finally:
            pymupdf.TOOLS.store_shrink(100)  # MuPDF keeps a closed file's pictures: megabytes for each scan.
