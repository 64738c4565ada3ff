import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rag_lib.documents import Block, Document, Metadata
from rag_lib.problems import cut, regions, solutions_for
from rag_lib.readers import read


def cut_text(*paragraphs):
    return cut(read("sheet.md", "\n\n".join(paragraphs).encode()).blocks)


@pytest.mark.parametrize(
    ("style", "numbers"),
    [
        ("Problem {}. ", ["1", "2", "3"]),
        ("## Question {} (5 marks)\n\n", ["1", "2", "3"]),
        ("**Exercise 4.{}:** ", ["4.1", "4.2", "4.3"]),
        ("Q{}) ", ["1", "2", "3"]),
        ("{}. ", ["1", "2", "3"]),
        ("({}) ", ["1", "2", "3"]),
        ("A{} ", ["A1", "A2", "A3"]),
        ("E7-{} ", ["7-1", "7-2", "7-3"]),
        ("## {} Birds\n\n", ["1", "2", "3"]),
        ("P4.{}\n\n", ["4.1", "4.2", "4.3"]),
        ("S1O.{}\n\n", ["10.1", "10.2", "10.3"]),
        ("Задача {}. ", ["1", "2", "3"]),
    ],
)
def test_each_way_of_numbering(style, numbers):
    found = cut_text("# Sheet 4", *(f"{style.format(n)}Find the value of bird {n}." for n in (1, 2, 3)))
    assert [problem.number for problem in found] == numbers
    assert all(
        f"bird {n}" in problem.text and problem.text.count("bird") == 1 for n, problem in enumerate(found, 1)
    )


def test_rubric_nested_lists_and_cross_references_start_no_problem():
    found = cut_text(
        "## Instructions",
        "1. Use ink.\n2. Work alone.\n3. Be neat.",
        "## Questions",
        "1. Name these.\n   1. A wren.\n   2. A rook.\n   3. A jay.\n2. Draw one.",
        "Problem 1 may help.",
        "END OF EXAM",
    )
    assert [(problem.number, len(problem.parts)) for problem in found] == [("1", 3), ("2", 0)]
    assert found[1].text == "Draw one. Problem 1 may help."


def test_parts_marks_and_solutions_are_told_apart():
    [problem] = cut_text(
        "Problem 1. A wren flies.",
        "(a) How far? [3 marks]",
        "(i) By day.",
        "Solution. A mile.",
        "(b) How fast? [4]",
        "Solution:",
        "(a) By the first part, slowly.",
    )
    assert [(part.label, len(part.blocks), len(part.solution)) for part in problem.parts] == [
        ("a", 2, 1),
        ("b", 1, 2),
    ]
    assert problem.marks == 7
    assert "mile" not in problem.text


@given(
    st.lists(st.sampled_from(["1. x", "2. y", "Problem 2.", "Q1", "(a) z", "(b)", "P1.1", "Solution", "w"]))
)
def test_problems_never_overlap(texts):
    edges = [
        edge
        for problem in cut([Block(text) for text in texts])
        for edge in (problem.first, problem.last + 0.5)
    ]
    assert edges == sorted(set(edges))


def test_a_region_holds_its_figure_across_a_page_break_and_nothing_else():
    pdf = pymupdf.open()
    for number in (1, 2):
        pdf.new_page().insert_text((290, 800), str(number))
    pdf[0].insert_text((72, 120), "Problem 1. Name the bird that sings.")
    pdf[0].insert_text((72, 600), "Problem 2. Find the area of the wing below.")
    pdf[1].draw_rect((100, 110, 400, 250))
    pdf[1].insert_text((72, 300), "Problem 3. Draw a feather from memory.")
    data = pdf.tobytes()
    blocks = read("sheet.pdf", data).blocks
    second = cut(blocks)[1]
    (first_page, words), (second_page, figure) = regions(data, blocks, second.first, second.last)
    assert (first_page, second_page) == (1, 2)
    assert pdf[0].get_text(clip=words).strip() == "Problem 2. Find the area of the wing below."
    assert pymupdf.Rect(figure).contains((100, 110, 400, 250))
    assert not pdf[1].get_text(clip=figure).strip()


def document(path, category, **about):
    return Document(path, "course", path, Metadata(category, is_solution="sol" in path, **about), None)


def test_a_sheet_is_paired_only_with_its_own_solutions():
    files = [
        document("hw1_sol.pdf", "assignment", numbers=(1,)),
        document("hw11_sol.pdf", "assignment", numbers=(11,)),
        document("sol-2015-resit.pdf", "exam", years=(2015,), exam_kind="resit"),
        document("birds_sol.pdf", "assignment"),
    ]
    assert solutions_for(document("Homework 1.pdf", "assignment", numbers=(1,)), files) == files[0]
    assert solutions_for(document("birds.pdf", "assignment"), files) == files[3]
    assert solutions_for(document("bees.pdf", "assignment"), files) is None
    assert solutions_for(document("2015.pdf", "exam", years=(2015,)), files) is None
