"""Questions and cards made from notes of each kind. Every course here is a few lines, written for the test."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents_lib.practice.marking import mark
from agents_lib.practice.notes.asking import echoed, shows_its_kind
from agents_lib.practice.notes.making import made_from
from agents_lib.practice.notes.variations import depths, near_misses
from agents_lib.practice.notes.wording import GAP
from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.judging import judge
from rag_lib.documents import Block, Document, Metadata
from rag_lib.embeddings import OnnxEmbedder
from rag_lib.readers import read
from rag_lib.text.words import letters
from tests.practice.conftest import BIRDS

EMBEDDER = OnnxEmbedder()
TEXTBOOK = """# Rivers

## Channels

A **meander** is a looping bend that a river cuts as it crosses flat ground. The ridge of silt that floods leave
along a bank is called a **levee**. A **delta** is a fan of sediment dropped where flowing water meets the sea.
Sometimes a flood cuts through the neck of a loop and leaves a curved pool behind. This is known as an **oxbow**.
A **gorge** is one of the most interesting landforms, as we saw in the last chapter.
"""
TERSE = """# Cell parts

- Nucleus: holds the chromosomes and directs the cell
- Ribosome: builds proteins from amino acids
- Lysosome: digests worn organelles with enzymes
- Note: bring your lab coat on Friday

To make a wet mount we follow these steps:

1. Put the specimen on a clean slide
2. Add one drop of water
3. Lower the cover slip at an angle
"""
MATHS = r"""# Springs

## Definition of the period

The period of a mass on a spring is given by:

$$T = 2\pi \sqrt{\frac{m}{k}}$$

## Theorem of stiffness

For any spring, a greater stiffness increases the frequency of the oscillation.

## Example

A spring of stiffness 40 newtons a metre is stretched by 3 metres. So the force is 120 N.

## Example

A spring like the one above is stretched by 3 metres. So the force is 77 N.

## Proof

Thus we have:

$$E = \frac{k x^2}{2}$$
"""
SPEECH = [
    "Okay, so here we are again, and I want to talk about glaciers.",
    "Now I have drawn the ice here, and so that's the top curve.",
    "A moraine is a ridge of rubble that a glacier leaves at its edge.",
    "Well, the hollow where a glacier begins is called a cirque.",
    "And a deep crack in the moving ice is called a crevasse.",
    "So a hill of clay that the ice has moulded is called a drumlin.",
    "Now this one over here is called a thing that I will come back to.",
]


def notes_of(*lectures):
    contents = [
        read("notes.md", each.encode()).blocks if isinstance(each, str) else each for each in lectures
    ]
    documents = [
        Document(f"{n}", "course", f"{n}.md", Metadata("lecture", (n,), title=f"Lecture {n}"), None)
        for n in range(1, len(lectures) + 1)
    ]
    return made_from(zip(documents, contents, strict=True), EMBEDDER).made


def keys(made, kind):
    return {each.key for each in made if each.kind == kind}


def terms_asked(made):
    """By name, or for their meaning."""
    described = {each.asks.split("**")[1] for each in made if each.kind == "meaning"}
    return {each.lower() for each in keys(made, "term") | described}


def test_a_textbooks_terms_are_asked_both_ways_and_praise_defines_nothing():
    made = notes_of(TEXTBOOK)
    assert terms_asked(made) == {"meander", "levee", "delta", "oxbow"}
    assert "The ridge of silt that floods leave along a bank" in keys(made, "meaning")
    [oxbow] = [each for each in made if each.key.lower() == "oxbow"]
    assert "curved pool" in oxbow.asks and f"a(n) {GAP}" in oxbow.asks


def test_terse_notes_give_terms_and_steps_and_no_errands():
    made = notes_of(TERSE)
    assert terms_asked(made) == {"nucleus", "ribosome", "lysosome"}
    [steps] = [each for each in made if each.kind == "steps"]
    shown = dict(
        line.removeprefix("> - ").split(": ") for line in steps.asks.splitlines() if line.startswith("> - ")
    )
    assert [shown[label].split()[0] for label in steps.key.split(", ")] == ["Put", "Add", "Lower"]
    assert steps.key not in (", ".join(shown), *(each.text for each in steps.wrong))


def test_named_formulas_results_and_whole_examples_are_asked_and_no_derivation():
    made = notes_of(MATHS)
    assert keys(made, "formula") == {r"$2\pi \sqrt{\frac{m}{k}}$"}
    assert keys(made, "contrast") == {"increases"}
    assert keys(made, "example") == {"120"}
    assert {"Define **period**.", "State **Theorem of stiffness**."} <= {each.asks for each in made}


def test_a_transcript_gives_what_it_defines_and_nothing_that_points_at_the_board():
    made = notes_of([Block(text, seconds=10.0 * n) for n, text in enumerate(SPEECH)])
    assert terms_asked(made) == {"moraine", "cirque", "crevasse", "drumlin"}
    assert all(each.source.seconds and "here" not in each.passage.split() for each in made)


def test_a_term_that_no_other_could_be_taken_for_is_typed_and_its_meaning_is_not_asked():
    made = notes_of(
        TEXTBOOK
        + "\nA **bluff** is a steep cliff that a river carves along the edge of its valley."
        + "\n\nA **shoal** is a shallow bar of gravel that builds up in a slow channel."
        + "\n\nA **fishing licence** is a permit that lets an angler catch trout and salmon for a season."
    )
    [licence] = [each for each in made if "permit" in each.passage and each.kind != "card"]
    assert (licence.key, licence.wrong) == ("fishing licence", [])
    assert any(each.wrong for each in made if each.kind == "term")


def test_a_question_echoes_a_word_within_another_and_shows_a_names_kind():
    assert echoed("hydration", "the opposite of dehydration") and not echoed("erosion", "the loss of soil")
    assert shows_its_kind(f"The {GAP} states that younger beds lie on older ones.", "superposition law")
    assert shows_its_kind(f"A rock that cools from lava is a(n) {GAP}.", "volcanic rock")
    assert not shows_its_kind(f"What cools from lava is a(n) {GAP}.", "volcanic rock")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "A proton has a positive charge, whereas an electron has a negative charge.",
            {"positive, negative"},
        ),
        ("An ion is an atom that has a positive or negative charge.", set()),
        ("In a gas, the larger the volume is, the smaller the pressure is.", set()),
    ],
)
def test_two_gaps_are_cut_only_where_changing_them_round_is_false(sentence, expected):
    assert keys(notes_of(f"# Matter\n\n{sentence}"), "pair") == expected


@pytest.mark.parametrize(
    ("text", "is_asked"),
    [
        ("A thicker layer of cloud reduces the warmth of the ground.", True),
        ("With the lid in place, the layer reduces the warmth of the ground.", False),
        ("If in addition a layer of cloud is thick, it reduces the warmth of the ground.", False),
        ("By day:\n\n=> A thicker layer of cloud reduces the warmth of the ground.", False),
        ("After a night of cloud, the loss of warmth from the ground is smaller.", False),
    ],
)
def test_a_claim_that_has_left_its_subject_or_condition_behind_is_not_asked(text, is_asked):
    assert bool(keys(notes_of(f"# Weather\n\n## Summary\n\n{text}"), "contrast")) == is_asked


def test_a_name_that_is_only_mentioned_is_not_asked_for():
    made = notes_of(TEXTBOOK + "\nThere is also a broad body of river law known as **riparian rights**.")
    assert "riparian rights" not in terms_asked(made)


def test_terms_are_dealt_before_headings_and_no_two_cards_have_one_back():
    floods = (
        "A flood spreads silt over the plain every spring, and so the fields beside a river stay fertile."
    )
    text = f"# Rivers\n\n## Spring floods\n\n{floods}\n\n## Fertile plains\n\n{floods}\n\n"
    cards = [each for each in notes_of(text + TEXTBOOK.removeprefix("# Rivers")) if each.kind == "card"]
    on_floods = ["every spring" in each.passage for each in cards]
    assert "meander" in cards[0].asks and on_floods.count(True) == 1


def test_a_lecture_with_nothing_to_key_still_has_a_card():
    [card] = notes_of("Rome grew slowly from a village on the Tiber into the head of a league of towns.")
    assert card.kind == "card" and "Tiber" in card.passage


@pytest.mark.parametrize(
    ("formula", "equal"),
    [
        (r"\sum_{k=-\infty}^{\infty} X(w - k)", r"\sum_{k=-\infty}^{\infty} X(w + k)"),
        (r"|1 - e^{-jw}|^2", r"|1 - e^{jw}|^2"),
        (r"a \pm \frac{b - c}{2}", r"a \pm \frac{b + c}{2}"),
    ],
)
def test_a_change_that_may_change_nothing_is_no_near_miss(formula, equal):
    assert equal not in near_misses(formula)


@pytest.mark.parametrize(
    "formula", [r"\frac{a^2}{12}", r"\frac{1}{1 - d}", r"(a - b)^2", r"\frac{2}{T}(x + 3y)"]
)
def test_the_marker_finds_each_near_miss_wrong(formula):
    misses = near_misses(formula)
    assert len(misses) == 3 and {mark(formula, each).verdict for each in misses} == {"incorrect"}


PIECES = [
    r"\frac{",
    "}",
    "{",
    "}{",
    "(",
    ")",
    "x",
    "2",
    "^2",
    " - ",
    r"\sum_{k=1}^{N}",
    "/",
    "_{",
    r"\text{",
    r"\{",
    "<",
]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(depths))
def test_near_misses_differ_and_keep_their_brackets(formula):
    misses = near_misses(formula)
    assert formula not in misses and len(set(misses)) == len(misses) and all(map(depths, misses))


WORDS = ["A", "The", "**flux**", "is", "a", "called", "if", "rises", "Definition.", "$x = 1$", "$$y^2$$"]
MARKS = [":", ".", "(", "\n\n", "\n- ", "\n1. ", "\n# "]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS + MARKS), min_size=5, max_size=60).map(" ".join))
def test_any_notes_can_be_read(text):
    assert all(each.asks and each.passage for each in notes_of(f"# Notes\n\n{text}"))


def test_every_question_of_the_sample_has_one_right_option_and_a_quote_on_its_page(sample_library):
    catalogue = catalogue_of(sample_library, None)
    notes, course = catalogue.stock.notes, catalogue.course
    assert {made.kind for made in notes.questions.values()} >= {"term", "meaning", "formula", "ending"}
    for id, made in (notes.questions | notes.cards).items():
        problem, scheme = catalogue.posed(id)
        page = " ".join(
            each.text for each in course.blocks(made.source.path) if each.page == made.source.page
        )
        assert letters(made.source.quote) in letters(page) and problem.source is None
        assert len({each.casefold() for each in problem.options}) == len(problem.options)
        verdicts = [
            judge(problem, scheme, "", letter).is_correct for letter in "ABCD"[: len(problem.options)]
        ]
        assert [text for text, right in zip(problem.options, verdicts, strict=True) if right] == [
            made.key
        ] * bool(verdicts)


def test_nothing_of_a_locked_lecture_is_asked_or_offered_and_a_key_keeps_its_letter(make_library):
    library = make_library(BIRDS | {"Lecture 3 - Rivers.md": TEXTBOOK})

    def served():
        catalogue = catalogue_of(library, None)
        return {id: catalogue.posed(id) for id in catalogue.ids() if not id.startswith("sheet:")}

    before = served()
    assert any("Flyway" in each.problem.options and each.problem.lecture == 1 for each in before.values())
    library.lock("Lecture 2*")
    after = served()
    assert "flyway" not in repr(after).lower() and "summer" not in repr(after)
    assert all(term.term != "flyway" for term in catalogue_of(library, None).defined)
    kept = [id for id in after if id in before and id.startswith("notes:")]
    assert kept and all(after[id].scheme.keys == before[id].scheme.keys for id in kept)
