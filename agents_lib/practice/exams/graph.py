"""The examiner: one question at a time, no hints, and no verdict until the paper is handed in."""

from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents_lib.model import Model
from agents_lib.practice.exams.beginning import exam_of, introduce, minutes_for
from agents_lib.practice.exams.exam import Exam
from agents_lib.practice.exams.examination import Examination, Update, bracketed, reported, under_way
from agents_lib.practice.exams.going_over import review
from agents_lib.practice.exams.grading import hand_in, take_own_verdict
from agents_lib.practice.exams.paper import MAX_QUESTIONS, draw_up
from agents_lib.practice.problems.judging import by_line, labelled
from agents_lib.practice.problems.presenting import present
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.practice.progress import ProgressStore
from agents_lib.state import Approval, Report, Task
from agents_lib.understanding.intents import Answer, ReviewExam, StartExam, Step
from core_lib.markup import escape
from rag_lib.library import Library

ANSWER_CHARACTERS = 4000
REPLACE, HAND_IN = "replace change", "hand submit"  # The verbs that say yes to each.


class ExaminerReport(Report):
    examination: Examination = Examination()


class ExaminerState(Task, ExaminerReport):
    pass


def build_examiner(
    library: Library, model: Model | None, progress: ProgressStore
) -> CompiledStateGraph[Any, Any, Any, Any]:
    practice = Practice(library, model, progress)
    steps = [begin, take_answer, move, hand_in, take_own_verdict, review, cancel, check_first]
    graph = StateGraph(ExaminerState, input_schema=Task, output_schema=ExaminerReport)
    for step in steps:
        graph.add_node(step.__name__, partial(step, practice))
        graph.add_edge(step.__name__, END)
    graph.add_conditional_edges(START, choose_step, [step.__name__ for step in steps])
    return graph.compile(checkpointer=False)


def choose_step(task: Task) -> str:
    exam, intent = Exam.recalled(task), task.intent
    to = intent.to if isinstance(intent, Step) else None
    if not exam or exam.handed_in:
        if isinstance(intent, StartExam):
            return "begin"
        if (
            isinstance(intent, ReviewExam)
            or to == "show"
            or (not exam and to not in (None, "finish", "stop"))
        ):
            return "review"
        return "take_own_verdict" if exam else "cancel"
    if task.decision:
        replaces = task.decision.approval.action["kind"] == REPLACE
        return "move" if task.decision.verdict != "approve" else "take_answer" if replaces else "hand_in"
    if to == "finish":
        return "check_first" if task.pressed and exam.unanswered else "hand_in"
    return (
        "cancel"
        if to == "stop"
        else "take_answer"
        if isinstance(intent, Answer) and intent.answers
        else "move"
    )


def begin(practice: Practice, task: Task) -> Update:
    turn, wish = practice.turn(task), task.intent
    assert isinstance(wish, StartExam)
    # A mock exam that names no topic is on the whole course, whatever was last talked about.
    scope = Scope.asked_for(turn.catalogue.course, task.relevance if wish.subject or wish.on_this else None)
    paper = draw_up(turn, scope, minutes_for(wish), wish.count and min(wish.count, MAX_QUESTIONS))
    if not paper:
        turn.say(f"I have no questions on {escape(scope.in_words())} to make an exam from. Try other topics.")
        return reported(turn, None, Examination(), answered=False)
    exam = exam_of(turn, wish, paper)
    turn.progress.note_set(*(problem.id for problem in paper))
    introduce(turn, wish, scope, paper, exam)
    return ask(turn, exam, Examination())


def take_answer(practice: Practice, task: Task) -> Update:
    """A saved answer is always shown back, and is replaced only by what is plainly meant to."""
    turn, exam, saved = practice.turn(task), under_way(task), Examination()
    given = Answer(**task.decision.approval.action["answer"]) if task.decision else task.intent
    assert isinstance(given, Answer)
    places = [exam.place_of(each.question) if each.question else exam.current for each in given.answers]
    if None in places:
        turn.say(f"This exam has {len(exam.questions)} questions, so I have saved nothing.")
        return reported(turn, exam, saved)
    unaddressed = exam.past_the_end and not given.answers[0].question
    exam.past_the_end, replaced = False, []
    schemes = (turn.catalogue.scheme(exam.questions[place or 0].item) for place in places)
    for each in [line for pair in zip(given.answers, schemes, strict=True) for line in by_line(*pair)]:
        exam.current = exam.place_of(each.question or exam.current + 1) or 0
        question = exam.questions[exam.current]
        scheme = turn.catalogue.scheme(question.item)
        part, text = labelled(each, turn.catalogue.problem(question.item), scheme)
        left = [label for label in scheme.labels if label not in question.answers]
        part = part or (left or scheme.labels[-1:])[0]
        if (
            not part
            and each.part
            and (earlier := question.answers.get(part))
            and f"({each.part})" not in earlier
        ):
            text = f"{earlier} {text}"  # Another part of a question that is marked as a whole.
        elif question.answers.get(part, text) != text:
            replaced.append(
                f"“{escape(question.answers[part])}” with “{escape(text)}” for question {exam.current + 1}"
            )
        question.answers[part] = text[:ANSWER_CHARACTERS]
        saved.saved.setdefault(exam.current + 1, {})[part] = question.answers[part]
    if replaced and (given.tentative or unaddressed) and not task.decision:
        action = {"kind": REPLACE, "answer": given.model_dump(mode="json")}
        asked = Approval(
            route="mock_exam", question=f"Shall I replace {replaced[0]}? (yes / no)", action=action
        )
        return reported(turn, under_way(task), Examination(), approvals=[asked])
    for number, answers in saved.saved.items():
        turn.say(f"Saved for question {number}: {_in_words(answers)}")
    if left := [label for label in scheme.labels if label not in question.answers]:
        turn.say(f"Now part ({left[0]}).")
        return reported(turn, exam, saved)
    return _onwards(turn, exam, saved)


def move(practice: Practice, task: Task) -> Update:
    turn, exam, step = practice.turn(task), under_way(task), task.intent
    if task.decision:
        turn.say("I have changed nothing.")
    elif not isinstance(step, Step) or step.to in ("hint", "solution"):
        turn.say(
            "An exam is under way, so hints, solutions and other problems wait until it is over. "
            "Answer, or say **skip**, **finish** or **cancel**."
        )
        return reported(turn, exam, Examination())
    elif step.to in ("next", "next_part"):
        if exam.current + 1 == len(exam.questions):
            return _onwards(turn, exam, Examination())
        exam.current += 1
    elif step.question:
        place = exam.place_of(step.question)
        exam.current = len(exam.questions) - 1 if place is None else place
    elif step.to == "back" and not exam.past_the_end:
        exam.current = max(0, exam.current - 1)
    return ask(turn, exam, Examination())


def check_first(practice: Practice, task: Task) -> Update:
    turn, exam = practice.turn(task), under_way(task)
    numbers = ", ".join(str(place + 1) for place in exam.unanswered)
    question = f"Still unanswered: {numbers}. Shall I hand the exam in all the same? (yes / no)"
    asked = Approval(route="mock_exam", question=question, action={"kind": HAND_IN})
    return reported(turn, exam, Examination(), approvals=[asked])


def cancel(practice: Practice, task: Task) -> Update:
    turn = practice.turn(task)
    if Exam.recalled(task):
        turn.say("The exam is cancelled, and counts for nothing.")
    else:
        turn.say("No mock exam is under way. Ask for one, with its topics and length.")
    return reported(turn, None, Examination())


def _in_words(answers: dict[str, str]) -> str:
    return escape("; ".join(f"{bracketed(part)} {answer}".strip() for part, answer in answers.items()))


def _onwards(turn: Turn, exam: Exam, examination: Examination) -> Update:
    if later := [place for place in exam.unanswered if place > exam.current]:
        exam.current = later[0]
        return ask(turn, exam, examination)
    exam.past_the_end = True
    turn.say("That was the last question.")
    if exam.unanswered:
        turn.say(f"Unanswered: {', '.join(str(place + 1) for place in exam.unanswered)}.")
    turn.say("Say **finish** to hand it in, or name a question to go back to.")
    return reported(turn, exam, examination)


def ask(turn: Turn, exam: Exam, examination: Examination) -> Update:
    question, number = exam.questions[exam.current], exam.current + 1
    exam.past_the_end = False
    card = present(
        turn,
        question.item,
        number,
        f"Question {number} of {len(exam.questions)} ({question.marks} mark{'s' * (question.marks > 1)})",
    )
    left = exam.minutes_left(turn.progress.clock())
    if question.answers:
        turn.say(f"Your answer so far, which a new one replaces: {_in_words(question.answers)}")
    if card and len(card.answers) > 1:
        turn.say("Label each part's answer, as in `(a) 4 (b) 7`, or give them one at a time.")
    turn.say(
        f"*{left} min left.*" if left > 0 else "*Time is up. You may go on, and the report will say so.*"
    )
    examination.cards = [card] if card else []
    return reported(turn, exam, examination)
