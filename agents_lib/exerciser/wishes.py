"""What a student's words ask of the exerciser."""

import re
from dataclasses import dataclass
from typing import Literal

Action = Literal["new", "hint", "solution", "skip", "repeat", "stop"]

COMMAND_WORDS = 14  # A longer message is an answer, or a problem.
_COUNTS = {"a couple of": 2, "a few": 3, "several": 4, "some": 3, "fifteen": 15, "twenty": 20} | {
    word: count
    for count, word in enumerate(re.split(" ", "one two three four five six seven eight nine ten"), 1)
}
_PROBLEMS = r"(?:problems?|questions?|exercises?|mcqs?|flash ?cards?)"
_POLITE = (
    r"(?:(?:ok(?:ay)?|please|pls|just|let'?s|can (?:i|we|you)|could (?:i|we|you)|i(?:'ll| want to))[ ,]+)*"
)


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_ACTIONS: dict[Action, re.Pattern[str]] = {
    "hint": _pattern(
        r"(?<!no )(?<!without )(?<!with )\b(hints?|clue|nudge|stuck)\b|^\W*(i need |some )?help( me)?( please)?\W*$|"
        r"^\W*(i (really )?(don'?t|do not) know|idk|dunno|(i have )?no (idea|clue)|(i'?m )?not sure)\W*$|"
        r"\b(how|where) (do|should|would|to)( i)? (start|begin)\b|\bhelp (me )?with (this|that|it)\b"
    ),
    "solution": _pattern(
        rf"^\W*{_POLITE}(the )?(full |worked )?(solution|answer|compare)s?( please| pls)?\W*$|\bgive up\b|\bsolve (it|this)\b|"
        r"\b(show|give|tell|see|reveal|print|what'?s|what (is|was)|need|want)( me| us)?( the| a| its| your)?"
        r"( full| worked| right| correct| model| official| locked)? (solution|answer|key)s?\b(?! (of|is)\b)"
    ),
    "repeat": _pattern(
        rf"^\W*{_POLITE}(repeat|((show|see)( me)? (it|the {_PROBLEMS})( again)?\W*$)|what was the {_PROBLEMS})"
    ),
    "skip": _pattern(
        rf"^\W*{_POLITE}(skip|pass|move on|next)( it| this| that)?( one| part| {_PROBLEMS})?( please| pls)?\W*$"
    ),
    "stop": _pattern(
        rf"^\W*{_POLITE}(stop( practi[cs]ing| the quiz)?|quit|(that'?s )?enough|no more( {_PROBLEMS})?)\W*$"
    ),
}
_COUNT = _pattern(
    rf"(?<!lecture )(?<!chapter )(?<!week )\b(\d{{1,4}}|{'|'.join(_COUNTS)})[ -](?:[\w-]+ ){{0,3}}?(?:{_PROBLEMS}|more\b)"
)
_NUMBER = _pattern(
    r"\b(?:(?:problem|question|exercise|q) ?#?(\d{1,2}(?:\.\d{1,2})?)|p(\d{1,2}\.\d{1,2}))(?![\d.]\d)"
)
_ASSIGNMENT = _pattern(r"\b(?:assignment|homework(?: sheet)?|hw|problem set|p?set|sheet) ?#?0*(\d{1,2})\b")
_EXAM = _pattern(
    r"\b(?:of|from|in|on) (?:the |a |an )?(?:[\w-]+ ){0,2}?(?:(midterm|final|resit|mock)(?! value)|exams?|papers?)\b"
)
_FOLLOW_UP = _pattern(
    rf"^\W*{_POLITE}(?:(?:give me|get|have|try|do|make it|something|an?|one|another|more|new|similar|different|bit|little|much|"
    rf"too|that(?:'?s| was)|this is|harder|easier|tougher|simpler|hard|easy|difficult|challenging|{_PROBLEMS}|like (?:this|that)|"
    r"again|please|pls)\b\W*)+$"
)


@dataclass(frozen=True)
class Wish:
    action: Action
    count: int | None
    level: int  # 1 for harder than the last, -1 for easier.
    quick: bool  # A quiz, which short questions suit.
    fresh: bool  # Something that is not in the course.
    number: str | None  # Of a problem on a sheet.
    sheet: list[str]  # Words that the sheet's title must have.
    follows_up: bool  # It names no topic of its own.


def read_wish(text: str) -> Wish:
    text = text.replace("’", "'")
    short = len(text.split()) <= COMMAND_WORDS
    action: Action = next((name for name, words in _ACTIONS.items() if short and words.search(text)), "new")
    count, number = _COUNT.search(text), _NUMBER.search(text)
    harder = re.search(r"\b(hard(er|est)?|tough(er)?|difficult|challenging|too easy)\b", text, re.IGNORECASE)
    easier = re.search(r"\b(eas(y|ier)|simpler|too (hard|difficult)|less difficult)\b", text, re.IGNORECASE)
    return Wish(
        action=action,
        count=(_COUNTS.get(count[1].lower()) or int(count[1])) if count else None,
        level=(1 if not easier or (harder and "too easy" in harder[0].lower()) else -1)
        if harder or easier
        else 0,
        quick=bool(
            re.search(r"\b(quiz|multiple.choice|mcq|flash ?card|definitions|quick)", text, re.IGNORECASE)
        ),
        fresh=bool(
            re.search(
                r"\b(generate|make up|invent|brand.new|original|similar|like (this|that))\b",
                text,
                re.IGNORECASE,
            )
        ),
        number=(number[1] or number[2]) if number else None,
        sheet=_sheet_words(text),
        follows_up=action != "new" or bool(_FOLLOW_UP.match(text)),
    )


def names_no_topic(text: str) -> bool:
    """For the router: "hint", "harder" and "problem 3 of homework 2" have no topic to be out of scope."""
    wish = read_wish(text)
    return wish.follows_up or bool(wish.number and (wish.sheet or "." in wish.number))


def without_reference(text: str) -> str:
    """ "For problem 2 of homework 3 I got 5" leaves "I got 5"."""
    for pattern in (_ASSIGNMENT, _NUMBER):
        text = re.sub(
            rf"(?:\b(?:for|to|of|in|on|from) )?{pattern.pattern}[,:]?",
            " ",
            text,
            count=1,
            flags=re.IGNORECASE,
        )
    return " ".join(text.split())


def _sheet_words(text: str) -> list[str]:
    if assignment := _ASSIGNMENT.search(text):
        return ["assignment", assignment[1]]
    if exam := _EXAM.search(text):
        from_it = _NUMBER.search(text) or exam[0].lower().startswith("from")
        return (
            ["exam", *filter(None, [(exam[1] or "").lower()]), *re.findall(r"\b(?:19|20)\d\d\b", text)]
            if from_it
            else []
        )
    return []
