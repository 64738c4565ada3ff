import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from core_lib.errors import UserError
from eval.questions import read_questions
from eval.scope.messages import mistyped

LINE = '{"id": 1, "question": "Why?", "gold": [{"path": "a.pdf", "page": 2}]}'


def test_a_file_as_editors_save_it(tmp_path):
    file = tmp_path / "questions.jsonl"
    file.write_bytes(f"\ufeff{LINE}\r\n\r\n".encode())
    [question] = read_questions(file)
    assert question.id == "1"
    assert question.is_answered_at("a.pdf", 2) and not question.is_answered_at("a.pdf", 3)


def test_questions_without_a_split_are_halved_and_twins_stay_together(tmp_path):
    file = tmp_path / "questions.jsonl"
    file.write_text(
        "\n".join(json.dumps({"id": n, "question": f"q{n // 2}", "gold": []}) for n in range(400))
    )
    tuning, test = ({each.question for each in read_questions(file, split)} for split in ("tuning", "test"))
    assert not tuning & test
    assert 80 < len(test) < 120


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no questions"),
        (f"{LINE}\n{LINE}", "line 2: the id '1' is used twice"),
        (LINE.replace("2}", "0}"), "line 1: gold.0.page"),
        (LINE.replace("gold", "glod"), "line 1: gl?ol?d"),
        ("id,question", "line 1: the line: Invalid JSON"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, cause):
    (tmp_path / "questions.jsonl").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_questions(tmp_path / "questions.jsonl")


@given(st.text("abcde ?", max_size=30), st.integers())
def test_a_typo_is_at_most_one_slip(text, seed):
    assert OSA.distance(text, mistyped(text, Random(seed))) <= 1
