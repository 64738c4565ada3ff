"""Whole passages, in the forms that real notes take."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents_lib.explainer.quoting import explain
from agents_lib.explainer.summaries import summarise
from agents_lib.state import Relevance
from core_lib.errors import NotFoundError
from rag_lib.answers.answering import answer, look_for
from rag_lib.answers.joining import CITATION, join
from rag_lib.documents import Block
from rag_lib.searching.filters import matching, to_json
from rag_lib.searching.keywords import terms
from rag_lib.text.lines import LONGEST, lines_of
from rag_lib.text.words import letters

PLANTS = r"""# Lecture 1: Watering

## Saving a wilted plant

- Goal: revive a plant whose leaves droop
- Idea! Pour on as much water as the pot will take!
- Wrong :( Soaked roots get no air, and rot within days
- Instead: water a little, and wait an hour

## The routine (SOIL)

1. **S**tick a finger in the pot
2. **O**bserve the leaves
3. **I**rrigate if both are dry
4. **L**et the saucer drain

## Water use

The daily loss from a leaf is $L = \rho A$, where $\rho$ is the transpiration rate and $A$ is the leaf's area.

## Light

Photosynthetically active radiation (PAR) is the part of sunlight that a leaf can use.

# Lecture 2: Roots

## Taproots

A **taproot** is one thick root that grows straight down and stores food, as in a carrot.

## Fibrous roots

A **fibrous root** is one of many thin roots that spread under the surface and hold the soil together.

## Uptake

The uptake of a root follows from its length:

$$U = k \ell$$

For example, a root of 35 cm takes up $U = 0.47 \times 35$ ml a day. Grafting is left to another course.

# Lecture 3: Seeds

## Dormancy

**Dormancy** is the state in which a living seed will not sprout. Cold and damp weeks end it.
"""
TALK = " ".join(
    f"and then we go round bed {n} and pull the weeds and rake it over" if n != 40
    else "and mulch keeps the ground moist because it stops the sun from drying the surface"
    for n in range(80)
)  # fmt: skip
CAPTIONS = "".join(
    f"{n + 1}\n00:{n:02}:00,000 --> 00:{n:02}:59,000\n{' '.join(TALK.split()[25 * n : 25 * n + 25])}\n\n"
    for n in range(45)
)


@pytest.fixture
def course(make_library):
    key = "# Homework 1 solutions\n\nThe xylophone root grows sideways."
    return make_library({"notes.md": PLANTS, "Lecture 4.srt": CAPTIONS, "hw1_solutions.md": key}).course()


def asked(question, purpose="explain", **fields):
    return Relevance(purpose=purpose, topic=question, question=question, in_scope=True, **fields)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("how do I revive a drooping plant?", ["as much water", "rot within days", "wait an hour"]),
        ("what is the SOIL routine", ["tick a finger", "bserve the", "rrigate if", "et the saucer"]),
        ("taproot vs fibrous root", ["straight down", "hold the soil"]),
        ("what does PAR stand for", ["Photosynthetically active"]),
        ("what's the formula for a root's uptake?", [r"U = k \ell", "follows from its length"]),
        *((f"what is {symbol}?", ["transpiration rate"]) for symbol in ("rho", "ρ", r"\rho")),
    ],
)
def test_the_reply_has_all_that_the_answer_needs(course, question, wanted):
    text = explain(course, asked(question)).markdown
    assert [words for words in wanted if words not in text] == []


def test_captions_are_quoted_at_a_sane_length_and_cited_by_time(course):
    explanation = explain(course, asked("why does mulch keep the ground moist?"))
    assert "stops the sun" in explanation.excerpts[0].plain and len(explanation.markdown) < 1800
    assert 15 * 60 < explanation.citations[0].seconds < 24 * 60
    assert "Lecture 4.srt, at " in explanation.markdown


def test_what_is_only_mentioned_is_not_called_an_answer(course):
    assert answer(course, "which tools and steps does grafting a fruit tree take?").found == "nearest"
    assert answer(course, "what is dormancy?").found == "answer"


@pytest.mark.parametrize("purpose", ["more", "simpler", "example"])
def test_a_follow_up_repeats_nothing(sample_library, purpose):
    course = sample_library.course()
    first = explain(course, asked("what is convolution?"))
    second = explain(
        course,
        asked("what is convolution?", purpose, follow_up=True, follows="what is convolution?"),
        first.markdown,
    )
    assert second.excerpts and letters(second.citations[0].quote) not in letters(first.markdown)


@pytest.mark.parametrize(
    ("earlier", "own", "wanted"),
    [
        ("what is dormancy?", "what ends it?", "Cold and damp"),
        ("what is a taproot?", "which vegetable has one?", "carrot"),
    ],
)
def test_a_follow_up_is_answered_even_from_what_was_just_shown(course, earlier, own, wanted):
    follow_up = asked(f"{own} ({earlier})", follow_up=True, follows=earlier, own_words=own)
    assert wanted in explain(course, follow_up, explain(course, asked(earlier)).markdown).excerpts[0].plain


def test_a_bare_why_brings_something_new(sample_library):
    course, earlier = sample_library.course(), "what is aliasing?"
    first = explain(course, asked(earlier))
    why = asked("why? (aliasing)", follow_up=True, follows=earlier, own_words="why?")
    assert letters(explain(course, why, first.markdown).citations[0].quote) not in letters(first.markdown)


def test_one_lecture_of_a_file_is_summarised_and_searched_alone(course):
    where = matching(lecture=2)
    text = summarise(course, asked("", "overview", filter=to_json(where))).markdown
    assert text.index("straight down") < text.index("hold the soil")
    assert "Dormancy" not in text and "wilted" not in text
    assert {hit.document.lectures for hit in course.search("water", 10, where)} == {(2,)}


def test_a_formula_sheet_has_the_general_formulas_and_not_the_working(course):
    text = summarise(course, asked("", "formulas", filter=to_json(matching(lecture=[1, 2])))).markdown
    assert text.index(r"L = \rho A") < text.index(r"U = k \ell")
    assert "0.47" not in text and "carrot" not in text


def test_no_line_of_a_locked_file_can_be_reached(make_library):
    library = make_library(
        {"notes.md": PLANTS, "hw1_solutions.md": "# Solutions\n\nThe xylophone root is red."}
    )
    hits = library.course(unlocked=True).search("xylophone root", 1)
    assert "xylophone" not in explain(library.course(), asked("what is the xylophone root")).markdown
    with pytest.raises(NotFoundError):
        library.course().candidates(hits)


def test_the_runs_never_overlap_and_fit_their_room(sample_library):
    candidates = look_for(sample_library.course(), "why does aliasing happen?")[0].candidates
    sizes, random = candidates.corpus.lines["size"][candidates.lines], np.random.default_rng(0)
    for _ in range(60):
        room = int(random.integers(700, 3000))
        runs = join(candidates, random.dirichlet(np.full(len(sizes), random.choice([0.02, 1]))), room)
        places = np.concatenate(runs)
        assert (np.diff(places) > 0).all() and all(candidates.follows[run[1:]].all() for run in runs)
        assert sizes[places].sum() + CITATION * len(runs) <= room


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["word", "Stop.", "a,", "$x. Y$", "\n", "x" * 300, "Definition."]), max_size=150
    ),
    st.sampled_from(["text", "row", "code", "heading"]),
)
def test_lines_lose_nothing_and_prose_is_never_too_long(words, kind):
    text = " ".join(["Start", *words])
    lines = lines_of([Block(text, kind)])
    assert "".join(letters(text[line.start : line.end]) for line in lines) == letters(text)
    assert kind != "text" or all(0 < line.end - line.start <= LONGEST for line in lines)


@pytest.mark.parametrize(
    "spellings", [("δ", "delta", r"$\delta$"), ("µ", "μ", "mu"), ("a₀", "a_0", "$a_{0}$"), ("Ω", r"\Omega")]
)
def test_a_symbol_has_one_spelling(spellings):
    assert len({tuple(terms(each)) for each in spellings}) == 1


def test_a_question_that_sounds_like_an_errand_is_answered_if_the_course_asks_it(open_home, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "Lecture 1.md").write_text(
        "# Lecture 1: Packing\n\n## Suitcases\n\n- Goal: pack a suitcase with the lightest clothes\n"
        "- Idea! Sort by weight!\n- Wrong: a coat may be worth three shirts"
    )
    home = open_home(tmp_path / "home")
    home.library.ingest(notes, "packing")
    reply = home.tutor.ask("How do I pack my suitcase with the lightest clothes?")
    assert reply.routes == ["explain"] and "three shirts" in reply.answer


def test_a_title_that_stands_over_several_slides_is_shown_once(make_library):
    slides = ["Pruning opens the crown to light.", "Pruning is done in winter.", "Pruning cuts heal by May."]
    notes = "# Lecture 1: Trees\n\n" + "".join(f"## Pruning\n\n- {each}\n\n" for each in slides)
    excerpts = answer(make_library({"notes.md": notes}).course(), "explain pruning").excerpts
    assert max(sum(line in each.markdown for line in slides) for each in excerpts) > 1
    assert [each.markdown.count("*Pruning*") for each in excerpts] == [1] * len(excerpts)
