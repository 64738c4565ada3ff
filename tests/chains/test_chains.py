import asyncio
import json

import pandas as pd
import pytest

from eval.baselines.loaders import Truth, broken_words
from eval.chains import judge
from eval.chains.claims import as_excerpt
from eval.chains.methods import Case, answer_all
from eval.chains.scores import faithfulness
from eval.replay import Recording
from tests.endpoint import Endpoint

CASE = Case(
    id="1",
    question="Why do tides happen?",
    reference="The Moon's gravity.",
    passages=[as_excerpt("Waves are driven by wind."), as_excerpt("Tides are caused by the Moon's gravity.")],
    quoted="Waves are driven by wind.",
    on_gold_page=True,
)


@pytest.fixture
def live(monkeypatch, tmp_path):
    """An endpoint, and a recording that runs live against it."""
    with Endpoint() as endpoint:
        monkeypatch.setenv("TUTOR_MODEL", "scripted")
        monkeypatch.setenv("TUTOR_MODEL_URL", endpoint.url)
        yield endpoint, Recording("none", "", folder=tmp_path)


def test_each_system_is_charged_its_own_calls_and_a_missing_score_loses_only_the_ranking(live):
    endpoint, recording = live

    def reply(request):
        prompt = json.dumps(request["messages"])
        return (
            "Gravity causes tides." + "\nScore: 90" * ("Score:" in prompt)
            if "Tides are" in prompt
            else "Wind."
        )

    endpoint.replies = [reply]
    answers = answer_all(recording, [CASE], max_tokens=20).set_index("system")

    calls = {"quoted": 0, "written": 1, "stuff": 1, "map_reduce": 3, "refine": 2, "map_rerank": 2}
    assert answers.calls.to_dict() == calls
    assert answers["prompt tokens"].tolist() == [10 * count for count in calls.values()]
    assert set(answers.answer[["written", "stuff", "refine", "map_rerank"]]) == {"Gravity causes tides."}


def test_a_judge_is_trusted_only_if_it_tells_right_from_wrong(live):
    endpoint, recording = live
    planted = judge.planted_answers()
    right = planted.answer[planted.is_right]

    def knows(request):
        return (
            "Yes."
            if any(f"answer: {each}\nIs" in request["messages"][1]["content"] for each in right)
            else "No."
        )

    endpoint.replies = [knows]
    planted["knowing"] = judge.verdicts(recording.chat(), planted)
    planted["agreeable"] = True

    assert judge.is_trusted(planted, "knowing")
    assert not judge.is_trusted(planted, "agreeable")
    assert not judge.is_trusted(planted[:6], "knowing")  # Three pairs prove nothing.


def test_faithfulness_goes_through_the_configured_endpoint_and_a_bad_verdict_is_no_score(live):
    endpoint, recording = live
    verdicts = [
        {"statement": text, "reason": "", "verdict": verdict} for text, verdict in (("A.", 1), ("B.", 0))
    ]
    endpoint.replies = [
        json.dumps({"statements": ["A.", "B."]}),
        json.dumps({"statements": verdicts}),
        "No idea.",
    ]
    answers = pd.DataFrame({"question": ["Why?"] * 2, "answer": ["A and B.", "C."], "passages": [["A."]] * 2})

    assert asyncio.run(faithfulness(answers, recording.chat())) == pytest.approx(
        [0.5, float("nan")], nan_ok=True
    )


def test_the_loaders_scores_see_a_flattened_exponent_and_a_split_word():
    truth = Truth.of("The signal $e^(-a t)$ decays towards its final value.")

    assert set(truth.kept_by("The signal e^(−at) decays towards its final value.").values()) == {1}
    assert truth.kept_by("The signal 𝑒−𝑎𝑡 decays to-\nwards its final") == {
        "phrases": 0,
        "symbols": 1,
        "exponents": 0,
    }
    assert (broken_words("the first filter"), broken_words("the ﬁrst filter")) == (0, 0.5)
