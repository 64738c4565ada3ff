import json

import pandas as pd
import pytest
import typer
from langchain_core.runnables import RunnableLambda
from langsmith import run_trees, utils
from typer.testing import CliRunner

from agents_lib.model import PROMPTS
from core_lib.errors import UserError
from eval import homes
from eval.answers import bare
from eval.chains.judge import planted_answers
from eval.comparison import Comparison, did_it_help
from eval.comparison.__main__ import main
from eval.drafting import draft_questions
from eval.drafting.from_students import asked_in
from eval.homes import open_home
from eval.questions import Question, read_questions
from eval.retrieval import evaluate, tutor_search
from tests.chains.langsmith_stand_in import LangSmith
from tests.endpoint import Endpoint

TIDES, ICE = "Lecture 1.md", "Lecture 2.md"
FILES = {
    TIDES: "# Tides\n\nA **tide** is the regular rise and fall of the sea along a coast.\n\n"
    "## 1.2 Spring tides\n\nSpring tides come when the Sun and the Moon pull along one line.",
    ICE: "# Glaciers\n\nA **glacier** is a slow river of packed ice that carves deep valleys.\n\n"
    "## Moraines\n\nMoraines pile up wherever melting ice drops its load of broken rock.",
    "Homework 1 Solutions.md": "# Eskers\n\nAn **esker** is a winding ridge of gravel left by meltwater.",
}
QUESTIONS = [
    Question(
        id="tide", question="when do spring tides come?", gold=[{"path": TIDES}], keys=[["along one line"]]
    ),
    Question(
        id="ice", question="where do moraines pile up?", gold=[{"path": ICE}], keys=[["ice drops its load"]]
    ),
    Question(id="food", question="lasagna recipe", gold=[]),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory, embedder):
    folder = tmp_path_factory.mktemp("coast")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(homes, "CACHE", tmp_path_factory.mktemp("cache"))
        patch.setattr("tutor_app.embedder.local_embedder", lambda name: embedder)
        yield folder


def only_tides(chunks, embeddings):
    return RunnableLambda(lambda query: [each for each in chunks if each.metadata["path"] == TIDES])


def test_a_worse_retriever_shows_in_the_table_and_in_the_question_that_it_lost(course):
    result = did_it_help(course, QUESTIONS, after={"retriever": only_tides})
    assert result.table.loc["holds the fact", ["before", "after", "questions"]].tolist() == [1, 0.5, 2]
    assert result.table.loc["untaught, answered", ["before", "after", "questions"]].tolist() == [0, 0, 1]
    assert result.table.loc["search: first hit right", ["before", "after"]].tolist() == [1, 0.5]
    lost = result.changed.iloc[0]
    assert (lost.name, lost["outcome"], lost["by"]) == ("ice", "worse", "holds the fact")
    assert "broken rock" in lost["before"] and "broken rock" not in lost["after"]


def writer(request):
    is_changed = "Be terse." in request["messages"][0]["content"]
    return "The Sun and the Moon pull along one line." if is_changed else "They come twice a month."


def test_a_changed_prompt_is_compared_and_no_reply_is_asked_for_twice(course):
    prompt = "Be terse.\n" + (PROMPTS / "explain.md").read_text("utf-8")
    with Endpoint(writer) as endpoint:
        before = {"model": "scripted", "model_url": endpoint.url}
        for _ in range(2):
            result = did_it_help(course, QUESTIONS[:1], before=before, after={"prompts": {"explain": prompt}})
            table = result.table
            assert table.loc["answer words in prose", ["before", "after"]].tolist() == [0, 1]
            assert table.loc[["model calls", "tokens"], "after"].tolist() == [1, 15]
        assert len(endpoint.requests) == 2
    assert "explain.md was used for 1" in str(result)


def test_a_prompt_that_no_model_was_sent_is_not_counted_as_used(course, monkeypatch):
    monkeypatch.setattr("agents_lib.explainer.briefing.BYTES_A_TOKEN", 0.001)  # No passage fits.
    prompts = {"explain": (PROMPTS / "explain.md").read_text("utf-8")}
    with Endpoint(writer) as endpoint:
        before = {"model": "scripted", "model_url": endpoint.url}
        result = did_it_help(course, QUESTIONS[:1], before=before, after={"prompts": prompts})
    assert not endpoint.requests and "explain.md was used for 0" in str(result)


@pytest.mark.parametrize("is_sound", [True, False])
def test_a_judges_scores_count_only_if_it_passes_its_trial(course, is_sound):
    wrong = planted_answers().query("not is_right")["answer"].tolist()

    def model(request):
        said = request["messages"][-1]["content"]
        if request["model"] == "scripted":
            return "They come twice a month."
        if form := request.get("response_format"):
            verdict = {"statement": "Twice a month.", "reason": "Not said.", "verdict": 0}
            return json.dumps({"statements": [verdict if "verdict" in str(form) else "Twice a month."]})
        return (
            "No"
            if is_sound
            and any(f"answer: {each}\nIs" in said for each in [*wrong, "They come twice a month."])
            else "Yes"
        )

    with Endpoint(model) as endpoint:
        before = {"model": "scripted", "model_url": endpoint.url}
        result = did_it_help(
            course, QUESTIONS[:1], before=before, after={"model_max_tokens": 99}, judge="judge"
        )
    judged = result.table["after"].filter(["judged right", "faithfulness"]).to_dict()
    assert judged == ({"judged right": 0, "faithfulness": 0} if is_sound else {})


def test_both_runs_are_filed_in_langsmith_only_when_it_is_on(course, monkeypatch):
    with LangSmith() as server:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", server.url)
        monkeypatch.setenv("LANGSMITH_API_KEY", "key")
        monkeypatch.setattr(run_trees, "_CLIENT", None)
        utils.get_env_var.cache_clear()
        did_it_help(course, QUESTIONS[1:2], after={"retriever": only_tides})
        assert server.requests == []
        did_it_help(course, QUESTIONS[1:2], before={"langsmith": True}, after={"retriever": only_tides})
        run_trees.get_cached_client().flush()
    utils.get_env_var.cache_clear()
    assert len(server.stored["sessions"]) == 2
    assert [each["score"] for each in server.stored["feedback"] if each["key"] == "holds the fact"] == [1, 0]


@pytest.mark.parametrize(("count", "verdict"), [(5, "unclear"), (6, "better")])
def test_a_few_questions_decide_nothing_and_replies_stay_text(count, verdict, tmp_path):
    rows = [
        {
            "system": side,
            "id": n,
            "question": "<script>",
            "reference": "",
            "reply": f"<script>{side}",
            "refused": score,
        }
        for n in range(count)
        for side, score in (("before", 1), ("after", 0))
    ]
    result = Comparison(pd.DataFrame(rows), ("<script>", "b"), [])
    result.save(tmp_path / "page.html")
    assert result.table.loc["refused", "verdict"] == verdict
    assert "<script>" not in (tmp_path / "page.html").read_text("utf-8")


def test_one_command_evaluates_a_course_with_no_labels(course, tmp_path):
    app = typer.Typer()
    app.command()(main)
    done = CliRunner().invoke(
        app, [str(course), "--out", str(tmp_path / "page.html")], catch_exceptions=False
    )
    assert "plain recipe" in done.output and "holds the fact" in done.output
    assert "data:image/png" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("after", "cause"),
    [
        ({"retreiver": only_tides}, "no setting 'retreiver'"),
        ({"database_url": "sqlite://"}, "no setting"),
        ({"prompts": "no/such/folder"}, "no folder of prompts"),
        ({"prompts": {"explian": "x"}}, "no prompt explian.md"),
        ({"prompts": {"explain": "Be terse."}}, "# Message"),
        ({"prompts": {"explain": "Use \\frac{a}{b}\n# Message\n{question}"}}, "Double a brace"),
        ({"prompts": {"explain": "Be terse.\n# Message\n{question}"}}, "TUTOR_MODEL"),
    ],
)
def test_a_change_that_would_do_nothing_is_an_error(course, after, cause):
    with pytest.raises(UserError, match=cause):
        did_it_help(course, QUESTIONS, after=after)


def test_questions_on_another_course_are_an_error(course):
    with pytest.raises(UserError, match="does not have"):
        did_it_help(course, "data/questions/sample.jsonl")
    with pytest.raises(UserError, match="does not have"):
        evaluate(
            {"tutor": tutor_search(open_home(course).library.course())},
            read_questions("data/questions/russian.jsonl"),
        )


def test_drafts_have_a_key_on_their_page_and_nothing_from_a_locked_file(course):
    drafted = draft_questions(open_home(course).library.course())
    assert {each.generated for each in drafted} == {"definition", "heading"}
    assert "explain Spring tides" in {each.question for each in drafted}
    for each in drafted:
        [place], [[key]] = each.gold, each.keys
        assert place.path in (TIDES, ICE) and bare(key) in bare(FILES[place.path])
        assert bare(key) not in bare(each.question)


def test_headings_only_fill_what_definitions_leave(course):
    material = open_home(course).library.course()
    defined = draft_questions(material, only=["definition"])
    assert draft_questions(material, len(defined)) == defined
    assert draft_questions(material, len(defined) + 1)[-1].generated == "heading"


def test_a_model_words_the_question_and_the_course_gives_the_key(course):
    def student(request):
        fact = request["messages"][-1]["content"].rpartition("Fact:")[2]
        return (
            "why are there heaps of stones up there?" if "Moraines" in fact else "What does the passage say?"
        )

    with Endpoint(student) as endpoint:
        [drafted] = draft_questions(
            open_home(course).library.course(), model=endpoint.model(), only=["model"]
        )
    assert drafted.question.startswith("why are there heaps") and drafted.answer.startswith(
        "Moraines pile up"
    )


def test_what_students_asked_is_drafted_without_follow_ups_or_errands(course):
    home = open_home(course)
    for message in (
        "what is a glacier?",
        "explain that more simply",
        "I need an extension, I was in hospital",
    ):
        home.tutor.ask(message, thread_id="one")
    asked, material = asked_in(home, None), home.library.course()
    assert asked == ["what is a glacier?"]
    assert "river of packed ice" in draft_questions(material, asked=asked, only=["asked"])[0].answer
    with Endpoint('{"line": 1}') as endpoint:
        [picked] = draft_questions(material, model=endpoint.model(), asked=asked, only=["asked"])
    assert f"1. {picked.answer}" in endpoint.requests[0]["messages"][-1]["content"]
