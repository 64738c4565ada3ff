"""A file that is being checked, and the words that give an answer away in any format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from core_lib.decoding import decode_text
from rag_lib.documents import Content, Metadata
from rag_lib.ingest.label_words import SOLUTION
from rag_lib.text.words import letters
from rag_lib.withholding.questions import is_mostly_questions

_FOR_STAFF = re.compile(
    r"(show|hide|with|print|if|my|model|short|long|the|is)?"
    r"(sol(n|ution)?s?|sln|ans(wer)?s?(key)?|instructors?|teachers?|staff|graders?|marking|markscheme)"
    r"(only|notes?|box|text|block|env)?"
)
_PLACEHOLDER = re.compile(
    r"\b(write|type|enter|insert|put) your (answer|code|solution|response)|\byour \w+ (goes )?here\b"
    r"|\b(answer|code|solution)s? (goes |go )?here\b|NotImplemented|\b(TODO|FIXME)\b|^[\W_]*(pass)?$|= *(\.\.\.|_{3})",
    re.IGNORECASE,
)
_SET_UP = re.compile(
    r"\s*($|#|%|!|[)}]|(import|from) |\w+ *= *[\w\"'.%]+,?\)?$"
    r"|([\w.]+ *(<-|=) *)?([\w.]+::|\w+\.)?(library|require|suppress\w+|options|opts_\w+|knit_\w+|set\.seed|theme_set"
    r"|source|load|data|read[._]\w+|include_graphics|install\.packages|p_load|style|rc\w*|Notebook)\b)"
)


@dataclass(frozen=True)
class Suspect:
    path: str
    title: str
    data: bytes
    content: Content
    about: Metadata

    @cached_property
    def source(self) -> str:
        return "\n".join(decode_text(self.data).splitlines())

    @cached_property
    def is_sheet(self) -> bool:
        """Lectures stress words and fold code away for other reasons than to keep an answer back."""
        return self.about.category in ("assignment", "exam") or is_mostly_questions(self.content.blocks)

    def gives_away(self, hidden: Iterable[str]) -> bool:
        """Whether any of this text was read, and so could be quoted. What the reader left out does no harm."""
        lines = (letters(line) for text in hidden for line in text.splitlines())
        return any(line in self._letters for line in lines if len(line) >= (1 if self.is_sheet else 12))

    @cached_property
    def _letters(self) -> str:
        return letters(" ".join(block.text for block in self.content.blocks))


def names_answers(identifier: str) -> bool:
    """Whether a macro, a class, a tag or a label is named for answers or for staff."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", identifier).lower())
    return any(_FOR_STAFF.fullmatch(word) or SOLUTION.get(word) == "solution" for word in words)


def is_label(text: str) -> bool:
    """ "Answer:", with nothing after it."""
    return len(text.split()) == 1 and names_answers(text)


def is_placeholder(text: str) -> bool:
    """Room for the student's answer."""
    return bool(_PLACEHOLDER.search(text.strip()))


def only_sets_up(code: str) -> bool:
    """Code that loads libraries and data, which a sheet hides only because it is dull."""
    return all(map(_SET_UP.match, code.splitlines()))
