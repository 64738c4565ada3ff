"""What a student gets of a PDF holds only what its pages print."""

import pymupdf
import pytest

from rag_lib.pdf.handout import handout
from rag_lib.pdf.pages import render_page
from rag_lib.readers import read
from tests.rag.files import MARKER, TIDES, pdf

BOX = pymupdf.Rect(100, 100, 300, 130)


def filled_form(page):
    field = pymupdf.Widget()
    field.field_type, field.field_name = pymupdf.PDF_WIDGET_TYPE_TEXT, "reply"
    field.field_value, field.rect = MARKER, BOX
    page.add_widget(field)


def cropped(page):
    page.insert_text((100, 100), MARKER)
    page.set_cropbox(pymupdf.Rect(50, 150, 550, 800))


def deleted_page(page):
    document = page.parent
    document.new_page().insert_text((100, 100), MARKER)
    document.delete_page(1)


ADDITIONS = {
    "note": lambda page: page.add_text_annot(BOX.tl, MARKER),
    "typed": lambda page: page.add_freetext_annot(BOX, MARKER),
    "pinned file": lambda page: page.add_file_annot(BOX.tl, MARKER.encode(), "a.txt"),
    "attached file": lambda page: page.parent.embfile_add("a.txt", MARKER.encode()),
    "form": filled_form,
    "layer": lambda page: page.insert_text((100, 100), MARKER, oc=page.parent.add_ocg("Mine", on=False)),
    "cropped": cropped,
    "deleted page": deleted_page,
}


def holds_marker(data):
    document = pymupdf.open(stream=data)
    parts = (
        document.xref_object(xref).encode() + (document.xref_stream(xref) or b"")
        for xref in range(1, document.xref_length())
        if document.xref_get_keys(xref)
    )
    everything = b" ".join(parts).lower()
    return MARKER.encode() in everything or MARKER.encode().hex().encode() in everything


@pytest.mark.parametrize("addition", ADDITIONS)
def test_what_is_not_printed_reaches_no_student(addition):
    clean = pdf(TIDES)
    document = pymupdf.open(stream=clean)
    ADDITIONS[addition](document[0])
    data = document.tobytes()
    assert holds_marker(data)
    assert not holds_marker(handout(data))
    assert "two high tides" in " ".join(pymupdf.open(stream=handout(data))[0].get_text().split())
    assert MARKER not in str(read("a.pdf", data).blocks)
    assert addition == "cropped" or render_page(data, 1) == render_page(clean, 1)


def test_links_are_kept():
    document = pymupdf.open(stream=pdf(TIDES, TIDES))
    document[0].insert_link({"kind": pymupdf.LINK_GOTO, "from": BOX, "page": 1})
    document[0].add_text_annot(BOX.tl, MARKER)
    page = pymupdf.open(stream=handout(document.tobytes()))[0]
    assert ([link["page"] for link in page.get_links()], list(page.annots())) == ([1], [])
