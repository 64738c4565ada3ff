"""The intents of flashcards. A card's front is read as an open problem is, and its back as a solution."""

from typing import get_args

from agents_lib.understanding import intents as i
from agents_lib.understanding.amounts import count_in
from agents_lib.understanding.clause import Clause
from agents_lib.understanding.situation import Situation, Understood
from rag_lib.text.words import tokens

WANTS = {"cards": "study", "cards_due": "due", "cards_export": "export"}
TURNS = ("flip", "turn", "show")
MOVES = {
    "hint": "turn",
    "solution": "turn",
    "next": "skip",
    "next_part": "skip",
    "finish": "stop",
    "stop": "stop",
}
BY_SCORE = ((1, "good"), (0.5, "hard"), (0, "again"))
SHORT_QUESTION = 4  # Words. "What is due?" names no work, so among cards it is about them.


def flashcards(clause: Clause) -> i.Intent:
    return i.Flashcards.model_validate(
        {"subject": clause.subject, "count": count_in(clause.text), "wants": WANTS[clause.label]}
    )


def named_move(text: str, situation: Situation) -> i.Intent | None:
    """The words on the card's buttons, which elsewhere mean other things: "again", "hard"."""
    words = tokens(text)
    if situation.card == "back" and len(words) == 1 and words[0] in get_args(i.Grade):
        return _move(words[0])
    turns = (
        words[:1] and words[0] in TURNS and set(words[1:]) <= {"it", "over", "the", "card", "answer", "back"}
    )
    return _move("turn") if situation.card == "front" and turns else None


def about_the_card(understood: Understood, message: str, situation: Situation) -> Understood:
    def meant(intent: i.Intent) -> i.Intent:
        return _among_cards(intent, message, situation)

    choices = [each.model_copy(update={"intent": meant(each.intent)}) for each in understood.choices]
    recalls = [
        each.intent for each in choices if isinstance(each.intent, i.CardMove) and each.intent.recalled
    ]
    if recalls and situation.card == "front":  # To turn the card loses nothing, so it is not asked about.
        return understood.model_copy(update={"intents": recalls[:1], "choices": []})
    return understood.model_copy(update={"intents": list(map(meant, understood.intents)), "choices": choices})


def _among_cards(intent: i.Intent, message: str, situation: Situation) -> i.Intent:
    is_open = situation.card != "over"
    match intent:
        case i.AskCourse(wants="next_date") if len(message.split()) <= SHORT_QUESTION and not is_open:
            return i.Flashcards(wants="due")
        case i.Practise() if intent == i.Practise(count=intent.count) and "more" in tokens(message):
            return i.Flashcards(count=intent.count)
        case i.Answer(to=None) if is_open:
            return i.CardMove(to="turn", recalled=" ".join(each.text for each in intent.answers))
        case i.OwnVerdict() if is_open:
            return _move(next(grade for least, grade in BY_SCORE if intent.score >= least))
        case i.Step() if is_open:
            return _move(MOVES.get(intent.to, "show"))
    return intent


def _move(to: str) -> i.CardMove:
    return i.CardMove.model_validate({"to": to})
