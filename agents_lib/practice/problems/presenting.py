"""Problems and solutions put before the student: as Markdown, and as cards for fronts that draw them."""

from string import ascii_uppercase

from pydantic import BaseModel, Field

from agents_lib.practice.problems.problem import Excerpt, Problem, Scheme, Solution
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


def set_before(turn: Turn, item: Item, number: int | None = None) -> Card | None:
    """With word of how it will be marked, before any time is spent on it."""
    if (card := present(turn, item, number)) and (posed := turn.catalogue.posed(item.problem)):
        turn.say(_how_it_is_marked(posed.scheme))
    return card


def present_current(turn: Turn, sitting: Sitting) -> Card | None:
    return set_before(turn, sitting.item, sitting.current + 1 if len(sitting.items) > 1 else None)


def present_part(turn: Turn, item: Item, part: str) -> Excerpt | None:
    problem = turn.catalogue.problem(item)
    if not (problem and (shown := problem.shown_parts.get(part))):
        return None
    turn.say(shown.text)
    turn.citations += filter(None, [shown.source])
    return turn.catalogue.placed(shown)


def _how_it_is_marked(scheme: Scheme) -> str:
    if scheme.keyed_share == 1:
        return ""
    if scheme.keys:
        keyed = ", ".join(f"({part})" for part in scheme.labels if part in scheme.keys)
        rest = (
            "For the rest, you will compare with the solution."
            if scheme.solutions
            else "I have no key for the rest."
        )
        return f"*I can mark {keyed}. {rest}*"
    if scheme.solutions:
        return "*I have no key for this one. When you have answered, you will compare with the solution.*"
    return f"*I cannot mark this one. {no_solution(scheme)} I can give hints and check your working.*"


def show_solution(turn: Turn, solution: Solution) -> None:
    turn.say(solution.text)
    if solution.source:
        turn.say(f"*From {turn.cite(solution.source)}.*")


def no_solution(scheme: Scheme) -> str:
    if scheme.withheld:
        return "Your instructor has not released the solution to this problem."
    return "The course gives no solution to this problem."


def ask_own_verdict(turn: Turn, skip: Step | None = None) -> None:
    turn.say(HOW_DID_IT_GO)
    for label, score in (("Right", 1), ("Partly", 0.5), ("Wrong", 0)):
        turn.offer(label, OwnVerdict(score=score))
    turn.offer("Skip", skip or Step(to="next"))


def offer_options(turn: Turn, item: Item) -> None:
    problem = turn.catalogue.problem(item)
    for letter in ascii_uppercase[: len(problem.options) if problem else 0]:
        turn.offer(letter, Answer(answers=[Given(text=letter)]))


def invite(turn: Turn, sitting: Sitting, instead: str = "") -> str:
    """Say what can be typed next, and offer it as controls. Returns the part that an answer would be to."""
    if sitting.comparing is not None:
        ask_own_verdict(turn, Step(to="next_part" if sitting.comparing else "next"))
        return sitting.comparing
    if not sitting.is_open:
        turn.offer("Another", Practise())
        turn.offer("Harder", Practise(level=1))
        turn.offer("Easier", Practise(level=-1))
        turn.say("Say **another**, **harder** or **easier** to go on.")
        return ""
    scheme, problem = turn.catalogue.scheme(sitting.item), turn.catalogue.problem(sitting.item)
    part = sitting.open_part(scheme.labels)
    offer_options(turn, sitting.item)
    turn.offer("Hint", Step(to="hint"))
    if part in scheme.solutions and part in sitting.item.attempted:
        turn.offer("Solution", Step(to="solution"))
    turn.offer("Skip", Step(to="next"))
    others = [
        each for each in (problem.parts if problem else ()) if each not in (part, *sitting.item.settled)
    ]
    for other in others:
        turn.offer(f"({other})", Step(to="show", part=other))
    which = [f"question {sitting.current + 1}"] * (len(sitting.items) > 1) + [f"part ({part})"] * bool(part)
    to = f" to {', '.join(which)}" if which else ""
    turn.say(
        instead or f"Type your answer{to}, or say **hint**{', **next part**' * bool(others)} or **skip**."
    )
    return part


def focus_on(turn: Turn, item: Item) -> Relevance | None:
    """So that "which lecture covers this?" is about the problem."""
    if not (problem := turn.catalogue.problem(item)):
        return None
    lectures = [problem.lecture] if problem.lecture else []
    return Relevance(
        purpose="practise", topic=problem.topic, question=problem.topic, in_scope=True, lectures=lectures
    )
