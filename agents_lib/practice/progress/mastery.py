"""Mastery and review dates. Both are replayed from the attempts, so neither can disagree with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta

from fsrs import Card, Rating, Scheduler
from pydantic import BaseModel, ConfigDict, Field

OLDER_ATTEMPT_WEIGHT = 0.75  # Each attempt counts this much of the one after it.
CREDIT_KEPT_PER_HINT = 0.8
PASS_SCORE = 0.5
SECURE_MASTERY = 0.7

# With no steps of minutes: nobody relearns a topic in those, and a forgotten flashcard stays in its pile.
scheduler = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


class Attempt(BaseModel):
    """One marked answer. `id` names the occasion, so a turn that is retried counts once."""

    model_config = ConfigDict(frozen=True)

    id: str
    problem: str
    topic: str
    lecture: int | None = None
    score: float = Field(ge=0, le=1)
    hints: int = Field(default=0, ge=0)
    self_marked: bool = False
    at: datetime

    @property
    def credit(self) -> float:
        return self.score * CREDIT_KEPT_PER_HINT**self.hints


class TopicMastery(BaseModel):
    topic: str
    lecture: int | None
    attempts: int
    right: int
    mastery: float = Field(description="Recent credit, from 0 to 1, drawn towards 0.5 by few attempts.")
    recall: float = Field(description="FSRS's chance of recall: on the exam day if one is set, else now.")
    last_practised: datetime
    review_on: datetime
    needs_revision: bool = Field(description="Mastery is not yet secure, or the review is due.")


def mastery_by_topic(attempts: Iterable[Attempt], now: datetime, exam: date | None) -> list[TopicMastery]:
    """Every topic attempted, the one most worth revising first."""
    by_topic = defaultdict(list)
    for attempt in sorted(attempts, key=lambda attempt: attempt.at):
        by_topic[attempt.topic].append(attempt)
    topics = [_topic_mastery(history, now, exam) for history in by_topic.values()]
    return sorted(topics, key=lambda each: (not each.needs_revision, each.mastery * each.recall, each.topic))


def _topic_mastery(history: Sequence[Attempt], now: datetime, exam: date | None) -> TopicMastery:
    card = Card(card_id=0)
    credit, weight = 0.5, 1.0  # One imagined half-right attempt, which fades like any other.
    for attempt in history:
        card, _ = scheduler.review_card(card, _rating(attempt), attempt.at.astimezone(UTC))
        credit = credit * OLDER_ATTEMPT_WEIGHT + attempt.credit
        weight = weight * OLDER_ATTEMPT_WEIGHT + 1

    latest, review_on, horizon = history[-1], card.due, now
    if exam:
        horizon = max(now, datetime.combine(exam, time(), UTC))
        eve = datetime.combine(exam - timedelta(days=1), time(), UTC)
        if latest.at < eve:
            review_on = min(review_on, eve)
    return TopicMastery(
        topic=latest.topic,
        lecture=latest.lecture,
        attempts=len(history),
        right=sum(attempt.score == 1 for attempt in history),
        mastery=credit / weight,
        recall=scheduler.get_card_retrievability(card, horizon),
        last_practised=latest.at,
        review_on=review_on,
        needs_revision=credit / weight < SECURE_MASTERY or review_on <= now,
    )


def _rating(attempt: Attempt) -> Rating:
    if attempt.score < PASS_SCORE:
        return Rating.Again
    return Rating.Good if attempt.credit == 1 else Rating.Hard
