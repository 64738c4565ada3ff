import numpy as np
import pymupdf
import pytest

from rag_lib import readers
from rag_lib.ingest.workers import read_source
from rag_lib.pdf.pages import render_page
from rag_lib.readers import ocr, pdf
from rag_lib.storing.manifest import Source

LINES = [
    "A glacier is a large body of ice that moves slowly",
    "downhill under its own weight. It carves a valley",
    "with a flat floor and steep sides. The rubble that",
    "it leaves at its lower end is called a moraine, and",
    "marks how far the ice once reached.",
]
QUOTE = "The rubble that it leaves at its lower end"


def typeset(lines=LINES, title="Glaciers and Valleys"):
    page = pymupdf.open().new_page(width=340, height=240)
    page.insert_text((30, 60), title, fontsize=19)
    page.insert_text((30, 90), lines, fontsize=12)
    return page


def add_scan(document, page, turn=0.0):
    picture = page.get_pixmap(matrix=pymupdf.Matrix(2, 2).prerotate(turn), colorspace=pymupdf.csGRAY)
    sheet = document.new_page(width=picture.width / 2, height=picture.height / 2)
    sheet.insert_image(sheet.rect, pixmap=picture)
    return sheet


def scanned(turn=0.0, rotation=0):
    document = pymupdf.open()
    add_scan(document, typeset(), turn).set_rotation(rotation)
    return document.tobytes(deflate=True)


def with_text_pages(count=2):
    document = pymupdf.open()
    for number in range(count):
        document.new_page().insert_text(
            (72, 200), [f"Rivers of kind {number} cut narrow valleys into the rock."] * 3
        )
    return document


def highlighted(png):
    """The box, as shares of the picture, around what is yellow."""
    picture = pymupdf.Pixmap(png)
    pixels = np.frombuffer(picture.samples, np.uint8).reshape(picture.h, picture.w, -1).astype(int)
    ys, xs = np.nonzero(pixels[..., 0] - pixels[..., 2] > 40)
    return xs.min() / picture.w, ys.min() / picture.h, xs.max() / picture.w, ys.max() / picture.h


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    """These pages are small, and need fewer pixels than a letter page."""
    monkeypatch.setattr(ocr, "PIXELS_LONG", 600)


def test_a_scan_is_searched_and_highlighted_like_the_page_it_was_made_from(make_library):
    course = make_library({"Lecture 1.pdf": scanned()}).course(None)

    hit = course.search("what is a moraine")[0]
    assert (hit.document.title, hit.chunk.page) == ("Glaciers and Valleys", 1)
    assert " ".join(LINES) in hit.chunk.text

    page = typeset()
    first, second = page.search_for(QUOTE)
    expected = (first | second) * pymupdf.Matrix(1 / 340, 1 / 240)
    assert highlighted(course.page_image("Lecture 1.pdf", 1, QUOTE)) == pytest.approx(
        tuple(expected), abs=0.03
    )


@pytest.mark.parametrize(("turn", "rotation"), [(1.5, 0), (90, 0), (90, 90)])
def test_a_page_fed_in_askew_sideways_or_upside_down_keeps_its_text_and_boxes(turn, rotation):
    data = scanned(turn, rotation)
    heading, paragraph = readers.read("scan.pdf", data).blocks

    assert (heading.kind, heading.text) == ("heading", "Glaciers and Valleys")
    assert paragraph.text == " ".join(LINES)
    shown = pymupdf.Matrix(turn + rotation)
    frame, word = typeset().rect * shown, typeset().search_for("moraine")[0] * shown
    expected = [(edge - frame[i % 2]) / (frame.width, frame.height)[i % 2] for i, edge in enumerate(word)]
    assert highlighted(render_page(data, 1, "moraine", scanned=paragraph.words)) == pytest.approx(
        expected, abs=0.03
    )


def test_two_columns_are_read_one_after_the_other():
    left = [
        "Sand dunes form where the",
        "wind is strong and there",
        "is little rain to hold the",
        "grains of sand in place.",
    ]
    right = [
        "Caves form where water",
        "seeps through limestone",
        "and slowly dissolves the",
        "rock along its cracks.",
    ]
    page = typeset(left, "")
    page.insert_text((194, 90), right, fontsize=12)
    document = pymupdf.open()
    add_scan(document, page)

    blocks = readers.read("scan.pdf", document.tobytes()).blocks
    assert [block.text for block in blocks] == [" ".join(left), " ".join(right)]


def test_a_stamped_scan_among_text_pages_is_read_in_its_place():
    document = with_text_pages()
    add_scan(document, typeset()).insert_text((30, 230), "Scanned by the library", fontsize=6)

    content = readers.read("notes.pdf", document.tobytes())
    assert [block.page for block in content.blocks if "moraine" in block.text] == [3]
    assert content.textless_pages == []
    assert not any(block.words for block in content.blocks if block.page < 3)


def test_figures_and_blank_pages_in_a_text_pdf_never_start_the_engine(monkeypatch):
    monkeypatch.setattr(ocr, "_engine", lambda: pytest.fail("The engine was started."))
    plot = pymupdf.open().new_page(width=340, height=240)
    plot.draw_rect((30, 30, 310, 210))
    plot.draw_polyline([(30 + x, 120 + 70 * np.sin(x / 12)) for x in range(280)])
    plot.insert_text((150, 228), "time (s)")
    document = with_text_pages(3)
    add_scan(document, plot)
    document.new_page()

    assert readers.read("notes.pdf", document.tobytes()).textless_pages == [4, 5]


def test_an_alphabet_that_the_engine_lacks_is_reported_and_not_misread():
    page = pymupdf.open().new_page(width=340, height=240)
    russian = "Ледник медленно движется вниз. Он вырезает долину с плоским дном и крутыми склонами."
    page.insert_htmlbox((30, 30, 310, 210), f"{russian} На конце остаётся морена.")
    document = pymupdf.open()
    add_scan(document, page)

    source, _ = read_source(Source("scan.pdf"), document.tobytes())
    assert source.trouble[0] == "failed"
    assert "OCR" in source.trouble[1]


def test_without_the_extra_the_reason_names_it_and_the_fingerprint_differs(monkeypatch):
    with_extra = readers.version()
    for module in (readers, pdf):
        monkeypatch.setattr(module, "has_ocr", lambda: False)

    source, _ = read_source(Source("scan.pdf"), scanned())
    assert "`ocr` extra" in source.trouble[1]
    assert readers.version() != with_extra
