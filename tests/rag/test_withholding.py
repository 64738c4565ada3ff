"""Answers that a file hides, marks only by their look, or names in another language; and files that only seem to."""

import json
from io import BytesIO

import pymupdf
import pytest
from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.shared import RGBColor
from hypothesis import given
from hypothesis import strategies as st
from pptx import Presentation

from rag_lib.documents import Block, Content, Metadata
from rag_lib.ingest.metadata import describe
from rag_lib.ingest.workers import read_source
from rag_lib.readers import read
from rag_lib.storing.manifest import Source
from rag_lib.withholding import html, markdown, tex
from rag_lib.withholding.names import with_doubts
from rag_lib.withholding.suspect import Suspect
from tests.rag.files import GLACIERS, MARKER, TIDES, found, pdf, pptx, typeset

ASK, AGAIN = "Why does a coast see two high tides?", "What carves a wide valley?"
SECRET = f"The sea has two {MARKER} bulges"
CHOICES = [(ASK, ["The wind", "Two bulges", "The Sun"], 1), (AGAIN, ["Ice", "Rain", "Sand"], 0)]


def as_read(path, data):
    return read_source(Source(path), data.encode() if isinstance(data, str) else data)[0]


def is_withheld(path, data):
    reading = as_read(path, data).reading
    return bool(reading.doubt) or reading.guess.locked_by_default


def is_safe(path, data):
    """Either the reader leaves the secret out, or the file is withheld."""
    blocks = read(path, data.encode() if isinstance(data, str) else data).blocks
    return is_withheld(path, data) or not any(MARKER in block.text for block in blocks)


def latex(preamble, after_question, kind="article"):
    items = rf"\item {ASK} {after_question} \item {AGAIN}"
    return (
        rf"\documentclass{{{kind}}}"
        f"\n{preamble}\n"
        rf"\begin{{document}}\begin{{enumerate}}{items}\end{{enumerate}}\end{{document}}"
    )


@pytest.mark.parametrize(
    ("preamble", "use"),
    [
        (r"\newcommand{\zz}[1]{}", r"\zz{@}"),
        (r"\long\def\zz#1#2{#1}", r"\zz{Think.}{@}"),
        ("\\newcommand{\\zz}[1]{#1}\n%\\renewcommand{\\zz}[1]{}", r"\zz{@}"),
        (r"\newif\ifmine\newcommand\zz[1]{\ifmine#1\fi}\newcommand\yy[1]{\zz{\par #1}}", r"\yy{@}"),
        (r"\NewDocumentCommand{\zz}{+m}{\iftoggle{v}{#1}{}}", r"\zz{@}"),
        (r"\newcommand{\zz}[1]{\ifthenelse{\boolean{v}}{#1}{}}", r"\zz{@}"),
        (r"\newcommand{\zz}[1]{\underline{\phantom{#1}}}", r"\zz{@}"),
        (r"\newcommand{\zz}{\ifnum\v=1 @\fi}", r"\zz"),
        (r"\newcommand{\zz}[1]{\par\textbf{Answer.} #1}", r"\zz{@}"),
        (r"\NewEnviron{zz}{}", r"\begin{zz}@\end{zz}"),
        (r"\newenvironment{zz}{\setbox0\vbox\bgroup}{\egroup}", r"\begin{zz}@\end{zz}"),
        (r"\excludecomment{zz}", r"\begin{zz}@\end{zz}"),
        (r"\newif\ifmine", r"\ifmine @\fi"),
        ("", r"\ifdefined\mine @\fi"),
        ("", r"\iftoggle{mine}{@}{}"),
        (r"\input{macros}", r"\zz{@}"),
        (r"\usepackage{ours}", r"\begin{loesung}@\end{loesung} Go on."),
        ("", r"\fillin[@][2in]"),
        ("", r"\begin{choices}\choice No \correctchoice @\end{choices}"),
        ("", r"\textcolor{white}{@}"),
        ("", r"{\color{blue} @}"),
        (r"\newcommand{\zz}[1]{{\color{red}#1}}", r"\zz{@}"),
        ("", r"\begin{enumerate}\item Wind \item \textbf{@} \item Sun\end{enumerate}"),
        ("", "% @\n"),
        ("", r"\iffalse \ifx\a\b x\fi @\fi"),
    ],
)
def test_tex_keeps_an_answer_back_under_any_name(preamble, use):
    assert is_safe("hw2.tex", latex(preamble, use).replace("@", SECRET))


@pytest.mark.parametrize(
    ("preamble", "use"),
    [
        (r"\newcommand{\abs}[1]{|#1|}\newcommand{\R}{\mathbb{R}}", r"Take $\abs{x} \in \R \iff x > 0$."),
        (r"\newif\ifmine\newcommand{\zz}[1]{\ifmine#1\fi}", "The answers were taken out."),
        (r"\newcommand{\zz}[1]{}", r"\zz{}"),
        (r"\newcommand{\m}[1]{\ifmmode#1\else$#1$\fi}", r"Take \m{x}."),
        (r"\newcommand{\p}[1][]{\ifthenelse{\equal{#1}{}}{P}{P_{#1}}}", r"Find $\p[1]$."),
        (r"\usepackage{ours}", r"\instructor{A. Name} \answerbox{3cm} Go on."),
        (r"\ifpdf\usepackage{hyperref}\fi", r"\textbf{(5 marks)} \vspace{2cm}"),
        (r"\usepackage{ours}", r"\hint{Think of the Moon.}"),
        ("", r"\fillin[][2in] \answerline"),
        ("", r"\footnote{See the notes on tides.}"),
    ],
)
def test_ordinary_tex_stays_open(preamble, use):
    assert not is_withheld("hw2.tex", latex(preamble, use))


def sheet(extra):
    return f"# Homework 2\n\n## Problem 1\n\n{ASK}\n\n{extra}\n\n## Problem 2\n\n{AGAIN}\n"


@pytest.mark.parametrize(
    "extra",
    [
        "```{r, echo=show_it}\nmean(@)\n```",
        "```{r, reveal=TRUE}\nmean(@)\n```",
        "```{r tides-solution}\nmean(@)\n```",
        "```{r include=FALSE}\nmean(@)\n```",
        "```{asis, echo=FALSE}\n@\n```",
        "```{python}\n#| eval: !expr params$v\nmean(@)\n```",
        "```{r}\nknitr::opts_chunk$set(echo = params$v)\n```\n\n```{r}\nmean(@)\n```",
        "```{r results='asis'}\nif (params$v) cat('@')\n```",
        "`r if (!params$v) '<!--'`\n\n@\n\n`r if (!params$v) '-->'`",
        '::: {.content-visible when-profile="v"}\n@\n:::',
        "::: {.content-hidden}\n@\n:::",
        'It is [@]{.content-hidden unless-meta="v"}.',
        '::: {.callout-tip collapse="true"}\n@\n:::',
        "It is `r ans('@')`.",
        "It is `r fitb('@')`.",
        "```{r webex.hide='Solution'}\nmean(@)\n```",
        "```{r}\nopts_template$set(z = list(include = v))\n```\n\n```{r opts.label='z'}\nmean(@)\n```",
        "```{r}\nif (params$answers == 'yes') mean(@)\n```",
        "a) @ ✓\nb) Wind\n\nAnd ice?\n\na) Sand\nb) Cold ✓",
        "::: instructor\n@\n:::",
        "::: notes\n@\n:::",
        "{% if site.v %}\n@\n{% endif %}",
        "{% comment %}@{% endcomment %}",
        "```{code-cell}\n:tags: [remove-cell]\nmean(@)\n```",
        "<details><summary>Look</summary>\n\n@\n\n</details>",
        '<div style="display:none">\n\n@\n\n</div>',
        "It is <span hidden>@</span>.",
        "Think. <!-- no\n\n@\n\n-->",
        "<!-- @ -->",
        "[//]: # (@)",
    ],
)
def test_markdown_that_is_rendered_without_its_answer(extra):
    assert is_safe("hw2.Rmd", sheet(extra.replace("@", SECRET)))


@pytest.mark.parametrize(
    ("path", "extra"),
    [
        ("hw2.Rmd", "```{r setup, include=FALSE}\nlibrary(x)\nknitr::opts_chunk$set(echo = TRUE)\n```"),
        ("hw2.Rmd", "```{r, eval=FALSE, fig.width=4, message=FALSE}\nplot(tides)\n```"),
        ("hw2.qmd", '::: {.callout-tip collapse="true"}\n## Hint\nThink of the Moon.\n:::'),
        ("hw2.qmd", '::: {.content-visible when-format="html"}\nSee the film.\n:::'),
        ("hw2.md", "<!-- Check the date. -->\n\nTake $\\mathcal{F}$ and $\\mathbb{T}$, **not** the set {T}."),
        ("hw2.md", "**Hint:** think.\n\n(a) **Draw** it. **(2 marks)**\n\n(b) Name it. **(3 marks)**"),
        ("Lecture 2.md", "The best move: {T}\n\nAnd then: {T}"),
        ("Lecture 2.Rmd", f"{TIDES}\n\n```{{r, echo=FALSE}}\nplot(tides)\n```\n\n{GLACIERS}"),
        ("Lecture 2.md", f"{TIDES}\n\n- **Spring** \n- Neap\n\n<details>\n\n{GLACIERS}\n\n</details>"),
    ],
)
def test_ordinary_markdown_stays_open(path, extra):
    assert not is_withheld(path, sheet(extra).replace("Homework", "Part"))


def test_a_draft_of_a_site_is_withheld():
    assert is_withheld("Lecture 2.md", f"---\ntitle: Tides\npublished: false\n---\n{TIDES}")


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("hw2.html", "<style>.z { display: none }</style><p class=z>@</p>"),
        ("Lecture 2.html", "<style>main .z, .y {visibility:hidden}</style><div class=y><p>@</p></div>"),
        ("hw2.html", "<p style='color: #FFF'>@</p>"),
        ("hw2.html", "<div class='collapse'>@</div>"),
        ("hw2.html", "<div class='model-answer'>@</div>"),
        ("hw2.html", "<p><mark>@</mark></p>"),
    ],
)
def test_html_that_hides_its_answer(path, body):
    assert is_safe(path, f"<p>1. {ASK}</p>{body.replace('@', SECRET)}<p>{TIDES * 2}</p>")


def test_a_page_with_menus_and_print_rules_stays_open():
    style = "<style>.menu {display:none} @media print { p {display:none} } h1 {color:white;background:navy}</style>"
    menu = "<div class=menu><a href=x>All the other lectures</a></div>"
    assert not is_withheld("hw2.html", f"{style}{menu}<h1>Homework 2</h1><p>1. {ASK}</p>")


def notebook(kind, source, **metadata):
    more = {"outputs": [], "execution_count": None} if kind == "code" else {}
    cells = [
        {"cell_type": "markdown", "source": ASK, "metadata": {}},
        {"cell_type": kind, "source": source, "metadata": metadata, **more},
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


@pytest.mark.parametrize(
    ("data", "withheld"),
    [
        (notebook("markdown", SECRET, nbgrader={"solution": True}), True),
        (notebook("markdown", "YOUR ANSWER HERE", nbgrader={"solution": True}), False),
        (notebook("code", "def f(x):\n    return 2 * x", nbgrader={"solution": True}), True),
        (
            notebook(
                "code",
                "def f(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
                nbgrader={"solution": True},
            ),
            False,
        ),
        (notebook("code", "### BEGIN HIDDEN TESTS\nassert f(2) == 4\n### END HIDDEN TESTS"), True),
        (
            notebook(
                "code", "def f(x):\n    # YOUR CODE HERE\n    return 2 * x", nbgrader={"solution": True}
            ),
            True,
        ),
        (notebook("code", "assert f(1) == 2", nbgrader={"solution": False, "grade": True}), False),
        (notebook("markdown", SECRET, tags=["instructor-only"]), True),
        (notebook("code", "print(2 * f(x))", tags=["remove-cell"]), True),
        (notebook("code", "import numpy", tags=["remove-cell"]), False),
        (notebook("code", "print(2 * f(x))", jupyter={"source_hidden": True}), True),
        (notebook("code", "# Solution\nprint(2 * f(x))"), True),
        (notebook("code", "# Solution goes here"), False),
    ],
)
def test_notebooks(data, withheld):
    assert is_withheld("ps2/tides.ipynb", data) == withheld


@pytest.mark.parametrize(
    "text",
    [
        f"{ASK} {{=Two bulges}}",
        "::Ice:: Ice floats.{T}",
        "There are {#2} high tides a day.\n\nA tide takes {#12.4:0.1} hours.",
        f"{AGAIN} {{\n=Ice\n~Rain\n}}",
        "Valleys are carved by {1:SHORTANSWER:=ice}.",
        f"{AGAIN}\nA. Ice\nB. Rain\nANSWER: A",
        f"1. {AGAIN}\na) Rain\n*b) Ice",
        f"MC\t{AGAIN}\tIce\tcorrect\tRain\tincorrect",
        '<quiz><question type="shortanswer"><answer fraction="100"><text>Ice</text></answer></question></quiz>',
        "<assessmentItem><correctResponse><value>Ice</value></correctResponse></assessmentItem>",
    ],
)
def test_a_question_file_with_its_keys_is_to_check(text):
    assert as_read("unit3.txt", text).reading.doubt


def saved(document):
    document.save(stream := BytesIO())
    return stream.getvalue()


def word(mark, lines):
    document = Document()
    for plain, marked in lines:
        paragraph = document.add_paragraph(plain)
        if marked:
            mark(paragraph.add_run(marked), document)
    return saved(document)


def tracked(run, _):
    run._r.addprevious(change := OxmlElement("w:ins"))
    change.append(run._r)


def styled(run, document):
    if "Mine" not in document.styles:
        document.styles.add_style("Mine", WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor(0, 128, 0)
    run.style = "Mine"


WORD_MARKS = {
    "bold": lambda run, _: setattr(run, "bold", True),
    "red": lambda run, _: setattr(run.font.color, "rgb", RGBColor(200, 0, 0)),
    "white": lambda run, _: setattr(run.font.color, "rgb", RGBColor(255, 255, 255)),
    "highlight": lambda run, _: setattr(run.font, "highlight_color", WD_COLOR_INDEX.YELLOW),
    "style": styled,
    "tracked": tracked,
}
OPTIONS = [
    line
    for number, (question, options, right) in enumerate(CHOICES, start=1)
    for line in [
        (f"{number}. {question}", ""),
        *(
            (f"{'abc'[n]}) ", text) if n == right else (f"{'abc'[n]}) {text}", "")
            for n, text in enumerate(options)
        ),
    ]
]
LAYOUTS = {
    "options": OPTIONS,
    "beside": [(f"1. {ASK} ", SECRET), (f"2. {AGAIN} ", "Moving ice")],
    "beneath": [(f"1. {ASK}", ""), ("", SECRET), (f"2. {AGAIN}", ""), ("", "Moving ice")],
}
INNOCENT = {
    "marks": [(f"1. {ASK} ", "(4 marks)"), (f"2. {AGAIN} ", "[2]")],
    "questions": [("", f"1. {ASK}"), ("a) Wind", ""), ("b) Sun", ""), ("", f"2. {AGAIN}")],
    "advice": [(f"1. {ASK} ", "Show your working."), (f"2. {AGAIN}", ""), ("", "Hint: it is cold.")],
}


def lines_as(template, lines):
    return [plain + (template.replace("@", marked) if marked else "") for plain, marked in lines]


def typst_sheet(template, lines):
    return typeset("\n\n".join(line.replace(". ", "\\. ", 1) for line in lines_as(template, lines)))


def slides(lines):
    deck = Presentation(BytesIO(pptx(("Check yourself", ""))))
    for plain, marked in lines:
        paragraph = deck.slides[0].placeholders[1].text_frame.add_paragraph()
        paragraph.add_run().text = plain
        (run := paragraph.add_run()).text, run.font.bold = marked, True
    return saved(deck)


FORMATS = {
    **{f"{name}.docx": lambda lines, mark=mark: word(mark, lines) for name, mark in WORD_MARKS.items()},
    "bold.md": lambda lines: "\n\n".join(lines_as("**@**", lines)),
    "red.html": lambda lines: "<br>".join(lines_as("<font color=red>@</font>", lines)),
    "bold.pptx": slides,
    **{
        f"{name}.pdf": lambda lines, template=template: typst_sheet(template, lines)
        for name, template in {
            "bold": "#strong[@]",
            "blue": "#text(blue)[@]",
            "white": "#text(white)[@]",
            "highlight": "#highlight[@]",
        }.items()
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", FORMATS)
def test_answers_that_are_marked_only_by_their_look(name, layout):
    assert as_read(f"Week 2/{name}", FORMATS[name](LAYOUTS[layout])).reading.doubt


@pytest.mark.parametrize("layout", INNOCENT)
@pytest.mark.parametrize("name", ["bold.docx", "red.docx", "bold.md", "bold.pdf"])
def test_stress_is_no_answer(name, layout):
    lines = [(plain, marked.replace("[2]", "(2)")) for plain, marked in INNOCENT[layout]]
    assert not is_withheld(f"Homework/{name}", FORMATS[name](lines))


def test_transparent_text_on_a_sheet_is_to_check():
    document = pymupdf.open(stream=pdf(f"1. {ASK}"))
    document[0].insert_text((120, 300), SECRET, render_mode=3)
    assert is_withheld("hw2.pdf", document.tobytes())


def test_a_box_drawn_over_a_lecture_is_to_check():
    document = pymupdf.open(stream=pdf(f"{TIDES}\n\n{SECRET}"))
    page = document[0]
    box = page.add_rect_annot(page.search_for(SECRET)[0] + (-3, -3, 3, 3))
    box.update(fill_color=(0, 0, 0))
    assert is_withheld("Lecture 1.pdf", document.tobytes())


@pytest.mark.parametrize(
    ("path", "category", "numbers", "is_solution"),
    [
        ("第三次作业.pdf", "assignment", (3,), False),
        ("作业2参考答案.pdf", "assignment", (2,), True),
        ("第十二讲 采样.pdf", "lecture", (12,), False),
        ("期中考试.pdf", "exam", (), False),
        ("第2回小テスト.pdf", "exam", (2,), False),
        ("과제 3 정답.pdf", "assignment", (3,), True),
        ("TD3 correction.pdf", "assignment", (3,), True),
        ("Error correction.pdf", "other", (), False),
        ("Derivada parcial.pdf", "other", (), False),
        ("Blatt 4 ohne Lösungen.pdf", "assignment", (4,), False),
        ("Gabarito 2.pdf", "assignment", (2,), True),
    ],
)
def test_names_in_other_languages(path, category, numbers, is_solution):
    about = describe(path)
    assert (about.category, about.numbers, about.is_solution) == (category, numbers, is_solution)


GEORGIAN_PROSE = "მოქცევა არის ზღვის დონის რეგულარული აწევა, რომელსაც მთვარის მიზიდულობა იწვევს. " * 3
SWAHILI_ANSWERS = "1. Mwezi huvuta maji ya bahari pande zote mbili.\n2. Barafu huchonga mabonde mapana sana."


@pytest.mark.parametrize(
    ("path", "text", "withheld"),
    [
        ("პასუხები.md", "1. მთვარე იზიდავს ზღვას.\n2. ყინული ქმნის ხეობას.", True),
        ("მოქცევა.md", GEORGIAN_PROSE, False),
        ("majibu.md", SWAHILI_ANSWERS, True),
        ("hw2 majibu.md", SWAHILI_ANSWERS, True),
        ("hw2.md", SWAHILI_ANSWERS, False),
        ("hw2 kmeans.md", f"1. {ASK}", False),
        ("作业1 潮汐.md", "1. 为什么每天有两次涨潮？\n2. 什么是冰川？", False),
        ("作业1 潮汐.md", "1. 为什么每天有两次涨潮？\n\n答：因为海面有两处隆起。", True),
    ],
)
def test_a_name_that_cannot_be_read_withholds_questions_and_not_prose(path, text, withheld):
    assert is_withheld(path, text) == withheld


def test_a_few_names_in_another_script_are_to_check_and_a_whole_course_is_not():
    def doubted(*paths):
        sources = with_doubts({path: as_read(path, GEORGIAN_PROSE) for path in paths})
        return [path for path, source in sources.items() if source.doubt]

    assert doubted("Lecture 1.md", "Lecture 2.md", "გამოცდა.md") == ["გამოცდა.md"]
    assert doubted("README.md", "ზღვა.md", "ყინული.md") == []
    assert doubted("作业1.md", "作业1完成版.md", "作业12 潮汐.md") == ["作业1完成版.md"]


BUFFERS = "A buffer resists a change in pH when a little acid is added to it."


@pytest.mark.parametrize(
    ("path", "text", "withheld"),
    [
        ("Buffer solutions.md", f"# Buffer solutions\n\n{BUFFERS}", False),
        (
            "Week 3/Ideal solutions.md",
            "In an ideal solution every molecule attracts every other alike.",
            False,
        ),
        ("Lectures/Buffer solutions.md", BUFFERS, False),
        ("Buffer solutions.md", "1. The buffer solution has a pH of 4.7.\n2. It falls to 4.6.", True),
        ("Kinematics solutions.md", "The ball lands after three seconds, as its speed shows.", True),
        (
            "Optics solutions.md",
            "These are the optics solutions for this term.\n\nThe image is upright.",
            True,
        ),
        (
            "Buffer solutions.md",
            "A buffer solution holds its pH.\n\nExample 1. Find it.\n\nSolution: 4.7",
            False,
        ),
        ("Soluciones tampón.md", "Una solución tampón resiste los cambios de pH.", False),
        ("HW 3 buffer solutions.md", BUFFERS, True),
    ],
)
def test_solutions_may_be_the_subject(path, text, withheld):
    assert is_withheld(path, text) == withheld


def test_students_get_the_clean_copy_and_not_its_source(make_library):
    answer = {"nbgrader": {"solution": True}}
    library = make_library(
        {
            "source/ps1/tides.ipynb": notebook("markdown", SECRET, **answer),
            "release/ps1/tides.ipynb": notebook("markdown", "YOUR ANSWER HERE", **answer),
            "hw2.tex": rf"\def\zz#1{{}}\begin{{document}}{GLACIERS} {AGAIN} \zz{{{MARKER}}}\end{{document}}",
            "hw2.pdf": pdf(f"{GLACIERS} {AGAIN}"),
            "hw3.Rmd": sheet(f"```{{asis, echo=v}}\n{MARKER}\n```"),
        }
    )
    assert {each.path for each in library.course().documents()} == {"release/ps1/tides.ipynb", "hw2.pdf"}
    assert MARKER not in found(library.course(), MARKER)
    assert "hw3.Rmd" in [state.entry.path for state in library.files() if state.doubt]
    library.release("hw3.Rmd")
    assert MARKER in found(library.course(), MARKER)


PIECES = r"\newcommand \def \zz \begin{zz} \end{zz} \begin{itemize} \end{itemize}"
PIECES += r" \item \textbf \color{red} { } [ ] #1 % $"
PIECES += " ``` ```{r ::: <p> <b> <li> <style> </style> <!-- a) 1. ? ** ==x== \n \n\n word"


@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=25).map(" ".join))
def test_any_markup_can_be_checked(text):
    file = Suspect("hw1", "", text.encode(), Content("", [Block(text)]), Metadata("assignment"))
    for check in (tex.doubt, markdown.doubt, html.doubt):
        assert isinstance(check(file), str)


@pytest.mark.parametrize(
    ("gaps", "withheld"),
    [(["  Moon  ", "__ice__"], True), (["Moon", "ice"], False), (["      ", "_____"], False)],
)
def test_blanks_that_are_filled_in_on_their_line(gaps, withheld):
    document, saved = Document(), BytesIO()
    for opening, gap in zip(["1. Tides follow the ", "2. Valleys are cut by "], gaps, strict=True):
        paragraph = document.add_paragraph(opening)
        paragraph.add_run(gap).underline = True
        paragraph.add_run(" all year.")
    document.save(saved)
    assert is_withheld("hw1.docx", saved.getvalue()) == withheld


def test_a_lecture_that_opens_with_a_question_is_no_sheet():
    deck, saved = Presentation(), BytesIO()
    for title, points in [
        ("What is a tide?", "A daily rise\nNot a wave\nA slow fall"),
        ("Causes", "The pull of the Moon\nThe pull of the Sun\nThe spin of the Earth"),
        ("Range", "Wide in a narrow bay\nSmall in the open sea"),
    ]:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, points
    deck.slides[0].placeholders[1].text_frame.paragraphs[1].runs[0].font.bold = True
    deck.save(saved)
    assert not is_withheld("lecture1.pptx", saved.getvalue())
