import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rag_lib.documents import Block
from rag_lib.pdf.pages import render_page
from rag_lib.readers import UnreadableError, read
from rag_lib.text.sentences import sentence_spans, sentences
from rag_lib.text.words import clean, letters
from tests.rag.files import GLACIERS, TIDES, docx, pdf, pptx, typeset

LIGATURES = (
    "#set page(width: 9cm)\nThe ﬁlter has one coefﬁcient for each delay of the recon- \\ struction stage."
)


def texts(content):
    return [block.text for block in content.blocks]


def pixels(png):
    image = pymupdf.Pixmap(png)
    return np.frombuffer(image.samples, np.uint8).reshape(image.height, image.width, image.n).astype(int)


def highlight_and_ink(data, quote):
    plain, marked = pixels(render_page(data, 1)), pixels(render_page(data, 1, quote))
    return (plain != marked).any(axis=2), abs(
        plain.max(axis=2) - 150
    ) < 60  # Grey edges, as black stays black.


@pytest.mark.parametrize(
    "source", [LIGATURES, LIGATURES.replace("recon- \\ ", "#h(1fr) " + "x" * 18 + " recon-?")]
)
def test_ligatures_and_line_end_hyphens_are_found_and_highlighted(source, make_library):
    data = typeset(source)
    course = make_library({"Lecture 1.pdf": data}).course()
    text = course.search("filter coefficient reconstruction")[0].chunk.text
    assert "The filter has one coefficient" in text
    assert "reconstruction stage" in text
    highlight, ink = highlight_and_ink(data, text)
    assert highlight[ink].mean() > 0.95


def test_the_ff_of_tex_fonts_is_restored():
    assert clean("noise a↵ects the cuto↵ of ↵ and 2↵") == "noise affects the cutoff of ↵ and 2↵"


def test_a_hyphen_that_belongs_to_the_word_stays():
    source = "A time-invariant system is one whose behaviour is fixed, and this is a time- \\ invariant one."
    assert "this is a time-invariant one" in texts(read("a.pdf", typeset(source)))[0]


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"rotate": 90},
        {"rotate": 270},
        {"crop": (100, 150, 550, 600)},
        {"rotate": 90, "crop": (100, 150, 550, 600)},
    ],
)
def test_the_highlight_covers_the_quote_and_no_more(layout):
    highlight, ink = highlight_and_ink(pdf(f"{TIDES}\n\n\n{GLACIERS}", **layout), TIDES)
    _, quoted_ink = highlight_and_ink(pdf(TIDES, **layout), "")
    assert highlight[quoted_ink].mean() > 0.97
    assert not highlight[ink & ~quoted_ink].any()


def test_running_headers_and_page_numbers_are_dropped_and_headings_kept():
    pages = "\n#pagebreak()\n".join(f"= Part {name}\n{TIDES} {GLACIERS}" for name in ("One", "Two", "Three"))
    content = read("a.pdf", typeset(f'#set page(header: [Earth Science 101], numbering: "1")\n{pages}'))
    assert [(b.kind, b.page) for b in content.blocks] == [
        (k, p) for p in (1, 2, 3) for k in ("heading", "text")
    ]
    assert content.blocks[1].text == f"{TIDES} {GLACIERS}"


def test_pages_without_text_are_reported():
    assert read("a.pdf", pdf(TIDES, "", GLACIERS)).textless_pages == [2]


def test_slides_are_pages_and_speaker_notes_are_left_out():
    content = read("a.pptx", pptx(("Tides", TIDES), ("Glaciers", GLACIERS), notes="the exam asks this"))
    assert [(b.text, b.page) for b in content.blocks] == [
        ("Tides", 1),
        (TIDES, 1),
        ("Glaciers", 2),
        (GLACIERS, 2),
    ]


NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {},
    "cells": [{"cell_type": "markdown", "metadata": {}, "source": f"# Tides\n\n{TIDES}"}],
}
SITE = (
    f"<title>Site</title><nav><a href='/'>Home</a></nav><h1>Tides</h1><p>{TIDES}</p><footer>Contact</footer>"
)


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("a.docx", lambda: docx("Tides", TIDES)),
        ("a.html", SITE.encode),
        ("a.md", f"---\nlayout: post\n---\n# Tides\n\n{TIDES}".encode),
        ("a.MD", lambda: f"\r\n# Tides\r\n\r\n{TIDES}\r\n".encode("utf-8-sig")),
        ("a.txt", lambda: f"Tides\n\n{TIDES[:72]}\n{TIDES[73:]}".encode("utf-16")),
        ("a.md", f"# Tides\n\n{TIDES}".replace(" ", "\u00a0").encode),
        ("a.ipynb", json.dumps(NOTEBOOK).encode),
        ("a.tex", rf"\begin{{document}}\section{{Tides}} {TIDES} % a comment".encode),
    ],
)
def test_every_format_gives_the_same_blocks(path, data):
    content = read(path, data())
    assert [(block.kind, block.text) for block in content.blocks] == [("heading", "Tides"), ("text", TIDES)]


def test_markdown_keeps_maths_and_money():
    text = r"It costs $5 or $10, and \\(x_1 * y_1 * z\\) is **small**."
    assert texts(read("a.md", text.encode())) == ["It costs $5 or $10, and $x_1 * y_1 * z$ is small."]


def test_an_office_file_that_unpacks_hugely_is_refused():
    with ZipFile(bomb := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 50 * 2**20)
    with pytest.raises(UnreadableError, match="unpacks"):
        read("a.docx", bomb.getvalue())


def test_sentences_end_where_a_reader_would_stop():
    text = "Dr. Lee uses e.g. Fig. 2 and $a. B$ here. It is 3.5 m. Call it G. Then stop."
    assert [s.text for s in sentences(Block(text))] == [
        "Dr. Lee uses e.g. Fig. 2 and $a. B$ here.",
        "It is 3.5 m.",
        "Call it G.",
        "Then stop.",
    ]


@given(st.text(alphabet="aB1. ?$\n(é", max_size=80))
def test_splitting_into_sentences_loses_nothing(text):
    assert "".join(letters(text[start:end]) for start, end in sentence_spans(text)) == letters(text)
