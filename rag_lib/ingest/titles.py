"""The title by which a file is cited."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from rag_lib.documents import CELL_SEPARATOR
from rag_lib.text.words import BULLET, word_count

LONGEST = 160
_WHEN = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(r?uary|ch|il|e|y|ust|[eo]?m?ber)?|"
    r"(mon|tues|wednes|thurs|fri|satur|sun)day|spring|summer|fall|autumn|winter|semester|term|\d+(st|nd|rd|th)?"
)
_NO_TITLE = re.compile(
    rf"(\W*\b({_WHEN})\b)*\W*\d+\W*"  # A date.
    r"|(prof(essor)?|dr|mrs?|ms)\b\.? \w.*|by (?-i:[A-Z]\w+ [A-Z]).*|(authors?|instructors?|name|date|e-?mail) ?:.*"
    r"|(?-i:([A-Z]\w+ )?([A-Z]\. ?)+[A-Z]\w+)|.*, ph\.? ?d\.?"  # A person.
    r"|(the )?(university|department|school|faculty|college) of [^:]*|(\w+ ){1,3}university"
    r"|(table of )?contents|(untitled|slide|page|document|presentation) ?\d*|untitled \w+|powerpoint presentation"
    r"|unknown|click to .*|.*(\w\.(mp[34]|pdf|docx?|pptx?|tex|dvi)\b|://|\w@\w|\{\{).*",
    re.IGNORECASE,
)
# A hash, or a video's id.
_MACHINE_MADE = re.compile(r"[\da-f]{16}|^(?=.*[a-z][A-Z])(?=.*(\d[A-Za-z]|[A-Z]{2}[a-z]?[A-Z]))[\w-]{11}$")
_SAYS_NOTHING = ("readme", "index", "main")
_KINDS = {"exam": "Exam", "syllabus": "Course information"}


def title_for(candidates: Iterable[str], file: PurePosixPath, category: str) -> str:
    """The first that reads as a title, or else the file's name, unless a machine chose that."""
    for text in map(_tidied, candidates):
        if is_title(text):
            return text
    return _from_name(file, category)


def is_title(text: str) -> bool:
    is_row = text.count(CELL_SEPARATOR) > 1 or text.startswith("|") or text.endswith("|")
    worded = word_count(text) or re.search(r"[^\W\d_]{2}\W*\d|[\u3040-\ud7af]{2}", text)
    return (
        bool(worded)
        and len(text) <= LONGEST
        and not (is_row or BULLET.match(text) or _NO_TITLE.fullmatch(text))
    )


def _tidied(text: str) -> str:
    text = " ".join(text.split()).rstrip(":")
    return re.sub(r"^1\s+(?=\D+\d)", "", text)  # LaTeX numbers a title that was set as a section.


def _from_name(file: PurePosixPath, category: str) -> str:
    stem = (
        re.sub(r"\.[a-z]{2}(-[A-Za-z]{2,4})?$| ?\[[\w-]{11}\]", "", file.stem)
        if file.suffix in (".srt", ".vtt")
        else file.stem
    )
    if _MACHINE_MADE.search(stem):
        return ""
    if stem.lower() in _SAYS_NOTHING:
        stem = file.parent.name or _KINDS.get(category, stem)
    words = stem.replace("_", " ")
    if " " not in stem:
        words = re.sub(
            r"(?<=[a-z]{2})-|-(?=[a-z]{3})|(?<=[a-z]{2})(?=[A-Z])|(?<=\d)(?=[A-Z][a-z])|(?<=[a-z]{3})(?=\d)",
            " ",
            words,
        )
    if category == "exam" and not re.search(r"exam|test|quiz|midterm|final", words, re.IGNORECASE):
        words = f"Exam: {words}"
    return words[:1].upper() + words[1:]
