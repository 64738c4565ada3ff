"""A problem, which a student may see, and its marking scheme, which never enters a graph's state."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from agents_lib.state import Citation
from rag_lib.problems import Region

Origin = Literal["assignment", "exam", "bank", "definition", "generated", "pasted"]
WHOLE = ""  # The label of the one answer to a problem that is not marked part by part.


class Problem(BaseModel):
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
    source: Citation | None = None
    regions: list[Region] = Field(default=[], description="Where it stands in `source`, for `page_image`.")
    pictures: list[str] = Field(default=[], description="Its links in `source`, for `Course.picture`.")
    parts: dict[str, str] = Field(default={}, description="Each part's plain text, by its label.")
    wording: str = Field(default="", description="Plain text, to match against a topic.")

    @property
    def lacks_its_figure(self) -> bool:
        """It refers to a figure, in a file that has neither a page nor a picture to show."""
        return bool(self.source and self.source.see_page and not (self.source.page or self.pictures))

    @property
    def family(self) -> str:
        return self.id.partition("?")[0]


class Solution(BaseModel):
    text: str = Field(description="Markdown.")
    source: Citation | None = None
    regions: list[Region] = []
    pictures: list[str] = []


@dataclass(frozen=True)
class Scheme:
    """`keys` and `solutions` go by a part's label. A part may have several keys that mean the same."""

    keys: dict[str, list[str]] = field(default_factory=dict)
    solutions: dict[str, Solution] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    withheld: bool = False  # A solution exists, and is locked.

    @property
    def labels(self) -> list[str]:
        """One for each answer that the problem wants."""
        return list(self.keys) or [WHOLE]
