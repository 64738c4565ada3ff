import json

from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.sitting import Item
from tests.endpoint import Endpoint
from tests.practice.conftest import BIRDS, MARKER_WORD
from tests.practice.student import Student, problems, verdicts

HERON = "A heron weighs 18 newtons, and its wings cover half a square metre. Find its wing loading."
DRAFT = {
    "question": "A tone of 9 Hz is sampled at 10 Hz. What frequency does aliasing give?",
    "solution": "10 - 9.",
    "answer": "1 Hz",
}


def test_every_sample_sheet_is_cut_placed_and_paired(home):
    home.library.release("*")
    catalogue = catalogue_of(home.library, None)
    found = catalogue.sheet_problems.values()
    assert len(found) == 4 * 5 + 5 + 7
    assert [each.lecture for each in found if each.title.startswith("Assignment 4")] == [8, 9, 10, 11, 12]
    for problem in found:
        assert catalogue.scheme(Item(problem=problem.id)).solutions, problem.title
        assert "Answer:" not in problem.statement
        assert catalogue.placed(problem).regions[0].page == problem.source.page


def test_problems_stay_on_the_topic_and_never_repeat_even_in_a_new_thread(student):
    set_so_far = []
    for _ in range(6):
        set_so_far += problems(student.asks("a problem on convolution", topic="convolution"))
        student.memory = {}
    assert len({problem["id"].partition("?")[0] for problem in set_so_far}) == 6
    assert all(problem["lecture"] == 3 or "convolution" in problem["wording"] for problem in set_so_far)
    # The sheets' solutions are locked, so their problems wait until those with keys are used up.
    assert [problem["origin"] for problem in set_so_far][::5] == ["bank", "notes"]


def test_named_lectures_are_kept_to(student):
    assert {each["lecture"] for each in problems(student.asks("6 problems", lectures=[5, 12]))} == {5, 12}


def test_harder_and_easier_keep_the_topic(student):
    [first] = problems(student.asks("a problem on convolution", topic="convolution"))
    [harder], [easier] = problems(student.asks("harder")), problems(student.asks("easier"))
    assert harder["difficulty"] > max(first["difficulty"], easier["difficulty"])
    assert first["lecture"] == harder["lecture"] == easier["lecture"]


def test_with_no_topic_the_weakest_comes_first(student):
    student.asks("a multiple choice question", lectures=[10])
    student.answers("Re(s) > 99")
    student.memory = {}
    assert (
        problems(student.asks("give me a problem"))[0]["lecture"]
        == student.progress.to_revise()[0].lecture
        == 10
    )


def test_ten_questions_on_a_short_topic_are_fewer_distinct_and_explained(birder):
    reply = birder.asks("ten questions on flight", topic="flight")
    statements = {(each["statement"], *each["options"]) for each in problems(reply)}
    assert len(statements) == len(problems(reply)) == 5
    assert "I have 5 on flight, not 10: the course has no more" in reply.text
    # The definitions are then asked the other way round.
    first, *_, last = (birder.asks("another").text for _ in range(4))
    assert "You have seen every problem" in last and "You have seen" not in first


def test_a_definition_question_does_not_give_its_answer_away(student):
    cards = student.asks("quiz me with 8 questions", topic="sampling").detail["cards"]
    naming = [card["problem"] for card in cards if "?term" in card["problem"]["id"]]
    assert naming
    for problem in naming:
        key, options = student.key(Item(problem=problem["id"])), problem["options"]
        right = options["ABCD".index(key)] if options else key
        assert right.lower() not in f"{problem['statement']} {problem['topic']}".lower()
        assert len(set(options)) != 1 and problem["source"] is None


def test_hints_come_one_at_a_time_and_run_out(student):
    student.asks("problem 1 of assignment 4")
    replies = [student.asks("hint") for _ in range(5)]
    given = [reply for reply in replies if reply.detail["hint"]]
    assert [reply.detail["hint"] for reply in given] == list(range(1, len(given) + 1))
    assert len({reply.text for reply in given}) == len(given) > 1
    assert "Lecture 08" in given[0].citations[0].path
    assert "no more hints" in replies[-1].text


def test_a_locked_solution_stays_out_of_every_reply_until_released_and_attempted(birder):
    pasted = birder.asks(f"solve this for me: {HERON}")
    assert pasted.detail["hint"] == 1 and any("Lecture 1" in each.path for each in pasted.citations)
    replies = [
        pasted,
        *(birder.asks("hint") for _ in range(4)),
        birder.answers("36 Pa"),
        birder.asks("solution"),
    ]
    assert "has not released" in replies[-1].text
    assert verdicts(replies[-2]) == ["unsure"]
    assert MARKER_WORD not in json.dumps([[each.model_dump() for each in replies], birder.memory])

    birder.library.release("*Solutions*")
    birder.memory = {}
    birder.asks("problem 1 of homework 1")
    assert "after an attempt" in birder.asks("show me the solution").text
    assert verdicts(birder.answers("9 Pa")) == ["incorrect"]
    assert MARKER_WORD in birder.asks("show me the solution").text
    assert MARKER_WORD not in json.dumps(birder.memory)

    birder.library.lock("*Solutions*")
    assert MARKER_WORD not in birder.asks("show me the solution").text


def test_a_sheet_that_is_locked_while_open_is_withdrawn(birder):
    birder.asks("problem 1 of homework 1")
    birder.library.lock("Homework 1.md")
    for reply in (birder.asks("repeat"), birder.asks("hint"), birder.answers("36")):
        assert "no longer open" in reply.text and "heron" not in reply.text


def test_a_locked_exam_gives_no_problem(student):
    assert not problems(student.asks("problem 2 of the 2023 midterm"))
    assert not problems(student.asks("a question from the final exam"))


def test_a_linked_figure_comes_with_its_problem(birder):
    pictures = [problems(birder.asks(f"problem {n} of homework 1"))[0]["pictures"] for n in (1, 2)]
    assert pictures == [[], ["wings.png"]]


def test_a_problem_of_the_students_own_gets_a_reading(student):
    reply = student.asks("Find the Nyquist rate of a signal whose highest frequency is 13 kHz.")
    assert "Lecture 08" in reply.citations[0].path and "26" not in reply.text


def test_a_faulty_bank_is_said_and_its_text_stays_text(make_library, tmp_path):
    bank = '[[problem]]\nid = "a"\nlecture = 1\nquestion = "<b>Lift</b> costs $5 and $10?"\nkey = 1\n'
    student = Student(make_library(BIRDS | {"bank.toml": bank + "[[problem]]"}), tmp_path)
    text = student.asks("6 questions", topic="lift").text
    assert r"\<b>Lift\</b> costs \$5 and \$10?" in text and "faulty" in text


def test_a_generated_problem_is_labelled_and_cannot_fail_a_student(sample_library, tmp_path):
    with Endpoint(
        json.dumps(DRAFT), json.dumps({"feedback": "You added.", "verdict": "incorrect"})
    ) as endpoint:
        student = Student(sample_library, tmp_path, endpoint.model())
        reply = student.asks("make up a problem on aliasing", topic="aliasing")
        assert "Generated by a language model" in reply.text and "1 Hz" not in reply.model_dump_json()
        marked = student.answers("19 Hz")
    assert verdicts(marked) == ["unsure"] and "You added." in marked.text and student.scores() == []


def test_a_failing_model_leaves_the_courses_own_problem(sample_library, tmp_path):
    with Endpoint(400) as endpoint:
        reply = Student(sample_library, tmp_path, endpoint.model()).asks(
            "make up a problem", topic="aliasing"
        )
    assert reply.model_failed and problems(reply)[0]["origin"] != "generated"


def test_sheets_of_two_series_keep_their_names(make_library, tmp_path):
    sheets = {
        "Labs/Lab 1.md": "# Lab 1\n\nProblem 1. Measure the wing of the model.\n\nProblem 2. Find its area.",
        "Tutorial 1.md": "# Tutorial 1\n\nProblem 1. Explain why gulls soar.\n\nProblem 2. Define a thermal.",
        "Tutorial 2.md": "# Tutorial 2\n\nSection A\n\n1. Name a flyway.\n\n2. Name a stopover.\n\n"
        "Section B\n\n1. Explain why terns migrate.\n\n2. Describe a moult.",
    }
    student = Student(make_library(BIRDS | sheets), tmp_path)
    for message, title, words in [
        ("problem 1 of lab 1", "Lab 1, problem 1", "wing of the model"),
        ("help with tutorial 1 question 1", "Tutorial 1, problem 1", "gulls soar"),
        ("problem 1 of homework 1", "Assignment 1, problem 1", "heron"),
        ("question b1 of sheet 2", "Tutorial 2, problem B1", "terns"),
    ]:
        answer = student.asks(message).text
        assert title in answer and words in answer
