"""What a course states, as labels: a few words that only a reply with that fact would hold, and where they stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from unicodedata import is_normalized

from eval.answers import bare
from eval.questions import Place
from rag_lib.course import Course
from rag_lib.scope import TEACHING
from rag_lib.searching.keywords import terms
from rag_lib.text.lines import lines_of
from rag_lib.text.traits import Trait

KEY_WORDS, FEWEST_KEY_TERMS = 4, 2
MOST_FILES = 6  # Words that stand in more files than this are a turn of phrase, and no fact.
FEWEST_WORDS = 6
_PLAIN_WORDS = re.compile(r"(?<![\w\\$])[^\W\d_]{2,}(?:(?:,? |-| an? )[^\W\d_]{2,})+(?!\w)")
_WORDS_OF_TELLING = set(terms("called commonly defined figure known referred said termed"))
_NO_FACT = (
    Trait.HEADING
    | Trait.FORMULA
    | Trait.UNSHOWN
    | Trait.ASKS
    | Trait.CAPTION
    | Trait.ANNOUNCES
    | Trait.SETS_A_TASK
)


class Statement(NamedTuple):
    """A line of the course's teaching. `section` numbers the headings of its file."""

    text: str
    path: str
    heading: str
    section: int
    traits: int


class Draft(NamedTuple):
    """Any one of `answers`, which are the course's own words, answers the question."""

    question: str
    answers: list[str]


class Facts:
    """It reads the course's blocks, so that no chunker or retriever sways the labels."""

    def __init__(self, course: Course) -> None:
        self.course = course

    @cached_property
    def statements(self) -> list[Statement]:
        return [
            each for document in self.course.documents(where=TEACHING) for each in self._in(document.path)
        ]

    def key(self, answer: str, question: str) -> str | None:
        """The run of plain words that says most beyond the question. Formulas are left out, as they are set anew."""
        asked = set(terms(question)) | _WORDS_OF_TELLING
        worth = {
            key: sum(1 / (1 + self._uses[term]) ** 0.25 for term in new)
            for words in map(str.split, _PLAIN_WORDS.findall(answer))
            for start in range(len(words) - KEY_WORDS + 1)
            for key in [" ".join(words[start : start + KEY_WORDS]).rstrip(",")]
            if len(new := set(terms(key)) - asked) >= FEWEST_KEY_TERMS and is_normalized("NFKC", key)
        }
        best = sorted(worth, key=lambda key: -worth[key])
        return next(
            (key for key in best if 0 < len({each.path for each in self.places([key])}) <= MOST_FILES), None
        )

    def places(self, keys: Iterable[str]) -> list[Place]:
        wanted = list(map(bare, keys))
        return [place for place, text in self._pages.items() if any(key in text for key in wanted)]

    def _in(self, path: str) -> Iterator[Statement]:
        blocks, heading, section = self.course.blocks(path), "", 0
        for line in lines_of(blocks):
            block = blocks[line.block]
            if block.kind == "heading":
                heading, section = block.text, line.block
            elif block.kind == "text" and line.words >= FEWEST_WORDS and not line.traits & _NO_FACT:
                yield Statement(block.text[line.start : line.end], path, heading, section, line.traits)

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(term for each in self.statements for term in set(terms(each.text)))

    @cached_property
    def _pages(self) -> dict[Place, str]:
        texts = defaultdict(list)
        for document in self.course.documents():
            for block in self.course.blocks(document.path):
                texts[document.path, block.page].append(block.text)
        return {Place(path=path, page=page): bare("".join(own)) for (path, page), own in texts.items()}
