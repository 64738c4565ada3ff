import langsmith
import pytest
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers.langchain import wait_for_all_tracers
from langsmith import run_trees, utils

from core_lib.errors import UserError
from core_lib.identity import GUEST
from eval.langsmith_export import connect, obey_setting, run_experiment, upload_questions
from eval.questions import Question
from tests.chains.langsmith_stand_in import LangSmith

SAMPLING = {"path": "Chapters/Chapter 4/Lecture 08 - Sampling.pdf"}
QUESTIONS = [
    Question(id="right", question="What is aliasing?", gold=[SAMPLING], split="test"),
    Question(id="mislabelled", question="What is a transfer function?", gold=[SAMPLING], split="test"),
    Question(id="foreign", question="Who won the battle of Waterloo?", gold=[], split="test"),
]


@pytest.fixture
def stand_in(monkeypatch):
    """A shell that is set up for LangSmith, perhaps for another project."""
    with LangSmith() as server:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", server.url)
        monkeypatch.setenv("LANGSMITH_API_KEY", "key")
        monkeypatch.setenv("LANGSMITH_TRACING", "true")
        monkeypatch.setattr(run_trees, "_CLIENT", None)
        utils.get_env_var.cache_clear()
        yield server
        wait_for_all_tracers()
    langsmith.configure(enabled=None)
    utils.get_env_var.cache_clear()


@pytest.mark.parametrize("allowed", [False, True])
def test_only_the_tutors_own_setting_turns_tracing_on(stand_in, home, monkeypatch, allowed):
    monkeypatch.setenv("TUTOR_LANGSMITH", str(allowed))
    home.settings.langsmith = allowed

    home.tutor.ask("What is aliasing?", GUEST)
    obey_setting()
    RunnableLambda(len, name="a notebook's chain").invoke("text")
    wait_for_all_tracers()

    traced = {run["name"] for run in stand_in.stored["runs"]}
    assert ({"quote", "a notebook's chain"} <= traced) == allowed
    assert bool(stand_in.requests) == allowed


def test_nothing_is_uploaded_unless_it_is_turned_on(stand_in):
    with pytest.raises(UserError, match="TUTOR_LANGSMITH=1"):
        connect()
    assert stand_in.requests == []


def test_an_upload_is_safe_to_repeat_and_changed_questions_get_their_own_data_set(stand_in, monkeypatch):
    monkeypatch.setenv("TUTOR_LANGSMITH", "1")
    client = connect()
    name = upload_questions(client, "sample", QUESTIONS)
    stand_in.stored["examples"].pop()  # As if the first upload had been cut off.

    assert (
        upload_questions(client, "sample", QUESTIONS) == upload_questions(client, "sample", QUESTIONS) == name
    )
    assert [each["inputs"]["question"] for each in stand_in.stored["examples"]] == [
        q.question for q in QUESTIONS
    ]
    assert upload_questions(client, "sample", QUESTIONS[:2]) != name


def test_an_experiment_sends_each_turn_and_its_scores(stand_in, home, monkeypatch):
    monkeypatch.setenv("TUTOR_LANGSMITH", "1")
    home.settings.langsmith = True
    client = connect()

    scores = run_experiment(client, home, upload_questions(client, "sample", QUESTIONS)).set_index("id")

    assert scores.scope.tolist() == [1, 1, 1]
    assert scores.first_citation.dropna().to_dict() == {"right": 1, "mislabelled": 0}
    [experiment] = stand_in.stored["sessions"]
    assert experiment["reference_dataset_id"] == stand_in.stored["datasets"][0]["id"]
    turns = {run["id"] for run in stand_in.stored["runs"] if run.get("reference_example_id")}
    assert {each["run_id"] for each in stand_in.stored["feedback"]} == turns
    assert sorted(
        each["score"] for each in stand_in.stored["feedback"] if each["key"] == "first_citation"
    ) == [0, 1]
