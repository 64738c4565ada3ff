"""What was made from the notes, as problems. Nothing of a locked file is in one, not even a wrong option."""

import re
from collections.abc import Set
from functools import cached_property
from hashlib import sha256
from random import Random
from string import ascii_uppercase

from pydantic import TypeAdapter

from agents_lib.practice.notes.made import Defined, Made, Notes
from agents_lib.practice.problems.placing import topic_of
from agents_lib.practice.problems.prepared import prepared
from agents_lib.practice.problems.problem import WHOLE, Posed, Problem, Scheme, Solution
from agents_lib.sources import reference
from core_lib.markup import escape
from rag_lib.course import Course
from rag_lib.searching.keywords import terms

FEWEST_OPTIONS = 3  # Unless it was made with two.
_NOTES = TypeAdapter(Notes)
_MARKDOWN = re.compile(r"^> ?|^\*|\*\*|\*$", re.MULTILINE)
_CODE = ("agents_lib.practice.notes", "rag_lib.text")


class FromNotes:
    def __init__(self, course: Course, unlocked: Course, open_paths: Set[str]) -> None:
        """They are made from the `unlocked` course, so that a release makes nothing again."""
        self._course, self._unlocked, self._open = course, unlocked, open_paths

    @cached_property
    def questions(self) -> dict[str, Made]:
        opened = filter(None, (self._opened(each) for each in self._notes.made if each.kind != "card"))
        return {_id(each): each for each in opened}

    @cached_property
    def cards(self) -> dict[str, Made]:
        cards = (each for each in self._notes.made if each.kind == "card" and each.source.path in self._open)
        return {f"card:{_digest(each.lecture, each.asks)}": each for each in cards}

    @cached_property
    def defined(self) -> list[Defined]:
        return [each for each in self._notes.defined if each.source.path in self._open]

    def posed(self, id: str) -> Posed | None:
        if not (made := self.questions.get(id) or self.cards.get(id)):
            return None
        options = [each.text for each in made.wrong]
        Random(id).shuffle(options)
        place = int(id[-4:], 16) % (len(options) + 1)  # It stays, whichever wrong options are open.
        options[place:place] = [made.key] * bool(options)
        problem = Problem(
            id=id,
            origin="card" if made.kind == "card" else "notes",
            title="From the notes" + (f" of lecture {made.lecture}" if made.lecture else ""),
            topic=topic_of(self._course, made.lecture, made.source.title),
            lecture=made.lecture,
            statement=made.asks,
            options=options,
            marks=1 if len(options) == 2 else 2,
            difficulty=1,
            wording=" ".join(_MARKDOWN.sub("", made.asks).split()),
        )
        return Posed(problem, _scheme(made, len(options), place))

    def is_given_away(self, problem: Problem, topic: str) -> bool:
        """To a student who has just named its answer, as a topic or by its lecture."""
        made = self.questions.get(problem.id)
        if not made or made.kind not in ("term", "gap"):
            return False
        return set(terms(made.key)) <= set(terms(f"{topic} {problem.topic}"))

    @cached_property
    def _notes(self) -> Notes:
        return prepared(self._unlocked, _NOTES, lambda: made_in(self._unlocked), *_CODE)

    def _opened(self, made: Made) -> Made | None:
        """With just the wrong options that are shown."""
        wrong = [each for each in made.wrong if not each.path or each.path in self._open][: made.choices - 1]
        is_open = made.source.path in self._open and len(wrong) + 1 >= min(made.choices, FEWEST_OPTIONS)
        return made.model_copy(update={"wrong": wrong}) if is_open else None


def made_in(course: Course) -> Notes:
    """From its lectures or, if no file was taken for one, from what is neither syllabus nor problems."""
    from agents_lib.practice.notes.making import made_from

    units = course.units("lecture") or course.units("other")
    read = ((each, course.blocks(each.path)) for each in units if not each.metadata.is_solution)
    return made_from(read, course.embedder)


def _scheme(made: Made, options: int, place: int) -> Scheme:
    key = ascii_uppercase[place] if options else made.key
    answer = f"The answer is {f'**{key}**: ' * bool(options)}{escape(made.key)}\n\n" * bool(key)
    back = Solution(text=answer + made.passage, source=made.source, spans=[made.span] if made.span else [])
    wrong = [letter for letter in ascii_uppercase[:options] if letter != key]
    ruled_out = [f"It is not {letter}." for letter in Random(made.asks).sample(wrong, max(0, len(wrong) - 1))]
    return Scheme(
        keys={WHOLE: [key]} if key else {},
        solutions={WHOLE: back},
        hints=[*ruled_out, f"Look it up in {reference(made.source)}."],
    )


def _id(made: Made) -> str:
    """Those on one sentence are a family, as each would answer the next. An answer is saved as a letter, so
    what decides the right letter is in the id."""
    return f"notes:{_digest(made.source.quote)}?{made.kind}-{_digest(made.asks, made.key, len(made.wrong))}"


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:12]
