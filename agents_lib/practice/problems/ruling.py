"""What the instructor has ruled on one item, and what that and the locks leave of it for a student."""

from dataclasses import replace

from pydantic import BaseModel, Field

from agents_lib.practice.problems.bank import Written
from agents_lib.practice.problems.problem import WHOLE, DraftKey, Posed, Solution
from agents_lib.state import Citation
from core_lib.markup import escape


class Proposal(Written):
    """A model's question, and the passage that it was drafted from."""

    lecture: int | None = None
    source: Citation | None = None


class Ruling(BaseModel):
    dropped: bool = False
    lecture: int | None = None
    version: str = Field(default="", description="Of the item that was approved. The next two lapse with it.")
    keys: dict[str, list[str]] = Field(
        default={}, description="As approved. An empty list is a draft refused."
    )
    allowed: bool = Field(default=False, description="They mark even while the solution is locked.")
    proposal: Proposal | None = None
    drafts: dict[str, DraftKey] = Field(default={}, description="A model's keys.")

    def approves(self, posed: Posed) -> bool:
        return bool(self.version) and self.version == posed.version

    def has_lapsed(self, posed: Posed) -> bool:
        return bool(self.version) and self.version != posed.version

    def sets(self, posed: Posed) -> bool:
        return not self.dropped and (not self.proposal or self.approves(posed))


def as_ruled(posed: Posed, ruling: Ruling, *, locked: bool) -> Posed:
    """`locked` is of the file with its solutions. Nothing from there is left but a key that is allowed."""
    problem, scheme = posed
    if approved := ruling.approves(posed):
        keys = {part: each for part, each in ruling.keys.items() if each}
    elif ruling.has_lapsed(posed):  # The instructor may have overruled these very drafts.
        keys = scheme.keys
    else:
        keys = scheme.keys | {part: draft.accepted for part, draft in scheme.drafts.items() if draft.certain}
    if locked:
        keys = keys if approved and ruling.allowed else {}
        parts = [] if WHOLE in keys else list(problem.parts)
        scheme = replace(scheme, solutions={}, drafts={}, withheld=True, in_parts=parts)
    elif problem.is_on_a_sheet:
        scheme = replace(scheme, drafts=ruling.drafts | scheme.drafts)
    elif WHOLE in keys and keys != scheme.keys:  # Its own solution and hints lead to the key it had.
        source = scheme.solutions[WHOLE].source if scheme.solutions else None
        answer = Solution(text=f"Your instructor's answer is {escape(keys[WHOLE][0])}.", source=source)
        scheme = replace(scheme, solutions={WHOLE: answer}, hints=[])
    return Posed(problem, replace(scheme, keys=keys))
