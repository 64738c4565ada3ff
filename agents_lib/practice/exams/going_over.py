"""Going over an exam that has been handed in. Solutions are looked up again, behind today's locks."""

from agents_lib.practice.exams.exam import Exam, Question
from agents_lib.practice.exams.examination import Examination, Update, bracketed, reported
from agents_lib.practice.exams.report import result_of
from agents_lib.practice.problems.hints import readings
from agents_lib.practice.problems.presenting import (
    focus_on,
    no_solution,
    present,
    show_solution,
)
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.state import Task
from agents_lib.understanding.intents import ReviewExam, Step
from core_lib.markup import escape

HOW_TO_REVIEW = "To see a question again with your answer, say **go over question {number}**."


def review(practice: Practice, task: Task) -> Update:
    """The exam of this conversation, or else the student's latest from any."""
    turn, intent = practice.turn(task), task.intent
    assert isinstance(intent, ReviewExam | Step)
    wanted = intent.exam_id if isinstance(intent, ReviewExam) else ""
    exam = None if wanted else Exam.recalled(task) or Exam.last_finished(task)
    if not exam:
        kept = next((each for each in turn.progress.exams() if wanted in ("", each.id)), None)
        if not (kept and kept.data):
            turn.say(
                kept.markdown if kept else "You have finished no mock exam yet. Say **mock exam** to sit one."
            )
            return {"finding": turn.finding("mock_exam", Examination())}
        exam = Exam.model_validate(kept.data | {"to_compare": []})
    number, examination = intent.question, Examination()
    if isinstance(intent, Step) and not number:
        number = 1 if exam.past_the_end else exam.current + 1 + {"next": 1, "back": -1}.get(intent.to, 0)
    if not number:
        examination.result = result_of(exam)
        turn.say(examination.result.markdown())
        _list_outcomes(turn, exam)
    elif (place := exam.place_of(number)) is not None:
        exam.current, exam.past_the_end = place, False
        _go_over(turn, exam.questions[place], place + 1, examination)
    else:
        turn.say(f"That exam had {len(exam.questions)} question{'s' * (len(exam.questions) > 1)}.")
    if exam.to_compare:
        turn.say(f"Back to question {exam.to_compare[0][0] + 1}{bracketed(exam.to_compare[0][1])}.")
    focus = None if exam.past_the_end else focus_on(turn, exam.questions[exam.current].item)
    return reported(turn, exam, examination) | {"focus": focus}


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
