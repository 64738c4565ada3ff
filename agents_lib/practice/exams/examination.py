"""What each of the examiner's steps returns."""

from typing import Any

from pydantic import BaseModel, Field

from agents_lib.practice.exams.exam import NOTE, Exam
from agents_lib.practice.exams.report import Result, result_of
from agents_lib.practice.problems.presenting import Card, ask_own_verdict, offer_options
from agents_lib.practice.problems.problem import Solution
from agents_lib.practice.problems.turn import Turn
from agents_lib.practice.progress import Kept
from agents_lib.state import Task
from agents_lib.understanding.intents import Step

Update = dict[str, Any]


class Examination(BaseModel):
    questions: int = 0
    saved: dict[int, dict[str, str]] = Field(default={}, description="This turn's, by question and part.")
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


def reported(turn: Turn, exam: Exam | None, examination: Examination, **fields: Any) -> Update:
    if exam:
        examination.questions = len(exam.questions)
        examination.minutes_left = exam.minutes_left(turn.progress.clock())
    if exam and exam.to_compare:
        ask_own_verdict(turn)
        examination.asks_own_verdict = True
    elif exam and not exam.handed_in:
        _offer_moves(turn, exam)
    if exam and exam.handed_in:
        result = result_of(exam)
        data = exam.model_dump(mode="json")
        kept = Kept(id=exam.id, at=exam.handed_in, title=result.score, markdown=result.markdown(), data=data)
        turn.progress.keep("exam", kept)
    awaits = "mock_exam" if exam and not exam.is_over else None
    finding = turn.finding("mock_exam", examination, awaits=awaits, **fields)
    return {"finding": finding, "examination": examination, "notes": exam.notes() if exam else {NOTE: None}}


def _offer_moves(turn: Turn, exam: Exam) -> None:
    if not exam.past_the_end:
        offer_options(turn, exam.questions[exam.current].item)
        turn.offer("Skip", Step(to="next"))
    if exam.current or exam.past_the_end:
        turn.offer("Back", Step(to="back"))
    turn.offer("Hand in", Step(to="finish"))
