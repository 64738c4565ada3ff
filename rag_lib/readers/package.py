"""The zip of XML parts that a Word file, a slide deck or a book is."""

import posixpath
from io import BytesIO
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from rag_lib.readers import UnreadableError

MAX_UNPACKED_MB = 1000
MAX_XML_MB = 40  # Parsing takes some thirty times this; a long textbook has about 15.
_TOO_LARGE = f"it unpacks to over {MAX_UNPACKED_MB} MB, or {MAX_XML_MB} MB of text: split it"
_ENCRYPTED_OR_OLD = b"\xd0\xcf\x11\xe0"
_MARKUP = (".xml", ".rels", "html", ".htm", ".opf", ".ncx")

Element = Any


class Package:
    def __init__(self, data: bytes) -> None:
        if data.startswith(_ENCRYPTED_OR_OLD):
            raise UnreadableError("it has a password or is in the old Office format: save a plain copy")
        self._zip = ZipFile(BytesIO(data))
        self.names = {name.lower(): name for name in self._zip.namelist()}
        self._links: dict[str, list[Element]] = {}
        parts = self._zip.infolist()
        markup = sum(part.file_size for part in parts if part.filename.lower().endswith(_MARKUP))
        if sum(part.file_size for part in parts) > MAX_UNPACKED_MB * 2**20 or markup > MAX_XML_MB * 2**20:
            raise UnreadableError(_TOO_LARGE)

    def read(self, name: str) -> bytes:
        part = self._zip.getinfo(self.names[name.lower()])
        if part.file_size > MAX_XML_MB * 2**20:
            raise UnreadableError(_TOO_LARGE)
        return self._zip.read(part)

    def xml(self, name: str) -> Element:
        """Without namespaces, which differ between the format's dialects. A link's id becomes `rid`.

        Of content that is given twice, for new programs and for old, only the first is kept.
        """
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, recover=True)
        root = etree.fromstring(self.read(name), parser)
        for error in parser.error_log.filter_from_errors():
            if error.domain_name != "NAMESPACE":  # Pandoc leaves a prefix undeclared.
                raise ValueError(error.message)
        for element in root.iter(etree.Element):
            element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
            for key, value in element.items():
                if key.startswith("{"):
                    element.set("rid" if key.endswith("relationships}id") else key.rpartition("}")[2], value)
        for spare in root.xpath("//AlternateContent/*[position() > 1]"):
            spare.getparent().remove(spare)
        return root

    def linked(self, name: str, *, kind: str = "", link: str = "") -> list[str]:
        """The parts that part `name` links to, by the link's kind or its id. "" names the package itself."""
        folder, file = posixpath.split(name)
        if name not in self._links:
            listing = posixpath.join(folder, "_rels", f"{file}.rels")
            self._links[name] = list(self.xml(listing)) if listing.lower() in self.names else []
        targets = (
            posixpath.normpath(posixpath.join("/", folder, unquote(each.get("Target", "")))).lstrip("/")
            for each in self._links[name]
            if each.get("Id") == link or each.get("Type", "").rpartition("/")[2] == kind
        )
        return [target for target in targets if target.lower() in self.names]

    def main_part(self, root_tag: str) -> tuple[str, Element]:
        name = self.linked("", kind="officeDocument")[0]
        if (root := self.xml(name)).tag != root_tag:
            raise ValueError(root.tag)
        return name, root
