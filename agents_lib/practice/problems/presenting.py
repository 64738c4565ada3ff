"""Problems and solutions put before the student: as Markdown, and as cards for fronts that draw them."""

from string import ascii_uppercase

from pydantic import BaseModel, Field

from agents_lib.practice.problems.problem import Problem, Scheme, Solution
from agents_lib.practice.problems.sitting import Item, Sitting
from agents_lib.practice.problems.turn import Turn
from agents_lib.state import Relevance
from agents_lib.understanding.intents import Answer, Given, OwnVerdict, Practise, Step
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


def ask_own_verdict(turn: Turn) -> None:
    turn.say(HOW_DID_IT_GO)
    for label, score in (("Right", 1), ("Partly", 0.5), ("Wrong", 0)):
        turn.offer(label, OwnVerdict(score=score))
    turn.offer("Skip", Step(to="next"))


def offer_options(turn: Turn, item: Item) -> None:
    problem = turn.catalogue.problem(item)
    for letter in ascii_uppercase[: len(problem.options) if problem else 0]:
        turn.offer(letter, Answer(answers=[Given(text=letter)]))


def invite(turn: Turn, sitting: Sitting, instead: str = "") -> None:
    """Say what can be typed next, and offer it as controls."""
    if sitting.comparing is not None:
        return ask_own_verdict(turn)
    if not sitting.is_open:
        turn.offer("Another", Practise())
        turn.offer("Harder", Practise(level=1))
        turn.offer("Easier", Practise(level=-1))
        return turn.say("Say **another**, **harder** or **easier** to go on.")
    scheme = turn.catalogue.scheme(sitting.item)
    part = sitting.open_part(scheme.labels)
    offer_options(turn, sitting.item)
    turn.offer("Hint", Step(to="hint"))
    if part in scheme.solutions and part in sitting.item.attempted:
        turn.offer("Solution", Step(to="solution"))
    turn.offer("Skip", Step(to="next"))
    part = part or sitting.item.part
    which = [f"question {sitting.current + 1}"] * (len(sitting.items) > 1) + [f"part ({part})"] * bool(part)
    to = f" to {', '.join(which)}" if which else ""
    return turn.say(instead or f"Type your answer{to}, or say **hint** or **skip**.")


def focus_on(turn: Turn, item: Item) -> Relevance | None:
    """So that "which lecture covers this?" is about the problem."""
    if not (problem := turn.catalogue.problem(item)):
        return None
    lectures = [problem.lecture] if problem.lecture else []
    return Relevance(
        purpose="practise", topic=problem.topic, question=problem.topic, in_scope=True, lectures=lectures
    )
