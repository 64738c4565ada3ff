import pytest
from pydantic import ValidationError

from rag_lib.outline import listed_topics
from rag_lib.probe import probe_topic
from rag_lib.readers import read
from rag_lib.searching.keywords import terms


@pytest.fixture(scope="module")
def course(sample_library):
    return sample_library.course()


@pytest.mark.parametrize(("topic", "lecture"), [("convolution", 3), ("sampling", 8), ("z-transform", 12)])
def test_resources_name_the_lecture(course, topic, lecture):
    result = probe_topic(course, topic, "resources")
    assert result.lectures[0] == lecture
    assert f"Lecture {lecture:02}" in result.passages[0].path


def test_a_topic_that_the_syllabus_forgot_is_present(course):
    assert "modulation" not in str([entry for entry in course.outline if entry.source == "syllabus"])
    assert probe_topic(course, "amplitude modulation", "presence").present


def test_an_absent_topic_gets_the_nearest_ones(course):
    result = probe_topic(course, "photosynthesis", "material")
    assert (result.present, result.passages, len(result.nearest_topics)) == (False, [], 3)


def test_material_keeps_to_the_lectures_and_the_count(course):
    passages = probe_topic(course, "poles", "material", lectures=[11], k=2).passages
    assert ["Lecture 11" in passage.path for passage in passages] == [True, True]


def test_exercises_and_tests(home):
    course = home.library.course()
    assert {each.path.split("/")[0] for each in probe_topic(course, "convolution", "exercises").passages} == {
        "Assignments"
    }
    assert "locked" in probe_topic(course, "convolution", "tests").note
    home.library.release("Exams")
    paths = {each.path for each in probe_topic(home.library.course(), "convolution", "tests").passages}
    assert paths
    assert all(path.startswith("Exams/") and "Solutions" not in path for path in paths)


def test_a_wrong_intent_is_refused(course):
    with pytest.raises(ValidationError, match="intent"):
        probe_topic(course, "poles", "solutions")


def test_the_sample_syllabus_maps_every_lecture(course):
    assert {n for entry in course.outline if entry.source == "syllabus" for n in entry.lectures} == set(
        range(1, 13)
    )


@pytest.mark.parametrize(
    "text",
    [
        "| Week | Lecture | Topic |\n|-|-|-|\n| 1 | 1 | Tides |\n| 1 | 2 | Glaciers |\n| 2 | 3-4 | Volcanoes |",
        "- Lecture 1: Tides\n- Lecture 2 (Jan 5): Glaciers\n- Lectures 3-4: Volcanoes",
        "- Tides (lecture 1)\n- Glaciers (lecture 2)\n- Volcanoes (lectures 3 and 4)",
    ],
)
def test_an_outline_in_each_form(text):
    entries = listed_topics(read("a.md", text.encode()).blocks, "a.md")
    assert [(e.topic, e.lectures) for e in entries] == [
        ("Tides", (1,)),
        ("Glaciers", (2,)),
        ("Volcanoes", (3, 4)),
    ]


def test_meetings_numbered_within_each_week_are_no_outline():
    text = "Lecture 1: Tides\n\nLecture 2: Waves\n\nLecture 1: Glaciers\n\nLecture 2: Rivers"
    assert listed_topics(read("a.md", text.encode()).blocks, "a.md") == []


def test_a_latin_plural_is_the_same_topic():
    assert terms("Equilibria of matrices") == terms("equilibrium of a matrix")
