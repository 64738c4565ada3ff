"""Closed forms that name a piece of the course: "lectures 2-4", "problem 2b of homework 3"."""

import re

from agents_lib.understanding.amounts import in_digits
from agents_lib.understanding.intents import OpenProblem

_UNIT = r"(?:lectures?|lecs?|chapters?|chaps?|chs?|weeks?)"
_NUMBER = r"\d{1,3}(?![\d.]?\d)(?![ -]?(?:h\b|hours?|hrs?|min|days?|questions?|problems?|qs\b))"
_LECTURES = re.compile(
    rf"\b(?P<unit>{_UNIT})[.,:]? ?(?P<numbers>{_NUMBER}"
    rf"(?:(?: ?[-–,&+] ?| to | through | thru |,? and | )(?:{_UNIT} ?)?{_NUMBER}){{0,12}})"
)
_UNITS = {"l": "lectures", "c": "chapters", "w": "week"}
_PART = r"(?:[a-h]|i{1,3}|iv|vi{0,3})"
_PROBLEM = re.compile(
    r"(?:\b(?:problem|prob|question|exercise|ex|number|q|p) ?#?|#)"
    rf"(?P<number>(?:\b[a-f])?\d\d?(?:\.\d\d?)?)(?!\.?\d|st|nd|rd|th)"
    rf"(?:(?P<part>[a-h])\b| ?\((?P<bracketed>{_PART})\))?"
    r"|\b(?P<ordinal>\d\d?)(?:st|nd|rd|th) (?:problem|question|exercise)"
)
_NAMED_PART = re.compile(
    rf"\bpart \(?({_PART})\b|(?<!\w)\(({_PART})\)|\b(?:with|on|do|to|about|for|now) ([a-h])\W*$"
)
_ASSIGNMENT = re.compile(
    r"\b(?:(?P<series>lab|tutorial|worksheet|project)(?: sheet)?|assignment|homework(?: sheet)?|hwk?|problem set"
    r"|p-?set|ps|a(?=\d+,? [pq])|"
    r"sheet|set(?= \d+\b(?! (?:problems|questions|min)))) ?#?0*(?P<number>\d\d?)(?!\d)"
    r"|\b(?P<ordinal>\d\d?)(?:st|nd|rd|th) (?:assignment|homework|hw|problem set|pset|sheet)"
)
_EXAM = re.compile(
    r"\b(of|from|in|on) (?:[\w-]+ ){0,3}?(?:(midterm|final|resit|mock)(?! value)|exams?|papers?)\b"
)


def lectures_in(text: str) -> str:
    """Numbered lectures, chapters or weeks, spelt as the filter grammar has them."""
    plain = re.sub(rf"\b1st (\d\d?) ({_UNIT})\b", r"\2 1-\1", in_digits(text))
    plain = re.sub(r"\b(\d\d?)(?:st|nd|rd|th) (lecture|chapter)\b(?! \d)", r"\2 \1", plain)
    found = (
        f"{_UNITS[each['unit'][0]]} " + re.sub(rf"{_UNIT} ?", "", each["numbers"]).replace("thru", "to")
        for each in _LECTURES.finditer(plain)
    )
    listed = re.sub(r"(?<=\d) (?=\d)", ", ", " and ".join(list(dict.fromkeys(found))[:4]))
    return listed.replace("&", " and ").replace("+", " and ")


def part_in(text: str) -> str:
    plain = in_digits(text)
    if (problem := _PROBLEM.search(plain)) and (attached := problem["part"] or problem["bracketed"]):
        return attached
    return next((each[each.lastindex or 0] for each in reversed([*_NAMED_PART.finditer(plain)])), "")


def problem_in(text: str) -> OpenProblem:
    """Its `sheet` and `number` are empty where the text names none."""
    plain, sheet = in_digits(text), []
    found = _PROBLEM.search(_ASSIGNMENT.sub(r"0 ", plain))
    if assignment := _ASSIGNMENT.search(plain):
        sheet = [assignment["series"] or "assignment", assignment["number"] or assignment["ordinal"]]
    elif (exam := _EXAM.search(plain)) and (found or exam[1] == "from"):
        sheet = ["exam", *(exam[2] or "").split(), *re.findall(r"\b(?:19|20)\d\d\b", plain)]
    number = (found["number"] or found["ordinal"]).upper() if found else ""
    return OpenProblem(sheet=sheet, number=number, part=part_in(text))


def without_problem(text: str) -> str:
    """What is left of "for problem 2 of homework 3 I got 5" is "I got 5"."""
    for form in (_ASSIGNMENT, _PROBLEM):
        text = re.sub(rf"(?i)(?:\b(?:for|to|of|in|on|from) )?(?:{form.pattern})[,:]?", " ", text, count=1)
    return " ".join(text.split())
