"""What a student's words ask of the exerciser."""

import re
from dataclasses import dataclass
from typing import Literal

from agents_lib.chatter import CLOSING, OPENING
from agents_lib.patterns import any_of

Action = Literal["new", "hint", "solution", "skip", "repeat", "stop"]

COMMAND_WORDS = 14  # A longer message is an answer, or a problem.
POLITE = (
    rf"\W*{OPENING}*(?:(?:ok(?:ay)?|please|pl[sz]|just|let'?s|(?:can|could) (?:i|we|you|u)"
    r"|i(?:'?m|'ll|'ve| am| have| want to)?)[ ,]+)*"
)
END = rf"(?: now| then)?(?:{CLOSING})*\W*$"
_AT_A_LOSS = r"(?:(?:really )?(?:don'?t|do not) know|idk|dunno|no (?:idea|clue)|not sure|too hard)"
_PROBLEMS = r"(?:problems?|questions?|exercises?|mcqs?|flash ?cards?)"
_DIGITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: count for count, word in enumerate(_DIGITS, 1)}
_COUNTS |= {"a couple of": 2, "a few": 3, "some": 3, "several": 4, "fifteen": 15, "twenty": 20}
_HOW_MANY = rf"(\d{{1,4}}|{'|'.join(_COUNTS)})"


_ACTIONS: dict[Action, re.Pattern[str]] = {
    "hint": any_of(
        r"(?<!no )(?<!without )(?<!with )\b(hints?|clue|nudge|stuck)\b",
        rf"^{POLITE}(need |some )?help( me)?( with (this|that|it)( one)?)?{END}",
        rf"^{POLITE}(?!too){_AT_A_LOSS}{END}",
        r"\b(how|where) (do|should|would|to)( i)? (start|begin)\b",
    ),
    "solution": any_of(
        rf"^{POLITE}(the )?(full |worked )?(solution|answer|compare)s?{END}",
        rf"^{POLITE}(show|tell) me how( it'?s done| to (do|solve) (it|this)( one)?){END}",
        r"\bgive up\b|\bsolve (it|this)( for me)?\W*$",
        r"\b(show|give|tell|see|reveal|print|what'?s|what (is|was)|need|want)( me| us)?( the| a| its| your)?"
        r"( full| worked| right| correct| model| official| locked)? (solution|answer|key)s?\b(?! (of|is)\b)",
    ),
    "repeat": any_of(
        rf"^{POLITE}(repeat|show( me)?|see|what was)( it| that| the {_PROBLEMS})( again)?{END}",
        rf"^{POLITE}repeat{END}",
    ),
    "skip": any_of(
        rf"^{POLITE}({_AT_A_LOSS}\W+{POLITE})?(skip|pass|move on|next)"
        rf"( it| this| that)?( one| part| {_PROBLEMS})?{END}",
        rf"^{POLITE}(skip|flag) (it|this|that)\b",
        rf"^{POLITE}come back to (it|this|that)( one)?( later)?{END}",
    ),
    "stop": any_of(
        rf"^{POLITE}(stop( practi[cs]ing| the quiz)?|quit|cancel|that'?s enough|no more {_PROBLEMS}){END}",
        rf"^{POLITE}((that'?s )?enough|done|stop) for (now|today|tonight){END}|^{POLITE}do something else{END}",
        rf"^{OPENING}*i(?:'?m| am) (done|finished){END}",
    ),
}
_COUNT = any_of(
    rf"(?<!lecture )(?<!chapter )(?<!week )\b{_HOW_MANY}[ -](?:[\w-]+ ){{0,3}}?(?:{_PROBLEMS}|more\b)"
)
_NUMBER = any_of(
    r"\b(?:(?:problem|question|exercise|q) ?#?((?:\b[a-f])?\d\d?(?:\.\d\d?)?)|p(\d\d?\.\d\d?))(?!\.?\d)"
)
_ASSIGNMENT = any_of(
    r"\b(?:(?P<series>lab|tutorial|worksheet|project)(?: sheet)?|assignment|homework(?: sheet)?|hw|problem set"
    r"|pset|sheet) ?#?0*(?P<number>\d\d?)\b"
)
_EXAM = any_of(
    r"\b(of|from|in|on) (?:[\w-]+ ){0,3}?(?:(midterm|final|resit|mock)(?! value)|exams?|papers?)\b"
)
_HARDER = any_of(r"(?<!too )(?<!less )\b(hard(er|est)?|tough(er)?|difficult|challenging)\b|too easy")
_EASIER = any_of(r"(?<!too )\b(eas(y|ier)|simpler)\b|(too|less) (hard|difficult)")
_QUICK = any_of(r"\b(quiz|multiple.choice|mcq|flash ?card|definitions|quick)")
_FRESH = any_of(r"\b(generate|make up|invent|brand.new|original|similar|like (this|that))\b")
# "A", "one" and "more" may be answers, so a follow-up needs one of the words that only a request has.
_ASKS_AGAIN = any_of(
    rf"\b(another|harder|easier|tougher|simpler|again|too \w+|{_HOW_MANY} more|\w+ one|{_PROBLEMS})\b"
)
_ONLY_ASKS = any_of(
    rf"{POLITE}(?:(?:give me|get|have|try|do|make it|something|an?|another|more|new|similar|different|bit"
    r"|little|much|too|that(?:'?s| was)|this is|hard(?:er)?|easy|easier|tougher|simpler|difficult"
    rf"|challenging|practice|like (?:this|that)|again|please|pl[sz]|{_HOW_MANY}|{_PROBLEMS})\b\W*)+"
)


@dataclass(frozen=True)
class Wish:
    action: Action
    count: int | None
    level: int  # 1 for harder than the last, -1 for easier.
    quick: bool  # A quiz, which short questions suit.
    fresh: bool  # Something that is not in the course.
    number: str | None  # Of a problem on a sheet, or of a question in a set.
    sheet: list[str]  # Words that the sheet's title must have.
    follows_up: bool  # It names no topic of its own.

    @property
    def names_a_sheet_problem(self) -> bool:
        return bool(self.number and (self.sheet or "." in self.number))


def read_wish(text: str) -> Wish:
    text = text.replace("’", "'")
    short = len(text.split()) <= COMMAND_WORDS
    action: Action = next((name for name, words in _ACTIONS.items() if short and words.search(text)), "new")
    count, number = _COUNT.search(text), _NUMBER.search(text)
    return Wish(
        action=action,
        count=(_COUNTS.get(count[1].lower()) or int(count[1])) if count else None,
        level=bool(_HARDER.search(text)) - bool(_EASIER.search(text)),
        quick=bool(_QUICK.search(text)),
        fresh=bool(_FRESH.search(text)),
        number=(number[1] or number[2]).upper() if number else None,
        sheet=_sheet_words(text),
        follows_up=action != "new" or bool(short and _ASKS_AGAIN.search(text) and _ONLY_ASKS.fullmatch(text)),
    )


def names_no_topic(text: str) -> bool:
    """For the router: "hint", "harder" and "problem 3 of homework 2" have no topic to be out of scope."""
    wish = read_wish(text)
    return wish.follows_up or wish.names_a_sheet_problem


def is_bare_command(text: str) -> bool:
    """Whether a command is all there is to it, as against a sentence with "stuck" in it."""
    return any(words.fullmatch(text) for words in _ACTIONS.values())


def without_reference(text: str) -> str:
    """What is left of "for problem 2 of homework 3 I got 5" is "I got 5"."""
    for pattern in (_ASSIGNMENT, _NUMBER):
        text = any_of(rf"(?:\b(?:for|to|of|in|on|from) )?{pattern.pattern}[,:]?").sub(" ", text, count=1)
    return " ".join(text.split())


def _sheet_words(text: str) -> list[str]:
    if assignment := _ASSIGNMENT.search(text):
        return [(assignment["series"] or "assignment").lower(), assignment["number"]]
    exam = _EXAM.search(text)
    if not exam or not (_NUMBER.search(text) or exam[1].lower() == "from"):
        return []
    return ["exam", *(exam[2] or "").lower().split(), *re.findall(r"\b(?:19|20)\d\d\b", text)]
