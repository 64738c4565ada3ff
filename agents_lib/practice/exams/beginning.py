"""A paper becomes an exam: how long it is, and what the student is told before spending their time on it."""

from collections import Counter

from agents_lib.practice.exams.exam import Exam, Question
from agents_lib.practice.exams.paper import FULL
from agents_lib.practice.problems.problem import Problem
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.sitting import Item
from agents_lib.practice.problems.turn import Turn
from agents_lib.understanding.intents import StartExam
from core_lib.markup import escape

USUAL_MINUTES, MIN_MINUTES, MAX_MINUTES = 45, 5, 240
_SOURCES = {
    "exam": "past exams",
    "bank": "the instructor's bank",
    "notes": "the notes",
    "drafted": "those that your instructor approved",
    "assignment": "the assignments",
}


def minutes_for(wish: StartExam) -> int:
    return min(max(wish.minutes, MIN_MINUTES), MAX_MINUTES) if wish.minutes else USUAL_MINUTES


def exam_of(turn: Turn, wish: StartExam, paper: list[Problem]) -> Exam:
    """It has the length that was asked for if the paper suits that, and otherwise a minute a mark."""
    minutes, total = minutes_for(wish), sum(problem.marks for problem in paper)
    suits = not _is_short(wish, paper) and (bool(wish.minutes) or total <= 1.25 * minutes)
    return Exam(
        started=turn.progress.clock(),
        minutes=minutes if (wish.minutes if wish.count else suits) else total,
        questions=[
            Question(item=Item(problem=each.id), topic=each.topic, marks=each.marks) for each in paper
        ],
    )


def introduce(turn: Turn, wish: StartExam, scope: Scope, paper: list[Problem], exam: Exam) -> None:
    total = sum(problem.marks for problem in paper)
    size = f"{len(paper)} question{'s' * (len(paper) > 1)}, {total} marks, {exam.minutes} minutes"
    turn.say(f"**Mock exam on {escape(scope.in_words())}:** {size}.", _provenance(turn, paper))
    turn.say(_what_is_added(scope, paper), _what_cannot_be_marked(turn, exam))
    if _is_short(wish, paper):
        turn.say("It is shorter than planned, as I have no more questions that fit.")
    turn.say("Say **finish** to hand it in. Until then, **skip**, **back** and **question 2** move about.")


def _is_short(wish: StartExam, paper: list[Problem]) -> bool:
    return (
        len(paper) < wish.count
        if wish.count
        else sum(each.marks for each in paper) < FULL * minutes_for(wish)
    )


def _provenance(turn: Turn, paper: list[Problem]) -> str:
    counts = Counter(problem.origin for problem in paper)
    drawn = ", ".join(f"{count} from {_SOURCES[origin]}" for origin, count in counts.most_common())
    locked = "exam" not in counts and any(
        each.metadata.category == "exam" for each in turn.catalogue.course.withheld()
    )
    return f"Questions: {drawn}." + " Past exams that are not released are left out." * locked


def _what_is_added(scope: Scope, paper: list[Problem]) -> str:
    added = [problem for problem in paper if not scope.fit(problem)]
    topics = "; ".join(dict.fromkeys(problem.topic for problem in added))
    return (
        f"That topic has too few to fill the time, so {len(added)} are on those around it: {escape(topics)}."
        * bool(added)
    )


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
