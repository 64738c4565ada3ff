from math import log2

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval import metrics
from eval.metrics import Found
from eval.questions import Question

QUESTION = Question(
    id="q", question="?", answer="Twice the bandwidth", gold=[{"path": "a", "page": 1}, {"path": "b"}]
)
MISS, PAGE, FILE = Found("a", 2, "x" * 10), Found("a", 1, "twice over"), Found("b", 7, "bandwidths")


def test_ranks_are_scored_as_by_hand():
    found = [MISS, PAGE, PAGE, FILE]
    assert [metrics.hit_at(k, QUESTION, found) for k in (1, 2)] == [0, 1]
    assert metrics.reciprocal_rank(QUESTION, found) == 0.5
    assert metrics.ndcg(QUESTION, found) == pytest.approx((1 / log2(3) + 1 / log2(5)) / (1 + 1 / log2(3)))
    assert metrics.citation_accuracy(QUESTION, found) == 0.75


@pytest.mark.parametrize(("budget", "share"), [(19, 0), (20, 0.5), (30, 1)])
def test_only_passages_that_fit_whole_count(budget, share):
    assert metrics.recall_within(budget, QUESTION, [MISS, PAGE, FILE]) == share
    assert metrics.answer_words_within(budget, QUESTION, [MISS, PAGE, FILE]) == share


@given(st.lists(st.sampled_from([MISS, PAGE, FILE]), max_size=10))
def test_scores_lie_between_0_and_1_and_agree_on_a_miss(found):
    scores = [
        metrics.hit_at(10, QUESTION, found),
        metrics.reciprocal_rank(QUESTION, found),
        metrics.ndcg(QUESTION, found),
        metrics.recall_within(1000, QUESTION, found),
        metrics.citation_accuracy(QUESTION, found),
    ]
    assert all(0 < score <= 1 for score in scores) if {PAGE, FILE} & set(found) else not any(scores)


def test_scope_precision_and_recall():
    assert metrics.scope_precision_recall([1, 1, 1, 1, 0, 0], [1, 0, 0, 0, 1, 0]) == (0.5, 0.25)


def test_an_interval_has_the_textbook_width():
    _, low, high = metrics.interval([0, 1] * 200)
    assert high - low == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.1)


def test_pairing_finds_a_gain_that_separate_intervals_hide():
    old, new = [0] * 50 + [1] * 50, [0] * 42 + [1] * 58
    rows = [(name, n, hit) for name, hits in {"old": old, "new": new}.items() for n, hit in enumerate(hits)]
    shuffled = pd.DataFrame(rows, columns=["system", "id", "hit"]).sample(frac=1, random_state=0)
    table = metrics.compare(shuffled, "hit", "old")
    assert table.loc["new", "low"] < table.loc["old", "high"]
    assert table.loc["new", "gain"] == pytest.approx(0.08)
    assert table.loc["new", "gain low"] > 0
