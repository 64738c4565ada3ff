import numpy as np
import pytest

from agents_lib.relevancer import build_relevancer
from rag_lib.embeddings import Embedder, unit
from rag_lib.scope import coverage
from tests.reading import task
from tutor_app.sample import SAMPLE_COURSE


def relevance(library, text, route="explain"):
    return build_relevancer(library).invoke(task("subject" if route == "explain" else "practise", text))[
        "relevance"
    ]


@pytest.mark.parametrize(
    ("text", "route", "kept"),
    [
        ("aliasing", "explain", True),
        ("amplitude modulation", "explain", True),
        ("why do wheels look like they spin backwards in movies", "explain", True),
        ("give me exercises on laplase transfrom", "exercise", True),
        ("explain photosynthesis", "explain", False),
        ("give me exercises on the French Revolution", "exercise", False),
        ("lasagna recipe", "explain", False),
    ],
)
def test_scope_on_the_sample_course(sample_library, text, route, kept):
    assert relevance(sample_library, text, route).in_scope == kept


def test_specialists_get_the_topic_as_the_course_spells_it(sample_library):
    found = relevance(sample_library, "what is convolutoin")
    assert (found.topic, found.lectures[0]) == ("convolution", 3)


@pytest.mark.parametrize("word", ["zorblax", "platypus"])
def test_a_word_of_a_solution_is_covered_once_it_is_released(home, word):
    solution = f"# Solutions\n\nProblem 1. The system is stable, as the {word} shows. Answer: stable."
    home.library.add("Assignment 9 Solutions.md", solution.encode())
    questions = [word, f"What does the solution say about {word}?"]
    assert not coverage(home.library.course(), word).covered
    assert word not in coverage(home.library.course(), word[:-1]).question
    home.library.release("Assignment 9*")
    for question in questions:
        found = coverage(home.library.course(), question)
        assert found.covered and word in found.hits[0].chunk.text


def test_a_word_only_in_the_syllabus_is_covered(sample_library):
    assert coverage(sample_library.course(), "Okafor").covered


def test_scope_holds_for_an_embedder_whose_cosines_are_all_high(embedder, open_home, tmp_path):
    class Crowded(Embedder):
        name = "crowded"

        def encode(self, texts):
            return unit(np.pad(embedder.encode(texts), [(0, 0), (0, 1)], constant_values=2))

    home = open_home(tmp_path)
    home.embedder = Crowded()
    home.library.ingest(SAMPLE_COURSE / "Chapters" / "Chapter 4")
    course = home.library.course()
    assert coverage(course, "how fast must I sample").covered
    assert not coverage(course, "who signed the Magna Carta").covered
