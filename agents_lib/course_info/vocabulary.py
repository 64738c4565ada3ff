"""Students and syllabi have different words for the same arrangements. These are common to all subjects."""

import re

from rag_lib.keywords import terms

SAME = {
    "assignment": r"assignments?|homeworks?|hws?(?![a-z])|p-?sets?|problem (?:sets?|sheets?)|coursework",
    "exam": r"exam(?:ination)?s?|tests?",
    "midterm": r"mid-?terms?",
    "due": r"due(?: dates?)?|deadlines?",
    "submit": r"submi(?:t|ts|tted|ssions?)|(?:hand|turn)(?:ed|ing)?(?: it)? in|upload",
    "worth": r"worth|weigh(?:t|ts|ted|ting)|counts?(?= for| towards?|\W*$)|percent(?:age)?|breakdown|%",
    "grade": r"grad(?:e|es|ed|ing)|mark(?:s|ed|ing)?|assess(?:ed|ments?)",
    "regrade": r"re-?grad\w+|re-?mark(?:ed|ing)?|appeal",
    "instructor": r"instructors?|prof(?:essor)?s?|lecturers?|teachers?|teaches|taught by|module leader",
    "assistant": r"(?:teaching|course) assistants?|tas?",
    "textbook": r"text ?books?|(?<!open )(?<!closed )(?<!open-)(?<!closed-)books?|(?:recommended|required) (?:reading|texts?)",
    "openbook": r"(?:open|closed)[ -](?:book|notes?)",
    "prerequisite": r"pre-?req\w*|background|prior knowledge",
    "collaborate": r"collaborat\w+|work(?:ing)? (?:together|with|in groups)|group work|discuss|friends?",
    "integrity": r"integrity|plagi?ari[sz]\w+|cheat(?:ing)?(?! sheet)|cop(?:y|ied|ying)|honou?r code|misconduct",
    "notesheet": r"(?:cheat|formula|crib) sheets?|(?:sheets?|pages?) of notes",
    "ai": r"ai|chat ?gpt|llms?|generative",
    "attendance": r"attend\w*|absen\w+|(?:skip|miss) (?:a )?(?:class|lecture)\w*",
    "lecture": r"lectures?|class(?:es)? meets?",
    "makeup": r"make-? ?up|re-?sits?|retakes?|miss(?:ed)?",
    "email": r"e-?mail\w*|contact|@",
    "credit": r"(?<!extra )credits?|units|ects",
    "bonus": r"extra credit|bonus",
    "sick": r"sick|ill(?:ness)?",
    "accommodation": r"accomm?odations?|disabilit\w+|dyslexia",
}
# They are in nearly every such question, so a syllabus need not have them to answer it.
GENERAL = frozenset(
    terms(
        "course class module syllabus say policy rule allowed permitted need use get happen tell know many much "
        "long time date day whats wen please pls bring take held mandatory required compulsory ok okay penalty "
        "u r im anyone something thing start next info calculated work scheme anything like"
    )
)
_SAME = re.compile("|".join(rf"(?P<{name}>(?<![a-z])(?:{words})(?![a-z]))" for name, words in SAME.items()))
_NUMBER_WORDS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "one": 1, "two": 2, "three": 3, "four": 4}
_ITEM = r"(assignment|midterm|exam|quiz|lab|lecture|week|project)"
_NUMBERED = re.compile(
    rf"\b{_ITEM}\s+(?:#|no\.? ?)?0*(\d{{1,2}}|one|two|three|four)\b|\b(first|second|third|fourth)\s+{_ITEM}"
)

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# A question that asks in this way is answered only by a sentence with such a fact in it.
EXPECTED = {
    r"^\W*(?:when|wen)|what (?:date|day|time)|\b(?:due|deadline|date)\W*$": (
        rf"{MONTH} \d|\d(?:st|nd|rd|th)? (?:of )?{MONTH}|\d[:/]\d|\d-\d\d-\d|\d ?[ap]\.?m|(?:mon|tues|wednes|thurs|fri|satur|sun)day|"
        r"\bweek|\bdays?\b|\btb[ad]\b|appointment"
    ),
    r"worth|weight|percent|how much.*count|breakdown": r"%|percent|points|marks|half|third|quarter",
    r"e-?mail(?: address)?\W*$": r"@|\bat\b",
    r"how long": r"\d|hour|minute|day|week|page|word",
}


def concepts(text: str) -> set[str]:
    return set(terms(_plain(text)))


def numbered_items(text: str) -> set[tuple[str, int]]:
    """("assignment", 3) for "hw3", "Problem set 3" and "the third homework"."""
    found = ((m[1] or m[4], m[2] or m[3]) for m in _NUMBERED.finditer(_plain(text)))
    return {(item, _NUMBER_WORDS.get(number) or int(number)) for item, number in found}


def could_answer(question: str, sentence: str) -> bool:
    asked, said = question.lower(), sentence.lower()
    return all(re.search(fact, said) for asking, fact in EXPECTED.items() if re.search(asking, asked))


def _plain(text: str) -> str:
    return " ".join(_SAME.sub(lambda match: f" {match.lastgroup} ", text.lower().replace("@", " @ ")).split())
