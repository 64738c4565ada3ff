"""A Word file as it prints. Converters restart each list's numbers, drop the header and show hidden text."""

import re
from io import BytesIO
from shutil import copyfileobj
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from docx.opc.oxml import serialize_part_xml
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsmap, qn

from rag_lib.readers.markdown import OWN_LABEL, counted
from rag_lib.text import word_count

_BODY = "word/document.xml"
_HIDDEN = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"

Element = Any


def as_printed(file: BytesIO) -> BytesIO:
    with ZipFile(file) as source:
        names = source.namelist()
        document = parse_xml(source.read(_BODY)) if _BODY in names else None
        if document is None or document.tag != qn("w:document"):
            return file  # Another dialect of the format, which the converter takes as it is.
        _drop_hidden_text(document)
        if {"word/numbering.xml", "word/styles.xml"} <= set(names):
            lists = _Lists(*(parse_xml(source.read(f"word/{part}.xml")) for part in ("numbering", "styles")))
            for paragraph in list(document.iter(qn("w:p"))):
                if label := lists.next_label(paragraph):
                    paragraph.insert(1, _run(f"{OWN_LABEL}{label} "))
        headers = [parse_xml(source.read(name)) for name in names if re.match(r"word/header\d*\.xml", name)]
        _open_with(document, headers)
        with ZipFile(printed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as target:
            target.writestr(_BODY, serialize_part_xml(document))
            for name in (name for name in names if name != _BODY):
                with source.open(name) as part, target.open(name, "w") as copy:
                    copyfileobj(part, copy)
    printed.seek(0)
    return printed


class _Lists:
    """Counts a document's numbered paragraphs, which are met in order."""

    def __init__(self, numbering: Element, styles: Element) -> None:
        self._instances = {each.get(qn("w:numId")): each for each in _all(numbering, "w:num")}
        self._kinds = {each.get(qn("w:abstractNumId")): each for each in _all(numbering, "w:abstractNum")}
        self._styles = {each.get(qn("w:styleId")): each for each in _all(styles, "w:style")}
        self._counts: dict[str, dict[int, int]] = {}  # For each kind of list, by level.
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        style = self._styles.get(_value(paragraph, "w:pPr/w:pStyle"))
        list_id, depth = (
            _value(paragraph, f"w:pPr/w:numPr/w:{name}") or _value(style, f"w:pPr/w:numPr/w:{name}")
            for name in ("numId", "ilvl")
        )
        instance, level = self._instances.get(list_id), int(depth or 0)
        kind = _value(instance, "w:abstractNumId")

        def setting(name: str, at: int = level) -> str:
            path = f"w:lvl[@w:ilvl='{at}']/w:{name}"
            return _value(instance, f"w:lvlOverride/{path}") or _value(self._kinds.get(kind), path)

        if setting("numFmt") in ("", "bullet", "none"):
            return ""
        counts = {at: count for at, count in self._counts.get(kind, {}).items() if at <= level}
        counts[level] = counts[level] + 1 if level in counts else int(setting("start") or 1)
        restart = _value(instance, f"w:lvlOverride[@w:ilvl='{level}']/w:startOverride")
        if restart and (list_id, level) not in self._begun:
            counts[level] = int(restart)
        self._counts[kind] = counts
        self._begun.add((list_id, level))

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            return counted(counts.get(at, int(setting("start", at) or 1)), setting("numFmt", at))

        return re.sub(r"%(\d)", number, setting("lvlText"))


def _drop_hidden_text(document: Element) -> None:
    """Instructors hide the answers, to print one file with and without them."""
    for run in document.xpath(f".//w:r[{_HIDDEN}]"):
        run.getparent().remove(run)
    for paragraph in document.xpath(f".//w:p[w:pPr/{_HIDDEN}][not(.//w:r)]"):
        paragraph.getparent().remove(paragraph)


def _open_with(document: Element, headers: list[Element]) -> None:
    """The header, which may be all that says "Midterm" or "Answer key", becomes the first paragraph."""
    lines = (
        "".join(piece.text or " " for piece in line.iter(qn("w:t"), qn("w:tab"))).strip()
        for header in headers
        for line in header.iter(qn("w:p"))
    )
    if text := " ".join(dict.fromkeys(filter(word_count, lines))):
        paragraph = OxmlElement("w:p")
        paragraph.append(_run(text))
        document.body.insert(0, paragraph)


def _run(text: str) -> Element:
    run: Element = OxmlElement("w:r")
    run.text = text
    return run


def _all(element: Element, path: str) -> list[Element]:
    return element.findall(path, nsmap)


def _value(element: Element | None, path: str) -> str:
    found = None if element is None else element.find(path, nsmap)
    return "" if found is None else found.get(qn("w:val"), "")
