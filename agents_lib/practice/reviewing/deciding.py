"""The instructor's decisions on items, checked and stored."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Literal

from pydantic import BaseModel, Field

from agents_lib.practice.marking import mark
from agents_lib.practice.marking.answers import MAX_LENGTH
from agents_lib.practice.problems.problem import Posed
from agents_lib.practice.problems.ruling import Ruling, as_ruled
from agents_lib.practice.reviewing.listing import Listed, Listing, version_shown
from core_lib.errors import UserError
from core_lib.versions import require_version

CHANGED = "That item has changed since it was shown to you. Look at it again."


class Decision(BaseModel):
    to: Literal["approve", "correct", "drop", "restore"] = Field(
        description="`approve` takes up its drafted keys too. `restore` undoes every decision on it."
    )
    keys: dict[str, list[str]] = Field(default={}, description="By part. With none, the part is not marked.")
    lecture: int | None = Field(default=None, description="The lecture that it belongs to.")
    allow: bool | None = Field(default=None, description="Let its key mark while the solution is locked.")
    version: str | None = Field(default=None, description="As it was shown. If it is not, nothing is done.")


def decide(listing: Listing, names: Sequence[str], decision: Decision) -> list[Listed]:
    """On all of the items or, if one is refused, on none. It clears their flags, and returns them."""
    chosen = {posed.problem.item: posed for posed in map(listing.find, names)}
    if decision.lecture is not None and decision.lecture not in listing.whole.course.lectures:
        raise UserError(f"The course has no lecture {decision.lecture}. See `tutor list` for its lectures.")
    with listing.open.review.changing(chosen, clears_flags=True) as rulings:
        for item, posed in chosen.items():
            require_version(decision.version, version_shown(posed, rulings[item]), CHANGED)
            rulings[item] = _decided(posed, rulings[item], decision)
    return list(map(listing.afresh().listed, chosen.values()))


def _decided(posed: Posed, before: Ruling, decision: Decision) -> Ruling:
    if decision.to == "restore":
        return Ruling(proposal=before.proposal, drafts=before.drafts)
    if decision.to == "drop":
        return before.model_copy(update={"dropped": True})
    after = before.model_copy(update={"lecture": decision.lecture or before.lecture})
    if decision.to == "correct" and not decision.keys and decision.allow is None:
        return after
    scheme, stands = as_ruled(posed, before, locked=False).scheme, before.approves(posed)
    drafts = {part: each.accepted for part, each in scheme.drafts.items() if decision.to == "approve"}
    after.keys = drafts | (before.keys if stands else scheme.keys) | _checked(posed, decision.keys)
    after.allowed = stands and before.allowed if decision.allow is None else decision.allow
    after.version, after.dropped = posed.version, False
    return after


def _checked(posed: Posed, keys: dict[str, list[str]]) -> dict[str, list[str]]:
    problem, scheme = posed
    keys = {part: [key.strip() for key in each if key.strip()] for part, each in keys.items()}
    if keys.keys() - set(scheme.labels):
        parts = ", ".join(scheme.in_parts)
        raise UserError(f"Name one of its parts: {parts}." if parts else "It has no parts. Give one key.")
    changed = {part: each for part, each in keys.items() if each != scheme.keys.get(part, [])}
    if changed and problem.origin == "bank" and not problem.id.endswith("?"):
        raise UserError(f"Its values vary, and so does its key. Correct it in {scheme.path}.")
    if not problem.is_on_a_sheet and any(bool(each) != bool(scheme.keys) for each in changed.values()):
        fault = "cannot do without its key" if scheme.keys else "is graded by the student, and takes no key"
        raise UserError(f"This item {fault}. Drop it if it is faulty.")
    return keys | {part: [_usable(key, problem.options) for key in each] for part, each in changed.items()}


def _usable(key: str, options: list[str]) -> str:
    if len(key) > MAX_LENGTH or not key.isprintable():
        raise UserError(f"A key is one line of up to {MAX_LENGTH} characters. Give the final answer alone.")
    letters = ascii_uppercase[: len(options)]
    named = (letter for letter in letters if mark(letter, key, options).is_correct)
    if not (usable := next(named, "") if options else key):
        raise UserError(f"{key!r} is none of its options. Give a letter, A to {letters[-1]}.")
    return usable
