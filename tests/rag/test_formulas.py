"""Formulas from a document's source or from the model: each is shown only if it is what the page prints."""

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rag_lib.documents import Block
from rag_lib.formulas import model
from rag_lib.formulas.printed import prints, symbols_of_latex
from rag_lib.formulas.recognition import recognised
from rag_lib.formulas.twins import with_written
from rag_lib.readers import read
from tests.rag.files import GLACIERS, MARKER, TIDES, VOLCANOES, typeset

# The ring is drawn and not set, so this formula cannot be rebuilt from its glyphs.
RINGED = "$ h = a_1 #box(circle(radius: 3pt)) b^2 $"
PRINTED = f"= Tides\n{TIDES} {GLACIERS}\n{RINGED}\n{VOLCANOES}"
TEX = r"h=a_1\circ b^2"


def taken(text, source, kind="formula"):
    return with_written([Block(text, kind, 1)], [read("a.md", source.encode()).blocks])[0].written


def formulas(library):
    return [block.written for block in library.course().blocks("Lecture 1.pdf") if block.kind == "formula"]


@pytest.mark.parametrize(
    ("tex", "text", "right"),
    [
        (r"\sum_{k=1}^{N} \frac{1}{k^2} \le \pi", "N ∑ k=1 1 k2 ≤ π", True),
        (r"\begin{cases} 1 & \text{if } x \ne 0 \end{cases}", "{1 if x ≠ 0", True),
        ("x = 1.5", "x = 15", False),
        ("x = a - b", "x = a + b", False),
        (r"\prod_k x_k = 1", "∑ₖ xₖ = 1", False),
        (r"x = \frac{b}{a}", "x = a/b", False),
        (r"x = y \right|_0", "x = y|₀", False),
        ("x = y y", "x = y", False),
        (r"x = \mine", "x =", False),
        (r"x = \phantom{7}", "x = 7", False),
        (r"x = \frac{1}{2", "x = 1/2", False),
        ("x = 1} ", "x = 1", False),
        ("x = 1 % ", "x = 1", False),
    ],
)
def test_latex_is_checked_against_the_printed_symbols(tex, text, right):
    assert prints(tex, text) == right


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"{}^_\\x1 $", r"\frac", r"\begin{cases}", r"\alpha"])).map("".join))
def test_any_latex_gives_only_symbols_that_it_names(tex):
    assert set(symbols_of_latex(tex) or "") <= set(tex + "α")


def test_a_formula_and_a_sentence_take_their_maths_from_the_source():
    source = "Then\n\n$$S = \\sum_{i=1}^n x_i \\label{sum}$$\n\nThe mean is $S/n$, at last."
    assert taken("S = n ∑ i=1 xi (3)", source) == r"$$S = \sum_{i=1}^n x_i$$"
    assert taken("• The mean is S/n, at last.", source, "text") == "The mean is $S/n$, at last."


@pytest.mark.parametrize(
    "source",
    [
        "$$y = 3x + 2$$",
        "$$y = 2x + 3 = 11$$",
        r"$$y = 2x + 3 \answer{}$$",
        r"$$y = \underline{2}x + 3$$",
        "$y =$ ✓ $2x + 3$",
        "$$y = 2^x + 3$$\n\nor\n\n$$y = 2x + 3$$",
    ],
)
def test_another_version_or_a_hidden_answer_is_not_taken(source):
    assert taken("y = 2x + 3", source) == ""


def test_a_course_shows_the_source_formula_on_the_pdf_page_and_nothing_else_of_the_source(make_library):
    source = f"# Tides\n\n{TIDES} {GLACIERS}\n\n$${TEX}$$\n\n{VOLCANOES} {MARKER}"
    library = make_library({"Lecture 1.pdf": typeset(PRINTED), "Lecture 1.md": source})
    assert formulas(library) == [f"$${TEX}$$"]
    assert MARKER not in repr(library.course().blocks("Lecture 1.pdf"))


@pytest.mark.parametrize(
    ("reading", "written"),
    [
        (r"h = a _ 1 \circ b ^ 2", f"$${TEX}$$"),
        (r"h = a _ 1 \circ b ^ 3", ""),
        (r"\begin{array}{c} h \\ h", ""),
        ("", ""),
    ],
)
def test_the_model_is_asked_once_and_believed_only_if_the_glyphs_agree(reading, written):
    data, cache, asked, steps = typeset(PRINTED + "\n$ x = y^2 $"), {}, [], []

    def scripted(png, _):
        asked.append(pymupdf.Pixmap(png))
        return reading

    for _ in range(2):
        blocks = recognised(
            read("a.pdf", data).blocks, data, scripted, cache, lambda *step: steps.append(step)
        )
        assert [block.written for block in blocks if block.kind == "formula"] == [written, "$$x = y^2$$"]
    assert [picture.width > 2 * picture.height for picture in asked] == [True]
    assert steps == [(0, 1), (1, 1)]


def test_the_model_is_not_asked_about_a_scan():
    document = pymupdf.open()
    document.new_page().insert_text((200, 300), "y = 2 x + 3", render_mode=3)
    blocks = read("a.pdf", document.tobytes()).blocks
    assert [block.kind for block in blocks] == ["formula"]
    assert recognised(blocks, document.tobytes(), lambda *_: "y=2x+3", {}, lambda *_: None) == blocks


def test_installing_the_extra_reads_the_formulas_and_a_rebuild_reuses_them(make_library, monkeypatch):
    library, asked = make_library({"Lecture 1.pdf": typeset(PRINTED)}), []
    assert formulas(library) == [""]
    monkeypatch.setattr(model, "read_formula", lambda png, _: asked.append(png) or TEX)
    for installed in (True, False, True):
        monkeypatch.setattr(model, "has_model", lambda installed=installed: installed)
        library.ingest(library.folder())
        assert formulas(library) == [f"$${TEX}$$" * installed]
    assert len(asked) == 1
