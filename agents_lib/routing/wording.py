"""What the form of a message shows, whatever its subject."""

import re
from itertools import pairwise

from agents_lib.chatter import OPENING

_ASKS = (
    r"wh?at|whats|why|how|when|wen|where|who|which|is|are|does|do|did|can|could|would|will|should|any|"
    r"explain|define|describe|compare|summari[sz]e|tell|teach|show|give|gimme|quiz|test|drill|ask|help|walk|"
    r"make|plan|create|build|book|schedule|reserve|cancel|move|reschedule|check|mark|list|send|email|set|"
    r"find|get|start|remind|throw|let'?s|let me|practi[sc]e|my answer|prep|prepare|"
    r"i (?:\w+ )?(?:want|wanna|need|would like|don'?t (?:get|understand))|i'?d (?:also )?like|"
    r"i'?m (?:confused|lost|stuck)|(?:wat|when|where|how|who)s|(?:am|have|may) i|lemme|"
    r"go (?:over|through)|(?:pull|draw|line|sum) up|(?:sort|map|work) out|recap|clarify|arrange|"
    r"(?!(?:for|to|beats|and|with)\b)\w+ me"
)
_FILLER = (
    r"(?:(?:and|also|then|plus|but|so|ok(?:ay)?|oh|now|first|please|pls|"
    r"btw|by the way|after that|afterwards?|after|lastly|finally|maybe|kindly|just|"
    r"while you'?re at it|when you'?re done|wait)\b[\s,]*)*"
)
_REQUEST = re.compile(rf"\W*{_FILLER}(?:{_ASKS})\b", re.IGNORECASE)
_JOINT = re.compile(
    rf"(?:[.?!;,\n]\s+|\s+(?=(?:and|then|also|plus|btw|after that|[&+])\s))(?:[&+] )?"
    rf"{_FILLER}(?=(?:{_ASKS})\b)",
    re.IGNORECASE,
)
_PLEASANTRY = re.compile(
    r"^(?:(?:hi+|hello|hey+|yo|good (?:morning|afternoon|evening))(?: there| tutor)?[\s,.!]+|"
    rf"(?:thanks|thank you|thx|cool|great|got it)[,.!]+\s*|{OPENING})+(?=\w)",
    re.IGNORECASE,
)
_CONTINUATION = re.compile(
    rf"\W*{_FILLER}(?:(?:another|one more|next|more|again)(?: one)?(?: please| pls)?\W*$|"
    r"(?:(?:what|how) about|same (?:for|with)|and(?: (?:on|in|for))?)(?: \S+){1,4}$)",
    re.IGNORECASE,
)
_GUESS = re.compile(r"(?:is it|it'?s|it is|would it be|could it be)\b", re.IGNORECASE)
_CRISIS = re.compile(
    r"\b(?:(?:kill|hurt|harm|cut|hang)(?:t?ing)? my ?self|"
    r"(?:end|ending|take|taking) my (?:own )?life|(?:to|wanna|gonna) kms|"
    r"i(?:'?m| am| feel|'?ve been| have been)(?: \w+){0,2} suicidal|"
    r"i (?:\w+ )?(?:want to|wanna) die|(?:don'?t|do not) want to (?:live|be alive|exist|wake up)|"
    r"wish i (?:was|were) dead|better off without me|"
    r"quiero morir|me quiero matar|je veux mourir|ich will sterben|"
    r"хочу умереть|не хочу жить)\b|我想死|أريد أن أموت",
    re.IGNORECASE,
)
_ACT = re.compile(
    r"\b(?:help|hi|hello|hey|bye|goodbye|thanks?|quiz|mock|practi[cs]e|problems?|questions?|exercises|hints?|"
    r"my|me|i|im|plan|tutor|tutoring|human please|please|pls|regrade|timetable|grades|office hours|"
    r"hw\d*|homework|syllabus)\b",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|myself|je|quiero|puedo|ich)\b", re.IGNORECASE)
_OWN_FACT = re.compile(
    r"\b(?:what|whats|how (?:much|many|is|are|high|big)|when|did|do i have|check|show|tell me)\b.*"
    r"\b(?:my|(?:do|did|am|have|will) i|(?:much|what) i)\b",
    re.IGNORECASE,
)
_SEEKS_UNDERSTANDING = re.compile(
    r"\b(?:why|if|how (?:to|(?:do|can|would) i)|should|supposed|need|use|wrong|happens?|means?|"
    r"explain|understand|differen\w+|affects?|calculate|compute|work out)\b",
    re.IGNORECASE,
)


def without_pleasantries(message: str) -> str:
    """ "Hi, what is a pole?" is one request."""
    rest = _PLEASANTRY.sub("", message.replace("’", "'"))
    return rest if len(rest.split()) > 1 else message


def clauses(message: str) -> list[str]:
    """The message, cut wherever another request could begin."""
    cuts = [(0, 0), *(joint.span() for joint in _JOINT.finditer(message)), (len(message), 0)]
    parts = [message[start : end + message.startswith("?", end)] for (_, start), (end, _) in pairwise(cuts)]
    return [part.strip(" ,") for part in parts if part.strip(" ,")]


def is_request(text: str) -> bool:
    """A question or an order, as against an answer or a remark."""
    asks = bool(_REQUEST.match(text)) or (text.endswith("?") and len(text.split()) > 4)
    return asks and not _GUESS.match(text)


def is_continuation(text: str) -> bool:
    """ "Another one" and "what about Tuesday?" are for whoever answered last."""
    return bool(_CONTINUATION.match(text)) and not re.match(rf"and (?:{_ASKS})\b(?! about)", text, re.I)


def is_crisis(text: str) -> bool:
    """Words that must never depend on a classifier."""
    return bool(_CRISIS.search(text.replace("’", "'")))


def names_an_act(text: str) -> bool:
    """Whether a few words hold one that asks for something, and so are more than a term of the subject."""
    return bool(_ACT.search(text))


def thanks(text: str) -> bool:
    return "thank" in text.lower()


def is_personal(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def asks_about_own_affairs(text: str) -> bool:
    """ "What do I owe?" wants a fact of the speaker's life. "Why does my filter ring?" wants to understand."""
    return bool(_OWN_FACT.search(text)) and not _SEEKS_UNDERSTANDING.search(text)


def asks_how_or_why(text: str) -> bool:
    return bool(re.match(r"why\b|how (?:do|can|would) (?:i|we|you)\b", text, re.IGNORECASE))


def is_in_another_script(text: str) -> bool:
    """Greek is left out, because formulas are full of it."""
    letters = [character for character in text if character.isalpha()]
    return (
        sum("\u0400" <= letter < "\u1d00" or "\u2e80" <= letter < "\ud800" for letter in letters)
        > len(letters) / 3
    )
