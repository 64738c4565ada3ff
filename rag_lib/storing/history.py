"""Every file that a course has had, by which a document is known again. It holds hashes, and no text."""

from dataclasses import dataclass
from datetime import datetime

from rag_lib.documents import Metadata
from rag_lib.storing.manifest import Signature


@dataclass(frozen=True)
class Stay:
    """One content at one path, until it `left`. Of a document's files, the highest `revision` is the newest.

    `about` is what was guessed of it, and `formerly` has the paths from which this very file was moved.
    """

    document: str
    path: str
    key: str
    about: Metadata
    signature: Signature | None = None
    revision: int = 0
    modified: float = 0
    formerly: tuple[str, ...] = ()
    left: datetime | None = None

    @property
    def text(self) -> str:
        """Empty for a file that could not be read."""
        return self.signature.text if self.signature else ""

    @property
    def sketch(self) -> list[int]:
        return self.signature.sketch if self.signature else []


History = list[Stay]  # Oldest first.


def present(history: History) -> dict[str, Stay]:
    return {stay.path: stay for stay in history if not stay.left}


def stay_at(history: History, path: str, moment: datetime) -> Stay | None:
    """What a path meant at that moment."""
    stays = [stay for stay in history if stay.path == path]
    return next((stay for stay in stays if not stay.left or moment < stay.left), stays[-1] if stays else None)
