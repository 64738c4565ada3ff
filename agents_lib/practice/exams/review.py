"""Going over an exam that has been handed in. Solutions are looked up again, behind today's locks."""

from agents_lib.practice.exams.commands import NEXT, question_to_review
from agents_lib.practice.exams.exam import Exam, Question
from agents_lib.practice.exams.outcome import Examination, Update, bracketed, reported
from agents_lib.practice.problems.hints import readings
from agents_lib.practice.problems.presenting import HOW_DID_IT_GO, no_solution, present, show_solution
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.state import Task
from core_lib.markup import escape

HOW_TO_REVIEW = "To see a question again with your answer, say **go over question {number}**."


def review(practice: Practice, task: Task) -> Update:
    turn, exam = practice.turn(task), Exam.recalled(task) or Exam.last_finished(task)
    assert exam is not None, "`choose_step` found one."
    count, examination = len(exam.questions), Examination(asks_own_verdict=bool(exam.to_compare))
    number = question_to_review(task.request.text, count)
    if NEXT.fullmatch(task.request.text):
        number = 1 if exam.past_the_end else exam.current + 2
    if number is None:
        _list_outcomes(turn, exam)
    elif 1 <= number <= count:
        exam.current, exam.past_the_end = number - 1, False
        _go_over(turn, exam.questions[number - 1], number, examination)
    else:
        turn.say(f"That exam had {count} question{'s' * (count > 1)}.")
    if exam.to_compare:
        place, part = exam.to_compare[0]
        turn.say(f"Back to question {place + 1}{bracketed(part)}. {HOW_DID_IT_GO}")
    return reported(turn, exam, examination)


def invitation(exam: Exam) -> str:
    missed = (n for n, each in enumerate(exam.questions, 1) if each.marks_earned < each.marks)
    return HOW_TO_REVIEW.format(number=next(missed, 1))


def _list_outcomes(turn: Turn, exam: Exam) -> None:
    rows = (
        f"- **Question {number}** ({escape(question.topic)}): {_outcome(question)}."
        for number, question in enumerate(exam.questions, 1)
    )
    turn.say("\n".join(rows), invitation(exam))


def _outcome(question: Question) -> str:
    if not question.answers:
        return "not answered"
    if not question.marks_decided:
        return "not marked"
    return f"{round(question.marks_earned, 1):g} of {round(question.marks_decided, 1):g} marks"


def _go_over(turn: Turn, question: Question, number: int, examination: Examination) -> None:
    if not (card := present(turn, question.item, number, f"Question {number}")):
        return
    for part, answer in question.answers.items():
        verdict = {None: "not marked", 0.0: "incorrect", 1.0: "correct"}.get(
            question.scores.get(part), "partly right"
        )
        turn.say(f"**You wrote{f' for ({part})' * bool(part)}:** {escape(answer)} ({verdict})")
    if not question.answers:
        turn.say("You did not answer it.")
    scheme = turn.catalogue.scheme(question.item)
    for part, solution in scheme.solutions.items():
        turn.say(f"**Solution{f' to ({part})' * bool(part)}**")
        show_solution(turn, solution)
        examination.solutions.append(solution)
    if not scheme.solutions:
        turn.say(no_solution(scheme))
        if reading := next(readings(turn.catalogue, card.problem), None):
            turn.say(reading.text)
            turn.citations += filter(None, [reading.reading])
