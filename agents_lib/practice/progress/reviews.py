"""When each flashcard is next due. It is replayed from the student's grades, as mastery is from attempts."""

from collections.abc import Iterable
from datetime import UTC, datetime

from fsrs import Card, Rating
from pydantic import BaseModel

from agents_lib.practice.progress.mastery import scheduler
from agents_lib.understanding.intents import Grade


class CardReview(BaseModel):
    """`id` names the occasion, so a turn that is retried counts once."""

    id: str
    card: str
    grade: Grade
    at: datetime


def schedule(reviews: Iterable[CardReview]) -> dict[str, Card]:
    """FSRS's state of each card, from its reviews, the oldest first."""
    cards: dict[str, Card] = {}
    for review in reviews:
        cards[review.card] = graded(cards.get(review.card), review.grade, review.at)
    return cards


def graded(card: Card | None, grade: Grade, at: datetime) -> Card:
    """None is a card that was never graded."""
    return scheduler.review_card(card or Card(card_id=0), Rating[grade.title()], at.astimezone(UTC))[0]
