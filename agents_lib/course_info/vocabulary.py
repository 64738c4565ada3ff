"""Students and syllabi have different words for the same arrangements. These are common to all subjects."""

import re

from rag_lib.keywords import terms

SAME = {
    "assignment": r"assignments?|homeworks?|hws?|p-?sets?|problem (?:sets?|sheets?)|coursework",
    "exam": r"exam(?:ination)?s?|tests?",
    "midterm": r"mid-?terms?",
    "grade": r"(?:final |overall )?grades?|grad(?:ed|ing)|mark(?:s|ed|ing)?|points|assess(?:ed|ments?)",
    "late": r"late|overdue|(?:after|past) the (?:deadline|due date)",
    "due": r"due(?: dates?)?|deadlines?",
    "submit": r"submi(?:t|ts|tted|ssions?)|(?:hand|turn)(?:ed|ing)?(?: it)? in|upload",
    "worth": r"worth|weigh(?:t|ts|ted|ting)|counts?(?= for| towards?|\W*$)|percent(?:age)?|breakdown|%",
    "letter": r"an? [a-f](?=[^\w ]|$| in | and )|letter grades?|cut-?offs?|boundaries|pass(?:ing)?",
    "regrade": r"re-?grad\w+|re-?mark(?:ed|ing)?|appeal|(?:wrong|incorrect|unfair)(?:ly)?",
    "officehours": r"office hours?|drop-in|student hours|(?:go|come)(?: and| to)? see|visit",
    "instructor": r"instructors?|prof(?:essor)?s?|lecturers?|teachers?|who (?:teaches|runs)|taught by|"
    r"module leaders?|conven[eo]r",
    "assistant": r"(?:teaching|course) assistants?|tas?",
    "openbook": r"(?:open|closed)[ -](?:book|notes?)",
    "textbook": r"text ?books?|books?|(?:recommended|required|indicative) (?:reading|texts?)|reading list",
    "prerequisite": r"pre-?req\w*|prior knowledge",
    "collaborate": r"collaborat\w+|work(?:ing)? (?:together|with|in groups)|group work|discuss|friends?",
    "integrity": r"integrity|plagi?ari[sz]\w+|cheat(?:ing)?(?! sheet)|cop(?:y|ied|ying)|honou?r code",
    "notesheet": r"(?:cheat|formula|crib) sheets?|(?:sheets?|pages?) of notes",
    "ai": r"ai|chat ?gpt|llms?|generative",
    "attendance": r"attend\w*|absen\w+|(?:skip|miss)\w* (?:an? )?(?:class|lecture)\w*|"
    r"(?:classes|lectures) can (?:i|we) (?:miss|skip)",
    "lecture": r"lectures?|class(?:es)? meets?",
    "makeup": r"make-?up|re-?sits?|retakes?|miss(?:ed)?",
    "email": r"e-?mail\w*|contact|@",
    "bonus": r"extra credit|bonus",
    "credit": r"credits?|units|ects",
    "sick": r"sick|ill(?:ness)?",
    "accommodation": r"accomm?odations?|disabilit\w+|dyslexi[ac]|adhd",
    "overview": r"(?:course|class|module) (?:about|description)|about (?:the|this) course|description|aims",
}
# These are in nearly every such question, so a syllabus need not have them to answer it.
GENERAL = frozenset(
    terms(
        "course class module syllabus say policy rule allowed permitted need use get happen tell know many "
        "much long time date day whats wen please pls bring take held mandatory required compulsory ok okay "
        "penalty u r im anyone something thing start next info calculated work scheme anything like explain "
        "lose think go"
    )
)
# These say what a question is about. Its other words say what it wants to know.
WORK = frozenset({"assign", "exam", "final", "midterm", "essay", "lectur"})
EXAMS = frozenset({"midterm", "final", "quiz"})

_SAME = re.compile("|".join(rf"(?P<{name}>(?<![a-z])(?:{words})(?![a-z]))" for name, words in SAME.items()))
_NUMBER_WORDS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "one": 1, "two": 2, "three": 3, "four": 4}
_ITEM = r"(assignment|midterm|exam|quiz|lab|tutorial|worksheet|lecture|week|project|essay|paper|report)"
_NUMBERED = re.compile(
    rf"\b{_ITEM}\s+(?:#|no\.? ?)?0*(\d{{1,2}}|one|two|three|four)\b|\b(first|second|third|fourth)\s+{_ITEM}"
)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
ASKS_WHEN = r"^\W*(?:when|wen)|what (?:date|day|time)|^\W*(?:deadline|due date)|\b(?:due|deadline|date)\W*$"
# A question that asks in this way is answered only by a sentence with such a fact in it.
_EXPECTED = {
    ASKS_WHEN: rf"{_MONTH} \d|\d(?:st|nd|rd|th)? (?:of )?{_MONTH}|\d[:/]\d|\d-\d\d-\d|\d ?[ap]\.?m|"
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)(?:\b|\w*day)|\bweek|\bdays?\b|\btb[ad]\b|appointment",
    r"^\W*where|(?:what|which) room": r"room|hall|building|theatre|online|library|"
    r"site|http|\b(?:at|in|on|via) "
    r"(?:the )?(?-i:[A-Z])|location|\|",
    r"worth|weight|percent|how much.*count|breakdown": r"%|percent|points|marks|half|third|quarter|\| \d",
    r"e-?mail(?: address)?\W*$": r"@|\bat\b",
    r"how long": r"\d|hour|minute|day|week|page|word",
}


def concepts(text: str) -> set[str]:
    found = {term for term in terms(_plain(text)) if not term.isdigit()}
    return found | ({"exam"} if found & EXAMS - {"quiz"} else set())


def numbered_items(text: str) -> set[tuple[str, int]]:
    """("assignment", 3) for "hw3", "Problem set 3" and "the third homework"."""
    found = ((m[1] or m[4], m[2] or m[3]) for m in _NUMBERED.finditer(_plain(text)))
    return {(item, _NUMBER_WORDS.get(number) or int(number)) for item, number in found}


def could_answer(question: str, sentence: str) -> bool:
    facts = (fact for asking, fact in _EXPECTED.items() if re.search(asking, question, re.IGNORECASE))
    return all(re.search(fact, sentence, re.IGNORECASE) for fact in facts)


def _plain(text: str) -> str:
    spaced = text.lower().replace("@", " @ ")
    return " ".join(_SAME.sub(lambda match: f" {match.lastgroup} ", spaced).split())
