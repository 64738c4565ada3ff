"""The examiner: one question at a time, no hints, and no verdict until the paper is handed in."""

import re
from collections import Counter
from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from agents_lib.examiner.commands import (
    ANOTHER_EXAM,
    BACK,
    CANCEL,
    FINISH,
    RESUME,
    is_exam_command,
    question_named,
)
from agents_lib.examiner.exam import NOTE, Exam, Question
from agents_lib.examiner.paper import MAX_QUESTIONS, draw_up
from agents_lib.examiner.report import Result, result_of
from agents_lib.exerciser.presenting import HOW_DID_IT_GO, Card, present, show_solution
from agents_lib.exerciser.problem import Problem, Solution
from agents_lib.exerciser.scope import Scope
from agents_lib.exerciser.sitting import Item
from agents_lib.exerciser.turn import Practice, Turn
from agents_lib.exerciser.wishes import read_wish
from agents_lib.marker.judging import attempt, comment, judge
from agents_lib.marker.replies import by_part, by_question, own_score, without_framing
from agents_lib.model import Model
from agents_lib.planner.wishes import length_in
from agents_lib.progress import ProgressStore
from agents_lib.state import Report, Task
from core_lib.markup import escape
from rag_lib.library import Library

Update = dict[str, Any]

USUAL_MINUTES, MIN_MINUTES, MAX_MINUTES = 45, 5, 240
ANSWER_CHARACTERS = 4000
_SOURCES = {
    "exam": "past exams",
    "bank": "the instructor's bank",
    "definition": "the lectures' definitions",
    "assignment": "the assignments",
}


class Examination(BaseModel):
    questions: int = 0
    minutes_left: int | None = None
    cards: list[Card] = []
    solutions: list[Solution] = []
    asks_own_verdict: bool = False
    result: Result | None = None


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
    if not exam or (exam.handed_in and ANOTHER_EXAM.search(text)):
        return "begin"
    if exam.handed_in:
        return "take_own_verdict"
    if FINISH.fullmatch(text):
        return "hand_in"
    is_command = is_exam_command(text) or read_wish(text).follows_up or ANOTHER_EXAM.search(text)
    return "move" if is_command else "take_answer"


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
        return _report(turn, None, Examination(), answered=False)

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
    if is_short:
        turn.say("It is shorter than planned, as I have no more questions that fit.")
    turn.say(
        "I mark it when you say **finish**. Until then, **skip**, **back** and **question 2** move about."
    )
    return _ask(turn, exam)


def take_answer(practice: Practice, task: Task) -> Update:
    turn, exam = practice.turn(task), _under_way(task)
    labels: list[str] = []
    answers = by_question(without_framing(task.request.text), len(exam.questions))
    if exam.past_the_end and exam.questions[exam.current].answers and not answers[0].label:
        turn.say(
            "I have changed nothing. To change an answer, go back to it, as in **question 1**. "
            "Say **finish** to hand the exam in."
        )
        return _report(turn, exam, Examination())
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
        return _report(turn, exam, Examination())
    return _onwards(turn, exam)


def move(practice: Practice, task: Task) -> Update:
    turn, exam, text = practice.turn(task), _under_way(task), task.request.text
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
        return _report(turn, exam, Examination())
    return _ask(turn, exam)


def hand_in(practice: Practice, task: Task) -> Update:
    turn, exam = practice.turn(task), _under_way(task)
    exam.handed_in = turn.progress.clock()
    lines = [line for place in range(len(exam.questions)) for line in _mark_question(turn, exam, place)]
    turn.say("\n".join(lines))
    _record(turn, exam)
    if exam.to_compare:
        so_far = result_of(exam)
        turn.say(
            so_far.markdown() if so_far.out_of else "",
            "Now mark the rest yourself, or say **finish** to leave them.",
        )
    return _conclude(turn, exam)


def take_own_verdict(practice: Practice, task: Task) -> Update:
    turn, exam, text = practice.turn(task), _under_way(task), task.request.text
    (place, part), score = exam.to_compare[0], own_score(text)
    if score is not None:
        exam.questions[place].scores[part], exam.questions[place].self_marked = score, True
        _record(turn, exam)
    if FINISH.fullmatch(text):
        exam.to_compare = []
    elif score is not None or read_wish(text).action == "skip":
        exam.to_compare.pop(0)
    else:
        turn.say(f"{HOW_DID_IT_GO} Or say **skip** or **finish**.")
        return _report(turn, exam, Examination(asks_own_verdict=True))
    return _conclude(turn, exam)


def cancel(practice: Practice, task: Task) -> Update:
    turn, exam = practice.turn(task), Exam.recalled(task)
    if exam is None:
        turn.say("No mock exam is under way. Ask for one, with its topics and length.")
    else:
        turn.say(
            "The exam is closed." if exam.handed_in else "The exam is cancelled, and counts for nothing."
        )
    return _report(turn, None, Examination())


def _under_way(task: Task) -> Exam:
    exam = Exam.recalled(task)
    assert exam is not None, "Without one, `choose_step` begins one."
    return exam


def _provenance(turn: Turn, paper: list[Problem]) -> str:
    counts = Counter(problem.origin for problem in paper)
    drawn = ", ".join(f"{count} from {_SOURCES[origin]}" for origin, count in counts.most_common())
    locked = "exam" not in counts and any(
        each.metadata.category == "exam" for each in turn.catalogue.course.withheld()
    )
    return f"Questions: {drawn}." + " Past exams that are not released are left out." * locked


def _onwards(turn: Turn, exam: Exam) -> Update:
    if later := [place for place in exam.unanswered if place > exam.current]:
        exam.current = later[0]
        return _ask(turn, exam)
    exam.past_the_end = True
    turn.say("That was the last question.")
    if exam.unanswered:
        turn.say(f"Unanswered: {', '.join(str(place + 1) for place in exam.unanswered)}.")
    turn.say("Say **finish** to hand it in, or name a question to go back to.")
    return _report(turn, exam, Examination())


def _ask(turn: Turn, exam: Exam) -> Update:
    question, number = exam.questions[exam.current], exam.current + 1
    exam.past_the_end = False
    card = present(
        turn, question.item, number, f"Question {number} of {len(exam.questions)} ({question.marks} marks)"
    )
    left = exam.minutes_left(turn.progress.clock())
    if so_far := "; ".join(f"{_bracketed(part)} {answer}" for part, answer in question.answers.items()):
        turn.say(f"Your answer so far, which a new one replaces: {escape(so_far)}")
    if card and len(card.answers) > 1:
        turn.say("Label each part's answer, as in `(a) 4 (b) 7`, or give them one at a time.")
    turn.say(
        f"*{left} min left.*" if left > 0 else "*Time is up. You may go on, and the report will say so.*"
    )
    return _report(turn, exam, Examination(cards=[card] if card else []))


def _mark_question(turn: Turn, exam: Exam, place: int) -> list[str]:
    """Fills in its scores, and gives a line for each part, with the solution where it was missed."""
    question = exam.questions[place]
    problem, scheme = turn.catalogue.problem(question.item), turn.catalogue.scheme(question.item)
    whole, lines = question.answers.get(""), []
    for part in scheme.labels:
        answer, solution = question.answers.get(part), scheme.solutions.get(part)
        verdict = judge(problem, scheme, part, answer).verdict if problem and answer else "unsure"
        # The solutions may have been released or locked since the answer was given, changing its parts.
        unanswered = not (answer or whole or (not part and question.answers))
        question.scores[part] = (
            0.0 if problem and unanswered else {"correct": 1.0, "incorrect": 0.0}.get(verdict)
        )
        if not problem:
            outcome = "withdrawn from the course, and not counted."
        elif unanswered:
            outcome = "not answered."
        elif verdict == "incorrect" and solution:
            outcome = f"incorrect. {' '.join(solution.text.removeprefix('> ').split())}"
            outcome += f" *({turn.cite(solution.source)})*" if solution.source else ""
        elif verdict != "unsure":
            outcome = f"{verdict}."
        elif solution:
            outcome = "I am unsure, so you will compare it with the solution."
            exam.to_compare.append((place, part))
        else:
            outcome = "not marked, as no solution to it is open to you."
        lines.append(f"- **Question {place + 1}{_bracketed(part)}:** {outcome}")
    return lines


def _bracketed(part: str) -> str:
    return f"({part})" if part else ""


def _record(turn: Turn, exam: Exam) -> None:
    """One attempt for each question that was answered and marked. Recording it again replaces it."""
    attempts = [
        attempt(
            turn,
            f"{exam.id}/{place}",
            problem,
            question.marks_earned / question.marks_decided,
            self_marked=question.self_marked,
        )
        for place, question in enumerate(exam.questions)
        if question.answers and question.marks_decided and (problem := turn.catalogue.problem(question.item))
    ]
    turn.progress.record(*(each.model_copy(update={"at": exam.handed_in}) for each in attempts))


def _conclude(turn: Turn, exam: Exam) -> Update:
    """Puts the next comparison to the student or, when none is left, gives the report."""
    while exam.to_compare:
        place, part = exam.to_compare[0]
        question = exam.questions[place]
        problem, solution = (
            turn.catalogue.problem(question.item),
            turn.catalogue.scheme(question.item).solutions.get(part),
        )
        if problem and solution:
            answer = question.answers.get(part) or "; ".join(question.answers.values())
            turn.say(f"**Question {place + 1}{_bracketed(part)}.** You wrote: {escape(answer)}")
            show_solution(turn, solution)
            turn.say(comment(turn, problem, solution, answer), HOW_DID_IT_GO)
            return _report(
                turn, exam, Examination(solutions=[solution], asks_own_verdict=True, result=result_of(exam))
            )
        exam.to_compare.pop(0)
    result = result_of(exam)
    turn.say(result.markdown())
    return _report(turn, exam, Examination(result=result))


def _report(turn: Turn, exam: Exam | None, examination: Examination, answered: bool = True) -> Update:
    if exam:
        examination.questions = len(exam.questions)
        examination.minutes_left = exam.minutes_left(turn.progress.clock())
    awaits = "mock_exam" if exam and not exam.is_over else None
    finding = turn.finding("mock_exam", examination, awaits=awaits, answered=answered)
    return {"finding": finding, "examination": examination, "notes": exam.notes() if exam else {NOTE: None}}
