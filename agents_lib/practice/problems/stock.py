"""The items in the files that are open to a reader, before the instructor's rulings."""

from collections.abc import Collection, Iterator
from functools import cache, cached_property

from pydantic import TypeAdapter

from agents_lib.practice.problems.from_notes import FromNotes
from agents_lib.practice.problems.placing import topic_of
from agents_lib.practice.problems.prepared import prepared
from agents_lib.practice.problems.problem import Posed
from agents_lib.practice.problems.sheets import posed_on_sheets
from agents_lib.practice.problems.written import Banks
from rag_lib.course import Course
from rag_lib.problems import Region, Span, regions

_POSED, _LECTURES = TypeAdapter(list[Posed]), TypeAdapter(dict[str, int | None])
_CODE = (
    "rag_lib.problems",
    "agents_lib.practice.marking",
    *(f"{__package__}.{name}" for name in ("sheets", "placing", "printed", "problem")),
)


class Stock:
    def __init__(self, course: Course, unlocked: Course) -> None:
        """Sheets are cut and problems placed in the `unlocked` course, so that a release repeats neither."""
        self.course, self.banks, self._unlocked = course, Banks(course), unlocked
        self.open_paths = {*(each.path for each in course.documents()), *course.bank_paths()}
        self.notes = FromNotes(course, unlocked, self.open_paths)
        self.regions = cache(self._regions)

    def prepare(self) -> None:
        """Stores all that is `prepared`. It is called at ingest."""
        _ = self.sheets, self._bank_lectures, self.notes.defined

    @cached_property
    def sheets(self) -> dict[str, Posed]:
        found = prepared(self._unlocked, _POSED, lambda: posed_on_sheets(self._unlocked), *_CODE)
        return {
            problem.id: Posed(
                problem.model_copy(update={"topic": topic_of(self.course, problem.lecture, problem.topic)}),
                scheme,
            )
            for problem, scheme in found
            if problem.sheet in self.open_paths
        }

    def ids(self, seen: Collection[str], seed: str) -> Iterator[str]:
        yield from self.sheets
        yield from self.banks.ids(seen, seed)
        yield from self.notes.questions
        yield from self.notes.cards

    def posed(self, id: str) -> Posed | None:
        if id.startswith("sheet:"):
            return self.sheets.get(id)
        if id.startswith("bank:"):
            return self.banks.posed(id, self._bank_lectures.get(id.partition("?")[0]))
        return self.notes.posed(id)

    def _regions(self, path: str, span: Span) -> list[Region]:
        blocks = self.course.blocks(path)
        return regions(self.course.original(path), blocks, *span) if blocks[span[0]].box else []

    @cached_property
    def _bank_lectures(self) -> dict[str, int | None]:
        return prepared(self._unlocked, _LECTURES, Banks(self._unlocked).lectures, *_CODE, given="banks")
