import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from agents_lib.explainer import build_explainer
from agents_lib.relevancer import build_relevancer
from agents_lib.state import Message, Task
from agents_lib.understanding.situation import Situation
from core_lib.markup import escape
from eval.questions import read_questions
from rag_lib.text.words import letters
from tests.rag.files import EARTH
from tests.reading import READER
from tutor_app.sample import DATA, SAMPLE_COURSE


def ask(library, text, **state):
    situation = Situation(last="explained" if state.get("topic") else "start")
    task = Task(intent=READER.read_as("subject", text, situation), **state)
    reading = build_relevancer(library).invoke(task)
    task.relevance = reading["relevance"]
    return reading.get("finding") or build_explainer(library).invoke(task)["finding"]


def test_the_definition_leads_and_where_to_read_on_comes_last(sample_library):
    finding = ask(sample_library, "hey, what is aliasing?")
    assert "Aliasing is the error that occurs" in finding.citations[0].quote
    assert "Lecture 08 - Sampling.pdf, p. 2" in finding.text.partition("**Read on")[0]
    assert (finding.found, finding.answered) == ("answer", True)
    assert len(finding.text) < 1800


def test_a_definition_comes_with_its_formula(sample_library):
    finding = ask(sample_library, "what is convolution")
    assert "[formula]" not in finding.text
    assert "∑" in finding.text or r"\sum" in finding.text
    assert "**Read on:**" in finding.text


def test_a_comparison_gives_both_sides(sample_library):
    text = ask(
        sample_library, "what's the difference between the Fourier series and the Laplace transform?"
    ).text
    assert "Lecture 05" in text
    assert "Lecture 10" in text


def test_a_follow_up_says_something_new(sample_library):
    first = ask(sample_library, "what is convolution")
    more = ask(
        sample_library,
        "another example?",
        topic="convolution",
        history=[Message(role="tutor", text=first.text)],
    )
    assert more.citations
    assert not {each.quote for each in more.citations} & {each.quote for each in first.citations}


def test_a_named_lecture_is_summarised(sample_library):
    finding = ask(sample_library, "summarise lecture 8")
    pages = [each.page for each in finding.citations]
    assert pages == sorted(pages) and len(set(pages)) > 1
    assert finding.text.lower().index("sampling theorem") < finding.text.index("Aliasing is the error")
    assert {each.path for each in finding.citations} == {"Chapters/Chapter 4/Lecture 08 - Sampling.pdf"}


def test_a_foreign_question_gets_one_line_and_the_nearest_topics(sample_library):
    finding = ask(sample_library, "explain photosynthesis")
    assert (finding.route, finding.citations, finding.text.count("\n")) == ("out_of_scope", [], 0)
    assert "nearest topics" in finding.text


def test_every_quote_is_on_its_page(sample_library):
    questions = read_questions(DATA / "questions/sample.jsonl")[::4]
    citations = [each for question in questions for each in ask(sample_library, question.question).citations]
    assert len(citations) > len(questions) / 2
    for citation in citations:
        file = SAMPLE_COURSE / citation.path
        page = pymupdf.open(file)[citation.page - 1].get_text() if citation.page else file.read_text("utf-8")
        assert letters(citation.quote) in letters(page)


SPOKEN = """# Lecture 4: Minerals

So let's see, now, what I have here. OK, I guess you might just want to think about whether this mineral is opaque.

Now, essentially what opaque means is that a mineral lets no light through, however thinly it is cut. \
Well, I have a number of samples here.

# Lecture 5: Streaks

The streak of a mineral is found in three steps:

1. Rub the sample on a plate.
2. Look at the powder:
    - if it is red, suspect iron
    - if it is white, try a darker plate
3. Wash the plate.
"""


@pytest.mark.parametrize(
    "question", ["when is a mineral opaque?", "what makes a mineral opaque", "define opaque"]
)
def test_a_spoken_definition_is_found(make_library, question):
    finding = ask(make_library({**EARTH, "Lecture 4.md": SPOKEN}), question)
    assert finding.citations[0].quote.endswith("lets no light through, however thinly it is cut.")


def test_a_list_is_quoted_whole_with_its_nesting(make_library):
    text = ask(make_library({**EARTH, "Lecture 4.md": SPOKEN}), "what is the streak of a mineral").text
    assert "> 2. Look at the powder:\n>     - if it is red, suspect iron\n" in text.replace("**", "")
    assert "Wash the plate." in text


def test_asking_for_the_kinds_of_a_thing_gives_the_sentence_that_lists_them(make_library):
    notes = (
        "# Lecture 4: Clouds\n\nA cloud is a mass of droplets, and its types are many.\n\n"
        "## Naming\n\nThe three types of cloud are heaps, layers and wisps."
    )
    finding = ask(make_library({**EARTH, "Lecture 4.md": notes}), "what are the types of cloud?")
    assert "heaps, layers and wisps" in finding.text


def test_a_term_that_only_a_sheet_defines_is_quoted_from_it(make_library):
    sheet = (
        "# Homework 1\n\n1. The magma quotient is defined as the share of a crater that is molten. Find it."
    )
    finding = ask(make_library({**EARTH, "Homework 1.md": sheet}), "what is the magma quotient")
    assert finding.citations[0].path == "Homework 1.md"


def test_course_text_cannot_issue_markup(make_library):
    planted = (
        r"A geyser is a spring that erupts, see !\[x\](//a.test/a.png) and \<script\>go()\</script\> too."
    )
    text = ask(make_library({**EARTH, "Lecture 4.md": planted}), "what is a geyser").text
    assert "A geyser is a spring" in text
    assert not any(tag in MarkdownIt().render(text) for tag in ("<img", "<a ", "<script"))


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        (r"$\frac{1}{s+2}$", r"$\frac{1}{s+2}$"),
        (r"\(x \ne 3\)", r"$x \ne 3$"),
        ("$5 and $10", r"\$5 and \$10"),
    ],
)
def test_maths_is_maths_and_money_is_money(text, markdown):
    assert escape(text) == markdown


@given(
    st.text(alphabet="ab1 *_`[]()<>!#&;\\|~-+=.:/\n", min_size=1, max_size=30).filter(
        lambda text: "\\(" not in text and "\\[" not in text
    )
)
def test_escaped_text_reads_as_it_was_typed(text):
    inline = MarkdownIt().use(dollarmath_plugin).parseInline(escape(text))[0].children
    assert {token.type for token in inline} <= {"text"}
    assert "".join(token.content for token in inline) == " ".join(text.split())


@pytest.mark.parametrize(("symbol", "name"), [("what is δ?", "what is delta?"), ("ω", "omega")])
def test_a_symbol_alone_is_answered_as_its_name_is(sample_library, symbol, name):
    assert ask(sample_library, symbol).citations == ask(sample_library, name).citations != []
