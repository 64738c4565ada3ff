import json
import sys

import pytest

from core_lib.errors import UserError
from eval.homes import ROOT
from eval.questions import read_questions
from eval.retrieval import evaluate, tutor_search
from rag_lib.language import language_notice
from rag_lib.ranking import Ranker
from tutor_app.embedder import local_embedder

RUSSIAN = ROOT / "data" / "russian_course"
QUESTIONS = read_questions("data/questions/russian.jsonl")


def test_ingest_tells_a_russian_course_to_change_the_embedder(run_tutor, tmp_path):
    done = run_tutor(tmp_path, "ingest", RUSSIAN, "--json")
    assert "TUTOR_EMBEDDING_MODEL=multilingual" in done.stderr
    assert {json.loads(line)["status"] for line in done.stdout.splitlines()} == {"indexed"}


@pytest.mark.parametrize(
    "sentence",
    [
        "La célula es la unidad básica de la vida y contiene el material genético. ",
        "Die Zelle ist die kleinste Einheit des Lebens und enthält das Erbgut. ",
        "细胞是生命的基本单位，其中含有遗传物质，并且能够通过分裂产生新的细胞。",
    ],
)
def test_any_other_language_is_noticed(make_library, sentence):
    assert language_notice(make_library({"lecture1.md": sentence * 10}).course())


def test_english_full_of_formulas_is_not(sample_library):
    assert language_notice(sample_library.course(unlocked=True)) is None


def test_russian_keywords_alone_find_inflected_words(open_home, tmp_path):
    library = open_home(tmp_path).library
    library.ingest(RUSSIAN)
    scores = evaluate({"words": tutor_search(library.course(), Ranker(dense=0))}, QUESTIONS)
    assert scores["hit@1"].mean() >= 0.85


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(UserError, match=r"\[multilingual\]"):
        local_embedder("multilingual").encode(["клетка"])


def test_a_russian_course_answers_in_russian(run_tutor, tmp_path):
    pytest.importorskip("sentence_transformers", reason="needs the multilingual extra")
    setting = {"TUTOR_EMBEDDING_MODEL": "multilingual"}
    assert "not in English" not in run_tutor(tmp_path, "ingest", RUSSIAN, **setting).stdout
    foreign = ["Как сварить борщ?", "Кто написал «Войну и мир»?", "Что такое инфляция?"]
    asked = "\n".join([*(each.question for each in QUESTIONS), *foreign])
    done = run_tutor(tmp_path, "ask", "--json", "-", stdin=asked, **setting)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    right = [
        any(question.is_answered_at(cited["path"], None) for cited in reply["citations"])
        for question, reply in zip(QUESTIONS, replies, strict=False)
    ]
    assert sum(right) >= 0.8 * len(QUESTIONS)
    assert [reply["routes"] for reply in replies[len(QUESTIONS) :]] == [["out_of_scope"]] * len(foreign)
