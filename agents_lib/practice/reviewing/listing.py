"""Each item as the instructor sees it. It shows locked keys, so it is for staff alone."""

from functools import cached_property
from string import ascii_uppercase
from typing import Literal

from pydantic import BaseModel, Field

from agents_lib.practice.problems.catalogue import catalogue_of
from agents_lib.practice.problems.problem import DraftKey, Marking, Origin, Posed, Problem, Solution, item_of
from agents_lib.practice.problems.review import Flagged
from agents_lib.practice.problems.ruling import Ruling, as_ruled
from agents_lib.practice.progress import ProgressStore
from agents_lib.practice.progress.results import Results
from core_lib.errors import NotFoundError
from core_lib.markup import escape
from core_lib.versions import version_of
from rag_lib.library import Library

Status = Literal["set", "dropped", "locked", "proposed"]
View = Literal["all", "set", "review", "sheets", "questions", "cards", "answered", "dropped"]
REF_CHARACTERS = 8


class Answering(BaseModel):
    """One of the answers that an item wants."""

    part: str = Field(description="Its label. Empty for an item with one answer.")
    key: list[str] = Field(description="What marks it once its solution is open. Any one is right.")
    draft: DraftKey | None = Field(description="As it was drafted from the solution, with its place.")
    waits: bool = Field(description="The draft marks nothing until it is approved.")


class Listed(BaseModel):
    id: str
    ref: str = Field(description="A short name for it, which commands take too.")
    origin: Origin
    title: str
    source: str | None
    page: int | None
    lecture: int | None
    question: str = Field(description="Markdown, with its options.")
    wording: str = Field(description="The same as plain text, without them.")
    options: list[str]
    marking: Marking = Field(description="For a student, now.")
    key: str | None = Field(description="What marks it now. That of several parts reads `(a) 4 (b) 7`.")
    status: Status = Field(description="Only one that is `set` reaches students.")
    standing: str = Field(description="Its status and its marking, in words.")
    answers: list[Answering]
    solution_locked: bool
    is_ruled_on: bool
    approved: bool
    allowed: bool = Field(description="Its key marks even while its solution is locked.")
    to_review: str = Field(description="Why it needs the instructor, if it does.")
    results: Results
    flags: list[Flagged]
    version: str


class Detail(Listed):
    problem: Problem
    solutions: dict[str, Solution] = Field(description="By part.")


class Listing:
    """Of one course at one moment."""

    def __init__(self, library: Library, course: str | None, progress: ProgressStore) -> None:
        self.open = catalogue_of(library, course)
        self.whole = catalogue_of(library, course, unlocked=True)
        self._library, self._progress, self._flags = library, progress, self.open.review.flags()

    @cached_property
    def items(self) -> dict[str, Posed]:
        """By id, before any ruling, whether or not students can be set them."""
        ids = dict.fromkeys([*self.open.ids(), *self.whole.ids()])
        return {id: posed for id in ids if (posed := self.open.unruled(id) or self.whole.unruled(id))}

    def chosen(self, view: View, lecture: int | None = None, words: str = "") -> list[Listed]:
        """In the order of the course, but with the flagged first to review, and the hardest first in results."""
        wanted = words.casefold().split()
        found = [
            self.listed(each)
            for each in self.items.values()
            if self._may_be_in(view, each)
            and lecture in (None, self.open.ruling(each.problem).lecture or each.problem.lecture)
            and all(word in f"{each.problem.title} {each.problem.wording}".casefold() for word in wanted)
        ]
        if view == "review":
            return sorted((each for each in found if each.to_review), key=lambda each: -len(each.flags))
        return sorted(found, key=lambda each: each.results.score or 0) if view == "answered" else found

    def _may_be_in(self, view: View, posed: Posed) -> bool:
        problem = posed.problem
        match view:
            case "set":
                return self.open.posed(problem.id) is not None
            case "review":
                return (
                    bool(posed.scheme.drafts)
                    or problem.item in self._flags
                    or problem.item in self.open.rulings
                )
            case "answered":
                return problem.item in self._results
            case "dropped":
                return self.open.ruling(problem).dropped
        kind = "sheets" if problem.is_on_a_sheet else "cards" if problem.origin == "card" else "questions"
        return view in ("all", kind)

    def afresh(self) -> "Listing":
        return Listing(self._library, self.open.course.name, self._progress)

    def find(self, name: str) -> Posed:
        """By its id or its `ref`."""
        found = self.open.unruled(name) or self.whole.unruled(name)
        found = found or next((each for each in self.items.values() if _ref(each.problem) == name), None)
        if not found:
            raise NotFoundError(f"There is no item {name!r}. Take an id from `tutor problems --all`.")
        return found

    def listed(self, posed: Posed) -> Listed:
        problem, scheme = posed
        ruling, now = self.open.ruling(problem), self.open.posed(problem.id)
        answers, flags = _answers(posed, ruling), self._flags.get(problem.item, [])
        cited = problem.source or next((each.source for each in scheme.solutions.values()), None)
        options = (f"\n\n{_option(letter, problem)}" for letter in ascii_uppercase[: len(problem.options)])
        is_proposed = bool(ruling.proposal) and not ruling.approves(posed)
        status: Status = (
            "set" if now else "dropped" if ruling.dropped else "proposed" if is_proposed else "locked"
        )
        return Listed(
            id=problem.id,
            ref=_ref(problem),
            origin=problem.origin,
            title=problem.title,
            source=cited.path if cited else scheme.path or None,
            page=cited.page if cited else None,
            lecture=ruling.lecture or problem.lecture,
            question=problem.statement + "".join(options),
            wording=problem.wording,
            options=problem.options,
            marking=now.scheme.marking if now else "none",
            key=_key(now) if now else None,
            status=status,
            standing=_standing(status, now) + ", approved" * (ruling.approves(posed) and not ruling.dropped),
            is_ruled_on=bool(ruling.version or ruling.dropped or ruling.lecture),
            answers=answers,
            solution_locked=self.open.is_locked(scheme),
            approved=ruling.approves(posed),
            allowed=ruling.approves(posed) and ruling.allowed,
            to_review="" if ruling.dropped else _need(posed, ruling, answers, flags),
            results=self._results.get(problem.item, Results()),
            flags=flags,
            version=version_shown(posed, ruling),
        )

    def detail(self, posed: Posed) -> Detail:
        return Detail(
            **dict(self.listed(posed)),
            problem=self.whole.placed(posed.problem),
            solutions={part: self.whole.placed(each) for part, each in posed.scheme.solutions.items()},
        )

    @cached_property
    def _results(self) -> dict[str, Results]:
        def item(id: str) -> str:
            posed = self.whole.stock.sheets.get(id)
            return posed.problem.item if posed else item_of(id)

        return self._progress.results(self.open.course.name, item)


def version_shown(posed: Posed, ruling: Ruling) -> str:
    return version_of(posed.version, ruling.model_dump_json())


def _ref(problem: Problem) -> str:
    return version_of(problem.item)[:REF_CHARACTERS]


def _answers(posed: Posed, ruling: Ruling) -> list[Answering]:
    scheme = as_ruled(posed, ruling, locked=False).scheme
    decided = scheme.keys.keys() | (ruling.keys.keys() if ruling.approves(posed) else set())
    return [
        Answering(
            part=part,
            key=scheme.keys.get(part, []),
            draft=scheme.drafts.get(part),
            waits=part in scheme.drafts and part not in decided,
        )
        for part in scheme.labels
    ]


def _standing(status: Status, now: Posed | None) -> str:
    if not now:
        return {"locked": "Locked", "dropped": "Dropped", "proposed": "Not set until approved"}[status]
    keys, wanted = len(now.scheme.keys), len(now.scheme.labels)
    if keys:
        return "Marked by its key" if keys == wanted else f"{keys} of {wanted} parts marked by a key"
    unmarked = (
        "Not marked until its solution is released" if now.scheme.withheld else "Not marked: no solution"
    )
    return "Marked by the student" if now.scheme.solutions else unmarked


def _need(posed: Posed, ruling: Ruling, answers: list[Answering], flags: list[Flagged]) -> str:
    if flags:
        return f"Flagged by {len(flags)} student{'s' * (len(flags) > 1)}"
    if ruling.has_lapsed(posed):
        return "Changed since you approved it"
    if ruling.proposal and not ruling.version:
        return "Drafted by a language model"
    return "A drafted key waits for approval" * any(each.waits for each in answers)


def _option(letter: str, problem: Problem) -> str:
    return f"{letter}) {escape(problem.options[ascii_uppercase.index(letter)])}"


def _key(posed: Posed) -> str | None:
    """As a student would write it."""
    lettered = dict(zip(ascii_uppercase, posed.problem.options, strict=False))
    keys = {part: posed.scheme.keys[part][0] for part in posed.scheme.labels if part in posed.scheme.keys}
    written = (
        f"({part}) {key}" if part else f"{key}) {lettered[key]}" if key in lettered else key
        for part, key in keys.items()
    )
    return " ".join(written) or None
