"""A Word file as it prints: with its text boxes, equations and footnotes, and without its hidden text."""

import re
from collections.abc import Iterator
from itertools import groupby

from core_lib.raised import Shift
from rag_lib.documents import Block, Content
from rag_lib.readers.drawings import drawn_text, in_font
from rag_lib.readers.equations import from_omml
from rag_lib.readers.package import Element, Package
from rag_lib.readers.runs import BREAK, Run, maths, one_block, opening_heading, paragraph, row, table
from rag_lib.readers.word_lists import Lists
from rag_lib.text.words import word_count

HEADING_WORDS = 30  # A longer paragraph in a heading's style is prose.
_OFF = ("0", "false", "off")
_SHIFTS: dict[str, Shift] = {"superscript": "raised", "subscript": "lowered"}
_SIGNS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_CODE_STYLE = re.compile(r"source code|code( block)?|html preformatted")


def read_docx(data: bytes) -> Content:
    document = WordFile(data)
    blocks = list(document.blocks(document.body))
    title = opening_heading(blocks)
    # The header may be all that says "Midterm" or "Answer key", so it is kept once.
    lines = (block.text for header in document.parts("header") for block in document.blocks(header))
    header = " ".join(dict.fromkeys(filter(word_count, lines)))
    return Content(title, [Block(header), *blocks] if header else blocks)


class WordFile:
    """`body` has only what prints."""

    def __init__(self, data: bytes) -> None:
        self._package = Package(data)
        self._name, root = self._package.main_part("document")
        styles = [style for part in self._parts("styles") for style in part.iter("style")]
        self._styles = {style.get("styleId"): style for style in styles}
        self._lists = Lists(self._parts("numbering"))
        self._notes = {
            (note.tag, note.get("id")): note
            for kind in ("footnotes", "endnotes")
            for part in self.parts(kind)
            for note in part
        }
        self._notes_met = 0
        self.body = self._printed(root)

    def parts(self, kind: str) -> list[Element]:
        return [self._printed(part) for part in self._parts(kind)]

    def inserted_files(self) -> list[bytes]:
        """Pages of other formats, which Word converts only when it opens the file. They are not read."""
        return [self._package.read(name) for name in self._package.linked(self._name, kind="aFChunk")]

    def blocks(self, parent: Element) -> Iterator[Block]:
        for child in parent:
            if child.tag == "p":
                yield from self._paragraph(child)
            elif child.tag == "oMath":
                yield from paragraph([maths(from_omml(child), displayed=True)])
            elif child.tag == "tbl":
                yield from self._table(child)
            else:
                yield from self.blocks(child)

    def _parts(self, kind: str) -> list[Element]:
        return [self._package.xml(name) for name in self._package.linked(self._name, kind=kind)]

    def _printed(self, root: Element) -> Element:
        """Instructors hide the answers, to print one file with and without them."""
        hidden = [run for run in root.iter("r") if self._is_on(self._run_settings(run), "vanish")]
        for element in hidden + root.xpath(
            "//del[not(parent::rPr or parent::trPr)] | //moveFrom | //tr[trPr/del]"
        ):
            element.getparent().remove(element)
        for empty in root.xpath("//p[pPr/rPr/vanish or pPr/rPr/del][not(.//r)]"):
            empty.getparent().remove(empty)
        return root

    def _lineage(self, style_id: str) -> list[Element]:
        """A style, and those that it is based on."""
        styles: list[Element] = []
        while (style := self._styles.get(style_id)) is not None and style not in styles:
            styles.append(style)
            style_id = _value([style], "basedOn")
        return styles

    def _run_settings(self, run: Element) -> list[Element]:
        around = next(run.iterancestors("p"), run)
        styles = (_value([run], "rPr/rStyle"), _value([around], "pPr/pStyle"))
        return [run, *(style for style_id in styles for style in self._lineage(style_id))]

    def _is_on(self, settings: list[Element], name: str) -> bool:
        found = next((each for owner in settings for each in owner.iterfind(f"rPr/{name}")), None)
        return found is not None and found.get("val") not in _OFF

    def _paragraph(self, element: Element) -> Iterator[Block]:
        settings = [element, *self._lineage(_value([element], "pPr/pStyle"))]
        names = [_value([style], "name").lower() for style in settings[1:]] or [""]
        depth = int(_value(settings, "pPr/numPr/ilvl") or 0)
        label = self._lists.next_label(_value(settings, "pPr/numPr/numId"), depth)
        asides: list[Block] = []  # Its text boxes and footnotes, which follow it.
        own = list(self._runs(element, asides))
        runs = [Run(f"{label} "), *own]
        text, level = one_block(own).text, _heading_level(names, _value(settings, "pPr/outlineLvl"))
        if level and 0 < len(text.split()) <= HEADING_WORDS:
            yield one_block(runs, "heading", level=level)
        elif text and _CODE_STYLE.fullmatch(names[0]):
            yield Block("".join("\n" if run is BREAK else run.text for run in own).strip("\n"), "code")
        elif not label and len(cells := _tabbed(own)) > 2:
            yield from row(cells)
        else:
            styled = re.fullmatch(r"list (?:bullet|number) (\d)", names[0])
            yield from paragraph(runs, level=(int(styled[1]) if styled else depth + 1) if label else 0)
        yield from asides

    def _runs(self, parent: Element, asides: list[Block]) -> Iterator[Run]:
        for child in parent:
            if child.tag == "oMath":
                yield maths(from_omml(child), displayed=parent.tag == "oMathPara")
            elif child.tag == "r":
                yield from self._run(child, asides)
            elif not child.tag.endswith("Pr"):
                yield from self._runs(child, asides)

    def _run(self, run: Element, asides: list[Block]) -> Iterator[Run]:
        settings = self._run_settings(run)
        shift = _SHIFTS.get(_value(settings, "rPr/vertAlign"))
        struck = self._is_on(settings, "strike") or self._is_on(settings, "dstrike")
        style = Run("", self._is_on(settings, "b"), shift, struck)
        for child in run:
            if child.tag == "t":
                yield style._replace(text=in_font(child.text or "", run.xpath("string(rPr/rFonts/@ascii)")))
            elif child.tag == "sym":
                code = int(child.get("char", "20"), 16)
                yield style._replace(
                    text=in_font(chr(code | 0xF000 if code < 256 else code), child.get("font", ""))
                )
            elif child.tag in _SIGNS:
                yield Run(_SIGNS[child.tag])
            elif child.tag in ("br", "cr"):
                yield BREAK
            elif child.tag in ("footnoteReference", "endnoteReference"):
                yield self._note(child, asides)
            elif child.tag == "ruby":
                yield from self._runs(child.find("rubyBase"), asides)
            elif child.tag != "rPr":
                asides += [*self.blocks(child), *drawn_text(self._package, self._name, child)]

    def _note(self, reference: Element, asides: list[Block]) -> Run:
        """In brackets, since a raised number after "10" would read as a power."""
        note = self._notes.pop((reference.tag.removesuffix("Reference"), reference.get("id")), [])
        self._notes_met += 1
        mark = f"[{self._notes_met}]"
        asides += paragraph([Run(" ".join([mark, *(block.text for block in self.blocks(note))]))])
        return Run(f" {mark}")

    def _table(self, grid: Element) -> Iterator[Block]:
        """A cell that spans rows is repeated in each, so that a row can be read alone."""
        rows, above = [], dict[int, list[Block]]()
        for line in grid.xpath("tr | */tr | sdt/*/tr"):
            cells, column = [], 0
            for cell in line.xpath("tc | */tc | sdt/*/tc"):
                merged = cell.xpath("tcPr/vMerge[not(@val='restart')]")
                above[column] = above.get(column, []) if merged else list(self.blocks(cell))
                cells.append(above[column])
                column += int(_value([cell], "tcPr/gridSpan") or 1)
            rows.append(cells)
        return table(rows)


def _heading_level(style_names: list[str], outline_level: str) -> int:
    """A style's name is stored in English whatever the language of Word."""
    if style_names[0] == "title":
        return 1
    if outline_level:
        return (int(outline_level) + 1) % 10  # 9 is body text.
    return next((int(name[-1]) for name in style_names if re.fullmatch(r"heading \d", name)), 0)


def _tabbed(runs: list[Run]) -> list[list[Block]]:
    """The cells of a line that tabs set out as a table's row."""
    if BREAK in runs:
        return []
    cells = (
        list(paragraph(cell)) for is_tab, cell in groupby(runs, lambda run: run.text == "\t") if not is_tab
    )
    found = [cell for cell in cells if cell]
    return [] if found and re.fullmatch(r"\W*\w{0,3}[.)]|\W", found[0][0].text) else found


def _value(owners: list[Element], path: str) -> str:
    """From the first of `owners` that has it."""
    return next((found.get("val", "") for owner in owners for found in owner.iterfind(path)), "")
