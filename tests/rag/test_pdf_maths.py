"""Formulas rebuilt from a PDF's own glyphs, and the structure of the page around them."""

import random
import re
from pathlib import Path

import matplotlib
import pymupdf
import pytest
from pylatexenc.latex2text import LatexNodes2Text

from rag_lib.formulas.printed import prints
from rag_lib.formulas.symbols import COMMANDS, FUNCTIONS
from rag_lib.pdf.pages import quote_boxes
from rag_lib.readers import read
from rag_lib.readers.pdf_drawings import Drawing
from rag_lib.readers.pdf_maths.atoms import Atom
from rag_lib.readers.pdf_maths.runs import typeset_lines
from tests.rag.files import GLACIERS, TIDES, typeset

SLIDES = '#set page(width: 16cm, height: 9cm, margin: 8mm, numbering: "1")\n'
TEX_FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")


def blocks(source):
    return read("a.pdf", typeset(source)).blocks


def tight(tex):
    return "".join(tex.split())


def drawn(*pieces, rules=()):
    """A page with each piece of text where TeX would put it, in fonts that name their glyphs as TeX's do."""
    document = pymupdf.open()
    page = document.new_page()
    for font, size, x, y, text in pieces:
        file = TEX_FONTS / f"{font}.ttf"
        page.insert_text((x, y), text, fontsize=size, fontname=font, fontfile=file if file.exists() else None)
    for left, right, y in rules:
        page.draw_line((left, y), (right, y), width=0.4)
    return document.tobytes()


@pytest.mark.parametrize(
    ("source", "tex"),
    [
        ("s[n] = sum_(i=0)^(N-1) a_i b^(n-i)", r"s[n] = \sum_{i=0}^{N-1} a_i b^{n-i}"),
        ("integral_0^oo e^(-x^2) d x = sqrt(pi)/2", r"\int_0^{\infty} e^{-x^2} dx = \frac{\sqrt{\pi}}{2}"),
        ("y = 1/(1 + a/(b + c))", r"y = \frac{1}{1 + \frac{a}{b + c}}"),
        ("r = root(3, x + 1)", r"r = \sqrt[3]{x + 1}"),
        ("lim_(h -> 0) (f(x + h) - f(x))/h = f'(x)", r"\lim_{h \to 0} \frac{f(x + h) - f(x)}{h} = f'(x)"),
        ("hat(x) != overline(a + b) in RR", r"\hat{x} \neq \overline{a + b} \in \mathbb{R}"),
        ("p = (a/b)^2", r"p = \left( \frac{a}{b} \right)^2"),
        ("A = mat(1, -2; 3, x^2)", r"A = \begin{pmatrix} 1 & -2 \\ 3 & x^2 \end{pmatrix}"),
        ('v = mat(delim: "[", 1; 2; 3; 4; 5)', r"v = \begin{bmatrix} 1 \\ 2 \\ 3 \\ 4 \\ 5 \end{bmatrix}"),
        ("g = mat(underline(1), 2; 3, 4)", r"g = \begin{pmatrix} \underline{1} & 2 \\ 3 & 4 \end{pmatrix}"),
        (
            'u = cases(1 quad & "if" t > 0, 0 quad & "otherwise")',
            r"u = \begin{cases} 1 & \text{if }t > 0 \\ 0 & \text{otherwise} \end{cases}",
        ),
        ('"speed" = "distance"/"time"', r"\text{speed} = \frac{\text{distance}}{\text{time}}"),
        ("sum_i sum_j x_(i j)^2", r"\sum_i \sum_j x_{ij}^2"),
    ],
)
def test_a_displayed_formula_is_rebuilt_between_its_sentences(source, tex):
    before, formula, after = blocks(f"{TIDES}\n$ {source} $\n{GLACIERS}")
    assert (before.text, formula.kind, after.text) == (TIDES, "formula", GLACIERS)
    assert tight(formula.written) == tight(f"$${tex}$$")
    assert prints(tex, formula.text)


def random_formula(chance, depth):
    """As Typst and as LaTeX."""
    if not depth:
        letter = chance.choice("abcxyzNT237")
        return letter, letter
    (one, first), (other, second) = (random_formula(chance, chance.randrange(depth)) for _ in range(2))
    return chance.choice(
        [
            (f"{one} + {other}", f"{first} + {second}"),
            (f"frac({one}, {other})", rf"\frac{{{first}}}{{{second}}}"),
            (f"x^({one})", f"x^{{{first}}}"),
            (f"y_({one})^({other})", f"y_{{{first}}}^{{{second}}}"),
            (f"sqrt({one})", rf"\sqrt{{{first}}}"),
            (f"sum_(k = 1)^({one}) {other}", rf"\sum_{{k=1}}^{{{first}}} {second}"),
        ]
    )


def test_a_random_formula_is_written_rightly_or_not_at_all():
    chance = random.Random(1)
    formulas = [random_formula(chance, 3) for _ in range(150)]
    found = blocks("\n#pagebreak()\n".join(f"#v(5cm)\n$ q = {source} $" for source, _ in formulas))

    def shape(tex):
        for each in "abcxyzNT237":
            tex = tight(tex).replace(f"^{{{each}}}", f"^{each}").replace(f"_{{{each}}}", f"_{each}")
        return tex

    written = [block for block in found if block.written]
    assert [shape(b.written) for b in written] == [shape(f"$$q={formulas[b.page - 1][1]}$$") for b in written]
    assert len(written) > 0.85 * len(formulas)


def test_maths_in_prose_is_marked_off_from_words_punctuation_and_money():
    (block,) = blocks(r"It costs \$5 or \$6 (when $x_1 < 2$), and the mean is $(a+b)/(c+d)$, or $1/2 n$.")
    assert block.text == "It costs $5 or $6 (when x₁ < 2), and the mean is (a+b)/(c+d), or (1/2)n."
    assert block.written == (
        r"It costs \$5 or \$6 (when $x_1 < 2$), and the mean is $\frac{a+b}{c+d}$, or $\frac{1}{2}n$."
    )


def test_raised_and_lowered_prose_stays_prose_and_can_be_highlighted():
    data = typeset("#set super(typographic: false)\n#set sub(typographic: false)\n"
                   "On the 3#super[rd] we drank 10#super[8] drops of H#sub[2]O.")  # fmt: skip
    (block,) = read("a.pdf", data).blocks
    assert (block.text, block.written) == ("On the 3rd we drank 10⁸ drops of H₂O.", "")
    assert quote_boxes(pymupdf.open(stream=data)[0], "10⁸ drops of H₂O")


@pytest.mark.parametrize("source", ["y = cancel(x) + 1", "y = x + #box(circle(radius: 3pt)) z", "y = x ☂ z"])
def test_what_is_not_understood_is_left_to_the_picture(source):
    formula = blocks(f"{TIDES}\n$ {source} $")[-1]
    assert (formula.kind, formula.written) == ("formula", "")
    assert "stacked" in [mark.style for mark in formula.marks]


def test_the_glyphs_of_tex_fonts_are_read_by_their_names():
    data = drawn(
        ("cmmi10", 10, 200, 300, "!"),
        ("cmr10", 10, 210, 300, "="),
        ("cmex10", 10, 221, 290.5, "X"),
        ("cmmi10", 7, 226.4, 312, "k"),
        ("cmmi10", 10, 239, 293.2, "¼"),
        ("cmmi10", 10, 239.3, 306.9, "k"),
        rules=[(239, 245, 297.5)],
    )
    (block,) = read("a.pdf", data).blocks
    assert tight(block.written) == r"$$\omega=\sum_k\frac{\pi}{k}$$"
    assert block.text == "ω = ∑ₖ (π/k)"
    assert quote_boxes(pymupdf.open(stream=data)[0], block.text)


def test_letters_that_are_mapped_twice_as_word_does_are_read_once():
    document = pymupdf.open(stream=typeset("$ y = x x + x^2 $"))
    for xref in filter(document.xref_is_stream, range(1, document.xref_length())):
        if b"beginbfchar" in (stream := document.xref_stream(xref)):
            document.update_stream(xref, re.sub(rb"<(D835\w{4})>", rb"<\1\1>", stream))
    data = document.tobytes()
    assert "𝑦𝑦" in pymupdf.open(stream=data)[0].get_text()
    assert read("a.pdf", data).blocks[0].written == "$$y = xx + x^2$$"


def test_brackets_that_are_drawn_as_office_does_are_not_silently_left_out():
    document = pymupdf.open(stream=typeset("$ y = 2 #h(4pt) a + b #h(4pt) $"))
    (a,), (b,) = (document[0].search_for(letter) for letter in "𝑎𝑏")
    for x, bulge in ((a.x0 - 1, -3), (b.x1 + 1, 3)):
        document[0].draw_curve((x, a.y0), (x + bulge, (a.y0 + a.y1) / 2), (x, a.y1), fill=0)
    assert [(block.kind, block.written) for block in read("a.pdf", document.tobytes()).blocks] == [
        ("formula", "")
    ]


@pytest.mark.parametrize(("drawn_at", "shown_at"), [(0, 90), (90, 90), (270, 270)])
def test_a_cropped_or_turned_page_gives_the_same_formula(drawn_at, shown_at):
    source = pymupdf.open(stream=typeset(f"{TIDES}\n$ y = sum_(k=1)^N sqrt(x_k)/2 $"))
    document = pymupdf.open()
    page = document.new_page(width=850, height=850)
    page.show_pdf_page(page.rect, source, rotate=drawn_at)
    page.set_cropbox(pymupdf.Rect(20, 30, 830, 840))
    page.set_rotation(shown_at)
    formula = read("a.pdf", document.tobytes()).blocks[-1]
    assert formula.written == r"$$y = \sum_{k=1}^N \frac{\sqrt{x_k}}{2}$$"


def test_an_underscore_that_is_drawn_as_a_rule_stays_in_its_name():
    pieces = (
        ("helv", 10, 100, 300, "Call tide"),
        ("helv", 10, 140.5, 300, "table on"),
        ("cmmi10", 10, 182, 300, "x"),
    )
    assert (
        read("a.pdf", drawn(*pieces, rules=[(137.2, 140.2, 299.8)])).blocks[0].text == "Call tide_table on x"
    )


def test_rules_of_tables_and_underlines_are_not_fraction_bars():
    source = "#table(columns: 1, stroke: (x: none), align: center, [$x$], [$y$])\n\n"
    found = blocks(source + "#align(center)[#underline[see the notes] \\ for more of it]")
    assert not any("/" in block.text or "frac" in block.written for block in found)


def test_any_heap_of_glyphs_and_rules_keeps_its_letters():
    chance = random.Random(2)
    for _ in range(1500):
        atoms = []
        for text in chance.choices("xxxyy∑√({|)=⏟", k=chance.randint(1, 12)):
            x, y, size, height = (
                chance.uniform(0, 25),
                chance.uniform(0, 25),
                chance.choice([7, 10]),
                chance.choice([0, 6, 25]),
            )
            box = x, y, x + size / 2, y + height
            atoms.append(Atom(text, text, "maths", *box, y + height / 2, size, centred=text in "∑({|)"))
        corners = [(chance.uniform(-5, 15), chance.uniform(0, 25)) for _ in range(3)]
        rules = [(x, y, x + chance.uniform(3, 30), y) for x, y in corners]
        kept = "".join(atom.tex for line in typeset_lines(atoms, Drawing(rules)) for atom in line)
        assert kept.count("y") == sum(atom.text == "y" for atom in atoms)


def test_every_command_has_a_form_for_terminals():
    lost = [
        name for name in {*COMMANDS.values(), *FUNCTIONS} if not LatexNodes2Text().latex_to_text(f"\\{name}")
    ]
    assert lost == []


def test_a_slide_has_its_title_first_and_bullets_with_their_depth():
    slide = f"#v(1cm)\n- {TIDES}\n  - Spring tides\n  - Neap tides\n- Currents\n"
    slide += "#place(top, text(15pt)[2 kinds of tide])"
    found = blocks(f"{SLIDES}= Oceans\n#pagebreak()\n{slide}")[1:]
    assert [(block.kind, block.level) for block in found] == [
        ("heading", 2),
        *(("text", n) for n in (1, 2, 2, 1)),
    ]
    assert found[0].text == "2 kinds of tide"


def test_the_labels_of_a_drawing_are_one_figure_and_a_framed_paragraph_is_not():
    labels = "".join(f"#place(dx: {n}cm, dy: 3.1cm)[{10 * n}]" for n in range(4))
    labels += "#place(dx: 1cm, dy: 1cm)[*Sea Level*]"
    plot = f"#box(width: 5cm, height: 4cm)[#place(ellipse(width: 4cm, height: 3cm)){labels}]"
    found = blocks(f"#block(stroke: 1pt, radius: 6pt, inset: 8pt)[{TIDES}]\n\n{plot}\n\n{GLACIERS}")
    assert [(b.kind, b.text) for b in found] == [
        ("text", TIDES),
        ("figure", "0 10 20 30 Sea Level"),
        ("text", GLACIERS),
    ]


def test_a_listing_keeps_its_lines_and_a_date_is_no_formula():
    found = blocks(f"{TIDES}\n\n```\nx = tide(3)\nprint(x)\n```\n\n11:30 - 12:45, 3/4")
    assert [(b.kind, b.text) for b in found[1:]] == [
        ("code", "x = tide(3)\nprint(x)"),
        ("text", "11:30 - 12:45, 3/4"),
    ]


def test_a_comment_typed_on_the_page_is_not_read():
    document = pymupdf.open(stream=typeset(TIDES))
    document[0].add_freetext_annot((100, 300, 400, 340), "The answer is seven")
    assert [block.text for block in read("a.pdf", document.tobytes()).blocks] == [TIDES]
