"""Names in a language that the rules cannot read, which may say "exam" or "answers" for all they know."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from rag_lib.ingest.label_words import CERTAIN, CHAPTER, DOUBTFUL
from rag_lib.ingest.labels import read_labels
from rag_lib.ingest.other_languages import has_label
from rag_lib.storing.manifest import Source
from rag_lib.withholding.questions import may_be_questions
from rag_lib.withholding.suspect import Suspect

UNLIKE_THE_REST = "its name could not be read, and may say that it is a test or has answers"
COMMON_IN_ENGLISH = 3  # On the Zipf scale: once in a million words.
_OTHER_SCRIPT = re.compile(
    r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]{2}|[\u0900-\u0eff\u3040-\ud7af]|\\x[89a-f]"
)
_WORD = re.compile(r"[^\W\d_]{3,}")


def doubt(file: Suspect) -> str:
    """Most of a course in such a language is prose, and stays open."""
    names = _names(file.path, file.title)
    if file.about.locked_by_default or read_labels(names[0]).category in ("lecture", "syllabus"):
        return ""
    unread = _unread_words(names)
    if not unread or not (file.about.category == "assignment" or may_be_questions(file.content.blocks)):
        return ""
    if not _OTHER_SCRIPT.search(" ".join(unread)):
        prose = " ".join(block.text for block in file.content.blocks if block.kind in ("text", "heading"))
        words = _WORD.findall(re.sub(r"\$[^$]*\$", "", prose[:5000]))
        if all(map(_is_english, unread)) or 2 * sum(map(_is_english, words)) >= len(words):
            return ""
    return "it looks like questions or answers, and its name could not be read"


def with_doubts(sources: dict[str, Source]) -> dict[str, Source]:
    """Names in another script that only the rest of the course makes doubtful, whatever their files hold."""
    read = [source for source in sources.values() if source.reading]
    foreign = [each for each in read if _OTHER_SCRIPT.search(" ".join(_names(each.path, each.title)))]
    sheets = {_stem(each) for each in read if each.reading and each.reading.guess.category == "assignment"}
    are_few = 3 * len(foreign) <= len(read)
    doubted = {
        source.path
        for source in foreign
        if not (source.reading and source.reading.guess.locked_by_default)
        and ((are_few and _has_no_label(source)) or _adds_to_a_sheets_name(source, sheets))
    }
    return {
        path: replace(source, doubt=UNLIKE_THE_REST * (path in doubted))
        if source.doubt in ("", UNLIKE_THE_REST)
        else source
        for path, source in sources.items()
    }


def _has_no_label(source: Source) -> bool:
    return not any(read_labels(name).category for name in _names(source.path, source.title))


def _adds_to_a_sheets_name(source: Source, sheets: set[str]) -> bool:
    stem = _stem(source)
    added = (stem.replace(sheet, "", 1) for sheet in sheets if sheet in stem)
    return any(_OTHER_SCRIPT.search(rest) and not re.search(r"\d", rest) for rest in added)


def _stem(source: Source) -> str:
    return PurePosixPath(source.path).stem.casefold()


def _names(path: str, title: str) -> list[str]:
    file = PurePosixPath(path)
    return [f"{title} {file.stem}", *reversed(file.parent.parts)]


def _unread_words(names: list[str]) -> list[str]:
    """A file that is labelled in its own language would have been known for a solution in it too."""
    if any(map(has_label, names)):
        return []
    tables = (CERTAIN, DOUBTFUL, CHAPTER)
    words = (word for name in names for word in re.findall(r"\\x..|[^\W\d_]+", name.lower()))
    return [word for word in words if not any(word in table for table in tables)]


def _is_english(word: str) -> bool:
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en") >= COMMON_IN_ENGLISH
