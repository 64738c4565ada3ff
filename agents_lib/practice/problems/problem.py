"""A problem, which a student may see, and its marking scheme, which never enters a graph's state."""

from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from agents_lib.state import Citation
from core_lib.versions import version_of
from rag_lib.problems import Region, Span

Origin = Literal["assignment", "exam", "bank", "notes", "card", "drafted", "generated", "pasted"]
Marking = Literal["key", "self", "none"]
WHOLE = ""  # The label of the one answer to a problem that is not marked part by part.


class Printed(BaseModel):
    """What stands in a file of the course, and can be shown as it looks there."""

    source: Citation | None = None
    spans: list[Span] = Field(default=[], description="Which blocks of `source` it is.")
    regions: list[Region] = Field(default=[], description="Where it stands in `source`, for `page_image`.")
    pictures: list[str] = Field(default=[], description="Its links in `source`, for `Course.picture`.")


class Excerpt(Printed):
    text: str = Field(description="Markdown.")


class Solution(Excerpt):
    pass


class Problem(Printed):
    model_config = ConfigDict(frozen=True)

    id: str = Field(description="What follows a `?` tells apart the variants of one problem.")
    origin: Origin
    title: str
    topic: str = Field(description="What an attempt counts towards: its lecture's title, if it has one.")
    lecture: int | None = None
    statement: str = Field(description="Markdown, with its parts and without its options.")
    options: list[str] = []
    marks: int = Field(description="A mock exam allows a minute for each.")
    difficulty: int
    parts: dict[str, str] = Field(default={}, description="Each part's plain text, by its label.")
    shown_parts: dict[str, Excerpt] = Field(default={}, description="Each part as it is shown alone.")
    document: str = Field(default="", description="The id of its sheet, which a rename does not change.")
    wording: str = Field(default="", description="Plain text, to match against a topic.")

    @property
    def lacks_its_figure(self) -> bool:
        """It refers to a figure, in a file that has neither a page nor a picture to show."""
        return bool(self.source and self.source.see_page and not (self.source.page or self.pictures))

    @property
    def stem(self) -> str:
        """Its wording, less its parts."""
        return reduce(lambda text, part: text.replace(part, "", 1), self.parts.values(), self.wording).strip()

    @property
    def family(self) -> str:
        return self.id.partition("?")[0]

    @property
    def item(self) -> str:
        return f"sheet:{self.document}#{self.id.rpartition('#')[2]}" if self.document else item_of(self.id)

    @property
    def is_on_a_sheet(self) -> bool:
        return self.origin in ("assignment", "exam")

    @property
    def sheet(self) -> str:
        """The path of its file, if it is on a sheet."""
        return self.id.removeprefix("sheet:").rpartition("#")[0]


class DraftKey(BaseModel):
    accepted: list[str]
    basis: str = Field(description="What it was taken from, such as 'a boxed value'.")
    certain: bool = Field(default=False, description="It marks without approval.")
    source: Citation | None = None


@dataclass(frozen=True)
class Scheme:
    """`keys`, `solutions` and `drafts` go by a part's label. A part may have several keys that mean the same."""

    keys: dict[str, list[str]] = field(default_factory=dict)
    solutions: dict[str, Solution] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    withheld: bool = False  # A solution exists, and is locked.
    drafts: dict[str, DraftKey] = field(default_factory=dict)
    in_parts: list[str] = field(default_factory=list)  # Their labels, if it is answered part by part.
    path: str = ""  # Of the file whose lock covers it.

    @property
    def labels(self) -> list[str]:
        """One for each answer that the problem wants."""
        return self.in_parts or [WHOLE]

    @property
    def keyed_share(self) -> float:
        return len(self.keys) / len(self.labels)

    @property
    def marking(self) -> Marking:
        return "key" if self.keys else "self" if self.solutions else "none"


class Posed(NamedTuple):
    problem: Problem
    scheme: Scheme

    @property
    def version(self) -> str:
        """Changes with what is asked and with the course's answer to it, and with nothing else."""
        problem, scheme = self
        keys = scheme.keys | {part: draft.accepted for part, draft in scheme.drafts.items()}
        return version_of(problem.wording, *problem.options, repr(keys))


def item_of(id: str) -> str:
    """What the instructor rules on. The variants of a bank's problem are one item."""
    return id.partition("?")[0] if id.startswith("bank:") else id
