"""Every problem that a course offers a student now, and each one's marking scheme."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

from agents_lib.practice.notes.made import Defined
from agents_lib.practice.problems.placing import lecture_of, topic_of
from agents_lib.practice.problems.problem import Marking, Posed, Printed, Problem, Scheme
from agents_lib.practice.problems.review import Review
from agents_lib.practice.problems.ruling import Ruling, as_ruled
from agents_lib.practice.problems.selection import Scope
from agents_lib.practice.problems.sitting import Item
from agents_lib.practice.problems.stock import Stock
from agents_lib.practice.problems.written import written_out
from core_lib.database import migrate
from rag_lib.library import Library

P = TypeVar("P", bound=Printed)
_NO_RULING = Ruling()


class Catalogue:
    """The stock as the instructor has ruled on it. Get one from `catalogue_of`."""

    def __init__(self, stock: Stock, review: Review) -> None:
        self.stock, self.course, self.review = stock, stock.course, review
        self.revision, self.rulings = review.revision(), review.rulings()
        self._ruled: dict[str, Posed | None] = {}

    @cached_property
    def sheet_problems(self) -> dict[str, Problem]:
        return {id: posed.problem for id in self.stock.sheets if (posed := self.posed(id))}

    @property
    def defined(self) -> list[Defined]:
        return self.stock.notes.defined

    @property
    def has_faulty_bank(self) -> bool:
        return any(bank.faults for bank in self.stock.banks.files.values())

    def ids(self, seen: Collection[str] = (), seed: str = "") -> Iterator[str]:
        """Of every item, even if it is dropped or awaits approval."""
        yield from self.stock.ids(seen, seed)
        yield from (id for id, ruling in self.rulings.items() if ruling.proposal)

    def offered(self, scope: Scope, seen: Collection[str], seed: str) -> list[Problem]:
        """What fits the scope, but flashcards. A bank's problem comes with values not yet `seen`, if any are left."""
        notes = self.stock.notes
        found = filter(None, (self.posed(id) for id in self.ids(seen, seed) if id not in notes.cards))
        return [
            each
            for each, _ in found
            if scope.fit(each) and not (scope and notes.is_given_away(each, scope.topic))
        ]

    def problem(self, item: Item) -> Problem | None:
        """None if it has been locked, dropped or removed since it was set."""
        posed = self._of(item)
        return posed and posed.problem

    def scheme(self, item: Item) -> Scheme:
        """With its solutions' regions, which are slow to find. To look over many problems, use `posed`."""
        if not (posed := self._of(item)):
            return Scheme()
        solutions = {part: self.placed(each) for part, each in posed.scheme.solutions.items()}
        return replace(posed.scheme, solutions=solutions)

    def marking(self, problem: Problem) -> Marking:
        posed = self.posed(problem.id)
        return posed.scheme.marking if posed else "none"

    def placed(self, printed: P) -> P:
        """With its regions, if it is in a PDF."""
        if not (printed.source and printed.spans):
            return printed
        regions = [each for span in printed.spans for each in self.stock.regions(printed.source.path, span)]
        return printed.model_copy(update={"regions": regions})

    def posed(self, id: str) -> Posed | None:
        if id not in self._ruled:
            posed = self.unruled(id)
            self._ruled[id] = self.ruled(posed) if posed and self.ruling(posed.problem).sets(posed) else None
        return self._ruled[id]

    def ruling(self, problem: Problem) -> Ruling:
        return self.rulings.get(problem.item, _NO_RULING)

    def is_locked(self, scheme: Scheme) -> bool:
        return bool(scheme.path) and scheme.path not in self.stock.open_paths

    def unruled(self, id: str) -> Posed | None:
        """As the course's files or a model gave it, with its solution even if that is locked."""
        if not (proposal := self.rulings.get(id, _NO_RULING).proposal):
            return self.stock.posed(id)
        path = proposal.source.path if proposal.source else ""
        if path and path not in self.stock.open_paths:
            return None
        return written_out(self.course, id, proposal, proposal.lecture, path, proposal.source)

    def ruled(self, posed: Posed) -> Posed:
        ruling = self.ruling(posed.problem)
        problem, scheme = as_ruled(posed, ruling, locked=self.is_locked(posed.scheme))
        if ruling.lecture:
            topic = topic_of(self.course, ruling.lecture, problem.topic)
            problem = problem.model_copy(update={"lecture": ruling.lecture, "topic": topic})
        return Posed(problem, scheme)

    def _of(self, item: Item) -> Posed | None:
        if not item.written:
            return self.posed(item.problem)
        lecture = lecture_of(self.course, item.written.question)
        return written_out(self.course, item.problem, item.written, lecture)


_latest: WeakKeyDictionary[Library, dict[tuple[str, bool], tuple[object, Catalogue]]] = WeakKeyDictionary()


def catalogue_of(library: Library, name: str | None, *, unlocked: bool = False) -> Catalogue:
    """The same one for as long as the files, locks and rulings stay the same. `unlocked` is for staff."""
    course = library.course(name, unlocked=unlocked)
    if library not in _latest:
        migrate(library.engine, __package__)
    kept, review = _latest.setdefault(library, {}), Review(library.engine, library.clock, course.name)
    state = course.version, course.documents(), course.bank_paths()
    was, catalogue = kept.get((course.name, unlocked), (None, None))
    if catalogue is None or was != state:
        catalogue = Catalogue(Stock(course, library.course(course.name, unlocked=True)), review)
    elif catalogue.revision != review.revision():
        catalogue = Catalogue(catalogue.stock, review)
    kept[course.name, unlocked] = state, catalogue
    return catalogue
