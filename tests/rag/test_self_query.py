import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents_lib.relevancer.filter_proposer import model_proposer
from rag_lib.retriever import CourseRetriever
from rag_lib.searching.filters import from_json, holds, in_words, to_json
from rag_lib.self_query import parse
from tests.endpoint import Endpoint


@pytest.mark.parametrize(
    ("text", "query", "meaning"),
    [
        ("aliasing in lectures 2-3", "aliasing", "lecture 2 or 3"),
        ("lecture two: what is a pole?", "what is a pole?", "lecture 2"),
        ("poles, chapter 001", "poles", "chapter 1"),
        ("LECTURES 2, 4 and 5 poles", "poles", "lecture 2 or 4 or 5"),
        ("poles from lecture 3 to lecture 5", "poles", "lecture 3 or 4 or 5"),
        ("poles between lectures 3 and 5", "poles", "lecture 3 or 4 or 5"),
        ("poles in lec. #4", "poles", "lecture 4"),
        ("poles in lecture twenty-two", "poles", "lecture 22"),
        ("poles in the third lecture", "poles", "lecture 3"),
        ("poles in the first three lectures", "poles", "lecture 1 or 2 or 3"),
        ("poles before lecture 5", "poles", "before lecture 5"),
        ("poles, but not in lecture 11", "poles", "not lecture 11"),
        ("poles in lecture 4 of chapter 2", "poles", "lecture 4, chapter 2"),
        ("poles in lecture 2 or hw3", "poles", "lecture 2 or assignment 3"),
        ("poles in the 2023 exam", "poles", "2023, exam"),
        ("poles in the midterm from spring 2023", "poles", "exam, midterm, spring, 2023"),
        ("solutions to problem set 2", "", "assignment 2, solutions"),
        ("plan lecture 3, 2 hours", "plan, 2 hours", "lecture 3"),
        ("что такое клетка в лекции 2", "что такое клетка", "lecture 2"),
    ],
)
def test_filters_in_words(text, query, meaning):
    parsed = parse(text)
    assert (parsed.query, in_words(parsed.filter)) == (query, meaning)


@pytest.mark.parametrize(
    "text",
    [
        "wowowow",
        "can I hand in homework late",
        "what is s in the final value theorem?",
        "explain poles, I need them for the exam",
        "what happens to salt in solution",
        "a second order system",
        "what happened in 2008",
        "I have 2 lectures tomorrow",
    ],
)
def test_other_words_are_left_alone(text):
    assert (parse(text).query, parse(text).filter) == (text, None)


WORDS = "lecture lectures chapter exam final hw in the not of to and , - 0 2 99999 2023 two first past solutions x"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text(max_size=40))
def test_any_text_gives_a_filter_that_can_be_stored_and_tested(sample_library, text):
    where = parse(text).filter
    assert from_json(json.loads(json.dumps(to_json(where)))) == where
    assert holds(where, sample_library.course().documents()[0].fields()) in (True, False)


@given(st.integers(1, 60), st.integers(0, 20), st.sampled_from(["-", " to ", " – ", " through "]))
def test_a_range_holds_exactly_its_lectures(first, more, dash):
    where = parse(f"poles in lectures {first}{dash}{first + more}").filter
    assert [n for n in range(100) if holds(where, {"lecture": [n]})] == list(range(first, first + more + 1))


def test_the_retriever_applies_the_filter_and_chunks_inherit_metadata(sample_library):
    found = CourseRetriever(course=sample_library.course(), k=20).invoke("stability in lectures 2-3")
    assert {tuple(each.metadata["lecture"]) for each in found} == {(2,), (3,)}
    assert {"course", "chapter", "document_id", "file_name", "path", "page"} <= found[0].metadata.keys()


@pytest.mark.parametrize(
    ("text", "why"), [("poles in lecture 99", "run from 1 to 12"), ("poles in the 2023 exam", "locked")]
)
def test_a_filter_that_matches_nothing_is_a_clear_miss(sample_library, text, why):
    results = CourseRetriever(course=sample_library.course()).search(text)
    assert results.hits == []
    assert why in results.note


@pytest.mark.parametrize(
    ("reply", "lectures"),
    [
        ('{"lectures": [11, 12], "chapters": []}', {11, 12}),
        ('{"lectures": [], "chapters": [], "locked": false}', None),
        ('{"lectures": [99], "chapters": []}', None),
        ("not JSON", None),
        (500, None),
    ],
)
def test_a_model_settles_what_the_grammar_cannot_or_the_student_is_told(sample_library, reply, lectures):
    with Endpoint(reply) as endpoint:
        retriever = CourseRetriever(
            course=sample_library.course(), k=20, propose=model_proposer(endpoint.model())
        )
        retriever.search("poles in lecture 2")
        assert endpoint.requests == []
        results = retriever.search("poles in the last two lectures")
    if lectures:
        assert {number for hit in results.hits for number in hit.document.lectures} == lectures
    else:
        assert results.hits
        assert "could not tell" in results.note


@pytest.mark.parametrize("week", ["week 2", "Week two"])
def test_a_week_means_the_files_that_are_filed_under_it(make_library, week):
    files = {
        "Week 1/Lecture 1.md": "# Basalt\n\nBasalt is a rock that forms when lava cools quickly.",
        "week_02/Lecture 2.md": "# Granite\n\nGranite is a rock that forms when magma cools slowly.",
        "Week 12/Lecture 3.md": "# Marble\n\nMarble is a rock that forms when limestone is heated.",
    }
    retriever = CourseRetriever(course=make_library(files).course())
    results = retriever.search(f"rocks in {week}")
    assert (results.query.query, results.note) == ("rocks", None)
    assert {hit.document.path for hit in results.hits} == {"week_02/Lecture 2.md"}
    assert "could not tell" in retriever.search("rocks in week 5").note
