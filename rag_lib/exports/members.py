"""A file that has been found and not yet opened, wherever it lies: on disk, in an archive or in an export."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from html import escape
from posixpath import basename, join, splitext
from typing import Literal
from xml.etree.ElementTree import Element, ParseError, fromstring
from zlib import crc32

from core_lib.errors import UserError
from rag_lib.ingest.labels import read_labels
from rag_lib.storing.manifest import Listing

MAX_XML_MB = 50
NAME_CHARACTERS = 120
QUIZ = Listing(hidden="it is a quiz")


@dataclass(frozen=True, eq=False)
class Member:
    """`title`, like an instructor's, is believed before the name. One that is `kept` is stored and never read."""

    path: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    stamp: str = ""
    title: str = ""
    listing: Listing = Listing()  # noqa: RUF009
    doubt: str = ""
    kept: str = ""
    trouble: tuple[Literal["skipped", "failed"], str] | None = None

    @property
    def name(self) -> str:
        return basename(self.path)

    def under(self, folder: str) -> "Member":
        return replace(self, path=join(folder, self.path))

    def listed(self, listing: Listing) -> "Member":
        """A title that only repeats the file's name is no title."""
        title = listing.title.removesuffix(splitext(self.name)[1])
        title = "" if listing.title == self.name else title
        return replace(self, title=title, listing=replace(listing, title=title))

    def of_kind(self, label: str) -> "Member":
        """The platform knows what it is, though its title may not say."""
        if not self.title or label.lower() in self.title.lower() or read_labels(self.title).category:
            return self
        return replace(self, title=f"{label}: {self.title}")

    def as_questions(self, listing: Listing) -> "Member":
        kept = "a quiz's questions and keys, withheld and never searched"
        return replace(self, listing=within(listing, QUIZ), kept=kept)

    def holding(self, path: str, data: bytes) -> "Member":
        """A file that is made from this one."""
        return Member(path, len(data), lambda: data, self.stamp and f"{self.stamp}:{crc32(data)}")

    def page(self, path: str, title: str, body: str) -> "Member":
        heading = f"<h1>{escape(title)}</h1>" if title else ""
        return self.holding(path, f'<meta charset="utf-8">{heading}{body}'.encode())


class Export:
    """The files of one export, by their paths from its manifest."""

    def __init__(self, members: Iterable[Member]) -> None:
        self.files = {member.path: member for member in members}
        self._taken = {path.casefold() for path in self.files}

    def xml(self, path: str) -> Element:
        """Without namespaces, which differ from version to version. A file that is absent is empty."""
        if path not in self.files:
            return Element("absent")
        if self.files[path].size > MAX_XML_MB * 2**20:
            raise UserError(f"its {path} is over the limit of {MAX_XML_MB} MB: export the course in parts")
        try:
            root = fromstring(self.files[path].read())
        except (ParseError, OSError, LookupError, ValueError) as error:
            raise UserError(f"its {path} is damaged: export the course again") from error
        return without_namespaces(root)

    def new_path(self, path: str) -> str:
        """Platforms let two things have one name."""
        (stem, suffix), copy = splitext(path), 1
        while path.casefold() in self._taken:
            copy += 1
            path = f"{stem} ({copy}){suffix}"
        self._taken.add(path.casefold())
        return path


def without_namespaces(root: Element) -> Element:
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def as_name(title: str) -> str:
    """A title as the name of a file or a folder."""
    printable = "".join(each if each.isprintable() else " " for each in re.sub(r"[/\\]", "-", title))
    name = " ".join(printable.split()).strip(". ")
    return name if len(name) <= NAME_CHARACTERS else f"{name[: NAME_CHARACTERS - 20]}…{name[-19:]}"


def most_open(ways: Iterable[Listing]) -> Listing:
    """Of several ways to reach a thing, any one will do."""
    return min(ways, key=lambda way: (bool(way.hidden), way.opens.timestamp() if way.opens else 0))


def within(own: Listing, *around: Listing) -> Listing:
    """A thing can be seen only while all that holds it can."""
    layers = (own, *around)
    opens: list[datetime] = [layer.opens for layer in layers if layer.opens]
    closes: list[datetime] = [layer.closes for layer in layers if layer.closes]
    hidden = next((layer.hidden for layer in layers if layer.hidden), "")
    return replace(own, hidden=hidden, opens=max(opens, default=None), closes=min(closes, default=None))
