"""What the exerciser, the marker and the examiner each have to hand in a turn, and the reply they build."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from agents_lib.model import Model
from agents_lib.practice.problems.catalogue import Catalogue, catalogue_of
from agents_lib.practice.progress import Progress, ProgressStore
from agents_lib.sources import reference
from agents_lib.state import Citation, Finding, Route, Task
from agents_lib.understanding.intents import Control, Intent
from rag_lib.library import Library


@dataclass
class Turn:
    catalogue: Catalogue
    progress: Progress
    model: Model | None
    paragraphs: list[str] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    model_failed: bool = False

    def say(self, *paragraphs: str) -> None:
        self.paragraphs += filter(None, paragraphs)

    def offer(self, label: str, intent: Intent) -> None:
        self.controls.append(Control(label=label, intent=intent))

    def cite(self, citation: Citation) -> str:
        self.citations.append(citation)
        return reference(citation)

    def finding(self, route: Route, result: BaseModel, **fields: Any) -> Finding:
        return Finding(
            route=route,
            text="\n\n".join(self.paragraphs),
            citations=self.citations,
            controls=self.controls,
            model_failed=self.model_failed,
            detail=result.model_dump(mode="json"),
            **fields,
        )


@dataclass(frozen=True)
class Practice:
    library: Library
    model: Model | None
    progress: ProgressStore

    def turn(self, task: Task) -> Turn:
        catalogue = catalogue_of(self.library, task.course)
        progress = self.progress.of(task.caller, catalogue.course.name)
        return Turn(catalogue, progress, None if task.quoted else self.model)
