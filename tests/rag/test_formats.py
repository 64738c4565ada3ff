"""What each format holds beside plain paragraphs, and that none of it is lost."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from ebooklib import epub
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches, Pt

from core_lib.raised import shifted
from rag_lib.ingest.metadata import describe
from rag_lib.readers import UnreadableError, read
from rag_lib.readers.losses import lost_share
from rag_lib.readers.runs import BREAK, Run, paragraph
from rag_lib.text.words import letters
from tests.rag.files import GLACIERS, MARKER, TIDES, VOLCANOES, docx, entries, found, pdf, pptx, typeset

OOXML = "http://schemas.openxmlformats.org"
LINKS = f"{OOXML}/officeDocument/2006/relationships"
SPACES = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:m="{OOXML}/officeDocument/2006/math" '
    f'xmlns:a="{OOXML}/drawingml/2006/main" xmlns:p="{OOXML}/presentationml/2006/main" xmlns:r="{LINKS}" '
    f'xmlns:mc="{OOXML}/markup-compatibility/2006" xmlns:x="urn:extension"'
)
# As Office stores what an older version could not show.
TWICE = (
    '<mc:AlternateContent><mc:Choice Requires="x">{0}</mc:Choice>'
    "<mc:Fallback>{0}</mc:Fallback></mc:AlternateContent>"
)


def saved(document):
    document.save(stream := BytesIO())
    return stream.getvalue()


def attach(owner, kind, content, name=None):
    part = Part(PackURI(f"/word/{name or kind + '.xml'}"), "application/xml", content.encode(), owner.package)
    return owner.relate_to(part, f"{LINKS}/{kind}")


def word(body, document=None):
    document = document or Document()
    document.element.body[-1:-1] = parse_xml(f"<w:body {SPACES}>{body}</w:body>")
    return saved(document)


def run(text, setting=""):
    return f'<w:r><w:rPr>{setting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def slide(*lines, wrap="{}"):
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    body = "".join(f"<a:p>{line}</a:p>" for line in lines)
    shape = wrap.format(f"<p:sp><p:txBody>{body}</p:txBody></p:sp>")
    shapes.element.extend(etree.fromstring(f"<p:all {SPACES}>{shape}</p:all>"))
    return saved(deck)


def piece(text, height=0):
    return f'<a:r><a:rPr baseline="{height}"/><a:t>{text}</a:t></a:r>'


def book(*chapters):
    volume = epub.EpubBook()
    volume.set_title("The Earth")
    pages = [
        epub.EpubHtml(f"c{n}", f"{9 - n}.xhtml", title=title, content=body)
        for n, (title, body) in enumerate(chapters)
    ]
    for item in (*reversed(pages), epub.EpubNcx(), epub.EpubNav()):
        volume.add_item(item)
    volume.toc, volume.spine = pages, ["nav", *pages]
    epub.write_epub(stream := BytesIO(), volume)
    return stream.getvalue()


def blocks(path, data):
    return read(path, data.encode() if isinstance(data, str) else data).blocks


def texts(path, data):
    return [block.text for block in blocks(path, data)]


def shape_of(path, data):
    return [(block.kind, block.level, block.text) for block in blocks(path, data)]


UP, DOWN = (f'<w:vertAlign w:val="{name}script"/>' for name in ("super", "sub"))
SHIFTED_HTML = "<p>Add 10<sup>-6</sup> of H<sub>2</sub>O.</p>"
SHIFTED = {
    "a.docx": lambda: word(
        f"<w:p>{run('Add 10')}{run('-', UP)}{run('6', UP)}{run(' of H')}{run('2', DOWN)}{run('O.')}</w:p>"
    ),
    "a.pptx": lambda: slide(
        piece("Add 10") + piece("-6", 30000) + piece(" of H") + piece("2", -25000) + piece("O.")
    ),
    "a.html": lambda: SHIFTED_HTML,
    "styled.html": lambda: "Add 10<span style='vertical-align: super'>-6</span> of H<sub>2</sub>O.",
    "a.epub": lambda: book(("", SHIFTED_HTML)),
    "a.md": lambda: "Add 10<sup>-6</sup> of H<sub>2</sub>O.",
    "a.Rmd": lambda: "Add 10^-6^ of H~2~O.",
    "a.rst": lambda: r"Add 10\ :sup:`-6` of H\ :sub:`2`\ O.",
    "a.tex": lambda: r"Add 10\textsuperscript{-6} of H\textsubscript{2}O.",
}


@pytest.mark.parametrize("path", SHIFTED)
def test_raised_and_lowered_text_survives(path):
    assert texts(path, SHIFTED[path]()) == ["Add 10⁻⁶ of H₂O."]


def test_a_search_hit_keeps_its_exponent(make_library):
    course = make_library({"Lecture 1.docx": SHIFTED["a.docx"]()}).course()
    assert "10⁻⁶ of H₂O" in found(course, "what to add")


def test_what_unicode_cannot_raise_is_bracketed_and_an_ordinal_stays():
    assert [shifted("jω", "raised"), shifted("b ", "lowered")] == ["^(jω)", "_(b) "]
    assert [shifted("st", "raised", after) for after in ("May 1", "e")] == ["st", "ˢᵗ"]


def sign(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def parts(name, **arguments):
    return (
        f"<m:{name}>{''.join(f'<m:{key}>{value}</m:{key}>' for key, value in arguments.items())}</m:{name}>"
    )


@pytest.mark.parametrize(
    ("omml", "latex"),
    [
        (sign("λ=") + parts("f", num=sign("c"), den=sign("f")), r"\lambda=\frac{c}{f}"),
        (parts("nary", sub=sign("0"), sup=sign("1"), e=sign("x")), r"\int_{0}^{1} x"),
        (parts("nary", naryPr='<m:chr m:val="∑"/>', sub=sign("k"), sup="", e=sign("k")), r"\sum_{k} k"),
        (f"<m:d><m:e>{sign('A')}</m:e><m:e>{sign('B')}</m:e></m:d>", "(A|B)"),
        (parts("sPre", sub=sign("6"), sup=sign("14"), e=sign("C")), "{}_{6}^{14}C"),
        (parts("rad", deg="", e=parts("acc", e=sign("p"))), r"\sqrt{\hat{p}}"),
        (parts("limLow", e=sign("sup"), lim=sign("n")), r"\sup_{n}"),
        (parts("borderBox", e=sign("𝛼x≤5%")), r"\alpha x\leq5\%"),
    ],
)
def test_an_equation_is_latex_in_word_and_on_a_slide(omml, latex):
    equation = f"<m:oMath>{omml}</m:oMath>"
    assert texts("a.docx", word(f"<w:p>{run('So ')}{equation}</w:p>")) == [f"So ${latex}$"]
    deck = slide(piece(TIDES), f"<x:m><m:oMathPara>{equation}</m:oMathPara></x:m>", wrap=TWICE)
    assert shape_of("a.pptx", deck) == [("text", 0, TIDES), ("formula", 0, f"$${latex}$$")]


@pytest.mark.parametrize(
    "source",
    [
        "<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>",
        r"\(\frac{a}{b^{2}}\)",
        r"<script type='math/tex'>\frac{a}{b^{2}}</script>",
        r"<img class='equation_image' data-equation-content='\frac{a}{b^{2}}'>",
    ],
)
def test_a_web_page_keeps_its_formula(source):
    assert texts("a.html", f"<p>It is {source} here.</p>") == [r"It is $\frac{a}{b^{2}}$ here."]


def test_word_gives_text_boxes_once_and_footnotes_beside_their_paragraph():
    document = Document()
    note = f'<w:footnote w:id="7"><w:p>{run("Not in lakes.")}</w:p></w:footnote>'
    attach(document.part, "footnotes", f"<w:footnotes {SPACES}>{note}</w:footnotes>")
    box = f"<x:box><w:txbxContent><w:p>{run(GLACIERS)}</w:p></w:txbxContent></x:box>"
    drawn = TWICE.format(box)
    body = f'<w:p>{run("Tides reach 10")}<w:r><w:footnoteReference w:id="7"/>{drawn}</w:r></w:p><w:p>{run(TIDES)}</w:p>'
    assert texts("a.docx", word(body, document)) == [
        "Tides reach 10 [1]",
        "[1] Not in lakes.",
        GLACIERS,
        TIDES,
    ]


def test_word_shows_what_prints():
    document = Document()
    document.styles.add_style("Key", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    hidden = run(MARKER, '<w:rStyle w:val="Key"/>')
    changed = f"<w:del>{run(MARKER)}</w:del><w:ins>{run(' Friday, 5 ')}</w:ins>"
    symbol = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    body = f"<w:p>{run('Monday', '<w:strike/>')}{hidden}{changed}{symbol}{run('m of *a* &lt;b&gt;')}</w:p>"
    assert texts("a.docx", word(body, document)) == ["~~Monday~~ Friday, 5 μm of *a* <b>"]


def test_smart_art_is_a_list():
    document = Document()
    points = "".join(
        f'<pt modelId="{name}"><t><p><r><t>{name}</t></r></p></t></pt>' for name in ("", "Sand", "Rock")
    )
    links = '<cxn srcId="" destId="Rock"/><cxn srcId="Rock" destId="Sand"/>'
    link = attach(document.part, "diagramData", f"<dataModel>{points}{links}</dataModel>")
    body = f'<w:p><w:r><w:drawing><a:graphicData><x:relIds r:dm="{link}"/></a:graphicData></w:drawing></w:r></w:p>'
    assert shape_of("a.docx", word(body, document)) == [("text", 1, "• Rock"), ("text", 2, "• Sand")]


def test_a_slide_is_read_by_its_columns_with_its_groups_tables_and_charts():
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for text, left, top in [("Cold", 5, 2), ("Ice", 5, 1), ("Hot", 0, 2), ("Lava", 0, 1)]:
        shapes.add_group_shape().shapes.add_textbox(*map(Inches, (left, top, 4, 1))).text = text
    title = shapes.add_textbox(*map(Inches, (0, 0, 9, 1))).text_frame.paragraphs[0].add_run()
    title.text, title.font.size = "Two flows", Pt(40)
    grid = shapes.add_table(1, 2, *map(Inches, (0, 4, 9, 1))).table
    grid.cell(0, 0).text, grid.cell(0, 1).text = "Speed", "Slow"
    data = CategoryChartData()
    data.categories = ["June"]
    data.add_series("Melt", [4.4])
    shapes.add_chart(XL_CHART_TYPE.LINE, *map(Inches, (0, 6, 9, 1)), data)
    content = read("a.pptx", saved(deck))
    assert content.title == "Two flows"
    assert [block.text.strip() for block in content.blocks[1:]] == [
        *("Lava", "Hot", "Ice", "Cold", "Speed | Slow", "| Melt", "June | 4.4")
    ]


def outlined_in_word():
    document = Document()
    document.add_heading("Rocks")
    document.add_paragraph(style="List Bullet").add_run("Basalt").bold = True
    document.add_paragraph("Dark", "List Bullet 2")
    document.add_paragraph("Granite", "List Bullet")
    return saved(document)


def outlined_on_a_slide():
    deck = Presentation(BytesIO(pptx(("Rocks", "Basalt\nDark\nGranite"))))
    lines = deck.slides[0].placeholders[1].text_frame.paragraphs
    lines[0].runs[0].font.bold, lines[1].level = True, 1
    return saved(deck)


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("a.docx", outlined_in_word),
        ("a.pptx", outlined_on_a_slide),
        ("a.md", lambda: "# Rocks\n- **Basalt**\n  - Dark\n- Granite"),
        ("a.html", lambda: "<h1>Rocks</h1><ul><li><b>Basalt</b><ul><li>Dark</ul><li><p>Granite</ul>"),
        ("a.rst", lambda: "Rocks\r\n=====\r\n\r\n- **Basalt**\r\n\r\n  - Dark\r\n\r\n- Granite"),
        (
            "a.tex",
            lambda: (
                r"\begin{frame}{Rocks}\begin{itemize}\item<1-> \textbf{Basalt}\begin{itemize}\item Dark"
                r"\end{itemize}\item Granite\end{itemize}\end{frame}"
            ),
        ),
    ],
)
def test_headings_depth_and_bold_are_alike_in_every_format(path, data):
    heading, *items = blocks(path, data())
    assert (heading.kind, heading.text) == ("heading", "Rocks")
    assert [(item.level, item.text) for item in items] == [(1, "• Basalt"), (2, "• Dark"), (1, "• Granite")]
    assert items[0].marks == (("bold", 2, 8),)


def test_a_cell_that_spans_rows_is_in_each():
    document = Document()
    grid = document.add_table(2, 2)
    grid.cell(0, 0).merge(grid.cell(1, 0)).text = "Week 1"
    grid.cell(0, 1).text, grid.cell(1, 1).text = "Tides", "Waves"
    page = "<table><tr><td rowspan=2>Week 1<td>Tides<tr><td>Waves</table>"
    assert texts("a.docx", saved(document)) == texts("a.html", page) == ["Week 1 | Tides", "Week 1 | Waves"]


def test_a_ruled_schedule_in_a_pdf_keeps_each_cell_whole():
    grid = f"#table(columns: (2cm, 6cm, 6cm), [Week], [Monday], [Friday], [1], [{TIDES}], [{GLACIERS}])"
    assert texts("a.pdf", typeset(f"= Syllabus\n{grid}"))[1:] == [
        "Week | Monday | Friday",
        f"1 | {TIDES} | {GLACIERS}",
    ]


def test_latex_prints_its_title_and_no_apparatus():
    source = rf"""\newcommand{{\R}}{{\mathbb{{R}}}} \title[Short]{{The \emph{{Sea}}\thanks{{Funded}}}}
    \begin{{document}}\maketitle \vspace{{2cm}} See \href{{http://a.example/b%20c}}{{the chart}}\cite{{key}}. % {MARKER}
    \begin{{align}} x &\in \R \label{{eq}} \end{{align}} \note{{{MARKER}}} \iffalse {MARKER} \fi
    \begin{{tabular}}{{|l|l|}}\hline Neap & 50\% \\ \end{{tabular}}
    \begin{{figure}}[h]\includegraphics[width=2cm]{{a.png}}\caption{{A bay.}}\end{{figure}}
    \begin{{verbatim}}a % b_c\end{{verbatim}}\end{{document}} {MARKER}"""
    assert texts("a.tex", source) == [
        *("The Sea", "See the chart.", r"$$\begin{aligned} x &\in \mathbb{R} \end{aligned}$$"),
        *("Neap | 50%", "A bay.", "a % b_c"),
    ]
    assert texts("a.tex", r"\maketitle Tides rise.") == ["Tides rise."]


def test_markdown_keeps_footnotes_displayed_maths_and_boxes():
    source = "Tides[^1] obey\n\\[ F = ma \\]\nas \\[2\\] says of `a[^b]`."
    source += "\n\n[^1]: Mostly.\n\n```{note}\nNeaps are weak.\n```"
    assert texts("a.md", source) == [
        *("Tides [1] obey", "$$F = ma$$", "as [2] says of a[^b].", "[1] Mostly.", "Note:", "Neaps are weak.")
    ]


@pytest.mark.parametrize(
    "aside",
    [
        "::: notes\n{0}\n:::",
        "::: {{.notes}}\n::: box\n{0}\n:::\n\n{0}\n:::",
        "{{% comment %}}\n{0}\n{{% endcomment %}}",
    ],
)
def test_markdown_leaves_out_speaker_notes_and_comments(aside):
    assert texts("a.qmd", f"{TIDES}\n\n{aside.format(MARKER)}\n\n{GLACIERS}") == [TIDES, GLACIERS]


def test_a_syllabus_in_plain_text_has_headings_items_and_rows():
    source = f"""Earth Science

Instructor: Dr Lee, who is in the Department of Earth and Ocean Sciences
Office: Room 4

GRADING
- Homework counts for a fifth of the mark, and is
  Marked weekly.
    * The worst is dropped.

Late Work
{TIDES}

Schedule
--------
Week   Topic
1      Tides
"""
    assert [(kind[0], level, text[:12]) for kind, level, text in shape_of("syllabus.txt", source)] == [
        *[("h", 1, "Earth Scienc"), ("t", 0, "Instructor: "), ("t", 0, "Office: Room"), ("h", 3, "GRADING")],
        *[("t", 1, "- Homework c"), ("t", 2, "* The worst "), ("h", 4, "Late Work"), ("t", 0, TIDES[:12])],
        *[("h", 2, "Schedule"), ("r", 0, "Week | Topic"), ("r", 0, "1 | Tides")],
    ]


def test_restructured_text_keeps_unknown_directives_and_opens_no_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text(MARKER)
    source = (
        f".. include:: {secret}\n\n.. raw:: html\n   :file: {secret}\n\n.. csv-table::\n   :file: {secret}\n\n"
        f".. only:: staff\n\n   {MARKER}\n\n.. a comment: {MARKER}\n\n"
        ".. exercise:: Neaps\n   :label: neaps\n\n   See :ref:`the Moon <moon>`.\n\n.. math:: h = 2\n\n"
        ".. solution::\n\n   They are weak.\n"
    )
    content = read("hw1.rst", source.encode())
    assert [block.text for block in content.blocks] == [
        *("Exercise: Neaps", "See the Moon.", "$$h = 2$$", "Solution:", "They are weak.")
    ]
    assert describe("hw1.rst", content).is_solution


def cues(lines, decimal="."):
    def time(seconds):
        return f"00:{seconds // 60:02}:{seconds % 60:02}{decimal}000"

    return "".join(
        f"{n + 1}\n{time(3 * n)} --> {time(3 * n + 3)}\n{line}\n\n" for n, line in enumerate(lines)
    )


def test_subtitles_are_paragraphs_that_know_their_time():
    lines = [f"<i>The tide rose in hour</i>\n{n}" for n in range(100)]
    spoken = blocks("a.srt", cues(lines, ",").replace("\n", "\r\n").encode("utf-8-sig"))
    assert " ".join(block.text for block in spoken) == " ".join(
        f"The tide rose in hour {n}" for n in range(100)
    )
    assert all(250 < len(block.text) < 600 for block in spoken[:-1])
    assert [block.seconds for block in spoken] == [3 * int(block.text.split()[5]) for block in spoken]


def test_rolling_captions_say_each_line_once():
    lines = [
        "the<00:00:01.000><c> sea</c> rises",
        "the sea rises",
        "the sea rises\nif x &lt; 3 no",
        "no it falls",
    ]
    source = f"WEBVTT\n\n{cues(lines)}NOTE {MARKER}\n"
    assert texts("a.vtt", source) == ["the sea rises if x < 3 no no it falls"]


def test_a_book_is_read_in_order_and_its_chapters_are_lectures():
    data = book(
        ("Preface", f"<p>{VOLCANOES}</p>"),
        ("Tides", f"<h1>Tides</h1><p>{TIDES}</p>"),
        ("Ice", f"<p>{GLACIERS}</p>"),
    )
    content = read("book.epub", data)
    assert [block.text for block in content.blocks] == ["Preface", VOLCANOES, "Tides", TIDES, "Ice", GLACIERS]
    about = describe("book.epub", content)
    assert (about.title, about.parts) == (
        "The Earth",
        (("lecture", 1, "Tides", 2, 3), ("lecture", 2, "Ice", 4, 5)),
    )


def test_a_protected_book_says_so():
    with ZipFile(file := BytesIO(book(("Tides", f"<p>{TIDES}</p>"))), "a") as archive:
        archive.writestr(
            "META-INF/encryption.xml", '<encryption><CipherReference URI="EPUB/9.xhtml"/></encryption>'
        )
    with pytest.raises(UnreadableError, match="DRM"):
        read("a.epub", file.getvalue())


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("a.pdf", lambda: pdf(TIDES, GLACIERS)),
        ("a.docx", lambda: docx(TIDES, GLACIERS)),
        ("a.pptx", lambda: pptx((TIDES, GLACIERS), notes=VOLCANOES)),
        ("a.epub", lambda: book(("", f"<p>{TIDES}</p><p>{GLACIERS}</p>"))),
        ("a.html", f"<p>{TIDES}<p>{GLACIERS}<nav>{VOLCANOES}</nav>".encode),
        ("a.md", f"{TIDES}\n\n{GLACIERS}\n\n<!-- {VOLCANOES} -->".encode),
        ("a.tex", f"{TIDES}\n\n{GLACIERS} % {VOLCANOES}".encode),
        ("a.rst", f"{TIDES}\n\n{GLACIERS}".encode),
        ("a.vtt", lambda: f"WEBVTT\n\nNOTE {VOLCANOES}\n\n{cues([TIDES * 2, GLACIERS])}".encode()),
    ],
)
def test_lost_words_are_noticed_and_those_left_out_on_purpose_are_not(path, data):
    content = read(path, data := data())
    assert lost_share(path, data, content) == 0
    del content.blocks[1:]
    assert 0.4 < lost_share(path, data, content) < 0.7


def test_a_file_that_lost_many_words_is_reported(make_library):
    document = Document(BytesIO(docx("Tides", TIDES)))
    link = attach(document.part, "aFChunk", f"<p>{GLACIERS}</p>", "inserted.htm")
    files = {"Lecture 1.docx": word(f'<w:altChunk r:id="{link}"/>', document), "Lecture 2.md": VOLCANOES}
    listed = entries(make_library(files))
    assert listed["Lecture 1.docx"].status == "indexed"
    assert "% of its words" in listed["Lecture 1.docx"].reason
    assert not listed["Lecture 2.md"].reason


@given(
    st.lists(
        st.just(BREAK)
        | st.tuples(st.text("aB1.) \t•", max_size=6), st.booleans()).map(lambda made: Run(*made)),
        max_size=12,
    )
)
def test_runs_lose_no_letter_and_bold_stays_on_its_letters(runs):
    made = list(paragraph(runs))
    assert letters("".join(block.text for block in made)) == letters("".join(each.text for each in runs))
    bold = "".join(block.text[mark.start : mark.end] for block in made for mark in block.marks)
    assert letters(bold) == letters("".join(each.text for each in runs if each.bold))
