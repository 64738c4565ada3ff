"""What each of the examiner's steps returns."""

from typing import Any

from pydantic import BaseModel

from agents_lib.practice.exams.exam import NOTE, Exam
from agents_lib.practice.exams.report import Result
from agents_lib.practice.problems.presenting import Card
from agents_lib.practice.problems.problem import Solution
from agents_lib.practice.problems.turn import Turn
from agents_lib.state import Task

Update = dict[str, Any]


class Examination(BaseModel):
    questions: int = 0
    minutes_left: int | None = None
    cards: list[Card] = []
    solutions: list[Solution] = []
    asks_own_verdict: bool = False
    result: Result | None = None


def under_way(task: Task) -> Exam:
    exam = Exam.recalled(task)
    assert exam is not None, "Without one, `choose_step` begins one."
    return exam


def bracketed(part: str) -> str:
    return f"({part})" if part else ""


def reported(turn: Turn, exam: Exam | None, examination: Examination, answered: bool = True) -> Update:
    if exam:
        examination.questions = len(exam.questions)
        examination.minutes_left = exam.minutes_left(turn.progress.clock())
    awaits = "mock_exam" if exam and not exam.is_over else None
    finding = turn.finding("mock_exam", examination, awaits=awaits, answered=answered)
    return {"finding": finding, "examination": examination, "notes": exam.notes() if exam else {NOTE: None}}
