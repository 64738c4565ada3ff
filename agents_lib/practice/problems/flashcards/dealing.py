"""The exerciser's steps for flashcards: deal a pile, and turn, grade or leave its top card."""

from datetime import datetime
from typing import Any, get_args

from pydantic import BaseModel, Field

from agents_lib.practice.problems.flashcards.deck import Deck
from agents_lib.practice.problems.flashcards.pile import NOTE, Pile
from agents_lib.practice.problems.presenting import focus_on, show_solution
from agents_lib.practice.problems.problem import WHOLE, Problem, Solution
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.sitting import Item
from agents_lib.practice.problems.turn import Practice, Turn
from agents_lib.practice.progress.reviews import CardReview, graded
from agents_lib.state import Task
from agents_lib.understanding.intents import CardMove, Flashcards, Grade
from core_lib.markup import escape

Update = dict[str, Any]

USUAL_PILE, USUAL_REVIEW, LARGEST_PILE = 10, 20, 50
GRADES: tuple[Grade, ...] = get_args(Grade)
NONE_OPEN = "No flashcard is open. Say **flashcards**, with a topic if you like, or **review my cards**."
TO_ANKI = (
    "The course's {count} flashcards come as one Anki deck. Download it from the web app's **Progress** page "
    "or from `/api/cards/anki`, or run `tutor cards --anki FILE`. In Anki, choose File, then Import."
)


class Dealt(BaseModel):
    flashcard: Problem | None = Field(default=None, description="The top one. Its statement is its front.")
    solution: Solution | None = Field(default=None, description="Its back, once it is turned.")
    left: int = 0
    offers_export: bool = False


def deal(practice: Practice, task: Task) -> Update:
    turn, wish = practice.turn(task), task.intent
    assert isinstance(wish, Flashcards)
    scope = _scope(turn, task, wish)
    deck = Deck.of(turn.catalogue, turn.progress, scope)
    if not deck.counts.total:
        turn.say(f"I found nothing in the notes on {escape(scope.in_words())} to make flashcards from.")
        return _reported(turn, None, answered=False)
    if wish.wants == "export":
        turn.say(TO_ANKI.format(count=deck.counts.total))
        return _reported(turn, None, Dealt(offers_export=True))
    cards = deck.due if wish.wants == "due" else [*deck.due, *deck.new] or deck.later
    if not cards:
        return _over(turn, deck)
    usual = USUAL_REVIEW if wish.wants == "due" else USUAL_PILE
    pile = Pile(scope=scope, cards=[each.id for each in cards[: min(wish.count or usual, LARGEST_PILE)]])
    size = (
        "all learnt, so this is ahead of time"
        if cards is deck.later
        else f"{len(deck.due)} due, {len(deck.new)} new"
    )
    name = scope.in_words()
    if scope.topic and not any(map(scope.is_named_by, deck.cards)):
        turn.say(f"No card names {escape(name)}, so these are from the lecture that comes nearest.")
        name = cards[0].topic
    turn.say(f"**Flashcards on {escape(name)}:** {size}.")
    return show_top(turn, pile)


def move_card(practice: Practice, task: Task) -> Update:
    turn, pile, step = practice.turn(task), Pile.recalled(task), task.intent
    assert isinstance(step, CardMove)
    if not (pile and pile.cards):
        return none_open(turn)
    if step.to == "stop":
        pile.cards = []
    elif step.to == "skip":
        pile.take_top()
    elif step.to in GRADES and pile.turned:
        _grade(turn, pile, step.to)
    elif step.to != "show":  # A card is not graded before its back has been seen.
        pile.turned = True
    return show_top(turn, pile, step.recalled)


def none_open(turn: Turn) -> Update:
    turn.say(NONE_OPEN)
    return _reported(turn, None)


def _scope(turn: Turn, task: Task, wish: Flashcards) -> Scope:
    """ "More cards" stays with the last pile, unless the conversation has since turned elsewhere."""
    if wish.wants == "export" or (wish.wants == "due" and not wish.subject):
        return Scope()
    before = Pile.recalled(task)
    if before and not wish.subject and (not task.focus or task.focus.purpose == "practise"):
        return before.scope
    return Scope.asked_for(turn.catalogue.course, task.relevance)


def _grade(turn: Turn, pile: Pile, grade: Grade) -> None:
    card = pile.take_top()
    review = CardReview(id=f"{pile.id}/{pile.graded:04}", card=card, grade=grade, at=turn.progress.clock())
    turn.progress.record_review(review)
    pile.graded += 1
    if grade == "again":
        pile.cards.append(card)
    else:
        pile.known += 1


def show_top(turn: Turn, pile: Pile, recalled: str = "") -> Update:
    while pile.cards and not turn.catalogue.problem(Item(problem=pile.cards[0])):
        pile.take_top()  # It was locked, changed or dropped after it was dealt.
    if not pile.cards:
        turn.say(f"**Done:** you knew {_cards(pile.known)}." if pile.graded else "We will stop there.")
        return _over(turn, Deck.of(turn.catalogue, turn.progress, Scope())) | {"notes": pile.notes()}
    item = Item(problem=pile.cards[0])
    card = turn.catalogue.problem(item)
    assert card is not None
    dealt = Dealt(flashcard=card, left=len(pile.cards))
    topic = escape(card.topic)
    place = f"*{_cards(dealt.left)} left · {topic}*"
    turn.say(place * (not pile.turned), card.statement.removeprefix(f"*{topic}*\n\n"))
    if pile.turned:
        dealt.solution = turn.catalogue.scheme(item).solutions[WHOLE]
        turn.say(f"You said: {escape(recalled)}" * bool(recalled))
        show_solution(turn, dealt.solution)
        _ask_for_a_grade(turn, card)
    else:
        turn.say("Say **flip** to see the back.")
        turn.offer("Flip", CardMove(to="turn"))
        turn.offer("Skip", CardMove(to="skip"))
        turn.offer("Stop", CardMove(to="stop"))
    return _reported(turn, pile, dealt) | {"focus": focus_on(turn, item)}


def _ask_for_a_grade(turn: Turn, card: Problem) -> None:
    state, now = turn.progress.cards(card.id).get(card.id), turn.progress.clock()
    turn.offer("Again", CardMove(to="again"))
    for grade in GRADES[1:]:
        turn.offer(f"{grade.title()} {_days(graded(state, grade, now).due, now)}d", CardMove(to=grade))
    turn.say("How well did you know it: **again**, **hard**, **good** or **easy**?")


def _over(turn: Turn, deck: Deck) -> Update:
    if deck.due:
        turn.say(f"Still due: {_cards(len(deck.due))}. Say **review my cards**.")
        turn.offer("Review", Flashcards(wants="due"))
    elif deck.next_due:
        days = _days(deck.next_due, turn.progress.clock())
        turn.say(
            f"No card is due now. The next comes back {'within a day' if days == 1 else f'in {days} days'}."
        )
    else:
        turn.say("No card is due, as you have graded none yet.")
    if deck.new:
        turn.say("For new ones, say **more cards**, or name a topic.")
        turn.offer("More cards", Flashcards())
    return _reported(turn, None)


def _reported(turn: Turn, pile: Pile | None, dealt: Dealt | None = None, answered: bool = True) -> Update:
    dealt = dealt or Dealt()
    topic = dealt.flashcard.topic if dealt.flashcard else ""
    finding = turn.finding(
        "exercise", dealt, awaits="exercise" if pile else None, answered=answered, topic=topic
    )
    return {"finding": finding, "notes": pile.notes() if pile else {NOTE: None}}


def _days(then: datetime, now: datetime) -> int:
    return max(1, round((then - now).total_seconds() / 86_400))


def _cards(count: int) -> str:
    return f"{count} card{'s' * (count != 1)}"
