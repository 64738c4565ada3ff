"""A question on when or where a discipline meets. To the classifier, a discipline's name is a topic."""

from rag_lib.text import tokens

_ASKS = frozenset(tokens("when whens where wheres room rooms building time day days teaches"))
_FRAME = _ASKS | frozenset(
    tokens(
        "what whats which who is are s do does i we have my our the a and of in on at for next this week "
        "class classes lecture lectures lesson seminar lab tutorial held taught meet meets start starts end "
        "ends finish today tomorrow monday tuesday wednesday thursday friday saturday sunday please again"
    )
)


def may_ask_about_a_lesson(text: str) -> bool:
    return bool(_ASKS.intersection(tokens(text)))


def asks_about_a_lesson(text: str, disciplines: list[str]) -> bool:
    """Whether all that it names is one of the disciplines: "where is optics?", not "where is optics used?"."""
    named = set(tokens(text)) - _FRAME
    is_one = any(named <= set(tokens(discipline)) for discipline in disciplines)
    return may_ask_about_a_lesson(text) and is_one and not all(word.isdigit() for word in named)
