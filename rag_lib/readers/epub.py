"""An EPUB's documents, in reading order."""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from ebooklib import epub

from rag_lib.documents import Block, Content
from rag_lib.readers import UnreadableError
from rag_lib.readers.html import html_blocks, main_text
from rag_lib.readers.package import Package
from rag_lib.text.words import letters


def read_epub(data: bytes) -> Content:
    _check(Package(data))
    book = epub.read_epub(BytesIO(data), {"ignore_ncx": False})
    listed = dict(reversed(list(_contents(book.toc))))
    blocks: list[Block] = []
    for item in filter(None, (book.get_item_with_id(name) for name, _ in book.spine)):
        if not isinstance(item, epub.EpubNav):
            found = html_blocks(main_text(BeautifulSoup(item.content, "html.parser")))
            blocks += _headed(found, listed.get(item.file_name, ""))
    return Content(book.title or "", blocks)


def _check(package: Package) -> None:
    if (name := "meta-inf/encryption.xml") in package.names:  # Fonts alone are often encrypted.
        locked = package.xml(name).xpath("//CipherReference/@URI")
        if any(re.search(r"\.x?html?$", part) for part in locked):
            raise UnreadableError("it is copy-protected: use a copy without DRM")


def _contents(entries: Any) -> Iterator[tuple[str, str]]:
    """Each file that the table of contents names, and its title there."""
    if isinstance(entries, list | tuple):
        for entry in entries:
            yield from _contents(entry)
    elif entries.href and entries.title:
        yield unquote(entries.href).partition("#")[0], " ".join(entries.title.split())


def _headed(blocks: list[Block], listed: str) -> list[Block]:
    """The contents may number a chapter that its page does not, or name one that has no heading."""
    if not blocks or not listed:
        return blocks
    if letters(blocks[0].text) in letters(listed):
        level = blocks[0].level if blocks[0].kind == "heading" else 1
        rest = blocks[1:]
        repeats = rest and letters(blocks[0].text + rest[0].text) == letters(listed)
        return [
            replace(blocks[0], text=listed, kind="heading", level=level, marks=()),
            *rest[bool(repeats) :],
        ]
    return blocks if blocks[0].kind == "heading" else [Block(listed, "heading", level=1), *blocks]
