"""What a student says during an exam that is not an answer."""

import re

from agents_lib.patterns import any_of
from agents_lib.practice.problems.wishes import END, POLITE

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
NEXT = any_of(rf"{POLITE}(?:and )?(?:the )?next(?: one| question)?{END}")
RESUME = any_of(
    rf"{POLITE}(?:(?:continue|resume|carry on|go on|back to){_EXAM}|where was i){END}",
    rf"{POLITE}(?:how (?:much time|long)(?: is| do i have| have i got)?|time) left{END}",
    rf"{POLITE}how (?:much time|long) (?:do i have|have i got){END}",
)
ANOTHER_EXAM = any_of(r"\b(?:mock|practice|new|another) (?:exam|test|midterm|final|paper)\b")
_ONE_QUESTION = any_of(
    r"\b(?:question|problem|number|q) ?#?(\d\d?)(?: ?\(?[a-h]\)|[a-h])?(?!\w)",
    rf"\b({'|'.join(_PLACES)}|last) (?:one|question|problem)\b",
)
_LOOKS_BACK = any_of(
    r"\b(?:review|(?:go|going|walk me|take me) (?:back )?(?:over|through)|mistakes?|"
    r"(?:wh(?:at|y|ich|ere)|how)\b.* (?:wrong|incorrect|miss|lose))\b"
)
_ASKS_ABOUT = any_of(r"\b(?:and|explain|why|what|whats|how|show|see|solution|understand)\b")
_REVIEW_WORDS = any_of(
    r"a|about|again|and|answers?|at|back|can|correct|could|did|do|don|dont|exam|explain|for|get|go|going|got|"
    r"how|i|in|incorrect|is|it|let|lets|like|lose|marked|marks|me|miss|mistakes?|mock|my|now|of|ok|okay|on|ones|"
    r"over|paper|please|pls|questions|review|right|s|see|show|so|solutions?|solve|t|take|test|that|the|through|"
    r"to|u|understand|walk|want|was|we|were|what|whats|where|which|why|with|wrong|you"
)


def asks_for_review(text: str) -> bool:
    """ "Go over question 3" and "what did I get wrong?" do. Any other word makes it about something else."""
    rest, names_one = _ONE_QUESTION.subn(" ", text)
    is_plain = all(_REVIEW_WORDS.fullmatch(word) for word in re.findall(r"\w+", rest))
    if names_one:
        return is_plain and bool(_LOOKS_BACK.search(rest) or _ASKS_ABOUT.search(rest))
    # "Review it" may be about a topic, and "review for my exam" asks for a plan.
    of_the_paper = re.search(r"\b(?:exam|mock|test|paper|answers|questions|ones|mistakes?|i)\b", rest, re.I)
    return is_plain and bool(_LOOKS_BACK.search(rest) and of_the_paper) and " for " not in rest


def names_a_question(text: str) -> bool:
    return bool(_GO_TO.fullmatch(text))


def question_to_review(text: str, count: int) -> int | None:
    """Its number as the student gave it, which may be past the end."""
    named = _ONE_QUESTION.search(text) or _GO_TO.fullmatch(text)
    return _number(named, count) if named else None


def question_named(text: str, count: int) -> int | None:
    """The place, from 0, of the question in "go to question 2" or "back to the first one"."""
    if not (named := _GO_TO.fullmatch(text)):
        return None
    return min(max(_number(named, count), 1), count) - 1


def _number(named: re.Match[str], count: int) -> int:
    word = (named[1] or named[2]).lower()
    return int(word) if word.isdigit() else count if word == "last" else _PLACES.index(word) + 1


def is_exam_command(text: str) -> bool:
    """For the router, to which "cancel" alone would look like a booking."""
    return any(words.fullmatch(text) for words in (FINISH, CANCEL, _GO_TO, BACK, RESUME))
