"""What is set from a sheet, which keys are drafted from its solutions, and a problem worked part by part."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.sheets.asked import Asked
from agents_lib.practice.problems.sheets.keys import draft_key
from rag_lib.documents import Block
from rag_lib.readers import read
from tests.practice.conftest import BIRDS, MARKER_WORD
from tests.practice.student import Student, verdicts

SPEED = "Find the speed of the swift."
FILES = {
    "Homework 2.md": """# Homework 2

Before you start:

1. Staple your pages.
2. Bring a pencil.

## Problems

1. A tern weighs 2 newtons, and its wings cover 0.1 square metres.

   (a) Find its wing loading.

   (b) Describe the flyway that it follows.

   (c) Is its drag zero?

2. We know that:

   (a) a swift weighs 1 newton,

   (b) its wings cover 0.05 square metres.

   What is its wing loading?

3. Which force opposes flight?

   A) lift B) drag C) thrust

4. Submit your answers as one PDF.

## References

1. Heron, A. (2019). Why do birds fly? Wing Press.
2. Tern, B., and Gull, C. (2020). Find your flyway. Wing Press.
3. Swift, D. (2021). Drag. Wing Press.
4. Owl, E. (2021). Lift. Wing Press.
5. Wren, F. (2022). Moult. Wing Press.
""",
    "Homework 2 Solutions.md": f"""# Homework 2 Solutions

1. (a) We divide, to get $\\boxed{{20}}$ Pa.

   (b) From pole to pole, like a {MARKER_WORD}.

   (c) No. The air always resists.

2. The wing loading is 1/0.05 = 20 Pa.

3. B
""",
    "Homework 3.md": "# Sample report\n\n1. Introduction\n\nWhy do gulls soar?\n\n2. Method\n\nMeasure a wing.",
    "Homework 4.md": "# Homework 4\n\n1. Compute 2 + 2.\n\n2. Compute 3 + 3.\n\n3. Compute 4 + 4.",
    "Homework 4 Solutions.md": "# Homework 4 Solutions\n\n1. Answer: 4\n\n2. Answer: 8",
    "Quiz 1.md": "# Quiz 1\n\n"
    + "".join(f"{n}. Which bird is number {n}?\n\n   A) wren B) rook\n\n" for n in (1, 2, 3))
    + "## Answer key\n\n1. B 2. A 3. B",
    "Quiz 2.tex": r"\documentclass{exam}\begin{document}\begin{questions}\question Which flies?\begin{choices}"
    r"\choice cat \CorrectChoice wren \choice dog\end{choices}\end{questions}\end{document}",
}


@pytest.fixture
def reader(make_library, tmp_path):
    return Student(make_library(BIRDS | FILES), tmp_path)


def test_only_problems_are_set_and_only_certain_keys_mark(reader):
    reader.library.release("*")
    catalogue = catalogue_of(reader.library, None)
    found = {id.removeprefix("sheet:"): catalogue.posed(id) for id in catalogue.sheet_problems}
    assert {id: each.scheme.keys for id, each in found.items() if "Homework 1" not in id} == {
        "Homework 2.md#1": {"a": ["20 Pa"], "c": ["No"]},
        "Homework 2.md#2": {"": ["20 Pa"]},
        "Homework 2.md#3": {"": ["B"]},
        **{f"Homework 4.md#{n}": {} for n in (1, 2, 3)},  # Its solutions may have closed up a gap, and have.
        **{f"Quiz 1.md#{n}": {"": [key]} for n, key in enumerate("BAB", 1)},
        "Quiz 2.tex#1": {"": ["B"]},
    }
    assert found["Homework 2.md#3"].problem.options == ["lift", "drag", "thrust"]
    assert found["Quiz 2.tex#1"].problem.options == ["cat", "wren", "dog"]
    assert not any(
        "Press" in each.problem.statement or "Answer" in each.problem.statement for each in found.values()
    )


def test_parts_are_opened_hinted_and_marked_one_by_one(reader):
    assert "cannot mark" in reader.asks("problem 1 of homework 2").text
    assert "wing" in reader.asks("hint").citations[0].quote.lower()
    assert "flyway that" in reader.asks("next part").text
    assert "Migration" in reader.asks("hint").citations[0].path

    reader.library.release("*Solutions*")
    reader.memory = {}
    assert "I can mark (a), (c)" in reader.asks("problem 1 of homework 2").text
    first = reader.answers("20 Pa")
    assert (verdicts(first), first.detail["part"]) == (["correct"], "b")
    assert "flyway that" in first.text and MARKER_WORD not in first.text
    both = reader.answers("(b) along the coast (c) yes")
    assert verdicts(both) == ["unsure"] and MARKER_WORD in both.text and "resists" not in both.text
    assert verdicts(reader.answers("partly")) == ["incorrect"]
    assert reader.answers("no").awaits is None
    assert sorted(reader.scores()) == [0, 0.5, 1, 1]


def drafted(question, solution):
    return draft_key(Asked.of(question), read("solution.md", solution.encode()).blocks, scanned=False)


@pytest.mark.parametrize(
    ("question", "solution", "key"),
    [
        (SPEED, r"So $v = \boxed{12}$ m/s. Check: $12 \cdot 2 = 24$.", "12 m/s"),
        (SPEED, r"$v = \boxed{\SI{12}{m/s}}$", r"$\SI{12}{m/s}$"),
        (SPEED, "It covers 24 m in 2 s. [Ans: 12 m/s]", "12 m/s"),
        (SPEED, "It covers 24 m in 2 s, or **12 m/s**.", "12 m/s"),
        (
            SPEED,
            "It covers 24 m in 2 s. So the speed of the swift is 12 m/s. Note that an owl makes 8 m/s.",
            "12 m/s",
        ),
        ("Find $H(z)$.", r"By the shift rule $$H(z) = \frac{z}{z - 2}$$", r"$H(z) = \frac{z}{z - 2}$"),
        ("Is the system stable? Justify your answer.", "No. Its pole is at 2.", "No"),
        ("Which of the birds A, B and C migrate?", "A and C. The other stays.", "{A, C}"),
    ],
)
def test_a_key_that_is_certain(question, solution, key):
    draft = drafted(question, solution)
    assert (draft.accepted[0], draft.certain) == (key, True)


@pytest.mark.parametrize(
    ("question", "solution"),
    [
        (SPEED, r"The time is $\boxed{2}$ s, so $v = 24/2 = 12$ m/s."),
        (SPEED, r"$v = \boxed{3}\pi$"),
        (SPEED, r"Its drag is $\boxed{2}$ N, so it flies at 12 m/s."),
        (SPEED, "The speed is 12 m/s. Its height is 30 m."),
        (SPEED, "The speed is 12 m/s. With a tailwind the speed would be 15 m/s."),
        (SPEED, "It takes **2 s**, which gives 12 m/s."),
        (SPEED, "Answer: t = 2 s. Then v = 24/t = 12 m/s."),
        (SPEED, "Answer: We use the formula v = d/t. It comes to 12 m/s."),
        (SPEED, "Answer: 12 m/s. We also accept 43 km/h or 27 mph."),
        ("Find its speed and height.", "Answer: 12 m/s"),
        ("Given $w_a$, find $P$.", "$P = 10(1 - w_c)$"),
        ("Find the inverse of 3.", r"$d = 27$, as $3 \cdot 27 = 81$."),
        ("Find the roots.", "The roots are 2, 3."),
        ("Solve for $x$.", "We get $x = 2$ and $x = -2$."),
        ("Solve for $x$.", "First $x = 2$. Then $x = -2$."),
        ("Give an example of a prime.", r"$\boxed{7}$"),
        ("Prove that the limit is finite.", "The limit is 0."),
        ("Is it stable?", "Yes, but only if the gain is small."),
        ("Is it stable? Is it causal?", "Yes. No."),
    ],
)
def test_a_key_that_could_be_wrong_is_not_certain(question, solution):
    draft = drafted(question, solution)
    assert not (draft and draft.certain)


def test_a_part_that_is_asked_of_several_cases_has_no_one_key():
    asked = Asked.of("Find its speed.", "Consider (i) a swift and (ii) an owl.")
    assert draft_key(asked, [Block("The speed is 12 m/s.")], scanned=False) is None


@given(
    st.lists(
        st.sampled_from([*"$=.{}([ \\&", r"\boxed{", "Answer:", "3", "x", " m", "Yes", "$$", r"\\"])
    ).map("".join)
)
def test_any_solution_can_be_drafted_from(text):
    draft = draft_key(Asked.of(SPEED), [Block(text), Block(text, "formula")], scanned=False)
    assert draft is None or all(draft.accepted)
