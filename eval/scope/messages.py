"""Messages to test scope with: whole questions, and the short, mistyped and practice forms of them."""

import re
from collections.abc import Iterable, Sequence
from random import Random
from string import ascii_lowercase
from typing import Literal, NamedTuple

from eval.questions import Question

Origin = Literal["own", "everyday", "other subject"]

_DEFINES = re.compile(r"(?i)(?:what (?:is|are)|define) (?:an? |the )?((?:[\w'-]+ ){0,5}[\w'-]+)[?.]?")
_ASKING = ("{}", "what is {}?", "explain {}", "I don't understand {}")
_PRACTISING = ("give me exercises on {}", "quiz me on {}", "can I get some practice problems about {}?")


class Message(NamedTuple):
    text: str
    origin: Origin
    form: Literal["question", "term", "typo", "practice"]

    @property
    def family(self) -> str:
        return "practise" if self.form == "practice" else "subject"


def messages(
    origin: Origin, questions: Sequence[Question], terms: Sequence[Question] = (), limit: int = 10_000
) -> list[Message]:
    """At most `limit` questions as they stand, and a quarter as many of each other form.

    Without `terms`, the terms are what the questions ask to have defined. Foreign messages take the same
    forms as a course's own, so that the form gives nothing away.
    """
    random = Random(0)

    def some(texts: Iterable[str], count: int) -> list[str]:
        distinct = list(dict.fromkeys(texts))
        return random.sample(distinct, min(count, len(distinct)))

    whole = [Message(text, origin, "question") for text in some((q.question for q in questions), limit)]
    if origin == "everyday":
        return whole
    defined = filter(None, (_DEFINES.fullmatch(question.question) for question in questions))
    topics = [term.question for term in terms] or [found[1] for found in defined]
    short = [random.choice(_ASKING).format(topic) for topic in some(topics, limit // 4)]
    practice = [random.choice(_PRACTISING).format(topic) for topic in some(topics, limit // 4)]
    typos = [mistyped(text, random) for text in some([*short, *(m.text for m in whole)], limit // 4)]
    return [
        *whole,
        *(Message(text, origin, "term") for text in short),
        *(Message(text, origin, "typo") for text in typos),
        *(Message(text, origin, "practice") for text in practice),
    ]


def mistyped(text: str, random: Random) -> str:
    """With a letter of its longest word dropped, doubled, replaced or swapped with the next."""
    word = max(re.findall(r"[^\W\d_]+", text), key=len, default="")
    if len(word) < 5:
        return text
    at = random.randrange(1, len(word) - 1)
    this, following = word[at], word[at + 1]
    slips = (following, this * 2 + following, random.choice(ascii_lowercase) + following, following + this)
    return text.replace(word, word[:at] + random.choice(slips) + word[at + 2 :], 1)
