"""Small course files, made for a test."""

from io import BytesIO

import pymupdf
import typst

TIDES = (
    "A tide is the regular rise and fall of the sea, caused by the gravity of the Moon. "
    "Most coasts see two high tides and two low tides every day."
)
GLACIERS = (
    "A glacier is a body of dense ice that moves slowly under its own weight. "
    "Glaciers carve valleys and leave ridges of rock behind them when they melt."
)
VOLCANOES = (
    "A volcano is an opening in the crust through which molten rock reaches the surface. "
    "Shield volcanoes have gentle slopes because their lava is runny."
)
MARKER = "quokkaflux"
EARTH = {
    "Lectures/Lecture 1 - Tides.md": f"# Tides\n\n{TIDES}",
    "Lectures/Lecture 2 - Glaciers.md": f"# Glaciers\n\n{GLACIERS}",
    "Lectures/Lecture 3 - Volcanoes.md": f"# Volcanoes\n\n{VOLCANOES}",
    "Homework/hw1.md": "# Homework 1\n\nProblem 1. Why does a coast see two high tides in a day?",
}


def typeset(source):
    return typst.compile(source.encode(), ignore_system_fonts=True)


def pdf(*pages, rotate=0, crop=None, password=None):
    document = pymupdf.open()
    for text in pages:
        page = document.new_page()
        page.insert_textbox(pymupdf.Rect(120, 200, 480, 700), text, fontsize=11)
        if crop:
            page.set_cropbox(pymupdf.Rect(crop))
        page.set_rotation(rotate)
    encryption = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
    return document.tobytes(**encryption)


def docx(title, *paragraphs):
    from docx import Document

    document = Document()
    document.add_heading(title, level=1)
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return _saved(document)


def pptx(*slides, notes=""):
    from pptx import Presentation

    deck = Presentation()
    for title, body in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
        slide.notes_slide.notes_text_frame.text = notes
    return _saved(deck)


def _saved(document):
    document.save(stream := BytesIO())
    return stream.getvalue()


def entries(library):
    return {state.entry.path: state.entry for state in library.files()}


def found(course, query, k=20):
    return " ".join(hit.chunk.text for hit in course.search(query, k))
