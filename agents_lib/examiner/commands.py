"""What a student says during an exam that is not an answer."""

from agents_lib.exerciser.wishes import END, POLITE, any_of

_EXAM = r"(?: (?:the|this|my))?(?: mock)?(?: exam| test| paper)?"

FINISH = any_of(
    rf"{POLITE}(?:finish(?:ed)?|(?:all )?done|submit|hand(?: it)? in|end|stop|mark(?: it)?){_EXAM}{END}"
)
CANCEL = any_of(rf"{POLITE}(?:cancel|quit|abandon|exit|abort|discard){_EXAM}{END}")
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_TO = r"(?:(?:go|jump|skip|back|go back|return) to |show (?:me )?)"
_GO_TO = any_of(
    rf"{POLITE}(?:(?:{_TO}|to )?(?:question |q)|{_TO}(?:number |#)?)(\d\d?){END}",
    # Without a verb, "the second one" chooses an option.
    rf"{POLITE}(?:{_TO}|(?=.* question))(?:the )?({'|'.join(_PLACES)}|last)(?: one| question)?{END}",
)
BACK = any_of(rf"{POLITE}(?:(?:go )?back|previous(?: question)?){END}")
RESUME = any_of(
    rf"{POLITE}(?:(?:continue|resume|carry on|go on|back to){_EXAM}|where was i){END}",
    rf"{POLITE}(?:how (?:much time|long)(?: is| do i have| have i got)?|time) left{END}",
    rf"{POLITE}how (?:much time|long) (?:do i have|have i got){END}",
)
ANOTHER_EXAM = any_of(r"\b(?:mock|practice|new|another) (?:exam|test|midterm|final|paper)\b")


def question_named(text: str, count: int) -> int | None:
    """The place, from 0, of the question in "go to question 2" or "back to the first one"."""
    if not (named := _GO_TO.fullmatch(text)):
        return None
    word = (named[1] or named[2]).lower()
    number = int(word) if word.isdigit() else count if word == "last" else _PLACES.index(word) + 1
    return min(max(number, 1), count) - 1


def is_exam_command(text: str) -> bool:
    """For the router, to which "cancel" alone would look like a booking."""
    return any(words.fullmatch(text) for words in (FINISH, CANCEL, _GO_TO, BACK, RESUME))
