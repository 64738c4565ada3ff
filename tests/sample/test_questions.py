import json
import re
from collections import Counter
from functools import cache

import pymupdf
import pytest

from eval.answers import holds
from eval.questions import read_questions
from tests.sample.printed import DATA


def questions(name):
    lines = (DATA / "questions" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@cache
def page_numbers(path):
    if path.suffix != ".pdf":
        return [None]
    with pymupdf.open(path) as pdf:
        return range(1, pdf.page_count + 1)


@pytest.mark.parametrize("name", ["sample", "russian"])
def test_every_gold_path_and_page_exists(name):
    for row in questions(name):
        assert row["gold"], row["id"]
        for gold in row["gold"]:
            path = DATA / f"{name}_course" / gold["path"]
            assert path.is_file(), row["id"]
            assert gold["page"] in page_numbers(path), row["id"]


@pytest.mark.parametrize("name", ["sample", "russian", "foreign"])
def test_questions_are_distinct_and_each_stratum_is_split_in_half(name):
    rows = questions(name)
    assert len({row["id"] for row in rows}) == len({row["question"].lower() for row in rows}) == len(rows)
    counts = Counter((row.get("kind") or row["gold"][0]["path"], row["split"]) for row in rows)
    assert {split for _, split in counts} == {"tuning", "test"}
    for stratum, _ in counts:
        assert abs(counts[stratum, "tuning"] - counts[stratum, "test"]) <= 1, stratum


def test_gold_pages_lie_inside_the_filter_that_a_question_states():
    filtered = [row for row in questions("sample") if "filters" in row]
    assert filtered
    for row in filtered:
        for gold in row["gold"]:
            chapter, lecture = map(int, re.findall(r"\d+", gold["path"]))
            place = {"chapters": chapter, "lectures": lecture}
            assert all(place[field] in allowed for field, allowed in row["filters"].items()), row["id"]


def test_foreign_questions_have_a_kind_and_no_gold():
    rows = questions("foreign")
    assert {row["kind"] for row in rows} == {"everyday", "other_subject"}
    assert all(row["gold"] == [] for row in rows)


def test_the_gold_pages_hold_every_key(sample_library):
    course = sample_library.course()
    for question in read_questions("data/questions/sample.jsonl"):
        blocks = [b for at in question.gold for b in course.blocks(at.path) if at.contains(at.path, b.page)]
        text = " ".join(block.text for block in blocks)
        assert holds(question, text, len(text)), question.id
