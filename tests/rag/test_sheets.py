"""Problem sheets in the formats that instructors write them in, from bytes to problems."""

from io import BytesIO

import pymupdf
import pytest
from docx import Document as WordDocument
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx import Presentation

from rag_lib.documents import Document
from rag_lib.ingest.metadata import describe
from rag_lib.problems import cut, solutions_for
from rag_lib.readers import read
from tests.rag.files import MARKER, docx, pdf, pptx

TWO_PROBLEMS = {"1": "Add these.", "1a": "One and one", "1b": "Two and two", "2": "Why do they add up?"}


def saved(document):
    document.save(stream := BytesIO())
    return stream.getvalue()


def numbered_by_word():
    document = WordDocument()
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, (style, text) in enumerate([("decimal", "Question %1."), ("lowerLetter", "(%2)")])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    list_id = numbering.add_num(90).numId
    for label, text in TWO_PROBLEMS.items():
        listing = document.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
        listing.get_or_add_ilvl().val, listing.get_or_add_numId().val = len(label) - 1, list_id
        document.add_paragraph()
    return saved(document)


def pieces(path, data, side="blocks"):
    problems = cut(read(path, data if isinstance(data, bytes) else data.encode()).blocks)
    return {
        problem.number + part.label: " ".join(block.text for block in getattr(part, side))
        for problem in problems
        for part in (problem.stem, *problem.parts)
        if getattr(part, side)
    }


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("auto.docx", numbered_by_word()),
        (
            "breaks.docx",
            docx("Sums", "1. Add these.\n(a) One and one\n(b) Two and two", "2. Why do they add up?"),
        ),
        ("list.md", "1. Add these.\n   a. One and one\n   b. Two and two\n2. Why do they add up?"),
        (
            "lines.md",
            "**Problem 1.** Add these.\n(a) One and one\n(b) Two and two\n**Problem 2.** Why do they add up?",
        ),
        ("joined.txt", "1.Add these.\r\n1(a) One and one\r\n1(b) Two and two\r\n2.Why do they add up?"),
        (
            "list.tex",
            r"\begin{enumerate}\item Add these.\begin{enumerate}\item One and one\item Two and two"
            r"\end{enumerate}\item Why do they add up?\end{enumerate}",
        ),
        (
            "environments.tex",
            r"\begin{problem}Add these.\begin{enumerate}[label=(\alph*)]\item One and one\item Two and two"
            r"\end{enumerate}\end{problem}\begin{problem}Why do they add up?\end{problem}",
        ),
        (
            "word.htm",
            "<p><![if !supportLists]>1. <![endif]>Add these.</p><p>a) One and one</p><p>b) Two and two</p>"
            f"<div style='display: none'>{MARKER}</div><p>2. Why do they add up?</p>",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_every_format_gives_the_same_problems(path, data):
    assert pieces(path, data) == TWO_PROBLEMS


def test_a_word_list_counts_on_after_a_paragraph():
    document = WordDocument()
    for text, style in [("Add.", "List Number"), ("Show how.", None), ("Take.", "List Number")] * 2:
        document.add_paragraph(text, style)
    assert pieces("a.docx", saved(document)) == {
        "1": "Add. Show how.",
        "2": "Take.",
        "3": "Add. Show how.",
        "4": "Take.",
    }


def test_a_long_line_does_not_swallow_the_next_question():
    question = "Explain in detail why the sum of two odd numbers is always even"
    assert pieces("a.txt", f"Question 1: {question}\nQuestion 2: Why?") == {"1": question, "2": "Why?"}


def test_problems_in_a_table():
    table = "| No. | Task |\n|--|--|\n| 1 | Add one and one together. |\n| 2 | Add two and two together. |"
    assert pieces("a.md", table) == {"1": "Add one and one together.", "2": "Add two and two together."}


def test_sections_that_each_count_from_one():
    sheet = "## Section A\n\n1. Add.\n2. Take.\n\nSection B\n\n1. Times.\n2. Share."
    assert pieces("a.md", sheet) == {"1": "Add.", "2": "Take.", "B1": "Times.", "B2": "Share."}


def test_a_key_at_the_end_answers_the_problems_that_it_numbers():
    sheet = "1. Add.\n2. Take.\n3. Share.\n\n## Answers to odd problems\n\n1. Four\n3. Two"
    assert pieces("a.md", sheet) == {"1": "Add.", "2": "Take.", "3": "Share."}
    assert pieces("a.md", sheet, "solution") == {"1": "Four", "3": "Two"}


def test_hidden_text_is_left_out_and_the_header_can_say_that_it_is_a_key():
    document = WordDocument()
    document.add_paragraph("1. Add. ").add_run(MARKER).font.hidden = True
    assert pieces("hw2.docx", saved(document)) == {"1": "Add."}
    document.sections[0].header.paragraphs[0].text = "Homework 2\tANSWER KEY"
    assert describe("hw2.docx", read("hw2.docx", saved(document))).is_solution


@pytest.mark.parametrize(
    ("header", "locked"),
    [("Problem Set 2", False), ("Problem Set 2 - SOLUTIONS", True), ("Midterm Exam", True)],
)
def test_a_running_header_can_lock_a_pdf(header, locked):
    document = pymupdf.open(stream=pdf("1. Add one and one.", "2. Add two and two.", "3. Add them all."))
    for page in document:
        page.insert_text((72, 40), header, fontsize=9)
    content = read("sums.pdf", document.tobytes())
    assert describe("Week 2/sums.pdf", content).locked_by_default == locked
    assert [problem.text for problem in cut(content.blocks)][1] == "Add two and two."


def test_a_hidden_slide_is_left_out_and_keeps_its_number():
    deck = Presentation(BytesIO(pptx(("Sums", "Add\vup"), ("Answer", MARKER), ("End", "Goodbye"))))
    deck.slides[1].element.set("show", "0")
    content = read("a.pptx", saved(deck))
    assert [(b.page, b.text) for b in content.blocks] == [
        (1, "Sums"),
        (1, "Add up"),
        (3, "End"),
        (3, "Goodbye"),
    ]
    assert (content.pages, content.textless_pages) == (3, [])


@pytest.mark.parametrize(
    ("sheet", "solutions", "paired"),
    [
        ("Lab 2.pdf", "hw2_sol.pdf", False),
        ("Labs/2.pdf", "Tutorials/Solutions/2.pdf", False),
        ("Week 3/quiz.pdf", "Week 4/quiz key.pdf", False),
        ("Midterm A.pdf", "Midterm B key.pdf", False),
        ("Midterm A.pdf", "Midterm_A_key.pdf", True),
        ("Week 3/quiz.pdf", "Week 3/quiz key.pdf", True),
        ("Week 3/Problem Set 2.pdf", "Week 4/ps2_sol.pdf", True),
        ("Tutorial 2.pdf", "Solutions/Tut 2 - with answers.pdf", True),
    ],
)
def test_one_number_does_not_make_two_sheets_a_pair(sheet, solutions, paired):
    one, other = (Document(path, "course", path, describe(path), None) for path in (sheet, solutions))
    assert solutions_for(one, [other]) == (other if paired else None)
