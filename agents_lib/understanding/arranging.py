"""The intents around study: the syllabus, records, sessions with a tutor, staff and small talk."""

import re

from agents_lib.understanding import intents as i
from agents_lib.understanding.amounts import place_in
from agents_lib.understanding.clause import Clause
from agents_lib.understanding.dates import days_later_in, read_when, zone_named, zone_of_a_time
from campus_lib.fields import MAX_LINE, folded
from rag_lib.searching.keywords import STOPWORDS

NOTES: dict[str, i.NoteKind] = {
    "regrade": "regrade",
    "how_regrade": "regrade",
    "extension": "extension",
    "how_extension": "extension",
    "dispute": "disagreement",
    "person": "person",
    "distress": "distress",
}
WANTED = {"due_next": "next_date", "outline": "outline", "exam_scope": "exam_scope"}
_WORK = re.compile(
    r"\b(?:the )?(?:mid-?term|final|quiz|project|essay|exam|homework|hw|assignment|problem set|pset|lab)"
    r"(?: exam| ?\d+)?\b",
    re.IGNORECASE,
)
_IT = re.compile(r"\b(?:it|that(?: one)?)\b(?! (?:ok|okay|possible|allowed|true))", re.IGNORECASE)
_OWNER = re.compile(
    r"\b(\w+) s\b|\bstudent (\w+)|\b(?:did|does|has) (\w+)|(?:grades|marks|timetable) (?:for|of) (\w+)$"
)
_SEVERAL_STEPS = (
    "best|worst|highest|lowest|most|least|busiest|better|worse|than|whose|how many|clash\\w*|compare"
)
_MAIL = r"(?:e-?mails?|e-?mailing|invit\w+|confirmation)"


def ask_course(clause: Clause) -> i.Intent:
    question, earlier = clause.text, clause.situation.course_question
    if clause.situation.last == "info" and earlier:
        question = _made_whole(question, earlier, leans=clause.label == "info_more")
    wants = WANTED.get(clause.label, "answer")
    return i.AskCourse.model_validate(
        {"question": question, "wants": wants, "offer": NOTES.get(clause.label)}
    )


def _made_whole(question: str, earlier: str, leans: bool) -> str:
    """ "And the final?" asks the same of other work, and "what is it worth?" something else of the same."""
    before, now = _WORK.search(earlier), _WORK.search(question)
    if before and now:
        asks_nothing = set(folded(_WORK.sub("", question)).split()) <= STOPWORDS | {"ok", "same"}
        return earlier.replace(before[0], now[0]) if leans and asks_nothing else question
    if before and _IT.search(question):
        return _IT.sub(before[0], question, count=1)
    return f"{question} {before[0] if before else earlier}"[:500] if leans and not now else question


def look_up(clause: Clause) -> i.Intent:
    today = clause.situation.now.date()
    when, rest = read_when(clause.text, today)
    weekdays = when.weekdays or [each.first.weekday() for each in when.dates if each.first == each.last]
    words = [word for word in folded(rest).split() if word not in STOPWORDS]
    owners = {word for found in _OWNER.findall(folded(rest)) for word in found if word in words}
    named = folded(clause.tagged.one("name")).split()
    return i.LookUp.model_validate(
        {
            "what": clause.label if clause.label != "others" else "timetable" if weekdays else "grades",
            "question": clause.text,
            "words": words,
            "names": [
                word
                for word in words
                if word in named or word in owners - {"whats", "today", "time", "day", "room"}
            ],
            "subject": clause.subject,
            "address": clause.has("e-?mail|address|contact"),
            "weekdays": sorted(set(weekdays), key=lambda day: (day - today.weekday()) % 7),
            "next_only": clause.has("next(?! week)") and not weekdays,
            "of_others": clause.label == "others",
            "several_steps": clause.has(_SEVERAL_STEPS),
        }
    )


def book(clause: Clause) -> i.Intent:
    tagged = clause.tagged
    if clause.label == "zone":
        zone = zone_named(tagged.one("place")) or zone_named(clause.text)
        if clause.has("what|whats|which") and not clause.has("i|my|me"):  # It asks, and says nothing.
            return i.OffTopic()
        return (
            i.SetZone(zone=zone) if zone or clause.has("zone|timezone|(?:i'?m|am|live) in") else i.OffTopic()
        )
    action = "list" if clause.label == "bookings" else clause.label
    wanted = tagged.without("note", "topic", "avoid", "from", "name")
    target = _pointer(clause, re.sub(r"\b(?:rather than|instead of) [^,;.]*", "", wanted))
    source, tutor = _pointer(clause, tagged.one("from")), tagged.one("name")
    avoided = [read_when(each, clause.situation.now.date())[0] for each in tagged.all("avoid")]
    if action == "cancel":
        target, source = source or target or _pointer(clause, tagged.one("avoid")), i.Pointer()
    elif action == "move" and not source:
        before, _, after = tagged.without("note", "avoid").rpartition(" to ")
        if (earlier := _pointer(clause, before)).when and (later := _pointer(clause, after)):
            source, target = earlier, later
    refuses_mail = clause.has(rf"(?:no|without|don'?t|do not|skip|not|never)(?: \w+){{0,3}} {_MAIL}")
    return i.Book.model_validate(
        {
            "action": action,
            "target": target.model_copy(
                update={"tutor": tutor, "avoid": [each for each in avoided if each and action != "cancel"]}
            ),
            "source": source,
            "every": clause.has(r"all|both|every\w*"),
            "topic": tagged.one("topic")[:MAX_LINE],
            "note": tagged.one("note"),
            "mail": False if refuses_mail else True if clause.has(_MAIL) else None,
        }
    )


def _pointer(clause: Clause, text: str) -> i.Pointer:
    today = clause.situation.now.date()
    when, rest = read_when(text, today)
    place = place_in(re.sub(r"\b(?:for )?\d+ (?:min|hour)\w*|\b1(?: on |:)1\b|\b1 (?:with|for)", "", rest))
    hour = re.search(r"\b(?:to|for|it|about) (\d\d?)\b(?! min| hour)", rest)  # "Push it to 5."
    if hour and not when.times and (clause.label == "move" or clause.situation.asked):
        when.times, place = read_when(f"at {hour[1]}", today)[0].times, None
    slot_id = place if re.search(r"\bslot \d", rest) else None
    later = None if when.dates or when.weekdays else days_later_in(text)
    return i.Pointer(
        when=when,
        zone=zone_of_a_time(text),
        position=None if later else place,
        slot_id=slot_id,
        days_later=later,
        same_time=not when.times
        and bool(re.search(r"\bsame (?:time|hour|slot)", rest) or (later and clause.label == "move")),
    )


def tell_staff(clause: Clause) -> i.Intent:
    return i.TellStaff(about=NOTES[clause.label], words=clause.whole)


def remark(clause: Clause) -> i.Intent:
    """The classifier's "yes" is no consent. Its "no" may decline, since that does nothing."""
    if clause.label == "no" and clause.situation.asked:
        return i.Consent(approve=False)
    if clause.label == "yes" and clause.situation.last == "slots" and not clause.situation.asked:
        return i.Book(action="choose")
    act = "assent" if clause.label in ("yes", "no") else clause.label
    name = next(iter(clause.tagged.all("name")), "") if act == "greeting" else ""
    return i.Remark.model_validate({"act": act, "name": (name.title() if name.islower() else name)[:40]})
