"""The examiner: one question at a time, no hints, and no verdict until the paper is handed in."""

import re
from collections import Counter
from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents_lib.model import Model
from agents_lib.planner.wishes import length_in
from agents_lib.practice.exams.commands import (
    ANOTHER_EXAM,
    BACK,
    CANCEL,
    FINISH,
    NEXT,
    RESUME,
    asks_for_review,
    is_exam_command,
    names_a_question,
    question_named,
)
from agents_lib.practice.exams.exam import Exam, Question
from agents_lib.practice.exams.grading import hand_in, take_own_verdict
from agents_lib.practice.exams.outcome import Examination, Update, bracketed, reported, under_way
from agents_lib.practice.exams.paper import MAX_QUESTIONS, draw_up
from agents_lib.practice.exams.review import review
from agents_lib.practice.problems.presenting import present
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.replies import by_part, by_question, only_asks_for_a_check, without_framing
from agents_lib.practice.problems.scope import Scope
from agents_lib.practice.problems.sitting import Item
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.practice.problems.wishes import read_wish
from agents_lib.practice.progress import ProgressStore
from agents_lib.state import Report, Task
from core_lib.markup import escape
from rag_lib.library import Library

USUAL_MINUTES, MIN_MINUTES, MAX_MINUTES = 45, 5, 240
ANSWER_CHARACTERS = 4000
_SOURCES = {
    "exam": "past exams",
    "bank": "the instructor's bank",
    "definition": "the lectures' definitions",
    "assignment": "the assignments",
}


class ExaminerReport(Report):
    examination: Examination = Examination()


class ExaminerState(Task, ExaminerReport):
    pass


def build_examiner(
    library: Library, model: Model | None, progress: ProgressStore
) -> CompiledStateGraph[Any, Any, Any, Any]:
    practice = Practice(library, model, progress)
    steps = [begin, take_answer, move, hand_in, take_own_verdict, cancel]
    graph = StateGraph(ExaminerState, input_schema=Task, output_schema=ExaminerReport)
    for step in steps:
        graph.add_node(step.__name__, partial(step, practice))
        graph.add_edge(step.__name__, END)
    graph.add_conditional_edges(START, choose_step, [step.__name__ for step in steps])
    return graph.compile(checkpointer=False)


def choose_step(task: Task) -> str:
    exam, text = Exam.recalled(task), task.request.text.replace("’", "'")
    if CANCEL.fullmatch(text) or (not exam and FINISH.fullmatch(text)):
        return "cancel"
    sat = exam or Exam.last_finished(task)
    if sat and sat.handed_in and (asks_for_review(text) or names_a_question(text)):
        return "move"
    if sat and sat.is_over and NEXT.fullmatch(text):
        return "move"
    if not exam or (exam.handed_in and ANOTHER_EXAM.search(text)):
        return "begin"
    if exam.handed_in:
        return "take_own_verdict"
    if FINISH.fullmatch(text):
        return "hand_in"
    is_command = is_exam_command(text) or read_wish(text).follows_up or ANOTHER_EXAM.search(text)
    return "move" if is_command or asks_for_review(text) or only_asks_for_a_check(text) else "take_answer"


def begin(practice: Practice, task: Task) -> Update:
    turn, length, count = (
        practice.turn(task),
        length_in(task.request.text),
        read_wish(task.request.text).count,
    )
    # A mock exam that names no topic is on the whole course, whatever was last talked about.
    points_back = re.search(r"\b(on|about) (it|this|that|these|those)\b", task.request.text, re.I)
    carried = task.relevance and task.relevance.follow_up and not points_back
    scope = Scope.asked_for(turn.catalogue.course, None if carried else task.relevance)
    minutes = min(max(length.minutes, MIN_MINUTES), MAX_MINUTES) if length else USUAL_MINUTES
    paper = draw_up(turn, scope, minutes, count and min(count, MAX_QUESTIONS))
    if not paper:
        turn.say(f"I have no questions on {escape(scope.in_words())} to make an exam from. Try other topics.")
        return reported(turn, None, Examination(), answered=False)

    total = sum(problem.marks for problem in paper)
    is_short = len(paper) < count if count else total < 0.75 * minutes
    keeps_its_length = bool(length) if count else not is_short and total <= 1.25 * minutes
    exam = Exam(
        started=turn.progress.clock(),
        minutes=minutes if keeps_its_length else total,
        questions=[
            Question(item=Item(problem=each.id), topic=each.topic, marks=each.marks) for each in paper
        ],
    )
    turn.progress.note_set(*(problem.id for problem in paper))
    size = f"{len(paper)} question{'s' * (len(paper) > 1)}, {total} marks, {exam.minutes} minutes"
    turn.say(f"**Mock exam on {escape(scope.in_words())}:** {size}.", _provenance(turn, paper))
    turn.say(_what_cannot_be_marked(turn, exam))
    if is_short:
        turn.say("It is shorter than planned, as I have no more questions that fit.")
    turn.say("Say **finish** to hand it in. Until then, **skip**, **back** and **question 2** move about.")
    return _ask(turn, exam)


def take_answer(practice: Practice, task: Task) -> Update:
    turn, exam = practice.turn(task), under_way(task)
    labels: list[str] = []
    answers = by_question(without_framing(task.request.text), len(exam.questions))
    if exam.past_the_end and exam.questions[exam.current].answers and not answers[0].label:
        turn.say(
            "I have changed nothing. To change an answer, go back to it, as in **question 1**. "
            "Say **finish** to hand the exam in."
        )
        return reported(turn, exam, Examination())
    exam.past_the_end = False
    for number, text in answers:
        exam.current = int(number) - 1 if number else exam.current
        question = exam.questions[exam.current]
        labels = turn.catalogue.scheme(question.item).labels
        for label, answer in by_part(text, labels):
            part = label or next((each for each in labels if each not in question.answers), labels[-1])
            question.answers[part] = answer[:ANSWER_CHARACTERS]
    turn.say(f"Saved for question {exam.current + 1}.")
    if left := [label for label in labels if label not in exam.questions[exam.current].answers]:
        turn.say(f"Now part ({left[0]}).")
        return reported(turn, exam, Examination())
    return _onwards(turn, exam)


def move(practice: Practice, task: Task) -> Update:
    """To another question, which after the exam is shown with its answer."""
    turn, exam, text = practice.turn(task), Exam.recalled(task), task.request.text
    if exam is None or exam.handed_in:
        return review(practice, task)
    action = read_wish(text).action
    if (named := question_named(text, len(exam.questions))) is not None:
        exam.current = named
    elif BACK.fullmatch(text):
        exam.current = max(0, exam.current - 1)
    elif action == "skip":
        return _onwards(turn, exam)
    elif not (action == "repeat" or RESUME.fullmatch(text)):
        turn.say(
            "An exam is under way, so hints, solutions and other problems wait until it is over. "
            "Answer, or say **skip**, **finish** or **cancel**."
        )
        return reported(turn, exam, Examination())
    return _ask(turn, exam)


def cancel(practice: Practice, task: Task) -> Update:
    turn, exam = practice.turn(task), Exam.recalled(task)
    if exam is None:
        turn.say("No mock exam is under way. Ask for one, with its topics and length.")
    elif exam.handed_in:
        exam.to_compare = []
        turn.say("The exam is closed.")
        return reported(turn, exam, Examination())
    else:
        turn.say("The exam is cancelled, and counts for nothing.")
    return reported(turn, None, Examination())


def _provenance(turn: Turn, paper: list[Problem]) -> str:
    counts = Counter(problem.origin for problem in paper)
    drawn = ", ".join(f"{count} from {_SOURCES[origin]}" for origin, count in counts.most_common())
    locked = "exam" not in counts and any(
        each.metadata.category == "exam" for each in turn.catalogue.course.withheld()
    )
    return f"Questions: {drawn}." + " Past exams that are not released are left out." * locked


def _what_cannot_be_marked(turn: Turn, exam: Exam) -> str:
    """Said before the student spends their time on it."""
    schemes = (turn.catalogue.scheme(question.item) for question in exam.questions)
    numbers = [str(number) for number, each in enumerate(schemes, 1) if not (each.keys or each.solutions)]
    if len(numbers) == len(exam.questions):
        return (
            "**I cannot mark this paper**, as no solution to it is open to you. "
            "Sit it for timed practice, or say **cancel**."
        )
    which = f"question{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
    return f"I cannot mark {which}: no solution is open to you." if numbers else ""


def _onwards(turn: Turn, exam: Exam) -> Update:
    if later := [place for place in exam.unanswered if place > exam.current]:
        exam.current = later[0]
        return _ask(turn, exam)
    exam.past_the_end = True
    turn.say("That was the last question.")
    if exam.unanswered:
        turn.say(f"Unanswered: {', '.join(str(place + 1) for place in exam.unanswered)}.")
    turn.say("Say **finish** to hand it in, or name a question to go back to.")
    return reported(turn, exam, Examination())


def _ask(turn: Turn, exam: Exam) -> Update:
    question, number = exam.questions[exam.current], exam.current + 1
    exam.past_the_end = False
    card = present(
        turn, question.item, number, f"Question {number} of {len(exam.questions)} ({question.marks} marks)"
    )
    left = exam.minutes_left(turn.progress.clock())
    if so_far := "; ".join(f"{bracketed(part)} {answer}" for part, answer in question.answers.items()):
        turn.say(f"Your answer so far, which a new one replaces: {escape(so_far)}")
    if card and len(card.answers) > 1:
        turn.say("Label each part's answer, as in `(a) 4 (b) 7`, or give them one at a time.")
    turn.say(
        f"*{left} min left.*" if left > 0 else "*Time is up. You may go on, and the report will say so.*"
    )
    return reported(turn, exam, Examination(cards=[card] if card else []))
