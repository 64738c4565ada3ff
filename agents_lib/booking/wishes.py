"""What a message asks of the booking desk, read by rule. One message may hold several wishes."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise
from typing import Literal
from zoneinfo import ZoneInfo

from agents_lib.booking.when import GAP, NUMBERS, When, check_length, read_when
from agents_lib.patterns import any_of
from campus_lib.fields import MAX_LINE, folded
from campus_lib.records.models import Teacher
from campus_lib.records.names import TITLES
from campus_lib.times import find_zone

Intent = Literal["book", "browse", "move", "cancel", "list", "leave"]

MAX_WISHES = 4
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
ZONE_WORDS = {
    "eastern|e[sd]t": "America/New_York",
    "pacific|p[sd]t": "America/Los_Angeles",
    "uk|bst": "Europe/London",
}


_SESSION = r"(?:tutoring )?(?:sessions?|bookings?|appointments?|meetings?|slots?|reservations?)"
_VERB = any_of(
    r"\b(?P<negated>(?:don'?t|do not|not|never)(?: want to| need to)? )?(?:"
    r"(?P<cancel>can[cs]ell?(?:ing)?|cancle|call off|unbook|drop|delete|remove|scrap|give up|no longer need)"
    r"|(?P<move>move|re-?schedule|re-?book|postpone|push|shift|switch|swap|change|bring forward)"
    r"|(?P<book>book|reserve|schedule|arrange|set up|sign me up|grab|take))\b"
)
_ABSENT = any_of(r"\b(?:can'?t|cannot|won'?t(?: be able to)?|unable to) (?:make|come|attend|do)(?: it)?\b")
_LIST = any_of(
    rf"\bmy (?:\w+ )?{_SESSION}|\b(?:have i|did i|am i|i have|i've)\b.*\bbook(?:ed|ings?)?\b"
    rf"|\bdo i have\b|\b(?:meeting|the|my) link\b|\w's {_SESSION}"
)
_BROWSE = any_of(
    r"\b(?:free|availab\w+|open(?:ings)?|slots|times|when (?:can|could|is|are)|anything|what else)\b"
)
_LEAVE = any_of(r"^\W*no[.!]*$|\b(?:never ?mind|forget it|no thanks|not now|leave it|keep it)\b")
_NOTE = any_of(
    r"\b(?:(?:tell|let) (?:the |my )?\w+(?: know)?(?: that)?(?<! me)|note(?: that| saying|:)"
    r"|because|reason:)[ :]+(?P<note>.+)"
)
_EXCUSE = any_of(r"(?:[,;.]| [-–—]| as| since) (?P<note>(?:i|i'm|im|i've|my|sorry|something)\b.+)")
_NO_MAIL = any_of(
    r"\b(?:no|without|don'?t|do not|skip|not|never)(?: (?:need|want|send|for|me|an?|any|the|to"
    r"|confirmation))* e?-?mails?(?: me)?\b"
)
_MAIL = any_of(r"\b(?:e-?mail me|(?:send|with)(?: me)?(?: an?| the)? (?:e-?mail|invit\w+|confirmation))\b")
_PLACE = r"([a-z]+(?:/[a-z_]+){1,2}|[a-z]+(?: [a-z]+)?)"
_HOME_ZONE = any_of(rf"\b(?:i'?m in|i am in|i live in|time ?zone (?:is|to)|times in|use) {_PLACE}")
_ORDINAL = any_of(
    rf"\b(?P<word>{'|'.join(ORDINALS)}|[1-6](?:st|nd|rd|th)(?= (?:one|slot|option))|last|latest"
    rf"|earliest|soonest|asap"
    r"|as soon as possible|next(?= (?:free|available|open|slot|one)))"
    rf"(?= (?:one|free|available|open|option|time|please|is|works|instead|to|on|for|about"
    rf"|possible|you|u|that|there|i can|{_SESSION})\b|\s*(?:[^\w\s-]|$))"
    rf"|(?:\b(?P<label>number|option|slot|no\.) ?|#)(?P<number>\d{{1,9}}|{'|'.join(NUMBERS[:6])})\b"
    r"|^\W*(?:(?:no|ok|yes|book|cancel|take|move|the|to|i'll|please)\W+)*(?P<bare>[1-9])(?:st|nd|rd"
    r"|th)?(?:\W+(?:please|instead))?\W*$"
)
_TOPIC = any_of(
    r"\b(?:about|on|for|regarding|topic(?: is| to|:)|help with|discuss|review|revise|cover|(?:go"
    r"|talk) (?:over|through))"
    rf"\s+(?P<topic>[^{GAP.strip()}.?!;]*)"
)
_FILLER_WORDS = """
a an the me us it this that my some on at in for to with and or but please pls instead then one tutor
tutoring human session sessions slot slots time times hour hours office half minutes help sometime any free
thanks plan now
"""
_FILLER = frozenset(_FILLER_WORDS.split())


@dataclass(frozen=True)
class Pointer:
    """Words that pick out slots: by time, by tutor, or by place in a list (from 1; -1 is the last)."""

    when: When = field(default_factory=When)
    teachers: tuple[str, ...] = ()
    position: int | None = None
    slot_id: int | None = None  # "Slot 7", if no list is open to count in.
    zone: ZoneInfo | None = None  # As in "3 pm London time".

    def __bool__(self) -> bool:
        return bool(self.when or self.teachers or self.position)


@dataclass(frozen=True)
class Wish:
    """With no `intent`, it answers what was last asked. `source` picks the booking that is to move."""

    intent: Intent | None = None
    target: Pointer = Pointer()
    source: Pointer = Pointer()
    topic: str = ""
    note: str = ""
    mail: bool | None = None
    every: bool = False
    later: bool = False


def home_zone(text: str) -> ZoneInfo | None:
    """The zone in "I'm in New York" or "my time zone is Asia/Beirut"."""
    found = _HOME_ZONE.search(text.replace("’", "'"))
    return found and (_zone(found[1]) or _zone(found[1].split()[0]))


def adds_a_note(text: str) -> bool:
    """Whether a reply to an approval opens with words for the tutor, such as "tell her I am ill"."""
    found = _NOTE.search(text)
    return bool(found and folded(text[: found.start()]) in ("", "yes", "yes and", "yes but", "and", "please"))


def picks_by_place(text: str) -> bool:
    """As "the earliest" and "number 2" do."""
    return len(text.split()) <= 6 and bool(_ORDINAL.search(text))


def read_wishes(text: str, now: datetime, teachers: list[Teacher], *, choosing: bool = False) -> list[Wish]:
    """While the student is `choosing` a time, "I can't do Monday" rules a day out and cancels nothing."""
    text = " ".join(text.replace("’", "'").split())
    check_length(text)
    mail = False if _NO_MAIL.search(text) else True if _MAIL.search(text) else None
    text = _MAIL.sub(GAP, _NO_MAIL.sub(GAP, text))
    if not choosing:
        text = _ABSENT.sub("cancel", text, count=1) if not re.search(r"\bcancel", text, re.I) else text
    text, note = _without_note(text)
    wishes: list[Wish] = []
    for intent, clause in _clauses(text):
        wish = replace(_wish(intent, clause, now, teachers), note=note, mail=mail)
        earlier = wishes[-1] if wishes else None
        if earlier and earlier.intent == "cancel" and intent == "move" and not wish.source:
            wishes[-1] = replace(wish, source=earlier.target)  # "I can't make Monday; move it to Friday."
        elif earlier and earlier.intent == intent and not (earlier.target and wish.target):
            wishes[-1] = replace(earlier if earlier.target else wish, topic=earlier.topic or wish.topic)
        else:
            wishes.append(wish)
    return [wish for wish in wishes if wish.intent != "leave"][:MAX_WISHES] or wishes[:1]


def _without_note(text: str) -> tuple[str, str]:
    """A note is the student's own words for the tutor, so the days in it choose nothing."""
    found = _NOTE.search(text)
    verb = _VERB.search(text)
    if not found and verb and not verb["book"]:
        found = _EXCUSE.search(text, verb.end())
    if not found:
        return text, ""
    more = re.search(
        r"(?:[,;.]| and| so| then)+ (?:please |can you |i want to )?(?=book|cancel|move)", found["note"], re.I
    )
    note, rest = (
        (found["note"][: more.start()], found["note"][more.start() :]) if more else (found["note"], "")
    )
    return text[: found.start()] + rest, note.replace(GAP, " ").strip(" \"'“”")


def _clauses(text: str) -> list[tuple[Intent | None, str]]:
    """Split before each verb that starts a request, and not at one inside a topic such as "phase shift"."""
    starts = any_of(
        r"(?:^|[,;.?!]|\b(?:and|then|also|but|so|please|pls|to|i|i'll|you|u|we|just|let's|me|now"
        r"|actually|no|yes|ok))\s*$"
    )
    verbs = [verb for verb in _VERB.finditer(text) if starts.search(text[: verb.start()].replace(GAP, ","))]
    verbs = (
        verbs or [verb for verb in _VERB.finditer(text) if verb[0].lower() in ("cancel", "reschedule")][:1]
    )
    if not verbs or re.search(r"\b(?:did|have) i book", text, re.IGNORECASE):
        cues: list[tuple[Intent, re.Pattern[str]]] = [("list", _LIST), ("browse", _BROWSE), ("leave", _LEAVE)]
        return [(next((intent for intent, cue in cues if cue.search(text)), None), text)]
    bounds = [0, *(verb.start() for verb in verbs[1:]), len(text)]
    return [
        (_intent(verb), text[start:end]) for verb, (start, end) in zip(verbs, pairwise(bounds), strict=True)
    ]


def _intent(verb: re.Match[str]) -> Intent:
    return "leave" if verb["negated"] else "cancel" if verb["cancel"] else "move" if verb["move"] else "book"


def _wish(intent: Intent | None, clause: str, now: datetime, teachers: list[Teacher]) -> Wish:
    source = Pointer()
    if intent == "move":
        verb = _VERB.search(clause)
        parts = re.compile(r"\b(?:to|until|till|for)\b", re.IGNORECASE).search(
            clause, verb.end() if verb else 0
        )
        source, _ = _pointer(clause[: parts.start()] if parts else clause, now, teachers)
        clause = re.sub(r"^\w+ (?=\d\d?\W*$)", "at ", clause[parts.start() :]) if parts else ""
    target, rest = _pointer(clause, now, teachers)
    return Wish(
        intent=intent,
        target=target,
        source=source,
        topic=_topic(rest) if intent in ("book", "browse", None) else "",
        every=bool(re.search(r"\b(?:all|both|every\w*)\b", rest, re.IGNORECASE)),
        later=bool(
            re.search(r"\b(?:later|more|others?|another|else|different|none|neither)\b", rest, re.IGNORECASE)
        ),
    )


def _pointer(text: str, now: datetime, teachers: list[Teacher]) -> tuple[Pointer, str]:
    zones = (
        _zone(place)
        for pair in re.findall(r"(?:(\w+) )?([\w/]+) time\b", text)
        for place in (" ".join(pair), pair[1])
    )
    zone = next(filter(None, zones), None)
    position = slot_id = None
    if found := _ORDINAL.search(text):
        position, text = _position(found), text[: found.start()] + GAP + text[found.end() :]
        slot_id = position if (found["label"] or "").lower() == "slot" else None
    when, rest = read_when(text, now.astimezone(zone) if zone else now)
    if position is None and (found := _ORDINAL.search(rest)) and found["word"]:  # "The first Thursday."
        position = _position(found)
    words = set(folded(rest).split()) - TITLES
    named = [
        t
        for t in teachers
        if re.search(r"\b(with|dr|prof\w*)\b|'s", rest, re.I) and words & set(folded(t.name).split())
    ]
    if named:
        rest = re.sub(
            r"\bwith (?:\w+\.? ?){1,3}?(?=\b(?:on|about|for|to)\b|\W*$)", GAP, rest, flags=re.IGNORECASE
        )
    return Pointer(when, tuple(teacher.id for teacher in named), position, slot_id, zone), rest


def _position(found: re.Match[str]) -> int:
    word = (found["word"] or found["number"] or found["bare"]).lower()
    if digits := re.match(r"\d+", word):
        return int(digits[0])
    for words in (ORDINALS, NUMBERS):
        if word in words:
            return words.index(word) + 1
    return -1 if word in ("last", "latest") else 1


def _topic(text: str) -> str:
    """What follows the first "about" or "on" that is not filler: in "for help with limits", "limits"."""
    position = 0
    while found := _TOPIC.search(text, position):
        words = found["topic"].split()
        while words and folded(words[-1]) in _FILLER | {""}:
            words.pop()
        topic = " ".join(words)
        inner = _TOPIC.search(topic)
        opening = folded(topic[: inner.start()] if inner else topic).split()
        if any(word not in _FILLER and not word.isdigit() for word in opening):
            return topic.strip(",")[:MAX_LINE]
        position = found.start("topic")
    return ""


def _zone(place: str) -> ZoneInfo | None:
    known = (name for words, name in ZONE_WORDS.items() if re.fullmatch(words, place.strip(), re.IGNORECASE))
    return find_zone(next(known, place))
