import json
from types import SimpleNamespace

import pytest

from agents_lib.practice.problems.ruling import Proposal
from agents_lib.practice.progress import ProgressStore
from agents_lib.practice.reviewing.deciding import Decision, decide
from agents_lib.practice.reviewing.listing import Listing
from core_lib.errors import UserError
from core_lib.versions import StaleError
from tests.practice.conftest import BIRDS, MARKER_WORD
from tests.practice.student import problems, verdicts

HERON, SWIFT = "sheet:Homework 1.md#1", "sheet:Homework 1.md#2"


@pytest.fixture
def teacher(birder):
    def listing():
        return Listing(birder.library, None, ProgressStore(birder.progress.engine, birder.progress.clock))

    return SimpleNamespace(
        listing=listing,
        sees=lambda id: (now := listing()).listed(now.find(id)),
        decides=lambda id, to, **fields: decide(listing(), [id], Decision(to=to, **fields))[0],
    )


def answer(birder, text, number=1):
    birder.memory = {}
    birder.asks(f"problem {number} of homework 1")
    return birder.answers(text)


def test_a_key_marks_under_a_lock_only_when_allowed_and_shows_no_solution(birder, teacher):
    listed = teacher.sees(HERON)
    assert (listed.marking, listed.key, listed.answers[0].key) == ("none", None, ["36 Pa"])
    assert listed.answers[0].draft.source.path == "Homework 1 Solutions.md"
    teacher.decides(HERON, "approve")
    assert verdicts(answer(birder, "36 Pa")) == ["unsure"]

    assert teacher.decides(HERON, "approve", allow=True).key == "36 Pa"
    replies = [
        answer(birder, "9 Pa"),
        birder.asks("solution"),
        birder.answers("36 Pa"),
        birder.asks("solution"),
    ]
    assert [verdicts(each) for each in replies[::2]] == [["incorrect"], ["correct"]]
    assert MARKER_WORD not in json.dumps([each.model_dump() for each in replies])
    assert "36" not in replies[0].text + replies[1].text
    results = teacher.sees(HERON).results
    assert (results.students, results.answers, results.score) == (1, 2, 0.5)


def test_a_correction_follows_a_rename_and_lapses_with_the_problem(birder, teacher):
    library, folder = birder.library, birder.library.folder()
    library.release("*Solutions*")
    teacher.decides(HERON, "correct", keys={"": ["40 Pa"]})
    (folder / "Homework 1.md").rename(folder / "HW 1.md")
    library.ingest(folder)
    assert verdicts(answer(birder, "40 Pa")) == ["correct"]

    (folder / "HW 1.md").write_text(BIRDS["Homework 1.md"].replace("A heron", "A grey heron"))
    library.ingest(folder)
    assert verdicts(answer(birder, "36 Pa")) == ["unsure"], "The key that was overruled must not come back."
    assert [each.id for each in teacher.listing().chosen("review")] == ["sheet:HW 1.md#1"]


def test_what_is_dropped_is_withdrawn_until_restored_and_a_stale_decision_does_nothing(birder, teacher):
    birder.asks("problem 2 of homework 1")
    shown = teacher.sees(SWIFT)
    assert teacher.decides(shown.ref, "drop", version=shown.version).status == "dropped"
    assert "no longer open" in birder.asks("hint").text
    with pytest.raises(StaleError):
        teacher.decides(SWIFT, "approve", version=shown.version)
    for wrong in ({"keys": {"z": ["1"]}}, {"keys": {"": ["1" * 501]}}, {"lecture": 9}):
        with pytest.raises(UserError):
            teacher.decides(SWIFT, "correct", **wrong)
    assert SWIFT not in [each.id for each in teacher.listing().chosen("set")]
    teacher.decides(SWIFT, "restore")
    teacher.decides(SWIFT, "correct", lecture=2)
    assert problems(birder.asks("problem 2 of homework 1"))[0]["topic"] == "Migration"


def test_a_models_question_is_set_only_once_approved(teacher):
    proposal = Proposal(question="Which bird soars?", options=["Wren", "Gull"], key="A", lecture=1)
    id = teacher.listing().open.review.propose_question(proposal)
    assert [(each.id, each.status) for each in teacher.listing().chosen("review")] == [(id, "proposed")]
    assert teacher.decides(id, "approve", keys={"": ["gull"]}).key == "B) Gull"
    assert id in [each.id for each in teacher.listing().chosen("set")]
