"""What a student says during an exam that is not an answer."""

from agents_lib.exerciser.wishes import END, POLITE, any_of

_EXAM = r"(?: (?:the|this|my))?(?: mock)?(?: exam| test| paper)?"

FINISH = any_of(
    rf"{POLITE}(?:finish(?:ed)?|(?:all )?done|submit|hand(?: it)? in|end|stop|mark(?: it)?){_EXAM}{END}"
)
CANCEL = any_of(rf"{POLITE}(?:cancel|quit|abandon|exit|abort|discard){_EXAM}{END}")
GO_TO = any_of(rf"{POLITE}(?:(?:go |jump )?(?:back )?to |show (?:me )?)?(?:question |q)(\d\d?){END}")
BACK = any_of(rf"{POLITE}(?:(?:go )?back|previous(?: question)?){END}")
RESUME = any_of(
    rf"{POLITE}(?:(?:continue|resume|carry on|go on|back to){_EXAM}|where was i){END}",
    rf"{POLITE}(?:how (?:much time|long)(?: is| do i have| have i got)?|time) left{END}",
)
ANOTHER_EXAM = any_of(r"\b(?:mock|practice|new|another) (?:exam|test|midterm|final|paper)\b")


def is_exam_command(text: str) -> bool:
    """For the router, to which "cancel" alone would look like a booking."""
    return any(words.fullmatch(text) for words in (FINISH, CANCEL, GO_TO, BACK, RESUME))
