"""Problems and solutions put before the student: as Markdown, and as cards for fronts that draw them."""

from string import ascii_uppercase

from pydantic import BaseModel, Field

from agents_lib.practice.problems.problem import Problem, Scheme, Solution
from agents_lib.practice.problems.sitting import Item, Sitting
from agents_lib.practice.problems.turn import Turn
from core_lib.markup import escape

GONE = "That problem is no longer open to you. Ask me for another."
HOW_DID_IT_GO = "Was yours **right**, **partly** right or **wrong**?"


class Card(BaseModel):
    number: int | None = Field(description="Its place in a set or an exam. Begin an answer with it: `2. B`.")
    problem: Problem
    answers: list[str] = Field(description="A label for each answer wanted, as in `(a) 4`. One may be empty.")


def present(turn: Turn, item: Item, number: int | None = None, heading: str = "") -> Card | None:
    if (problem := turn.catalogue.problem(item)) is None:
        turn.say(GONE)
        return None
    title = escape(problem.title) if number is None else f"{heading or number}. {escape(problem.title)}"
    options = (
        f"- **{letter}.** {escape(text)}"
        for letter, text in zip(ascii_uppercase, problem.options, strict=False)
    )
    turn.say(f"**{title}**", problem.statement, "\n".join(options))
    if problem.source:
        has_figures = problem.source.see_page or problem.pictures
        advice = " Open it for the figures and formulas." if has_figures else ""
        turn.say(f"*From {turn.cite(problem.source)}.{advice}*")
    return Card(
        number=number, problem=turn.catalogue.placed(problem), answers=turn.catalogue.scheme(item).labels
    )


def present_current(turn: Turn, sitting: Sitting) -> Card | None:
    return present(turn, sitting.item, sitting.current + 1 if len(sitting.items) > 1 else None)


def show_solution(turn: Turn, solution: Solution) -> None:
    turn.say(solution.text)
    if solution.source:
        turn.say(f"*From {turn.cite(solution.source)}.*")


def no_solution(scheme: Scheme) -> str:
    if scheme.withheld:
        return "Your instructor has not released the solution to this problem."
    return "The course gives no solution to this problem."


def invite(turn: Turn, sitting: Sitting) -> None:
    """Say what can be typed next."""
    if sitting.comparing is not None:
        return turn.say(HOW_DID_IT_GO)
    if not sitting.is_open:
        return turn.say("Say **another**, **harder** or **easier** to go on.")
    labels = turn.catalogue.scheme(sitting.item).labels
    part = sitting.open_part(labels)
    which = [f"question {sitting.current + 1}"] * (len(sitting.items) > 1) + [f"part ({part})"] * bool(part)
    to = f" to {', '.join(which)}" if which else ""
    return turn.say(f"Type your answer{to}, or say **hint** or **skip**.")
